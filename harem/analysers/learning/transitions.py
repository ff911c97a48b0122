"""The log of each tag's chance after two others. Each order backs off by Witten and Bell's rule."""

from functools import cached_property

import numpy as np

from harem.base.arrays import Floats, Ints, expand_ranges

_CELLS_PER_TOKEN = 8
"""A table of every trigram is faster, and is made where it is no larger than this."""


def smoothed(counts: Floats, fallback: Floats, strength: float | Floats) -> Floats:
    return np.asarray((counts + strength * fallback) / (counts.sum(-1, keepdims=True) + strength), np.float32)


def _strength(followers: Ints) -> Floats:
    """The more different tags have followed a history, the likelier a new one is."""
    return np.asarray(1 + 4 * followers, np.float32)


class Sparse:
    """A trigram's figure is its bigram's, plus what its history leaves to that, plus a bonus if it was seen."""

    def __init__(self, a: Ints, b: Ints, c: Ints, size: int) -> None:
        self._size = size
        bigrams = np.bincount(b * size + c, minlength=size * size).reshape(size, size)
        unigram = smoothed(bigrams.sum(0), np.full(size, 1 / size), 1)
        bigram = smoothed(bigrams, unigram, _strength(np.count_nonzero(bigrams, 1, keepdims=True)))
        self._keys, counts = np.unique((a * size + b) * size + c, return_counts=True)
        history = self._keys // size
        strength = _strength(np.bincount(history, minlength=size * size))
        left_over = strength / (np.bincount(history, counts, size * size) + strength)
        self._bigram, self._left_over = np.log(bigram), np.log(left_over).astype(np.float32).reshape(size, size)
        self._bonus = np.log1p(counts / (strength[history] * bigram.ravel()[self._keys % size**2])).astype(np.float32)
        self._seen = bigrams > 0

    def of(self, a: Ints, b: Ints, c: Ints) -> Floats:
        figures = self._left_over[a, b] + self._bigram[b, c]
        possible = (self._left_over[a, b] < 0) & self._seen[b, c]
        keys = ((a * self._size + b) * self._size + c)[possible]
        places = np.searchsorted(self._keys[:-1], keys)
        figures[possible] += self._bonus[places] * (self._keys[places] == keys)
        return figures

    def with_each(self, gap: int, first: Ints, second: Ints) -> Floats:
        """For each pair of tags, a row of the trigrams that they make with every tag in the place `gap`."""
        if gap == 0:
            rows = self._left_over.T[first] + self._bigram[first, second, None]
        elif gap == 1:
            rows = self._left_over[first] + self._bigram.T[second]
        else:
            rows = self._left_over[first, second, None] + self._bigram[second]
        pairs, fillers, bonus = self._by_gap[gap]
        wanted = first * self._size + second
        row, seen = expand_ranges(np.searchsorted(pairs, wanted), np.searchsorted(pairs, wanted, "right"))
        rows[row, fillers[seen]] += bonus[seen]
        return rows

    @cached_property
    def _by_gap(self) -> list[tuple[Ints, Ints, Floats]]:
        """For each place, the seen trigrams in the order of their other two tags."""
        tags, orders = np.unravel_index(self._keys, (self._size,) * 3), []
        for gap in range(3):
            first, second = tags[:gap] + tags[gap + 1 :]
            order = np.argsort(pairs := first * self._size + second)
            orders.append((pairs[order], tags[gap][order], self._bonus[order]))
        return orders


class Dense:
    """The same figures, all worked out beforehand."""

    def __init__(self, sparse: Sparse, size: int) -> None:
        every = np.arange(size)
        self._size, self._table = size, sparse.of(every[:, None, None], every[:, None], every)
        self._by_gap = [np.moveaxis(self._table, gap, -1).reshape(-1, size) for gap in range(3)]

    def of(self, a: Ints, b: Ints, c: Ints) -> Floats:
        return self._table.take((a * self._size + b) * self._size + c)

    def with_each(self, gap: int, first: Ints, second: Ints) -> Floats:
        return self._by_gap[gap].take(first * self._size + second, 0)


def transitions(a: Ints, b: Ints, c: Ints, size: int) -> Sparse | Dense:
    """Learnt from the trigrams of a corpus that has `size` tags."""
    sparse = Sparse(a, b, c, size)
    return Dense(sparse, size) if size**3 <= _CELLS_PER_TOKEN * len(c) else sparse
