"""A trigram tagger that guesses unknown words from their spelling."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from harem.analysers.learning.shapes import coarse_shape
from harem.analysers.learning.transitions import smoothed, transitions
from harem.base import limits
from harem.base.arrays import Bools, Floats, Ints, numbered
from harem.base.errors import InputError

_SUFFIX = 5
"""The longest ending that is looked at."""
_RARE = 10
"""Words seen no more often than this stand in for unknown ones."""
_CANDIDATES = 6
"""Tags that are tried for each word."""
_BATCH = 60_000
"""Tokens that are decoded at a time, to bound the memory."""
_CELLS = 1 << 19
"""Tokens times tags that are weighed at a time, likewise."""
_GUESS = 0.3
"""How many occurrences the guess from a word's spelling is worth, beside the real ones."""


class Spelling:
    """For each word of a vocabulary: its shape, that with ever longer endings, and its form in lower case."""

    def __init__(self, words: Sequence[str]) -> None:
        self.size = len(words)
        shapes = [coarse_shape(word) for word in words]
        lowered = [word.lower() for word in words]
        endings = (
            [(shape, word[-length:] if length else "") for shape, word in zip(shapes, lowered, strict=True)]
            for length in range(_SUFFIX + 1)
        )
        self.endings = [numbered(keys)[0] for keys in endings]
        self.lowered = numbered(lowered)[0]


def _table(keys: Ints, rows: int, tag: Ints, tags: int) -> Floats:
    return np.bincount(keys * tags + tag, minlength=rows * tags).reshape(rows, tags).astype(np.float32)


def _greatest(rows: Floats, count: int) -> Ints:
    """The places of each row's greatest values, in order. Sorting whole rows is slow where there are many tags."""
    rows, places = rows.copy(), []
    for _ in range(min(count, rows.shape[1])):
        places.append(rows.argmax(1))
        rows[np.arange(len(rows)), places[-1]] = -np.inf
    return np.stack(places, 1)


def histories(tag: Ints, bounds: Ints, edge: int, steps: Sequence[int]) -> list[Ints]:
    """The tag some steps from each token, or `edge` where that is outside its sentence."""
    sizes = np.diff(bounds)
    within, size = np.arange(len(tag)) - np.repeat(bounds[:-1], sizes), np.repeat(sizes, sizes)
    return [np.where((within + step >= 0) & (within + step < size), np.roll(tag, -step), edge) for step in steps]


class Trigram:
    def __init__(
        self, spelling: Spelling, word: Ints, tag: Ints, bounds: Ints, tags: int, allowed: Bools | None = None
    ) -> None:
        """Train. `allowed` has a row for each word, of the tags that a dictionary lets it take."""
        if tags > limits.TAGS:
            raise InputError(
                f"the column has {tags:,} different tags, and the limit is {limits.TAGS}; is it the right column?"
            )
        self.tags, self.spelling, self.allowed, size = tags, spelling, allowed, tags + 1
        self._word, self._tag = word, tag
        self.frequency = np.bincount(word, minlength=spelling.size)

        # A further tag stands for the edge of a sentence.
        a, b = histories(tag, bounds, tags, (-2, -1))
        last = bounds[1:] - 1
        following = np.append(tag, np.full_like(last, tags))
        self.transitions = transitions(np.append(a, b[last]), np.append(b, tag[last]), following, size)
        chance = smoothed(np.bincount(following, minlength=size), np.full(size, 1 / size), 1)
        self._prior = chance[:tags] / chance[:tags].sum()

    def emission(self, words: Ints) -> Floats:
        """For distinct words, the log of how much likelier each makes each tag."""

        def counted(keys: Ints, tokens: Ints | slice) -> Floats:
            """How often each tag went with the key of each of the words."""
            wanted, place = np.unique(keys[words], return_inverse=True)
            rows = np.full(self.spelling.size, len(wanted))
            rows[wanted] = np.arange(len(wanted))
            return _table(rows[keys[self._word[tokens]]], len(wanted) + 1, self._tag[tokens], self.tags)[place]

        rare = np.flatnonzero(self.frequency[self._word] <= _RARE)
        chance = smoothed(np.bincount(self._tag[rare], minlength=self.tags), self._prior, 1)
        for keys in self.spelling.endings:
            chance = smoothed(counted(keys, rare), chance, 6)
        own = counted(np.arange(self.spelling.size), slice(None))
        other_cases = counted(self.spelling.lowered, slice(None)) - own
        chance = smoothed(other_cases / np.maximum(other_cases.sum(1, keepdims=True) / 2, 1), chance, 1.5)
        emission = np.log(smoothed(own, chance, _GUESS) + np.float32(1e-12)) - np.log(self._prior)
        return np.asarray(
            emission if self.allowed is None else np.where(self.allowed[words], emission, np.float32(-1e4))
        )

    def tagged(self, word: Ints, bounds: Ints) -> Ints:
        """The likeliest tags."""
        words, place = np.unique(word, return_inverse=True)
        return self._likeliest(self.emission(words), place, bounds)

    def reviewed(self, word: Ints, bounds: Ints, given: Ints, rivals: Ints | None = None) -> tuple[Ints, Ints, Floats]:
        """The likeliest tags; a rival to each given tag, by default the one that fits best; and its margin."""
        words, place = np.unique(word, return_inverse=True)
        emission = self.emission(words)
        best = self._likeliest(emission, place, bounds)
        # A wrong neighbour makes a right tag look bad, so a tag must lose beside the corpus's neighbours and beside
        # ours.
        neighbours = [np.array(histories(each, bounds, self.tags, (-2, -1, 1, 2))) for each in (given, best)]
        chosen, margin = np.empty_like(given), np.empty(len(given))
        for start, stop in pairwise([*range(0, len(word), _CELLS // self.tags), len(word)]):
            batch, rows = slice(start, stop), np.arange(stop - start)
            fits = [self._fit(*each[:, batch]) + emission[place[batch]] for each in neighbours]
            margins = np.minimum(*(fit - fit[rows, given[batch], None] for fit in fits))
            chosen[batch] = margins.argmax(1) if rivals is None else rivals[batch]
            margin[batch] = margins[rows, chosen[batch]]
        return best, chosen, margin

    def _likeliest(self, emission: Floats, place: Ints, bounds: Ints) -> Ints:
        candidates = _greatest(emission + np.log(self._prior), _CANDIDATES)
        scores = np.take_along_axis(emission, candidates, 1)
        best, sizes = np.empty(len(place), np.int64), np.diff(bounds)
        order = np.argsort(-sizes, kind="stable")
        for batch in np.array_split(order, min(1 + len(place) // _BATCH, len(order))):
            self._viterbi(bounds[batch], sizes[batch], place, candidates, scores, best)
        return best

    def _fit(self, a: Ints, b: Ints, c: Ints, d: Ints) -> Floats:
        """How well every tag fits after `a` and `b`, and before `c` and `d`."""
        with_each = self.transitions.with_each
        fit = with_each(2, a, b) + with_each(1, b, c) + with_each(0, c, d) * (c != self.tags)[:, None]
        return fit[:, : self.tags]

    def _viterbi(self, starts: Ints, sizes: Ints, place: Ints, candidates: Ints, scores: Floats, best: Ints) -> None:
        """For sentences in order of length, the longest first."""
        chance, edge = self.transitions.of, np.array(self.tags)
        before = last = np.full((len(starts), 1), self.tags, np.int32)
        paths = np.zeros((len(starts), 1, 1), np.float32)
        pointers, ends = [], np.zeros((2, len(starts)), np.int64)
        alive = np.searchsorted(-sizes, -np.arange(sizes[0] + 1))
        for step in range(sizes[0]):
            count, going_on = alive[step], alive[step + 1]
            words = place[starts[:count] + step]
            tags = candidates[words].astype(np.int32)
            moves = chance(before[:count].T.copy()[:, :, None, None], last[:count, :, None], tags[:, None, :])
            moves += paths[:count].transpose(1, 0, 2)[..., None]
            pointers.append(moves.argmax(0).astype(np.uint8))
            paths, before, last = moves.max(0) + scores[words][:, None, :], last[:count], tags
            closing = paths[going_on:] + chance(before[going_on:, :, None], tags[going_on:, None, :], edge)
            ends[:, going_on:count] = np.divmod(
                closing.reshape(count - going_on, paths[0].size).argmax(1), tags.shape[1]
            )
        previous, current = ends
        for step in reversed(range(sizes[0])):
            rows = np.arange(alive[step])
            tokens = starts[rows] + step
            best[tokens] = candidates[place[tokens], current[rows]]
            previous[rows], current[rows] = pointers[step][rows, previous[rows], current[rows]], previous[rows]
