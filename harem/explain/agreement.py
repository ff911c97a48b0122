"""How far two annotations of the same documents agree. Neither is the gold."""

from collections import Counter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from harem.base.arrays import expand_ranges
from harem.base.tables import Cell, Table, amount, percent
from harem.base.wording import Context
from harem.explain.occurrences import MISSING, SPURIOUS, Described, Occurrences
from harem.formats import reading
from harem.formats.reading import Input
from harem.model.collection import Collection, Entities
from harem.model.source import Account
from harem.scoring import summary
from harem.scoring.alignment import CORRECT, Alignment
from harem.scoring.pipeline import aligned, judged
from harem.scoring.scores import ratio
from harem.scoring.stages.align import moved_run
from harem.scoring.stages.extract import extract
from harem.settings.declared import Settings
from harem.text.characters import Characters
from harem.text.units import token_starts

_KINDS = {"wrong label": "label", "both": "label and boundary", "split": "split or merge", "merge": "split or merge"}


class Concord(Struct):
    f: float | None
    agreed: int
    a: int
    b: int


class Disagreement(Struct):
    kind: str
    document: str
    a: str
    a_label: str
    b: str
    b_label: str
    context: Context


class Agreement(Struct):
    a: str
    b: str
    documents: int
    overall: Concord
    """Entities agree if they have one extent and share a category."""
    categories: dict[str, Concord]
    kappa: float | None
    tokens: int
    disagreements: list[Disagreement]
    warnings: list[str]
    inputs: dict[str, Account]

    def table(self) -> Table:
        rows: list[list[Cell]] = [
            [name, percent(own.f), *map(amount, (own.agreed, own.a, own.b))]
            for name, own in (*self.categories.items(), ("all", self.overall))
        ]
        kappa = "undefined" if self.kappa is None else f"{self.kappa:.3f}"
        note = f"Cohen's kappa on the categories of {self.tokens:,} tokens: {kappa}"
        return Table(f"A is {self.a}, B is {self.b}", ("Category", "F", "Agreed", "In A", "In B"), rows, note)

    def to_adjudicate(self, limit: int = 0, decision: bool = False) -> Table:
        rows: list[list[Cell]] = [
            [
                each.document,
                each.kind,
                each.a,
                each.a_label,
                each.b,
                each.b_label,
                str(each.context.narrowed(50 if decision else 20)),
            ]
            for each in self.disagreements[: limit or None]
        ]
        columns = ["Document", "Difference", "A", "A's label", "B", "B's label", "Context"]
        if decision:
            columns.append("Decision")
            rows = [[*row, ""] for row in rows]
        note = f"The first {len(rows):,}; --csv FILE writes them all." if len(rows) < len(self.disagreements) else ""
        return Table(f"Disagreements: {len(self.disagreements):,}", columns, rows, note)


def agreement(a: Input, b: Input, settings: Settings) -> Agreement:
    # B has the run's options. What is named for A alone serves B too, if B has several layers and needs it.
    for_b = replace(
        settings,
        column=settings.column or settings.gold_column,
        gold_column=settings.run_column,
        gold_encoding=settings.run_encoding or settings.gold_encoding,
    )
    given = [reading.read_gold(a, settings), reading.read_gold(b, for_b)]
    # A fixed order, so that no tie is broken differently when the two are named the other way round.
    first, second = sorted(given, key=lambda each: (each.source.contest == "exact", each.source.checksum))
    swapped = first is not given[0]
    settings = replace(
        settings,
        contest=settings.contest or first.source.contest,
        alt="best",
        partial="none",
        documents=settings.documents or ("run" if first.source.divided else None),
    )
    alignment = _aligned(first, second, settings)
    found = Occurrences(alignment)

    counts = {name: Counter[str]() for name in ("agreed", "gold", "run")}
    same = set(
        zip(
            *(
                column[alignment.links.verdict == CORRECT].tolist()
                for column in (alignment.links.gold, alignment.links.run)
            ),
            strict=True,
        )
    )
    for each in found.all:
        for n, (ours, theirs) in enumerate(found.cells(each)):
            counts["gold"][ours] += 1
            counts["run"][theirs] += 1
            counts["agreed"][ours] += ours == theirs and not n and (each.gold[0], each.run[0]) in same
    del counts["gold"][SPURIOUS], counts["run"][MISSING]
    sides = (counts["run"], counts["gold"]) if swapped else (counts["gold"], counts["run"])

    def concord(agreed: int, in_a: int, in_b: int) -> Concord:
        return Concord(ratio(2 * agreed, in_a + in_b), agreed, in_a, in_b)

    lone = len(first.texts.heads) + len(second.texts.heads) - 2 * len(alignment.texts.heads)
    warnings = []
    if lone > 0 and first.source.divided and second.source.divided:
        warnings.append(f"{lone:,} documents are in only one of the two, or outside the scenario, and are left out")
    return Agreement(
        given[0].source.name,
        given[1].source.name,
        len(alignment.texts.heads),
        concord(counts["agreed"].total(), *(side.total() for side in sides)),
        {
            name: concord(counts["agreed"][name], *(side[name] for side in sides))
            for name in sorted({*sides[0], *sides[1]})
        },
        *_kappa(found),
        [_disagreement(found.described(each), swapped) for each in found.errors()],
        [*warnings, *summary.anomaly_brief(alignment.anomalies)],
        {name: each.source.account for name, each in zip("AB", given, strict=True) if each.source.account},
    )


def _aligned(first: Collection, second: Collection, settings: Settings) -> Alignment:
    """The first as a gold, with the regions that either omits; the second in the readings that suit the first."""
    if len(second.texts.omitted):
        regions = extract(
            first, replace(second, entities=Entities.unlabelled(second.texts.omitted).in_text_order()), settings
        )
        moved = moved_run(regions, Characters(first.texts.text))[0]
        omitted = np.vstack([first.texts.omitted, np.column_stack([moved.start, moved.end])])
        first = replace(first, texts=replace(first.texts, omitted=omitted[np.argsort(omitted[:, 0], kind="stable")]))
    if len(second.texts.alts):
        chosen = judged(
            aligned(extract(second, first, settings)),
            Settings(alt="best", partial="none", categories=settings.categories),
        )
        entities = chosen.gold.take(np.flatnonzero(chosen.gold.share["semantics"] > 0))
        plain = Entities.plain(entities.start, entities.end, entities.label, entities.labels, entities.line)
        second = replace(second, entities=plain)
    return judged(aligned(extract(first, second, settings)), settings)


def _kappa(found: Occurrences) -> tuple[float | None, int]:
    """Over the tokens outside omitted regions, each with the category of its innermost entity."""
    texts = found.texts
    starts = token_starts(texts, found.alignment.header.gold.tokenised)
    numbers: dict[str, int] = {}
    columns = np.zeros((2, len(starts)), np.int64)
    marks: list[tuple[int, int, int, int]] = []
    for each in found.all:
        cells = found.cells(each)
        for side, (entities, rows, other) in enumerate(
            ((found.gold, each.gold, SPURIOUS), (found.run, each.run, MISSING))
        ):
            names = [cell[side] for cell in cells if cell[side] != other]
            for row, name in zip(rows, names, strict=False):
                marks.append((side, entities.start[row], entities.end[row], numbers.setdefault(name, len(numbers) + 1)))
    longest_first = np.array(sorted(marks, key=lambda mark: mark[1] - mark[2]), np.int64).reshape(-1, 4)
    longest_first[:, 1:3] = np.searchsorted(starts, longest_first[:, 1:3])
    for side, first, stop, number in longest_first.tolist():
        columns[side, first:stop] = number
    columns = np.delete(columns, expand_ranges(*np.searchsorted(starts, texts.omitted.T))[1], 1)
    size = columns.shape[1]
    ours, theirs = (np.bincount(column, minlength=len(numbers) + 1) for column in columns)
    by_chance = int(ours @ theirs)
    return ratio(size * int((columns[0] == columns[1]).sum()) - by_chance, size * size - by_chance), size


def _disagreement(each: Described, swapped: bool) -> Disagreement:
    sides = [(each.gold, each.gold_label), (each.run, each.run_label)][:: -1 if swapped else 1]
    kind = (
        _KINDS.get(each.kind, each.kind)
        if each.gold_label and each.run_label
        else f"only in {'A' if sides[0][1] else 'B'}"
    )
    return Disagreement(kind, each.document, *sides[0], *sides[1], each.context)
