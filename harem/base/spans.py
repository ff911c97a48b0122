"""Which half-open spans overlap."""

import numpy as np

from harem.base.arrays import Ints, expand_ranges, is_sorted
from harem.base.errors import InputError


def overlapping(a_start: Ints, a_stop: Ints, b_start: Ints, b_stop: Ints, limit: int) -> tuple[Ints, Ints]:
    """Every pair of an a and a b that share something, ordered by a and then b. Empty spans share nothing.

    The limit is on the pairs beyond one for each span, so that no plain collection is refused for its length.

    >>> overlapping(np.array([0, 5]), np.array([3, 9]), np.array([2, 3]), np.array([6, 5]), limit=10)
    (array([0, 1]), array([0, 0]))
    """
    in_order = is_sorted(b_start) and is_sorted(b_stop)
    # An a meets the b's that start before its end, less those that end by its start.
    low = np.searchsorted(b_stop if in_order else np.sort(b_stop), a_start, "right")
    high = np.maximum(low, np.searchsorted(b_start if in_order else np.sort(b_start), a_stop))
    if (high - low).sum() > limit + len(a_start) + len(b_start):
        raise InputError(f"gold and run entities overlap in more than the limit of {limit:,} pairs")
    if in_order:
        # No b nests in another, so those that an a meets are neighbours.
        a, b = expand_ranges(low, high)
    else:
        # Of two spans that overlap, one starts within the other. Those that start together are found only once.
        a_earlier, b_later = _starting_within(a_start, a_stop, b_start)
        b_earlier, a_later = _starting_within(b_start + 1, b_stop, a_start)
        a, b = np.append(a_earlier, a_later), np.append(b_later, b_earlier)
        order = np.argsort(a * len(b_start) + b, kind="stable")
        a, b = a[order], b[order]
    if (a_stop > a_start).all() and (b_stop > b_start).all():
        return a, b
    filled = (a_stop > a_start)[a] & (b_stop > b_start)[b]
    return a[filled], b[filled]


def _starting_within(start: Ints, stop: Ints, other_starts: Ints) -> tuple[Ints, Ints]:
    """Every pair of a span and another that starts within it.

    >>> _starting_within(np.array([0]), np.array([5]), np.array([4, 5, 0]))
    (array([0, 0]), array([2, 0]))
    """
    order = np.argsort(other_starts, kind="stable")
    in_order = other_starts[order]
    low = np.searchsorted(in_order, start)
    spans, others = expand_ranges(low, np.maximum(low, np.searchsorted(in_order, stop)))
    return spans, order[others]
