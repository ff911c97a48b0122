"""A feature's cells in WebAnno TSV: `_`, or values stacked as in `ORG[3]|LOC[4]`, each with its span's number."""

import re
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Ints, piece_at
from harem.base.errors import InputError
from harem.base.strings import Strings, packed
from harem.base.wording import excerpt
from harem.formats.columns.grid import Grid

_CELL = r"{0}(?:\|{0})*+".format(r"(?:[^\\|\[\]\n]++|\\.)++(?:\[[0-9]{1,9}\])?+")
_SOUND_CELLS = re.compile(rf"(?:{_CELL}\n)*+".encode())
_ESCAPE = re.compile(rb"\\.")


class Pieces(NamedTuple):
    """The values of a column, in order."""

    rows: Ints
    span: Ints
    """A number that only the pieces of one span share."""
    value: Ints
    """A place in `values`, which keep their escapes."""
    values: list[str]


def pieces_of(grid: Grid, place: int) -> Pieces:
    codes, bounds = grid.cells(place).joined()
    codes[bounds[1:] - 1] = ord("\n")
    is_filled = (np.diff(bounds) != len("_\n")) | (codes[bounds[:-1]] != ord("_"))
    rows, cells = np.flatnonzero(is_filled), codes[np.repeat(is_filled, np.diff(bounds))].tobytes()
    if (sound := _SOUND_CELLS.match(cells)) and sound.end() < len(cells):
        cell = cells[sound.end() :].partition(b"\n")[0].decode(errors="replace")
        line = int(grid.line_of(rows)[cells.count(b"\n", 0, sound.end())])
        raise InputError(f"“{excerpt(cell)}” is not a value, or several with | between them", line=line)

    # Cut before each value and each number. An escaped character cuts nothing.
    data = packed(cells[:-1])
    marks = np.frombuffer(_ESCAPE.sub(b"..", data), np.uint8)
    cuts = np.flatnonzero((marks == ord("\n")) | (marks == ord("|")) | (marks == ord("[")))
    parts, before = Strings.between(data, cuts), marks[cuts[:-1]]
    values, numbers = np.flatnonzero(before != ord("[")), np.flatnonzero(before == ord("["))
    if not len(rows):
        return Pieces(rows, rows, rows, [])
    span = np.arange(len(values))  # a value with no number is a span by itself
    if len(numbers):
        written = parts.take(numbers).joined()[0].tobytes().replace(b"]", b"")
        span[piece_at(values, numbers)] = len(values) + np.fromstring(written, np.int64, sep=" ")
    return Pieces(rows[np.cumsum(before[values] == ord("\n")) - 1], span, *parts.take(values).numbered())
