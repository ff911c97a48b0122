"""Gold and run on one text, with the links between them. Every score and listing is a view of this."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from harem.base.arrays import Bools, Floats, Ints, distinct, expand_ranges, ints, offsets, places_of
from harem.model.collection import Collection, Columns, Entities, Texts
from harem.model.documents import NO_ALT, Anomaly
from harem.scoring.header import Header
from harem.settings.scenario import Scenario

VERDICTS = ("correct", "excess", "shortage")
CORRECT, EXCESS, SHORTAGE = range(3)
OUTCOMES = ("", "correct", "partially correct", "wrong", "missing", "overspecified")
"""Of a gold entity's morphology; the first is for one that is not scored."""


class Extraction(Struct):
    """A gold and a run whose documents correspond one to one."""

    header: Header
    gold: Collection
    run: Collection
    anomalies: list[Anomaly]


class Links(Columns):
    """Pairs of a gold and a run entity, by row, ordered by the gold's and then the run's."""

    gold: Ints
    run: Ints
    shared: Ints
    """The words that the two have in common."""
    verdict: Ints = field(default_factory=ints)
    weight: Floats = field(default_factory=lambda: np.zeros(0))
    """0 for a link that the filter has pruned."""
    points: dict[str, Floats] = {}
    """What it earns on each measure."""
    typed: Bools = field(default_factory=lambda: np.zeros(0, bool))
    """Whether the `type` measure looks at it."""

    def __len__(self) -> int:
        return len(self.gold)

    def among(self, gold: Ints, run: Ints) -> "Links":
        """The links between some rows of each side, renumbered for those rows. It takes time as their number."""
        gold = gold.astype(self.gold.dtype)  # or else the search would copy the whole column
        owner, rows = expand_ranges(np.searchsorted(self.gold, gold), np.searchsorted(self.gold, gold, "right"))
        place = np.searchsorted(run, self.run[rows])
        found = np.flatnonzero(place < np.searchsorted(run, self.run[rows], "right"))
        return replace(self.take(rows[found]), gold=owner[found], run=place[found])


class Matches(Columns):
    """What a label mapping matched: a row for each pair of a gold and a run member of a match."""

    gold: Ints = field(default_factory=ints)
    run: Ints = field(default_factory=ints)
    match: Ints = field(default_factory=ints)
    alias: Ints = field(default_factory=ints)
    """The alias that matched, counted from 1; 0 for equal names and extents."""


class Node(Struct, frozen=True, order=True, gc=False):
    """An entity, by row, with one of its categories."""

    entity: int
    category: str


class Relation(Struct, gc=False):
    side: str
    source: Node
    type: str
    target: Node
    premises: tuple[int, ...] = ()
    """The relations that this one follows from, by place in the list; none if the file states it."""
    verdict: str = ""
    """Correct, missing or spurious; empty if it is not scored."""


class Alignment(Struct):
    header: Header
    texts: Texts
    gold: Entities
    run: Entities
    links: Links
    anomalies: list[Anomaly]
    matches: Matches = field(default_factory=Matches)
    relations: Iterable[Relation] = ()
    """It can be gone through again. The relations stage leaves a `RelationTable`, whose columns are quicker."""

    def after(self, stage: str, **changes: Any) -> "Alignment":
        return replace(self, header=replace(self.header, stage=stage), **changes)

    def under(self, scenario: Scenario) -> "Alignment":
        return replace(self, header=replace(self.header, scenario=scenario))

    def among(self, gold: Ints, run: Ints) -> "Alignment":
        """Only some rows of each side, in order, and the links between them."""
        links = self.links.among(gold, run)
        return Alignment(self.header, self.texts, self.gold.take(gold), self.run.take(run), links, self.anomalies)

    def condensed(self) -> "Alignment":
        """For totals alone: of the isolated pairs with equal extents and the same labels, one stands for all.

        Entities with attributes that are judged must not be condensed.
        """
        gold, run, links = self.gold, self.run, self.links
        alone = (np.bincount(links.gold)[links.gold] == 1) & (np.bincount(links.run)[links.run] == 1)
        rows = np.flatnonzero(alone & (links.verdict == CORRECT))
        gold_rows, run_rows = links.gold[rows], links.run[rows]
        plain = (gold.alt[gold_rows] == NO_ALT) & gold.kept[gold_rows] & run.kept[run_rows]
        gold_times, run_times = standing_for(gold.scored, run.scored, gold_rows[plain], run_rows[plain])
        weighed = replace(self, gold=replace(gold, times=gold_times), run=replace(run, times=run_times))
        return weighed.among(np.flatnonzero(gold_times), np.flatnonzero(run_times))

    def with_points(self, name: str, points: Floats) -> "Alignment":
        return replace(self, links=replace(self.links, points=self.links.points | {name: points}))

    def with_worth(self, name: str, gold: Floats, run: Floats) -> "Alignment":
        return replace(
            self,
            gold=replace(self.gold, worth=self.gold.worth | {name: gold}),
            run=replace(self.run, worth=self.run.worth | {name: run}),
        )

    def side(self, name: str) -> Entities:
        return self.gold if name == "gold" else self.run

    def sides(self) -> tuple[tuple[str, Entities], tuple[str, Entities]]:
        return ("gold", self.gold), ("run", self.run)

    def readings(self) -> tuple[Ints, Ints]:
        """Each gold entity's reading, numbered through all ALTs (negative outside them); each reading's ALT."""
        sizes = self.texts.alts[:, 2]
        firsts = np.append(offsets(sizes)[:-1], NO_ALT)  # the last is what the index NO_ALT finds
        reading = np.where(self.gold.alt == NO_ALT, NO_ALT, firsts[self.gold.alt] + self.gold.reading)
        return reading, np.repeat(np.arange(len(sizes)), sizes)

    def anomalies_at(self, side: str, rows: Ints, kind: str, messages: list[str]) -> list[Anomaly]:
        """An anomaly for each of some entities of the gold or the run."""
        entities = self.side(side)
        documents = self.texts.document_at(entities.start[rows]).tolist()
        anomalies = []
        for document, line, message in zip(documents, entities.line[rows].tolist(), messages, strict=True):
            head = self.texts.heads[document]
            file = (head.file or self.header.gold.name) if side == "gold" else self.header.run.name
            anomalies.append(Anomaly(kind, message, file, line, head.id))
        return anomalies


def standing_for(gold_labels: Ints, run_labels: Ints, gold_rows: Ints, run_rows: Ints) -> tuple[Ints, Ints]:
    """How many entities each stands for, on each side, when one of some pairs stands for all that have its labels.

    >>> gold, run = standing_for(ints([0, 0, 1]), ints([0, 0, 1]), gold_rows=ints([0, 1]), run_rows=ints([0, 1]))
    >>> gold.tolist()
    [0, 2, 1]
    """
    width = int(run_labels.max(initial=0)) + 1
    bound = (int(gold_labels.max(initial=0)) + 1) * width
    kinds, kind_of_pair = distinct(gold_labels[gold_rows] * np.int64(width) + run_labels[run_rows], bound)
    representatives = places_of(kind_of_pair, len(kinds))
    sizes = np.bincount(kind_of_pair)

    def times(size: int, rows: Ints) -> Ints:
        counts = np.ones(size, np.int32)
        counts[rows] = 0
        counts[rows[representatives]] = sizes
        return counts

    return times(len(gold_labels), gold_rows), times(len(run_labels), run_rows)


def in_document_order(anomalies: list[Anomaly], texts: Texts) -> list[Anomaly]:
    """Those of no document come first."""
    if len(texts.heads) == 1 and not any(map(attrgetter("document"), anomalies)):
        return anomalies
    places = {head.id: number for number, head in enumerate(texts.heads)}
    return sorted(anomalies, key=lambda anomaly: places.get(anomaly.document, -1))
