"""Lines with any number of fields between spaces or tabs, cut all at once."""

from typing import NamedTuple

import numpy as np

from harem.base.arrays import Ints
from harem.base.strings import OFFSET, SPARE, Strings, packed

_BLOCK = 1 << 17


class Ragged(NamedTuple):
    """The lines that are not blank."""

    fields: Strings
    firsts: Ints
    """Each line's first field."""
    widths: Ints
    numbers: Ints
    """Each line's number in the file."""

    @classmethod
    def of(cls, text: str | bytes) -> "Ragged":
        r"""
        >>> lines = Ragged.of("a  b\n\n c")
        >>> lines.fields.each(), lines.widths.tolist(), lines.numbers.tolist()
        (['a', 'b', 'c'], [2, 1], [1, 3])
        """
        data = packed(text)
        cuts, openers = [], []
        at, count, last = 0, 0, len(data) - SPARE - 1
        while at < last:
            stop = data.index(b"\n", min(at + _BLOCK, last))
            codes = np.frombuffer(data, np.uint8, stop + 1 - at, at)
            spaces = codes <= ord(" ")
            edges = np.flatnonzero(spaces[1:] != spaces[:-1]).astype(OFFSET)
            openers.append(count + np.searchsorted(edges, np.flatnonzero(codes[:-1] == ord("\n")).astype(OFFSET)) // 2)
            edges += at
            edges[1::2] += 1  # so that each field lies between two spaces
            cuts.append(edges)
            at, count = stop, count + len(edges) // 2
        firsts = np.concatenate(openers)
        widths = np.diff(firsts, append=count)
        filled = np.flatnonzero(widths)
        fields = Strings(data, np.concatenate(cuts), np.arange(0, 2 * count, 2, dtype=OFFSET))
        return cls(fields, firsts[filled], widths[filled], filled + 1)

    def take(self, lines: Ints | slice) -> "Ragged":
        return Ragged(self.fields, self.firsts[lines], self.widths[lines], self.numbers[lines])

    def column(self, place: int) -> Strings:
        """A field that every line has; -1 is the last."""
        return self.fields.take(self.firsts + (place if place >= 0 else self.widths + place))

    def row(self, line: int) -> list[str]:
        return self.fields.take(slice(self.firsts[line], self.firsts[line] + self.widths[line])).each()

    def opening_with(self, mark: str) -> Ints:
        """The lines whose first character is this ASCII one."""
        codes = np.frombuffer(self.fields.data, np.uint8)
        return np.flatnonzero(codes[self.fields.cuts[2 * self.firsts] + 1] == ord(mark))

    def after_breaks(self) -> Ints:
        """The first line, and each that does not directly follow the one before it."""
        return np.flatnonzero(np.diff(self.numbers, prepend=-1) > 1)
