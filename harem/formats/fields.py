"""Cutting the lines of a column file into fields: the plain ones all at once, and any other by itself."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from harem.arrays import Bools, Ints, holders, ints, marked
from harem.errors import InputError
from harem.formats.recognise import TAG
from harem.formats.strings import SPARE, Strings, line_breaks, packed

_BLOCK = 1 << 16
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


class Fields:
    """A text cut into fields, which are numbered through all its lines.

    A line is plain if it is `width` fields with one separator between each two, and begins like none of `openings`.
    In a `padded` text, spaces after the first and at the end of a line do not count.
    """

    def __init__(self, text: str, separator: str, width: int, openings: Iterable[str], padded: bool) -> None:
        written = packed(text)
        self._data = data = _unpadded(written) if padded else written
        pairs: Ints = np.ndarray(len(data) - 1, "<u2", data, strides=(1,))
        watched = marked(ints(int.from_bytes(each.encode()[:2], "little") for each in openings), 1 << 16)
        parts, at, fields, last = [], 0, 0, len(data) - SPARE - 1
        while at < last:
            stop = data.index(b"\n", min(at + _BLOCK, last))
            codes = np.frombuffer(data, np.uint8, stop + 1 - at, at)
            cuts = np.flatnonzero(_cutting(codes, separator))
            marks = codes[cuts]
            cuts += at
            firsts = np.flatnonzero(marks == ord("\n"))
            breaks = cuts[firsts[:-1]]
            plain = (np.diff(firsts) == width) & ~watched.take(pairs[breaks + 1])
            strays = (marks[1:] != ord(separator)) & (marks[1:] != ord("\n")) | (np.diff(cuts) == 1)
            plain[holders(firsts, np.flatnonzero(strays))] = False
            parts.append((*(each.astype(np.uint32) for each in (cuts[:-1], breaks, firsts[:-1] + fields)), plain))
            at, fields = stop, fields + len(cuts) - 1
        parts.append((*np.full((2, 1), last, np.uint32), np.zeros(0, np.uint32), np.zeros(0, bool)))
        self._cuts, line_cuts, self.first, self.plain = map(np.concatenate, zip(*parts, strict=True))
        self._written, self._breaks = written, line_breaks(written) if padded else line_cuts

    def lines(self, lines: Ints) -> Strings:
        """As they were written."""
        return Strings(self._written, self._breaks, lines)

    def at(self, fields: Ints, further: int = 0) -> Strings:
        return Strings(self._data, self._cuts[further:], fields)

    def add(self, fields: list[str]) -> int:
        """Take in fields that were cut by other means, and give the number of the first."""
        first = len(self._cuts)
        if fields:
            more = Strings.of(fields)
            self._cuts = np.append(self._cuts, (more.cuts + len(self._data)).astype(np.uint32))
            self._data += more.data
        return first


def _cutting(codes: Ints, separator: str) -> Bools:
    """The separators, and whatever else may make a line need more than cutting at them."""
    cutting = (codes <= ord(" ")) | (codes == ord('"'))
    # A spreadsheet's cells are stripped of any kind of space, the no-break one too.
    return cutting | (codes == ord(separator)) | (codes > 127) if separator in ",;" else cutting


def _unpadded(data: bytes) -> bytes:
    codes = np.frombuffer(data, np.uint8)
    padding = (codes[:-1] == ord(" ")) & ((codes[1:] == ord(" ")) | (codes[1:] == ord("\n")))
    return codes[np.append(~padding, True)].tobytes()


def on_spaces(line: str) -> list[str]:
    # Not `str.split()`: a token may hold a no-break space.
    return line.split() if line.isascii() else [field for field in line.replace("\t", " ").split(" ") if field]


def _on_tabs(line: str) -> list[str]:
    row = line.rstrip(" \t").split("\t")
    if '"' in line:  # a spreadsheet quotes every field, or those with a quotation mark
        every = _QUOTED.fullmatch(row[-1])
        row = [
            each[1:-1].replace('""', '"') if _QUOTED.fullmatch(each) and (every or '""' in each[1:-1]) else each
            for each in row
        ]
    return [field.strip(" ") or field for field in row] if " " in line else row


def splitter(separator: str) -> Callable[[str], list[str]]:
    if separator in " \t":
        return on_spaces if separator == " " else _on_tabs
    import csv

    def split(line: str) -> list[str]:
        try:
            row = [field.strip() for field in next(csv.reader([line], delimiter=separator), [])]
        except csv.Error as error:
            raise InputError(f"not a row of a CSV file: {error}") from None
        while len(row) > 1 and not row[-1]:
            row.pop()
        return row or [""]

    return split


def separator_of(sample: list[str]) -> str:
    def most(separator: str) -> bool:
        return 2 * sum(separator in line.strip(" ") for line in sample) > len(sample)

    if most("\t"):
        return "\t"
    tagged = (
        separator
        for separator in ";,"
        if most(separator)
        and any(TAG.fullmatch(line.rstrip(separator).rpartition(separator)[2].strip(' "')) for line in sample)
    )
    return next(tagged, None) or next((separator for separator in " ;," if most(separator)), " ")
