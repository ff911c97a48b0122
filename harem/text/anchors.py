"""Anchors: sequences of tokens that two texts share, which show how the texts line up."""

from bisect import bisect_left

import numpy as np

from harem.base.arrays import Ints, extend_hashes


def anchors(gold: Ints, run: Ints, length: int, unique: bool = True) -> tuple[Ints, Ints]:
    """Where sequences of `length` tokens begin in the gold and in the run, in the gold's order.

    With `unique`, only those that occur once in each; otherwise the first occurrence of every one.
    Sequences are compared by hash: an anchor only says where to look, and the tokens there are compared again.

    >>> anchors(np.array([5, 6, 7, 8]), np.array([9, 9, 6, 7, 8]), length=2)
    (array([1, 2]), array([2, 3]))
    """
    gold_hashes, gold_places = sequences(gold, length, unique)
    run_hashes, run_places = sequences(run, length, unique)
    _, in_gold, in_run = np.intersect1d(gold_hashes, run_hashes, assume_unique=True, return_indices=True)
    order = np.argsort(gold_places[in_gold])
    return gold_places[in_gold][order], run_places[in_run][order]


def sequences(ids: Ints, length: int, unique: bool) -> tuple[Ints, Ints]:
    """The hash of each distinct sequence of `length` tokens, and where it first begins."""
    size = max(len(ids) - length + 1, 0)
    hashes = np.zeros(size, np.uint64)
    for step in range(length):
        hashes = extend_hashes(hashes, ids[step : step + size])
    distinct, places, counts = np.unique(hashes, return_index=True, return_counts=True)
    if unique:
        return distinct[counts == 1], places[counts == 1]
    return distinct, places


def longest_rising(xs: list[int], ys: list[int]) -> list[tuple[int, int]]:
    """The longest chain of points that rises in y, by patience sorting.

    >>> longest_rising([0, 1, 2, 3], [10, 90, 20, 30])
    [(0, 10), (2, 20), (3, 30)]
    """
    lowest_ends: list[int] = []  # for each length of chain, the lowest y that ends one
    ranks = []  # for each point, its place in the longest chain that ends with it
    for y in ys:
        rank = bisect_left(lowest_ends, y)
        ranks.append(rank)
        if rank == len(lowest_ends):
            lowest_ends.append(y)
        else:
            lowest_ends[rank] = y
    chain = []
    wanted = len(lowest_ends) - 1
    for x, y, rank in reversed(list(zip(xs, ys, ranks, strict=True))):
        if rank == wanted:
            chain.append((x, y))
            wanted -= 1
    return chain[::-1]
