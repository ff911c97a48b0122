"""Cutting the lines of a column file into fields: the plain ones all at once, and any other by itself."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from harem.arrays import Bools, Ints, holders, ints, marked
from harem.errors import InputError
from harem.formats.recognise import TAG
from harem.strings import OFFSET, SPARE, Strings, line_breaks, packed

_BLOCK = 1 << 16
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


class Cut(NamedTuple):
    lines: Strings
    """As they were written."""
    firsts: Strings
    """Each line's first field. In a plain line the others follow it."""
    plain: Bools


def cut(text: str, separator: str, width: int, doubtful: Iterable[str], padded: bool) -> Cut:
    """A line is plain if it is `width` fields with one separator between each two.

    Its first two bytes must not be those of a `doubtful` opening. In a `padded` text, spaces after the first and
    at the end of a line do not count.
    """
    written = packed(text)
    data = _unpadded(written) if padded else written
    pairs: Ints = np.ndarray(len(data) - 1, "<u2", data, strides=(1,))
    watched = marked(ints(int.from_bytes(each.encode()[:2], "little") for each in doubtful), 1 << 16)
    cuts, breaks, firsts, plain = [], [], [], []
    at, fields, last = 0, 0, len(data) - SPARE - 1
    while at < last:
        stop = data.index(b"\n", min(at + _BLOCK, last))
        own, openers, whole = _cut_block(np.frombuffer(data, np.uint8, stop + 1 - at, at), separator, width)
        own += at
        cuts.append(own.astype(OFFSET))
        breaks.append(cuts[-1][openers])
        firsts.append((openers + fields).astype(OFFSET))
        plain.append(whole & ~watched.take(pairs[own[openers] + 1]))
        at, fields = stop, fields + len(own)
    end = np.array([last], OFFSET)
    return Cut(
        Strings.between(written, line_breaks(written) if padded else np.concatenate([*breaks, end])),
        Strings(data, np.concatenate([*cuts, end]), np.concatenate(firsts)),
        np.concatenate(plain),
    )


def _cut_block(codes: Ints, separator: str, width: int) -> tuple[Ints, Ints, Bools]:
    """The cut before each field of some lines, each line's first field, and which lines need no more than that."""
    cuts = np.flatnonzero(_cutting(codes, separator))
    marks = codes[cuts]
    openers = np.flatnonzero(marks == ord("\n"))
    whole = np.diff(openers) == width
    empty, stray = np.diff(cuts) == 1, (marks[1:] != ord(separator)) & (marks[1:] != ord("\n"))
    whole[holders(openers, np.flatnonzero(empty | stray))] = False
    return cuts[:-1], openers[:-1], whole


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
    # A tab at the end of a line separates nothing, unless nothing else does.
    stripped = [
        inner if " " in (inner := line.strip(" \t")) and "\t" not in inner else line.strip(" ") for line in sample
    ]

    def most(separator: str) -> bool:
        return 2 * sum(separator in line for line in stripped) > len(sample)

    if most("\t"):
        return "\t"
    tagged = (
        separator
        for separator in ";,"
        if most(separator)
        and any(TAG.fullmatch(line.rstrip(separator).rpartition(separator)[2].strip(' "')) for line in sample)
    )
    return next(tagged, None) or next((separator for separator in " ;," if most(separator)), " ")
