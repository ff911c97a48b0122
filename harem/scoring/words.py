"""Counting extents in words, and linking the entities that share some."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from harem.base import limits
from harem.base.arrays import Ints, ints, marked, numbered
from harem.base.names import composed
from harem.base.spans import overlapping
from harem.model.collection import Entities, Texts
from harem.model.documents import Span
from harem.scoring.alignment import Links
from harem.text.characters import Characters

_LONGEST_STOP_WORD = 40
"""In characters. No more of a word than this is read."""


def link_extents(gold: Entities, run: Entities) -> Links:
    """Link every two entities whose extents overlap."""
    gold_rows, run_rows = overlapping(gold.first, gold.stop, run.first, run.stop, limits.OVERLAPS)
    first = np.maximum(gold.first[gold_rows], run.first[run_rows])
    stop = np.minimum(gold.stop[gold_rows], run.stop[run_rows])
    return Links(gold_rows, run_rows, shared=stop - first)


def extents(entities: Entities) -> Ints:
    """A column for each entity, equal for those that cover the same words or, having none, the same symbols."""
    symbols = np.array([entities.start, entities.end]) * (entities.size == 0)
    for row in np.flatnonzero(entities.start == entities.end).tolist():
        if entities.details[entities.detail[row]].written.strip():  # its words are not in the gold's text
            symbols[:, row] = -1 - row
    return np.array([entities.first, entities.stop, entities.size, *symbols])


def _link_wordless(gold: Entities, run: Entities) -> Links:
    """Link the entities with no word that cover the same symbols."""
    gold_rows, run_rows = np.flatnonzero(gold.size == 0), np.flatnonzero(run.size == 0)
    both = np.hstack([extents(gold.take(gold_rows)), extents(run.take(run_rows))])
    number, _ = numbered(map(tuple, both.T.tolist()))
    ours, theirs = np.split(number, [len(gold_rows)])
    in_gold, in_run = overlapping(ours, ours + 1, theirs, theirs + 1, limits.OVERLAPS)
    return Links(gold_rows[in_gold], run_rows[in_run], shared=np.zeros(len(in_gold), np.int64))


class Words:
    """The units in which extents are counted: words, or characters in a contest that compares those."""

    def __init__(self, texts: Texts, letters: Characters, sides: list[Entities], unit: str, stop_words: list[str]):
        self.texts, self.letters = texts, letters
        self.count_before: Callable[[Ints], Ints]
        if unit == "words":
            self.starts = letters.word_starts(_edges(texts, sides))
            self.count_before = self.starts.searchsorted
            self.stop_words = frozenset(stop_words)
        else:
            self.count_before = letters.rank
            self.stop_words = frozenset()

    def measured(self, entities: Entities) -> Entities:
        """With their extents, counted from the start of the first document."""
        first, stop = self.count_before(entities.start), self.count_before(entities.end)
        size = stop - first
        for row, parts in self._parts(entities).items():
            size[row] = _total_size(parts)
        entities = replace(entities, first=first, stop=stop, size=size)
        return entities if size.all() else self._trimmed(entities, np.flatnonzero(size == 0))

    def _trimmed(self, entities: Entities, rows: Ints) -> Entities:
        """Entities with no word are known by their offsets, so these lose the spacing at their edges."""
        start, end = entities.start.copy(), entities.end.copy()
        start[rows], end[rows] = self.letters.offsets_of(self.letters.rank(start[rows]), self.letters.rank(end[rows]))
        return replace(entities, start=start, end=end).in_text_order()

    def from_document_start(self, entities: Entities) -> Entities:
        if len(self.texts.heads) == 1:
            return entities
        before_document = self.count_before(self.texts.bounds[:-1])[self.texts.document_at(entities.start)]
        return replace(entities, first=entities.first - before_document, stop=entities.stop - before_document)

    def link(self, gold: Entities, run: Entities) -> Links:
        """Two entities are linked if they have the same extent, or share a word that is not a stop word."""
        links = self._link_by_words(gold, run)
        if gold.size.all() or run.size.all():
            return links
        more = _link_wordless(gold, run)
        links = Links(
            np.append(links.gold, more.gold), np.append(links.run, more.run), np.append(links.shared, more.shared)
        )
        return links.take(np.lexsort((links.run, links.gold)))

    def _link_by_words(self, gold: Entities, run: Entities) -> Links:
        links = link_extents(gold, run)
        shared_parts = self._shared_parts(gold, run, links)
        if not shared_parts and not self.stop_words:
            return links
        for link, parts in shared_parts.items():
            links.shared[link] = _total_size(parts)
        linked = links.shared > 0
        if self.stop_words:
            partial = np.flatnonzero((links.shared != gold.size[links.gold]) | (links.shared != run.size[links.run]))
            firsts = np.maximum(gold.first[links.gold[partial]], run.first[links.run[partial]])
            stops = firsts + links.shared[partial]
            for link, first, stop in zip(partial.tolist(), firsts.tolist(), stops.tolist(), strict=True):
                linked[link] = self._has_content_word(shared_parts.get(link, [(first, stop)]))
        return links.take(np.flatnonzero(linked))

    def _parts(self, entities: Entities) -> dict[int, list[Span]]:
        """The stretches of words that make up each discontinuous entity."""
        parts = {}
        for row, gaps in entities.gaps().items():
            edges = self.count_before(np.array([entities.start[row], *np.ravel(gaps), entities.end[row]])).tolist()
            parts[row] = list(zip(edges[::2], edges[1::2], strict=True))
        return parts

    def _shared_parts(self, gold: Entities, run: Entities, links: Links) -> dict[int, list[Span]]:
        """For each link of a discontinuous entity, the stretches of words that both its entities have."""
        gold_parts, run_parts = self._parts(gold), self._parts(run)
        if not gold_parts and not run_parts:
            return {}
        gapped = marked(ints(gold_parts), len(gold))[links.gold] | marked(ints(run_parts), len(run))[links.run]
        shared = {}
        for link in np.flatnonzero(gapped).tolist():
            gold_row, run_row = links.gold[link], links.run[link]
            shared[link] = _intersections(
                gold_parts.get(gold_row, [(gold.first[gold_row], gold.stop[gold_row])]),
                run_parts.get(run_row, [(run.first[run_row], run.stop[run_row])]),
            )
        return shared

    def _has_content_word(self, parts: list[Span]) -> bool:
        return any(self._spelling(word) not in self.stop_words for first, stop in parts for word in range(first, stop))

    def _spelling(self, word: int) -> str:
        next_start = self.starts[word + 1] if word + 1 < len(self.starts) else None
        written = self.texts.text[self.starts[word] : next_start][:_LONGEST_STOP_WORD]
        return "".join(filter(str.isalnum, composed(written.lower())))


def _edges(texts: Texts, sides: list[Entities]) -> Ints:
    """Words are cut wherever an entity, a gap or an omitted region begins or ends."""
    edges = [texts.omitted.ravel()]
    for side in sides:
        gap_edges = ints(edge for gaps in side.gaps().values() for gap in gaps for edge in gap)
        edges += [side.start, side.end, gap_edges]
    return np.concatenate(edges)


def _intersections(these: list[Span], those: list[Span]) -> list[Span]:
    """
    >>> _intersections([(0, 2), (4, 6)], [(1, 5)])
    [(1, 2), (4, 5)]
    """
    spans = [(max(this[0], that[0]), min(this[1], that[1])) for this in these for that in those]
    return [(first, stop) for first, stop in spans if first < stop]


def _total_size(parts: list[Span]) -> int:
    return sum(stop - first for first, stop in parts)
