"""Numbering a text's distinct lines without making a string of each, which would be most of a reader's time."""

import numpy as np

from harem.arrays import Ints, chained, distinct, numbered

_FEW, _LONGEST, _SLOT_BITS, _BLOCK = 100_000, 256, 20, 1 << 16
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


def numbered_lines(text: str) -> tuple[Ints, list[str]]:
    """Each line's place among the distinct lines, and those in order of appearance."""
    if len(text) < _FEW:
        return numbered(text.split("\n"))
    data = text.encode() + b"\n" + bytes(8)
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    starts = np.append(0, ends[:-1] + 1)
    blocks = (slice(at, at + _BLOCK) for at in range(0, len(ends), _BLOCK))  # that fit the processor's cache
    hashes = np.concatenate([_hashes(data, starts[block], ends[block] - starts[block]) for block in blocks])

    # Each line finds the first with its hash through a table; the few that clash there are sorted out apart.
    slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
    table = np.full(1 << _SLOT_BITS, len(hashes), np.int32)
    np.minimum.at(table, slots, np.arange(len(hashes), dtype=np.int32))
    first = table[slots]
    clashing = np.flatnonzero(hashes[first] != hashes)
    _, earliest, place = np.unique(hashes[clashing], return_index=True, return_inverse=True)
    first[clashing] = clashing[earliest][place]

    kept, numbers = distinct(first, len(first))
    return numbers, [data[a:b].decode() for a, b in zip(starts[kept].tolist(), ends[kept].tolist(), strict=True)]


def _hashes(data: bytes, starts: Ints, sizes: Ints) -> Ints:
    """Eight bytes at a time, for all lines at once."""
    eights: Ints = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    hashes = eights[starts] & _MASKS[np.minimum(sizes, 8)]
    rows = np.flatnonzero(sizes > 8)
    for at in range(8, _LONGEST, 8):
        if not len(rows):
            break
        left = sizes[rows] - at
        hashes[rows] = chained(hashes[rows], eights[starts[rows] + at] & _MASKS[np.minimum(left, 8)])
        rows = rows[left > 8]
    hashes[rows] = chained(hashes[rows], starts[rows])  # very long lines are simply taken to differ
    return hashes * np.uint64(0x9E3779B97F4A7C15)  # so that the leading bits depend on all the others
