"""Two collections' texts as blocks that match, with changed stretches between them.

Places here are ranks among the visible characters: see `Characters`.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Ints, best_in_group, group_sums, ints, marked, offsets, piece_at
from harem.model.collection import Texts
from harem.text.characters import Characters, Tokens
from harem.text.moving.diff import match_tokens
from harem.text.moving.rematch import Marked, Window
from harem.text.units import Spans, line_starts

# A changed stretch gets a diff of its characters if its length is within these bounds and its sides are so alike.
_MIN_STRETCH, _MAX_STRETCH = 40, 100_000
_MIN_SIMILARITY = 0.6
CHANCE_MATCH = 3
"""Characters. A block no longer than this is not believed."""
_RESPACED_SHARE = 0.75


class Change(NamedTuple):
    """How one document's text differs: in how many places, and the largest of them."""

    document: int
    places: int
    gold: str
    run: str
    at_end: bool


class Blocks(NamedTuple):
    """Where each piece of matching text begins in the gold and in the run, and its size."""

    gold: Ints
    run: Ints
    size: Ints

    def take(self, rows: Ints) -> "Blocks":
        return Blocks(self.gold[rows], self.run[rows], self.size[rows])

    def merged_with(self, other: "Blocks") -> "Blocks":
        both = Blocks(
            np.append(self.gold, other.gold), np.append(self.run, other.run), np.append(self.size, other.size)
        )
        return both.take(np.argsort(both.run, kind="stable"))


class Stretches(NamedTuple):
    """The changed text before each block, which may be empty on either side or on both."""

    gold_start: Ints
    gold_stop: Ints
    run_start: Ints
    run_stop: Ints

    def take(self, rows: Ints) -> "Stretches":
        return Stretches(*(column[rows] for column in self))

    def sizes(self) -> tuple[Ints, Ints]:
        return self.gold_stop - self.gold_start, self.run_stop - self.run_start


class Comparison:
    """The blocks of two collections that have the same documents."""

    def __init__(self, gold: Texts, gold_letters: Characters, run: Texts, run_letters: Characters) -> None:
        self.gold = gold_letters
        self.run = run_letters
        self._gold_texts, self._run_texts = gold, run
        self.gold_bounds = gold_letters.rank(gold.bounds)
        self.run_bounds = run_letters.rank(run.bounds)
        self.unrelated: list[int] = []
        # Until it is diffed, a document is one block. Its END matches in any case.
        size = np.minimum(np.diff(self.gold_bounds), np.diff(self.run_bounds))
        self.blocks = Blocks(self.gold_bounds[1:] - size, self.run_bounds[1:] - size, size)

    def stretches(self) -> Stretches:
        gold, run, size = self.blocks
        document = piece_at(self.run_bounds, run)
        gold_start = np.maximum(np.append(0, (gold + size)[:-1]), self.gold_bounds[document])
        run_start = np.maximum(np.append(0, (run + size)[:-1]), self.run_bounds[document])
        return Stretches(gold_start, gold, run_start, run)

    def diff(self, documents: list[int], gold_entities: Spans, run_entities: Spans) -> Tokens:
        """Split some documents into the blocks that really match. Returns the gold's tokens, for use again."""
        gold = _marked_tokens(self._gold_texts, self.gold, gold_entities)
        run = _marked_tokens(self._run_texts, self.run, run_entities)
        gold_firsts = gold.tokens.at(self.gold_bounds)
        run_firsts = run.tokens.at(self.run_bounds)
        numbers = ints(documents)
        edges = [gold_firsts[numbers], gold_firsts[numbers + 1] - 1, run_firsts[numbers], run_firsts[numbers + 1] - 1]
        windows = [Window(*row) for row in np.column_stack(edges).tolist()]
        gold_at, run_at = match_tokens(gold, run, windows)

        # A block opens after each gap in the matches, and with each document.
        after_gap = (np.diff(gold_at, prepend=-2) != 1) | (np.diff(run_at, prepend=-2) != 1)
        opens_document = marked(gold_firsts, len(gold.tokens.starts))[gold_at]
        opens = np.flatnonzero(after_gap | opens_document)
        sizes = np.add.reduceat(gold.tokens.sizes[gold_at], opens)
        matched = Blocks(gold.tokens.starts[gold_at[opens]], run.tokens.starts[run_at[opens]], sizes)
        self.blocks = self.blocks.take(~marked(numbers, len(self.blocks.size))).merged_with(matched)
        self._diff_long_stretches()

        gold_words = np.diff(offsets(gold.tokens.is_word)[gold_firsts])
        run_words = np.diff(offsets(run.tokens.is_word)[run_firsts])
        shared_words = group_sums(piece_at(gold_firsts, gold_at), gold.tokens.is_word[gold_at], len(gold_words))
        shares_few = 2 * shared_words < np.minimum(gold_words, run_words)
        self.unrelated = [number for number in numbers[shares_few[numbers]].tolist() if not self._respaced(number)]
        return gold.tokens

    def _respaced(self, document: int) -> bool:
        """Whether texts that share few words share most characters, as when the spacing is quite different."""
        from rapidfuzz.distance import LCSseq

        gold = self.gold.squeezed[self.gold_bounds[document] : self.gold_bounds[document + 1] - 1]
        run = self.run.squeezed[self.run_bounds[document] : self.run_bounds[document + 1] - 1]
        shorter, longer = sorted((len(gold), len(run)))
        if longer >= _MAX_STRETCH or longer >= 2 * shorter:
            return False
        return LCSseq.similarity(gold, run) >= _RESPACED_SHARE * shorter

    def _diff_long_stretches(self) -> None:
        from rapidfuzz.distance import Indel

        stretches = self.stretches()
        sizes = stretches.sizes()
        long = (np.minimum(*sizes) >= _MIN_STRETCH) & (np.maximum(*sizes) < _MAX_STRETCH)
        found = []
        for gold_start, gold_stop, run_start, run_stop in zip(*stretches.take(long), strict=True):
            gold = self.gold.squeezed[gold_start:gold_stop]
            run = self.run.squeezed[run_start:run_stop]
            if Indel.normalized_similarity(gold, run, score_cutoff=_MIN_SIMILARITY):
                for block in Indel.opcodes(gold, run).as_matching_blocks():
                    if block.size > CHANCE_MATCH:
                        found.append((gold_start + block.a, run_start + block.b, block.size))
        if found:
            self.blocks = self.blocks.merged_with(Blocks(*np.array(found).T))

    def changes(self, documents: list[int]) -> list[Change]:
        stretches = self.stretches()
        gold_sizes, run_sizes = stretches.sizes()
        sizes = gold_sizes + run_sizes
        document_of = piece_at(self.run_bounds, self.blocks.run)
        counts = np.bincount(document_of[sizes > 0], minlength=len(self.run_bounds)).tolist()
        largest = best_in_group(document_of, sizes)
        largest_in = dict(
            zip(document_of[largest].tolist(), np.column_stack(stretches.take(largest)).tolist(), strict=True)
        )
        changes = []
        for number in sorted(set(documents) - set(self.unrelated)):
            if counts[number]:
                gold_start, gold_stop, run_start, run_stop = largest_in[number]
                gold = self.gold.written(gold_start, gold_stop)
                run = self.run.written(run_start, run_stop)
                at_end = bool(gold_stop + 1 == self.gold_bounds[number + 1])
                changes.append(Change(number, counts[number], gold, run, at_end))
        return changes


def _marked_tokens(texts: Texts, letters: Characters, entities: Spans) -> Marked:
    start, end = entities
    tokens = Tokens(letters, cuts=np.append(start, end))
    lines = cache(lambda: tokens.at(letters.rank(line_starts(texts))))
    return Marked(tokens, lines, *tokens.covered(letters.rank(start), letters.rank(end)))
