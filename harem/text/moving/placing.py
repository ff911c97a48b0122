"""Where the run's spans go in the gold's text, once the two texts have been compared.

Places here are ranks among the visible characters. An edge in a matching block moves with its block.
An edge in a changed stretch is *loose*: it starts out at the stretch's own edge, and may then be improved.
"""

import math
import re
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Bools, Ints, group_sums, marked, offsets, piece_at
from harem.model.documents import Span
from harem.text.characters import Tokens
from harem.text.moving.comparison import CHANCE_MATCH, Comparison, Stretches
from harem.text.moving.edges import likeness, place_start
from harem.text.units import Spans

_RUN_REACH = 400
"""Characters. In a longer stretch that nothing matches, an edge has no place but the stretch's own edge."""
_GOLD_REACH = 4 * _RUN_REACH
"""An entity's part of a stretch adjoins the matching text, so the gold is searched only so far from there."""
_MAX_GROWTH = 4
"""Gold text more than so many times as long as an entity is nothing like it."""
_CANDIDATES = 3
"""The gold entities that are tried at each end of a stretch."""
_LOST_TEXT = 8
"""Characters. Where the run is shorter by more, it has lost text, and not merely reworded it."""
_SURE_LIKENESS = 0.6
_TOKEN = re.compile(r"\w+|\S")
_SENTENCE_END = re.compile(r"[.!?](\s|$)")
_FULL_STOP = re.compile(r"\w(\w{4}| )[.!?](\s|$)")
"""After a word that is no abbreviation."""


class Edges(NamedTuple):
    """The starts of the run's spans, or their ends."""

    in_run: Ints
    in_gold: Ints
    loose: Bools
    block: Ints
    """The block that each lies in or, if it is loose, before."""


def rough_edges(comparison: Comparison, first: Ints, stop: Ints) -> tuple[Edges, Edges]:
    """The starts and the ends of some spans, with loose ones taking in the whole of their stretch."""
    blocks = comparison.blocks
    block_ends = blocks.run + blocks.size
    shifts = blocks.gold - blocks.run

    opening = np.searchsorted(block_ends, first, "right")
    loose_start = first < blocks.run[opening]
    start = np.where(loose_start, comparison.stretches().gold_start[opening], first + shifts[opening])

    closing = np.searchsorted(block_ends, np.maximum(stop - 1, first), "right")
    loose_end = stop <= blocks.run[closing]
    end = np.where(loose_end, blocks.gold[closing], stop + shifts[closing])
    return Edges(first, start, loose_start, opening), Edges(stop, end, loose_end, closing)


def gold_spans(starts: Edges, ends: Edges) -> Spans:
    """No span ends before it starts, and an empty one stays empty."""
    filled = ends.in_run > starts.in_run
    return starts.in_gold, np.where(filled, np.maximum(starts.in_gold, ends.in_gold), starts.in_gold)


def pair_tokens(edges: Edges, wanted: Bools, stretches: Stretches, gold_tokens: Ints, run_tokens: Ints) -> None:
    """Where a stretch has as many tokens on both sides, as with `[UNK]`, they stand for each other.

    The tokens are the sources' own. The edges that this settles are loose no more.
    """
    rows = np.flatnonzero(wanted & edges.loose)
    around = stretches.take(edges.block[rows])
    gold_first = piece_at(gold_tokens, around.gold_start)
    run_first = piece_at(run_tokens, around.run_start)
    gold_count = np.searchsorted(gold_tokens, around.gold_stop) - gold_first
    run_count = np.searchsorted(run_tokens, around.run_stop) - run_first
    token = piece_at(run_tokens, edges.in_run[rows])
    fits = (gold_count == run_count) & (run_tokens[token] == edges.in_run[rows])
    edges.in_gold[rows[fits]] = gold_tokens[(gold_first + token - run_first)[fits]]
    edges.loose[rows[fits]] = False


def _lost_around(comparison: Comparison) -> Ints:
    """For each stretch, how much shorter the run is there. Stretches that only a chance match parts count as one."""
    gold_sizes, run_sizes = comparison.stretches().sizes()
    region = offsets(comparison.blocks.size > CHANCE_MATCH)[:-1]
    return group_sums(region, gold_sizes - run_sizes, len(region))[region]


class EdgeSearch:
    """Places loose edges by the characters of their stretch. The gold's tokens and entities settle close calls."""

    def __init__(self, comparison: Comparison, gold_tokens: Tokens, gold_entities: Spans) -> None:
        self._gold = comparison.gold.squeezed
        self._written = comparison.gold.written
        self._run = comparison.run.squeezed
        self._run_written = comparison.run.written
        self._stretches = comparison.stretches()
        self._lost = _lost_around(comparison)
        self._tokens = gold_tokens
        self._entity_starts = comparison.gold.rank(gold_entities[0])
        self._entity_ends = comparison.gold.rank(gold_entities[1])
        size = len(self._gold) + 1
        self._is_token_edge = marked(gold_tokens.starts, size)
        self._is_entity_start = marked(self._entity_starts, size)
        self._is_entity_end = marked(self._entity_ends, size)

    def improve(self, starts: Edges, ends: Edges, wanted: Bools) -> None:
        opens_stretch = starts.in_run == self._stretches.run_start[starts.block]
        closes_stretch = ends.in_run == self._stretches.run_stop[ends.block]
        for row in self._undecided(starts, wanted, opens_stretch):
            starts.in_gold[row] = self._start(starts.block[row], starts.in_run[row])
        for row in self._undecided(ends, wanted, closes_stretch):
            ends.in_gold[row] = self._end(ends.block[row], ends.in_run[row])

        in_one_stretch = wanted & starts.loose & ends.loose & (starts.block == ends.block)
        fills_stretch = opens_stretch & closes_stretch
        for row in np.flatnonzero(in_one_stretch).tolist():
            words = self._run[starts.in_run[row] : ends.in_run[row]]
            placed = starts.in_gold[row], ends.in_gold[row]
            starts.in_gold[row], ends.in_gold[row] = self._rewritten(
                words, starts.block[row], placed, fills_stretch[row]
            )

    def drop_guesses(self, starts: Edges, ends: Edges, wanted: Bools) -> None:
        """Where text has been lost, position says little: a span needs words like its own, or has no place."""
        for row in np.flatnonzero(wanted).tolist():
            placed = starts.in_gold[row], ends.in_gold[row]
            words = self._run[starts.in_run[row] : ends.in_run[row]]
            first_block = starts.block[row] if starts.loose[row] else starts.block[row] + 1
            blocks = range(min(first_block, ends.block[row]), ends.block[row] + 1)
            written = self._run_written(starts.in_run[row], ends.in_run[row])
            lost = math.inf if self._has_lost_a_sentence(blocks) else self._lost[blocks].max()
            if self._is_guess(words, written, placed, lost):
                starts.in_gold[row], ends.in_gold[row] = self._surely_placed(words, placed, blocks[0])

    def _has_lost_a_sentence(self, blocks: range) -> bool:
        """Longer words for an entity may hide the loss of a short one."""
        gold_start, _, run_start, _ = self._stretch_before(blocks[0])
        _, gold_stop, _, run_stop = self._stretch_before(blocks[-1])
        if gold_stop - gold_start > _GOLD_REACH or run_stop - run_start > _RUN_REACH:
            return False
        ours, theirs = self._written(gold_start, gold_stop), self._run_written(run_start, run_stop)
        return bool(_FULL_STOP.search(ours)) and not _SENTENCE_END.search(theirs)

    def _is_guess(self, words: str, written: str, placed: Span, lost: float) -> bool:
        start, end = placed
        if end <= start:
            return False
        is_alike = self._likeness(placed, words) >= _SURE_LIKENESS
        if self._is_entity(start, end):
            # What `EUA` saves on `Estados Unidos` is not lost.
            return not is_alike and lost - max(end - start - len(words), 0) > _LOST_TEXT
        there = self._written(start, end)
        if is_alike:  # but its last letters may have matched a word of the lost text
            return lost > _LOST_TEXT and len(_TOKEN.findall(there)) > len(_TOKEN.findall(written))
        crosses_sentences = _SENTENCE_END.search(there) and (lost > 0 or not _SENTENCE_END.search(written))
        return lost > _LOST_TEXT or bool(crosses_sentences)

    def _is_entity(self, start: int, end: int) -> bool:
        first, stop = np.searchsorted(self._entity_starts, (start, start + 1))
        return end in self._entity_ends[first:stop]

    def _surely_placed(self, words: str, placed: Span, block: int) -> Span:
        """A gold entity of the stretch that is much like the words, or else no place at all."""
        start, stop, _, _ = self._stretch_before(block)
        best = max(self._outer_entities(start, stop), key=lambda span: self._likeness(span, words), default=placed)
        if self._likeness(best, words) >= _SURE_LIKENESS:
            return best
        return placed[0], placed[0]

    def _likeness(self, span: Span, words: str) -> float:
        start, end = span
        if end - start > _MAX_GROWTH * len(words):
            return 0
        return likeness(self._gold[start:end], words)

    def _undecided(self, edges: Edges, wanted: Bools, at_stretch_edge: Bools) -> list[int]:
        """The edges that need a search: not those where a whole stretch stands for one token, or for none."""
        around = self._stretches.take(edges.block)
        tokens = self._tokens.at(around.gold_stop) - self._tokens.at(around.gold_start)
        decided = (tokens == 0) | (at_stretch_edge & (tokens == 1))
        return np.flatnonzero(wanted & edges.loose & ~decided).tolist()

    def _stretch_before(self, block: int) -> list[int]:
        return [int(column[block]) for column in self._stretches]

    def _start(self, block: int, at: int) -> int:
        gold_start, gold_stop, run_start, run_stop = self._stretch_before(block)
        if run_stop - run_start > _RUN_REACH:
            return gold_start
        gold_start = max(gold_start, gold_stop - _GOLD_REACH)
        return gold_start + place_start(
            self._gold[gold_start:gold_stop],
            self._run[run_start:run_stop],
            at - run_start,
            self._is_token_edge[gold_start : gold_stop + 1].tolist(),
            self._is_entity_start[gold_start : gold_stop + 1].tolist(),
        )

    def _end(self, block: int, at: int) -> int:
        """An end is a start read backwards."""
        gold_start, gold_stop, run_start, run_stop = self._stretch_before(block)
        if run_stop - run_start > _RUN_REACH:
            return gold_stop
        gold_stop = min(gold_stop, gold_start + _GOLD_REACH)
        return gold_stop - place_start(
            self._gold[gold_start:gold_stop][::-1],
            self._run[run_start:run_stop][::-1],
            run_stop - at,
            self._is_token_edge[gold_start : gold_stop + 1][::-1].tolist(),
            self._is_entity_end[gold_start : gold_stop + 1][::-1].tolist(),
        )

    def _rewritten(self, words: str, block: int, placed: Span, fills_stretch: bool) -> Span:
        """An entity that lies in one stretch needs something like it there, unless it is all of the stretch."""

        def likeness_of(span: Span) -> float:
            return self._likeness(span, words)

        start, stop, _, _ = self._stretch_before(block)
        if fills_stretch and stop - start <= 2 * len(words) and self._gold[start:stop].isalnum():
            return start, stop  # `du` for `de le`
        if likeness_of(placed):
            return placed
        # Beside a lost sentence, its edges can go astray; a gold entity at either end of the stretch may be it.
        best = max(self._outer_entities(start, stop), key=likeness_of, default=placed)
        if likeness_of(best) >= _SURE_LIKENESS:
            return best
        if fills_stretch:
            return placed
        return placed[0], placed[0]

    def _outer_entities(self, start: int, stop: int) -> list[Span]:
        """The first few and the last few of the gold's entities in a stretch."""
        rows = range(*np.searchsorted(self._entity_starts, (start, stop)))
        outer = {*rows[:_CANDIDATES], *rows[-_CANDIDATES:]}
        return sorted(
            (self._entity_starts[row], self._entity_ends[row]) for row in outer if self._entity_ends[row] <= stop
        )
