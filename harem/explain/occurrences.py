"""Every entity that counts, right or wrong, in a class that says what happened to it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from harem.base.arrays import Bools, Ints, best_in_group, group_sums, ints, marked
from harem.base.names import fold
from harem.base.tables import Cell, Table, amount, percent
from harem.base.wording import Context, excerpt
from harem.model.collection import Entities
from harem.model.documents import NO_ALT, Labels, categories_of, show_labels
from harem.scoring.alignment import CORRECT, Alignment, Links
from harem.scoring.confusion import Confusion
from harem.scoring.labels import per_pair
from harem.scoring.measures.mapped import MAPPING
from harem.scoring.measures.measure import SEMANTICS
from harem.scoring.pairing import pair_off
from harem.text.units import unit_starts

CLASSES = {
    "right": "the same extent and label",
    "wrong label": "the right extent, with another label",
    "boundary": "the right label, with another extent",
    "both": "another extent and another label",
    "split": "one gold entity as several",
    "merge": "several gold entities as one",
    "missing": "a gold entity that the run does not touch",
    "spurious": "a run entity that touches no gold one",
}
MISSING, SPURIOUS, NO_CATEGORY = "(missing)", "(spurious)", "(no category)"
_MOST_ENTITIES = 8
"""Of one side, that are quoted for one occurrence."""


class Occurrence(Struct, gc=False):
    kind: str
    gold: list[int]
    run: list[int]
    """Rows of each side. The first of each are paired; any others were split off or merged in."""


class Described(Struct):
    kind: str
    document: str
    line: int
    start: int
    end: int
    gold: str
    gold_label: str
    run: str
    run_label: str
    context: Context


def _agree(gold: Labels, run: Labels) -> bool:
    """One pair of labels agrees as far as both go. A gold with no label takes any."""
    return not gold or any(a[: len(b)] == b[: len(a)] for a in gold for b in run)


class Occurrences:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment, self.texts = alignment, alignment.texts
        self.mapped = MAPPING.judged(alignment.header)
        # Under a mapping the labels are the files' own; otherwise they are those that were scored.
        self.gold = replace(alignment.gold, scored=alignment.gold.label if self.mapped else alignment.gold.joined)
        self.run = replace(alignment.run, scored=alignment.run.label if self.mapped else _shown(alignment.run))
        self.listed_gold, self.listed_run = self._counted()

    def _counted(self) -> tuple[Bools, Bools]:
        """The entities that count. Of weighted readings, only the one that suits the run best is listed."""
        alignment, task = self.alignment, MAPPING if self.mapped else SEMANTICS
        gold, run = alignment.gold.share[task.name] > 0, alignment.run.share[task.name] > 0
        if alignment.header.rules.alt != "weighted" or not len(self.texts.alts):
            return gold, run
        links = task.view(alignment).links
        links = links.take(np.flatnonzero((links.verdict == CORRECT) & (links.weight > 0) & gold[links.gold]))
        reading, alt_of = alignment.readings()
        inside = np.flatnonzero(gold & (reading != NO_ALT))
        sizes = group_sums(reading[inside], gold[inside], len(alt_of))
        found = group_sums(reading[inside], marked(links.gold, len(gold))[inside], len(alt_of))
        chosen = best_in_group(alt_of, sizes > 0, found / np.maximum(sizes, 1), found, -np.arange(len(alt_of)))
        listed = gold & np.append(marked(chosen, len(alt_of)), True)[reading]
        # What the run has right from another reading still earns, and is no error.
        elsewhere = ~marked(links.run[listed[links.gold]], len(run))[links.run]
        listed[links.gold[elsewhere][np.unique(links.run[elsewhere], return_index=True)[1]]] = True
        return listed, run

    @cached_property
    def all(self) -> list[Occurrence]:
        """In the order of the text."""
        gold, run = self.listed_gold.copy(), self.listed_run.copy()
        found = self._matched(gold, run) if self.mapped else []
        links = self.alignment.links
        links = links.take(np.flatnonzero(gold[links.gold] & run[links.run]))
        agree = per_pair(self._agree, self.gold, self.run, links.gold, links.run) > 0
        same = links.verdict == CORRECT
        # Entities of equal extent pair off first, as in the scores, and take no further part.
        rows = np.flatnonzero(same)
        rows = rows[pair_off(links.gold[rows], links.run[rows], 1 + agree[rows] + (links.weight[rows] > 0) / 2)]
        kinds = np.where(agree[rows] & (not self.mapped), "right", "wrong label").tolist()
        found += map(Occurrence, kinds, links.gold[rows, None].tolist(), links.run[rows, None].tolist())
        gold[links.gold[rows]] = run[links.run[rows]] = False
        rest = np.flatnonzero(gold[links.gold] & run[links.run])
        found += self._overlapping(links.take(rest), agree[rest])
        gold[links.gold[rest]] = run[links.run[rest]] = False
        found += [Occurrence("missing", [row], []) for row in np.flatnonzero(gold).tolist()]
        found += [Occurrence("spurious", [], [row]) for row in np.flatnonzero(run).tolist()]
        gold_start, run_start = self.gold.start.tolist(), self.run.start.tolist()
        return sorted(found, key=lambda each: gold_start[each.gold[0]] if each.gold else run_start[each.run[0]])

    def _agree(self, gold: Labels, run: Labels) -> bool:
        mapping = self.alignment.header.rules.mapping
        if not (self.mapped and mapping):
            return _agree(gold, run)
        ours, theirs = (set(map(fold, categories_of(labels))) for labels in (gold, run))
        aliased = (ours & set(map(fold, alias.gold)) and theirs & set(map(fold, alias.run)) for alias in mapping.alias)
        return bool(ours & theirs) or any(aliased)

    def _matched(self, gold: Bools, run: Bools) -> list[Occurrence]:
        matches = self.alignment.matches
        matches = matches.take(np.flatnonzero(gold[matches.gold] & run[matches.run]))
        found: dict[int, Occurrence] = {}
        for g, r, number in zip(matches.gold.tolist(), matches.run.tolist(), matches.match.tolist(), strict=True):
            each = found.setdefault(number, Occurrence("right", [], []))
            if g not in each.gold:
                each.gold.append(g)
            if r not in each.run:
                each.run.append(r)
        gold[matches.gold] = run[matches.run] = False
        return list(found.values())

    def _overlapping(self, links: Links, agree: Bools) -> list[Occurrence]:
        """Pair off by the words shared; whatever is left joins the pair that it shares most with."""
        gain = agree + links.shared / (self.gold.size[links.gold] + self.run.size[links.run])
        paired = pair_off(links.gold, links.run, gain)
        pairs = zip(links.gold[paired].tolist(), links.run[paired].tolist(), agree[paired].tolist(), strict=True)
        found = [Occurrence("boundary" if agrees else "both", [g], [r]) for g, r, agrees in pairs]

        def left_over(own: Ints, partners: Ints) -> Iterator[tuple[int, Occurrence]]:
            """Each unpaired entity of one side, with the pair that it joins."""
            pair_of = dict(zip(partners[paired].tolist(), found, strict=True))
            left = np.flatnonzero(~np.isin(own, own[paired]))
            left = left[best_in_group(own[left], gain[left])]
            for row, partner in zip(own[left].tolist(), partners[left].tolist(), strict=True):
                yield row, pair_of[partner]

        for row, pair in left_over(links.run, links.gold):
            pair.run.append(row)
            pair.kind = "split"
        for row, pair in left_over(links.gold, links.run):
            pair.gold.append(row)
            pair.kind = "merge"
        return found

    def labels(self, each: Occurrence) -> tuple[list[Labels], list[Labels]]:
        gold, run = self._labels
        return [gold[row] for row in each.gold], [run[row] for row in each.run]

    @cached_property
    def _labels(self) -> list[list[Labels]]:
        return [[side.labels[number] for number in side.scored.tolist()] for side in (self.gold, self.run)]

    @cached_property
    def _spans(self) -> list[list[tuple[int, int]]]:
        return [list(zip(side.start.tolist(), side.end.tolist(), strict=True)) for side in (self.gold, self.run)]

    def cells(self, each: Occurrence) -> list[tuple[str, str]]:
        """Where it falls in the confusion matrix. Every entity is in one cell, so rows and columns add up."""
        gold, run = self.labels(each)
        cells = [_cell(gold[0], run[0])] if gold and run else []
        extra_run, extra_gold = run[len(cells) :], gold[len(cells) :]
        if each.kind == "right" and (extra_gold or extra_run):  # a matched sequence
            return [*cells, *(_cell(own, run[0]) for own in extra_gold), *(_cell(gold[0], own) for own in extra_run)]
        return [
            *cells,
            *((_first(own), MISSING) for own in extra_gold),
            *((SPURIOUS, _first(own)) for own in extra_run),
        ]

    def confusion(self) -> Confusion:
        counts = Counter(cell for each in self.all for cell in self.cells(each))
        return Confusion.of(counts, "Gold \\ run", last_row=SPURIOUS, last_column=MISSING, square=not self.mapped)

    def counts(self) -> dict[str, int]:
        counts = Counter(each.kind for each in self.all)
        return {kind: counts[kind] for kind in CLASSES}

    def class_table(self) -> Table:
        counts = self.counts()
        errors = sum(counts.values()) - counts["right"]
        rows: list[list[Cell]] = [
            [kind, amount(count), percent(count / errors if errors and kind != "right" else None), CLASSES[kind]]
            for kind, count in counts.items()
        ]
        weighted = self.alignment.header.rules.alt == "weighted" and len(self.texts.alts)
        note = "Every reading of an ALT counts in the scores; these lists take the one that suits the run best."
        return Table("Classes", ("Class", "Count", "% of errors", "Meaning"), rows, note if weighted else "")

    def _words(self, side: int, row: int) -> str:
        start, end = self._spans[side][row]
        if start == end:
            entities = (self.gold, self.run)[side]
            return excerpt(entities.details[entities.detail[row]].written, 80)
        return excerpt(self.texts.text[start : min(end, start + 700)], 80)

    @cached_property
    def _label_names(self) -> list[list[str]]:
        sides = (
            (side.scored, [show_labels(each) or NO_CATEGORY for each in side.labels]) for side in (self.gold, self.run)
        )
        return [[names[number] for number in column.tolist()] for column, names in sides]

    def _surface_of(self, side: int, rows: list[int]) -> tuple[str, str]:
        if len(rows) == 1:
            return self._words(side, rows[0]), self._label_names[side][rows[0]]
        shown = sorted(rows)[:_MOST_ENTITIES]
        words = [self._words(side, row) for row in shown] + ["…"] * (len(rows) > len(shown))
        return " + ".join(words), " + ".join([self._label_names[side][row] for row in shown])

    def surface(self, each: Occurrence) -> tuple[str, str, str, str]:
        """The gold's words and labels, then the run's."""
        return *self._surface_of(0, each.gold), *self._surface_of(1, each.run)

    def span(self, each: Occurrence) -> tuple[int, int]:
        gold, run = self._spans
        starts, ends = zip(*[gold[row] for row in each.gold], *[run[row] for row in each.run], strict=True)
        return min(starts), max(ends)

    def described(self, each: Occurrence) -> Described:
        start, end = self.span(each)
        document = bisect_right(self._bounds, start) - 1
        line = self.gold.line[each.gold[0]] if each.gold else self.run.line[each.run[0]]
        name = f"sentence {bisect_right(self._sentences, start)}" if self._sentences else self.texts.heads[document].id
        place = name, int(line), start - self._bounds[document], end - self._bounds[document]
        return Described(each.kind, *place, *self.surface(each), Context.of(self.texts.text, start, end))

    @cached_property
    def _sentences(self) -> list[int]:
        """Where the gold has no documents, sentences say where something is."""
        return [] if self.alignment.header.gold.divided else unit_starts(self.texts, False).tolist()

    @cached_property
    def _bounds(self) -> list[int]:
        return self.texts.bounds.tolist()

    def errors(self) -> list[Occurrence]:
        return [each for each in self.all if each.kind != "right"]

    def most_frequent(self, limit: int = 0, among: Iterable[Occurrence] | None = None) -> Table:
        counts = Counter((each.kind, *self.surface(each)) for each in (self.errors() if among is None else among))
        rows: list[list[Cell]] = [[amount(count), *key] for key, count in counts.most_common(limit or None)]
        return Table("Most frequent errors", ("Count", "Class", "Gold", "Gold label", "Run", "Run label"), rows)

    def listed(self, chosen: Sequence[Occurrence], limit: int = 0, title: str = "") -> Table:
        return listing_table([self.described(each) for each in chosen[: limit or None]], len(chosen), title)

    def export(self, chosen: Iterable[Occurrence]) -> Table:
        """A row for each entity. Those of one occurrence share its number."""
        rows: list[list[Cell]] = []
        for number, each in enumerate(chosen, 1):
            for side, (name, entities, own) in enumerate((("gold", self.gold, each.gold), ("run", self.run, each.run))):
                for row in own:
                    start, end = self._spans[side][row]
                    document = bisect_right(self._bounds, start) - 1
                    context, base = Context.of(self.texts.text, start, end), self._bounds[document]
                    place: list[Cell] = [
                        self.texts.heads[document].id,
                        *map(amount, (int(entities.line[row]), start - base, end - base)),
                    ]
                    words = self.texts.text[start:end] or self._words(side, row)
                    label = show_labels(self._labels[side][row])
                    rows.append([amount(number), each.kind, name, *place, words, label, context.before, context.after])
        columns = (
            "occurrence",
            "class",
            "side",
            "document",
            "line",
            "start",
            "end",
            "text",
            "label",
            "before",
            "after",
        )
        return Table("", columns, rows)

    def sites(self, each: Occurrence) -> list[int]:
        """Numbers for where it is, the same for every run of this gold: its gold entities, or else its own extent."""
        if not each.gold:
            start, end = self._spans[1][each.run[0]]
            return [-(start << 20) - (end - start) % (1 << 20) - 1]
        return [self._gold_sites[row] for row in each.gold]

    @cached_property
    def _gold_sites(self) -> list[int]:
        # Two runs may be given different readings of an ALT, so it is one site.
        alts = np.vstack([self.texts.alts, [0, 0, 0]])[self.gold.alt]
        start, end = (
            np.where(self.gold.alt == NO_ALT, edge, alts[:, n])
            for n, edge in enumerate((self.gold.start, self.gold.end))
        )
        return ((start << 20) + (end - start) % (1 << 20)).tolist()

    def error_sites(self) -> set[int]:
        return {site for each in self.errors() for site in self.sites(each)}

    def errors_outside(self, sites: set[int]) -> list[Occurrence]:
        """The errors at places where another run, whose error sites these are, has none."""
        return [each for each in self.errors() if not sites.issuperset(self.sites(each))]


def listing_table(described: Sequence[Described], total: int, title: str = "") -> Table:
    rows: list[list[Cell]] = [
        [excerpt(each.document, 24), each.kind, each.gold_label, each.run_label, str(each.context.narrowed(25))]
        for each in described
    ]
    note = f"The first {len(rows):,} of {total:,}." if total > len(rows) else ""
    return Table(title, ("Document", "Class", "Gold", "Run", "Context"), rows, note)


def _shown(run: Entities) -> Ints:
    """A label that the inventory lacks altogether is shown as written."""
    blank = ints(not labels for labels in run.labels).astype(bool)
    return np.where(blank[run.scored], run.label, run.scored)


def _first(labels: Labels) -> str:
    return labels[0][0] if labels else NO_CATEGORY


def _cell(gold: Labels, run: Labels) -> tuple[str, str]:
    shared = next((a[0] for a in gold for b in run if a[0] == b[0]), None)
    return (shared, shared) if shared else (_first(gold), _first(run))
