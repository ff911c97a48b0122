"""A column file as a grid: its columns, sentences and documents."""

import numpy as np

from harem.base.arrays import Ints, ints, per_value
from harem.base.errors import InputError
from harem.base.strings import Strings
from harem.base.wording import excerpt
from harem.formats.columns.fields import cut
from harem.formats.columns.layout import BLANK, DOCUMENT, ROW, SKIPPED, Layout, document_id
from harem.formats.tokenised.sentences import Sentences, as_token
from harem.model.collection import Head
from harem.model.documents import Anomaly

_SAMPLE = 2000
BLANKS = {"_", "", "*", "-"}
"""What a cell with no value may hold."""


class Grid:
    """Nearly all lines are plain rows, cut all at once. The others are looked at, once for each that is distinct."""

    def __init__(self, text: str | bytes, layout: Layout, file: str = "") -> None:
        self.layout = layout
        self.anomalies: list[Anomaly] = []
        self._columns: dict[int, tuple[Ints, list[str]]] = {}
        self._lines, firsts, plain = cut(
            text, layout.separator, self.layout.width, layout.doubtful_openings(), layout.padded
        )
        for place, is_usual in layout.doubtful_columns():
            rows = np.flatnonzero(plain)
            numbers, values = firsts.take(rows).following(place).numbered()
            plain[rows] = per_value(is_usual, values, numbers)
        others = np.flatnonzero(~plain)
        numbers, kinds, odd_rows = self._others(others, file)
        self._kinds = np.full(len(plain), ROW, np.uint8)
        self._kinds[others] = kinds[numbers]
        self.row_lines = np.flatnonzero(self._kinds == ROW)
        if not len(self.row_lines):
            raise InputError("the file holds no token", line=1)

        odd = np.flatnonzero(~plain[self.row_lines])
        picks = (np.cumsum(kinds == ROW) - 1)[numbers[kinds[numbers] == ROW]]
        self._firsts = firsts.take(self.row_lines).replaced(odd, odd_rows, picks * self.layout.width)
        self._tokens = self._firsts.following(layout.token_column)
        words = odd_rows[layout.token_column :: self.layout.width]
        if (tokens := list(map(as_token, words))) != words:
            self._tokens = self._tokens.replaced(odd, tokens, picks)

    def _others(self, lines: Ints, file: str) -> tuple[Ints, Ints, list[str]]:
        """Each line's place among the distinct ones; their kinds; and the fields of those that are rows, end to end."""
        numbers, distinct = self._lines.take(lines).numbered()
        kinds, fields = [], []
        for number, line in enumerate(distinct):
            kind, row = self.layout.classify(line)
            if kind == ROW and len(row) == self.layout.width:
                fields += row
            elif kind == ROW:
                at = int(lines[np.argmax(numbers == number)]) + 1
                if at < len(self._lines.pieces):
                    found = f"{len(row)} {'column' if len(row) == 1 else 'columns'}"
                    raise InputError(
                        f"“{excerpt(line)}” has {found}, and the other lines have {self.layout.width}", line=at
                    )
                self.anomalies.append(Anomaly("cut-short", "the last line is not whole, and is left out", file, at))
                kind = SKIPPED
            kinds.append(kind)
        return numbers, np.array(kinds, np.uint8), fields

    def column(self, place: int, required: bool = True) -> tuple[Ints, list[str]]:
        """Each token's value in a column, as a place among the distinct values."""
        if place not in self._columns:
            self._columns[place] = self._firsts.following(place).numbered()
        numbers, values = self._columns[place]
        if required and "" in values:
            line = int(self.line_of(np.flatnonzero(numbers == values.index("")))[0])
            raise InputError(f"column {place + 1} is empty on this line", line=line)
        return numbers, values

    def cells(self, place: int) -> Strings:
        """A column as it was written, for one whose values hardly repeat."""
        return self._firsts.following(place)

    def skipped(self) -> tuple[Ints, list[str]]:
        """The lines that were passed over, and their numbers."""
        lines = np.flatnonzero(self._kinds == SKIPPED)
        return lines + 1, self._lines.take(lines).each()

    def sample(self, place: int) -> list[str]:
        """A column's values on rows from all over the file."""
        step = len(self.row_lines) // _SAMPLE + 1
        return self._firsts.take(slice(None, None, step)).following(place).each()

    def line_of(self, tokens: Ints) -> Ints:
        return self.row_lines[tokens] + 1

    def sentences(self) -> Sentences:
        kinds, size = self._kinds, len(self.row_lines)
        marks = np.flatnonzero(kinds == DOCUMENT)
        breaks = np.searchsorted(self.row_lines, np.flatnonzero((kinds == BLANK) | (kinds == DOCUMENT)))
        sentences = np.append(0, breaks[(np.diff(breaks, prepend=0) > 0) & (breaks < size)])
        heads = {0: Head("", line=1)} if len(marks) else {}
        tokens = np.searchsorted(self.row_lines, marks).tolist()
        for line, text, token in zip(marks.tolist(), self._lines.take(marks).each(), tokens, strict=True):
            if token < size:
                named, before = document_id(text), heads[token].id if token in heads else ""
                heads[token] = Head(before if named is None else named, line=line + 1)
        return Sentences(self._tokens, sentences, ints(heads or [0]), list(heads.values()), self.line_of)
