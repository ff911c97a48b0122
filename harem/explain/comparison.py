"""Several runs of one gold, ranked in one scenario or in a whole campaign of them."""

import os
from collections.abc import Callable, Mapping, Sequence
from html import escape
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from harem.base import tables
from harem.base.arrays import Floats
from harem.base.errors import InputError
from harem.base.files import PathLike
from harem.base.names import fold, spelled
from harem.base.tables import Cell, Figure, Table, amount, change, percent
from harem.base.wording import counted
from harem.explain import statistics
from harem.explain.occurrences import CLASSES, Described, Occurrences, listing_table
from harem.formats import reading
from harem.formats.reading import Input
from harem.model.collection import Collection
from harem.model.source import Account, account_lines
from harem.scoring import summary
from harem.scoring.alignment import Alignment
from harem.scoring.measures.registry import MEASURES
from harem.scoring.pipeline import aligned, judged
from harem.scoring.result import Result
from harem.scoring.scores import Measures, Score
from harem.scoring.stages.extract import extract
from harem.scoring.stages.score import score
from harem.settings.declared import Settings

_COMMON_ERRORS = 2000
_NAMED_PAIRS = 3


class Entry(NamedTuple):
    name: str
    run: Input
    entered: str | None = None


class Standing(Struct):
    rank: int
    name: str
    groups: str
    """Runs that share a letter do not differ significantly."""
    score: Score
    entered: str | None
    measures: Measures
    categories: dict[str, Score]
    warnings: list[str]
    inputs: dict[str, Account]


class Test(Struct):
    better: str
    worse: str
    difference: float
    p: float
    corrected_p: float
    testable: bool
    """False if the runs differ in so few units that no difference could be significant."""


class Comparison(Struct):
    scenario: str
    gold: str
    signature: str
    measure: str
    units: str
    ranking: list[Standing]
    tests: list[Test]
    common_error_count: int
    common_errors: list[Described]
    """Gold entities that every run gets wrong, as the best run does."""

    def ranking_table(self) -> Table:
        rows: list[list[Cell]] = [
            [
                amount(each.rank),
                each.name,
                *summary.ratios(each.score),
                summary.interval(each.score.interval["f"] if each.score.interval else None),
                each.groups,
            ]
            for each in self.ranking
        ]
        columns = ["Rank", "Run", *summary.RATIOS, "95% interval", "Group"]
        if any(each.entered for each in self.ranking):
            columns.append("Entered")
            for row, each in zip(rows, self.ranking, strict=True):
                row.append(each.entered or "all")
        title = f"Ranking by {self.measure} F"
        if self.scenario:
            title += f", scenario {self.scenario}"
        return Table(title, columns, rows, self.on_groups())

    def on_groups(self) -> str:
        if not any(each.groups for each in self.ranking):
            return f"No test can tell these runs apart: they differ in too few of the gold's {self.units}."
        note = (
            f"Runs that share a letter do not differ significantly (Holm-corrected p ≥ {statistics.LEVEL}, over "
            f"{self.units})."
        )
        if pairs := [f"{each.better} and {each.worse}" for each in self.tests if not each.testable]:
            more = f", nor {len(pairs) - _NAMED_PAIRS:,} more pairs" if len(pairs) > _NAMED_PAIRS else ""
            note += f" No test can tell apart {', or '.join(pairs[:_NAMED_PAIRS])}{more}: they differ in too few."
        return note

    def category_table(self) -> Table:
        names = sorted({name for each in self.ranking for name in each.categories})
        rows: list[list[Cell]] = [
            [name, *(percent(each.categories[name].f if name in each.categories else None) for each in self.ranking)]
            for name in names
        ]
        return Table("F by category", ("Category", *(each.name for each in self.ranking)), rows)

    def measure_table(self) -> Table:
        names = dict.fromkeys(name for each in self.ranking for name, own in each.measures.items() if own.f is not None)
        rows: list[list[Cell]] = [
            [name, *(percent(each.measures[name].f if name in each.measures else None) for each in self.ranking)]
            for name in names
        ]
        return Table("F by measure", ("Measure", *(each.name for each in self.ranking)), rows)

    def test_table(self) -> Table:
        rows: list[list[Cell]] = [
            [
                each.better,
                each.worse,
                change(each.difference),
                *(Figure(p, statistics.show_p(p)) for p in (each.p, each.corrected_p)),
            ]
            for each in self.tests
        ]
        note = f"Paired approximate randomisation, two-sided, {statistics.SHUFFLES:,} shuffles, seed {statistics.SEED}."
        return Table("Differences in F", ("Run", "Against", "Difference", "p", "Holm's p"), rows, note)

    def common_table(self, limit: int) -> Table:
        title = "Entities that every run gets wrong, often errors in the gold"
        return listing_table(self.common_errors[: limit or None], self.common_error_count, title)

    def accounts(self) -> dict[str, Account]:
        """What was read of the gold, and of each run."""
        accounts = {}
        for each in self.ranking:
            for side, account in each.inputs.items():
                accounts[f"run {each.name.removeprefix('run ')}" if side == "run" else side] = account
        return accounts

    def warnings(self) -> list[str]:
        return [f"{each.name}: {line}" for each in self.ranking for line in each.warnings]

    def __str__(self) -> str:
        shown = tables.render([self.ranking_table(), self.category_table()])
        return "\n".join([*account_lines(self.accounts()), "", shown])

    def _repr_html_(self) -> str:
        read = "".join(f"<p>{escape(line)}</p>" for line in account_lines(self.accounts()))
        return read + tables.as_html(self.ranking_table()) + tables.as_html(self.category_table())


def named(runs: Sequence[PathLike]) -> list[Entry]:
    """Each run under the shortest of its stem, its name and its path that tells it from the others."""
    if not all(isinstance(run, str | os.PathLike) for run in runs):
        raise InputError("runs that are not paths need names: pass a dictionary")
    paths = [Path(run) for run in runs]
    choices = (
        [Path(path.name.removesuffix(".gz")).stem for path in paths],
        [path.name for path in paths],
        [f"{path.absolute().parent.name}/{path.name}" if path.is_absolute() else path.as_posix() for path in paths],
    )
    distinct = [names for names in choices if len(set(names)) == len(paths)]
    names = distinct[0] if distinct else [f"{path.name} ({number})" for number, path in enumerate(paths, 1)]
    return [Entry(name, run) for name, run in zip(names, runs, strict=True)]


class _Scored(NamedTuple):
    entry: Entry
    result: Result
    rows: Floats
    occurrences: Occurrences


def campaign(
    gold: Input,
    entries: Sequence[Entry],
    scenarios: Mapping[str, Settings],
    measure: str | None = None,
    advance: Callable[[int, int], None] = lambda done, total: None,
) -> list[Comparison]:
    """A comparison for each scenario. A run is aligned once for all the scenarios that read it alike."""
    if not entries:
        raise InputError("there is no run to compare")
    golds: dict[Settings, Collection] = {}
    alignments: dict[tuple[Settings, str], Alignment] = {}
    comparisons: list[Comparison] = []
    for name, settings in scenarios.items():
        early, scored = settings.early(), []
        if early not in golds:
            golds[early] = reading.read_gold(gold, early)
        for entry in entries:
            if (early, entry.name) not in alignments:
                run = reading.read_run(entry.run, golds[early], early)
                alignments[early, entry.name] = aligned(extract(golds[early], run, early))
            own = replace(settings, entered=entry.entered or settings.entered)
            relations = len(scenarios) == 1 or bool(settings.relations) or fold(measure or "") == "relations"
            alignment = judged(alignments[early, entry.name], own, relations=relations)
            result = score(alignment, settings)
            lead = spelled(measure, result.measures, f"measure for {entry.name},") if measure else result.lead
            rows = statistics.unit_tallies(alignment, [lead])[lead]
            scored.append(_Scored(entry, replace(result, lead=lead), rows, Occurrences(alignment)))
            advance(len(comparisons) * len(entries) + len(scored), len(scenarios) * len(entries))
        comparisons.append(_compared(name, scored))
    return comparisons


def check_same_documents(*results: Result) -> None:
    if any(result.documents.keys() != results[0].documents.keys() for result in results):
        raise InputError(
            "the runs cover different documents, so --documents run cannot compare them; list the IDs in a file"
        )


def _compared(scenario: str, scored: list[_Scored]) -> Comparison:
    check_same_documents(*(each.result for each in scored))
    measure = scored[0].result.lead

    def f(each: _Scored) -> float:
        return each.result.measures[measure].f or 0.0

    scored = sorted(scored, key=f, reverse=True)
    pairs = list(combinations(range(len(scored)), 2))
    raw = [statistics.paired_test(scored[a].rows, scored[b].rows, tests=len(pairs))["f"] for a, b in pairs]
    differing = [statistics.differing_units(scored[a].rows, scored[b].rows) for a, b in pairs]
    corrected, at_best = statistics.holm(raw), statistics.holm(list(map(statistics.least_p, differing)))
    tests = [
        Test(
            scored[a].entry.name,
            scored[b].entry.name,
            round(f(scored[a]) - f(scored[b]), 12),
            raw[n],
            corrected[n],
            testable=not differing[n] or min(at_best[n], corrected[n]) < statistics.LEVEL,
        )
        for n, (a, b) in enumerate(pairs)
    ]
    alike = [pair for pair, test in zip(pairs, tests, strict=True) if test.corrected_p >= statistics.LEVEL]
    is_hopeless = any(differing) and not any(
        test.testable for test, units in zip(tests, differing, strict=True) if units
    )
    groups = [""] * len(scored) if is_hopeless else _groups(len(scored), alike)
    ranking = [
        Standing(
            1 + sum(f(other) > f(each) for other in scored),
            each.entry.name,
            letters,
            replace(each.result.measures[measure], interval=statistics.intervals(each.rows)),
            each.entry.entered,
            each.result.measures,
            _by_category(each.result),
            [*each.result.advice, *summary.anomaly_brief(each.result.anomalies)],
            each.result.inputs,
        )
        for each, letters in zip(scored, groups, strict=True)
    ]
    best = scored[0].occurrences
    everywhere = set.intersection(*(each.occurrences.error_sites() for each in scored))
    common = [each for each in best.errors() if each.gold and everywhere.issuperset(best.sites(each))]
    # A different answer casts more doubt on the gold than no answer does.
    common.sort(key=lambda each: list(CLASSES).index(each.kind))
    header = best.alignment.header
    signature = replace(header, scenario=replace(header.rules, entered=None)).signature()
    units = counted(len(scored[0].rows), statistics.unit_name(best.alignment))
    listed = [best.described(each) for each in common[:_COMMON_ERRORS]]
    return Comparison(scenario, header.gold.name, signature, measure, units, ranking, tests, len(common), listed)


def _by_category(result: Result) -> dict[str, Score]:
    rows = result.by[MEASURES[result.lead].rows_by]
    return {name: row[result.lead] for name, row in rows.items()}


def _groups(size: int, alike: list[tuple[int, int]]) -> list[str]:
    """A letter for each largest set of runs in which no two differ significantly."""
    import networkx

    graph: networkx.Graph[int] = networkx.Graph(alike)
    graph.add_nodes_from(range(size))
    cliques = sorted(map(sorted, networkx.find_cliques(graph)))
    letters = [chr(ord("a") + n % 26) + str(n // 26 or "") for n in range(len(cliques))]
    return [
        " ".join(letter for letter, clique in zip(letters, cliques, strict=True) if run in clique)
        for run in range(size)
    ]
