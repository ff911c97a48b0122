"""Recording a scored run, with its verdict: OK or ERROR."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Floats, Ints
from harem.base.errors import InputError
from harem.base.names import fold
from harem.base.tables import percent
from harem.base.wording import counted, ratio_title
from harem.explain import statistics
from harem.explain.occurrences import Occurrences
from harem.history.store import ERROR, OK, OVERALL, Drop, Evidence, History, Ratios, Record
from harem.scoring.alignment import Alignment
from harem.scoring.measures.mapped import MAPPED, by_tag
from harem.scoring.result import Result
from harem.scoring.scores import Score
from harem.scoring.stages.score_categories import by_category
from harem.scoring.tally import CORE
from harem.watch.blame import add_broken, blame, distinct_names
from harem.watch.config import Floors
from harem.watch.references import best, preceding, references_among, trusted, why_uncompared

_MOST_ANOMALIES, _FEWEST_UNITS, _FEWEST_LOSSES = 1000, 8, 3
_PLAIN_FALL, _PLAIN_ERRORS = 0.05, 20
Rows = dict[int, list[float]]
"""A measure's tallies, for each unit that has any."""


class Gate(NamedTuple):
    floors: Floors
    accept: bool = False
    siblings: Collection[str] | None = None
    """The targets that may share the history; any other may be this one's former name. None allows all."""
    lineage: Sequence[str] = ()
    """The line of commits that it is on, oldest first."""


def record_run(history: History, record: Record, alignment: Alignment, result: Result, gate: Gate) -> None:
    """Fill in the record, judge it against those before it, and add it."""
    starts = statistics.starts_of_units(alignment)
    rows, found = _rows(alignment, result.lead, starts), Occurrences(alignment)
    record.signature, record.measure = result.signature, result.lead
    record.scores = {name: _ratios(_summed(own)) for name, own in rows.items()}
    record.measures = {name: _ratios(score) for name, score in result.measures.items() if score.f is not None}
    record.anomalies = dict(Counter(anomaly.kind for anomaly in result.anomalies))
    record.floors = _under_floors(record, gate.floors)
    evidence = Evidence(
        list(result.documents),
        {name: [(unit, *row) for unit, row in own.items()] for name, own in rows.items()},
        len(starts),
        sorted(found.error_sites()),
        anomalies=result.anomalies[:_MOST_ANOMALIES],
    )
    if evidence.units < _FEWEST_UNITS:
        record.notes.append(
            f"With only {counted(evidence.units, 'sentence')}, no drop can be significant; only a collapse is caught."
        )
    with history.writing():
        record.id, own = history.next_id(), history.records(record.target)
        earlier = preceding(own, record, gate.lineage)
        record.uncompared = why_uncompared(history, own, record, gate.siblings)
        # A past commit that was accepted in its day stays so.
        record.accepted = gate.accept or (
            record.past
            and any(each.accepted and (each.commit, each.series) == (record.commit, record.series) for each in own)
        )
        overall = _summed(rows[OVERALL])
        if not (trusted(earlier) or record.accepted) and overall.gold_total and not overall.run_total:
            record.floors.append("The run has no entities at all, so it cannot be the first reference")
        if references := references_among(earlier):
            _compare(history, [*earlier, record], references, rows, found, evidence, gate.lineage)
        faulty = (record.drops or record.uncompared) and not record.accepted
        record.status = ERROR if record.floors or faulty else OK
        history.add(record, evidence)


def _compare(
    history: History,
    timeline: list[Record],
    references: list[Record],
    rows: dict[str, Rows],
    found: Occurrences,
    evidence: Evidence,
    lineage: Sequence[str],
) -> None:
    """Give the last record its drops, and its evidence the entities that broke."""
    record, names = timeline[-1], distinct_names(timeline)
    places = {each.id: n for n, each in enumerate(timeline)}
    stored = cache(lambda id: history.evidence(timeline[places[id]]))
    used = {references[-1].id: references[-1]}
    record.drops = []
    for drop, reference in _drops(record, rows, evidence.units, references, stored):
        drop.reference, used[reference.id] = names[reference.id], reference
        blame(drop, timeline[places[reference.id] :], names, lineage)
        record.drops.append(drop)
    add_broken(evidence, found, timeline[min(places[id] for id in used) :], list(used.values()), names, stored)


def _ratios(score: Score) -> Ratios:
    return {name: getattr(score, name) for name in statistics.RATIOS}


def _rows(alignment: Alignment, measure: str, starts: Ints) -> dict[str, Rows]:
    """Overall, and for each category."""
    parts = by_tag(alignment) if measure == MAPPED.name else by_category(alignment)
    return {name: statistics.sparse_tallies(part, measure, starts) for name, part in ((OVERALL, alignment), *parts)}


def _as_table(rows: Rows, units: list[int]) -> Floats:
    return np.array([rows.get(unit, [0] * len(CORE)) for unit in units], float).reshape(-1, len(CORE))


def _summed(rows: Rows) -> Score:
    return Score.of(*_as_table(rows, list(rows)).sum(0).tolist())


def _errors(table: Floats) -> float:
    run_score, run_total, gold_score, gold_total = table.sum(0)
    return float(run_total - run_score + gold_total - gold_score)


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


def _drops(
    record: Record, rows: dict[str, Rows], units: int, references: list[Record], stored: Callable[[int], Evidence]
) -> list[tuple[Drop, Record]]:
    """Each ratio is tested against the last run that passed and, to catch slow decay, against its own best."""

    def old_and_new(id: int, category: str) -> tuple[Floats, Floats]:
        old, new = {unit: row for unit, *row in stored(id).tallies.get(category, ())}, rows[category]
        either = sorted({*old, *new})
        return _as_table(old, either), _as_table(new, either)

    @cache
    def tested(id: int, category: str) -> dict[str, float] | None:
        old, new = old_and_new(id, category)
        # Where no unit differs there is nothing to test, and nothing to correct for.
        if np.allclose(old, new, rtol=0, atol=1e-8):
            return None
        return statistics.paired_test(old, new, drop=True)

    def collapsed(drop: Drop, reference: Record) -> bool:
        """A few units are too few for any test, yet much can plainly be lost in them."""
        old, new = old_and_new(reference.id, drop.category)
        is_untestable = statistics.least_p(statistics.differing_units(old, new)) / 2 * len(tests) >= statistics.LEVEL
        if is_untestable and drop.new <= (1 - _PLAIN_FALL) * drop.old and _errors(new) - _errors(old) >= _PLAIN_ERRORS:
            return True
        if drop.ratio != "recall" or drop.new > drop.old / 2:
            return False
        losses = (new[:, 2] < old[:, 2] - 1e-8).sum()  # of the gold's score
        return bool(losses >= min(_FEWEST_LOSSES, units))

    last = references[-1]
    tests = []
    for category, scores in record.scores.items():
        for ratio, new in scores.items():
            for reference in {each.id: each for each in (last, best(references, category, ratio))}.values():
                old = reference.scores.get(category, {}).get(ratio)
                if old is not None and new is not None and (found := tested(reference.id, category)):
                    drop = Drop(category, ratio, old, new, found[ratio], "", "", slow=reference is not last)
                    tests.append((drop, reference))
    drops: dict[tuple[str, str], tuple[Drop, Record]] = {}
    for (drop, reference), p in zip(tests, statistics.holm([drop.p for drop, _ in tests]), strict=True):
        if drop.new < drop.old and (p < statistics.LEVEL or collapsed(drop, reference)):
            drop.p = p
            drops.setdefault((drop.category, drop.ratio), (drop, reference))
    return sorted(drops.values(), key=lambda pair: (pair[0].slow, pair[0].new - pair[0].old))
