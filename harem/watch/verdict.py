"""Recording a scored run, with its verdict: OK or ERROR."""

from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np

from harem.base.arrays import Floats
from harem.base.errors import InputError
from harem.base.names import fold
from harem.base.tables import percent
from harem.base.wording import counted, ratio_title
from harem.explain import statistics
from harem.explain.occurrences import Occurrences
from harem.history.store import ERROR, OK, OVERALL, Broken, Drop, Evidence, History, Ratios, Record
from harem.scoring.alignment import Alignment
from harem.scoring.measures.mapped import MAPPED, by_tag
from harem.scoring.result import Result
from harem.scoring.scores import Score
from harem.scoring.stages.score_categories import by_category
from harem.watch.config import Floors

_MOST_BROKEN, _MOST_ANOMALIES, _FEWEST_UNITS = 300, 1000, 8


def record_run(
    history: History, record: Record, alignment: Alignment, result: Result, floors: Floors, accept: bool
) -> None:
    """Fill in the record, judge it against those before it, and add it."""
    rows, found = _rows(alignment, result.lead), Occurrences(alignment)
    record.signature, record.measure = result.signature, result.lead
    record.scores = {name: _ratios(Score.of(*own.sum(0).tolist())) for name, own in rows.items()}
    record.measures = {name: _ratios(score) for name, score in result.measures.items() if score.f is not None}
    record.anomalies = dict(Counter(anomaly.kind for anomaly in result.anomalies))
    record.floors = _under_floors(record, floors)
    evidence = Evidence(
        list(result.documents),
        {
            name: [(n, *own[n].round(9).tolist()) for n in np.flatnonzero(own.any(1)).tolist()]
            for name, own in rows.items()
        },
        len(rows[OVERALL]),
        sorted(found.error_sites()),
        anomalies=result.anomalies[:_MOST_ANOMALIES],
    )
    if evidence.units < _FEWEST_UNITS:
        record.notes.append(
            f"With only {counted(evidence.units, 'sentence')}, no drop can be significant; set a floor."
        )
    with history.writing():
        scored = [
            each
            for each in history.records(record.target)
            if each.scores and (each.time <= record.time or not record.past)
        ]
        earlier = [each for each in scored if each.series == record.series]
        if scored and not earlier:
            record.notes.append(
                "The gold or the settings have changed, so this begins a new curve and is compared with nothing."
            )
        by_id = {each.id: each for each in earlier}
        stored = cache(lambda id: history.evidence(by_id[id]))
        if references := _references(earlier):
            record.drops = _drops(record, rows, earlier, references, stored)
            reference = references[-1]
            if record.drops and all(drop.slow for drop in record.drops):
                reference = _best(references, record.drops[0].category, record.drops[0].ratio)
            dropped = {drop.category for drop in record.drops}
            _add_broken(evidence, found, set(stored(reference.id).error_sites), dropped)
        record.accepted = accept
        record.status = ERROR if record.floors or (record.drops and not accept) else OK
        history.add(record, evidence)


def _ratios(score: Score) -> Ratios:
    return {name: getattr(score, name) for name in statistics.RATIOS}


def _rows(alignment: Alignment, measure: str) -> dict[str, Floats]:
    """The measure's tallies by unit: overall, and for each category."""
    parts = by_tag(alignment) if measure == MAPPED.name else by_category(alignment)
    return {name: statistics.unit_tallies(part, [measure])[measure] for name, part in ((OVERALL, alignment), *parts)}


def _under_floors(record: Record, floors: Floors) -> list[str]:
    names = {fold(name): name for name in record.scores}
    faults = []
    for key, floor in floors.items():
        category, _, ratio = key.rpartition(".")
        if fold(category) not in names:
            raise InputError(
                f"the floor {key} names no category; the known ones are: {', '.join(filter(None, record.scores))}"
            )
        category = names[fold(category)]
        value = record.scores[category][ratio]
        if (value or 0) < floor:
            faults.append(
                f"{label(category, ratio)} is {percent(value).text}, under the floor of {percent(floor).text}"
            )
    return faults


def label(category: str, ratio: str) -> str:
    return f"{category or 'Overall'} {ratio_title(ratio)}"


def _references(earlier: list[Record]) -> list[Record]:
    """The runs that passed, from the last one that someone accepted."""
    anchor = max((n for n, each in enumerate(earlier) if each.accepted), default=0)
    return [each for each in earlier[anchor:] if each.accepted or each.status == OK]


def _best(references: list[Record], category: str, ratio: str) -> Record:
    return max(reversed(references), key=lambda each: each.scores.get(category, {}).get(ratio) or 0)


def _drops(
    record: Record,
    rows: dict[str, Floats],
    earlier: list[Record],
    references: list[Record],
    stored: Callable[[int], Evidence],
) -> list[Drop]:
    """Each ratio is tested against the last run that passed and, to catch slow decay, against its own best."""

    @cache
    def tested(id: int, category: str) -> dict[str, float] | None:
        old = np.zeros_like(rows[category])
        for unit, *tally in stored(id).tallies.get(category, ()):
            old[unit] = tally
        # Where no unit differs there is nothing to test, and nothing to correct for.
        if np.allclose(old, rows[category], rtol=0, atol=1e-8):
            return None
        return statistics.paired_test(old, rows[category].round(9), drop=True)

    last = references[-1]
    timeline = [*earlier, record]
    tests = []
    for category, scores in record.scores.items():
        for ratio, new in scores.items():
            for reference in {each.id: each for each in (last, _best(references, category, ratio))}.values():
                old = reference.scores.get(category, {}).get(ratio)
                if old is not None and new is not None and (found := tested(reference.id, category)):
                    after = timeline[timeline.index(reference) + 1]
                    tests.append(
                        Drop(category, ratio, old, new, found[ratio], reference.name, after.name, reference is not last)
                    )
    drops: dict[tuple[str, str], Drop] = {}
    for drop, p in zip(tests, statistics.holm([each.p for each in tests]), strict=True):
        if p < statistics.LEVEL and drop.new < drop.old:
            drop.p = p
            drops.setdefault((drop.category, drop.ratio), drop)
    return sorted(drops.values(), key=lambda drop: (drop.slow, drop.new - drop.old))


def _add_broken(evidence: Evidence, found: Occurrences, sites: set[int], dropped: set[str]) -> None:
    """Those of the categories that dropped come first."""
    broken = sorted(
        found.errors_outside(sites), key=lambda each: all(dropped.isdisjoint(cell) for cell in found.cells(each))
    )
    evidence.broken_count = len(broken)
    evidence.broken = [
        Broken(each.kind, each.document, each.gold, each.gold_label, each.run, each.run_label, each.context)
        for each in map(found.described, broken[:_MOST_BROKEN])
    ]
