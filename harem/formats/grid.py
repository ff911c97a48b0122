"""A column file as a grid: its rows, comments, sentences and documents, and which column is which."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from harem.arrays import Ints, ints, per_value
from harem.collection import Head
from harem.errors import InputError
from harem.formats.fields import Fields, on_spaces, separator_of, splitter
from harem.formats.recognise import TAG, names_side
from harem.formats.tokens import Sentences, as_token
from harem.model import Anomaly
from harem.names import fold
from harem.wording import excerpt

_OPENING, _SAMPLE = re.compile(r"(?:.*\n){0,2000}.*"), 300
"""The layout is told from so many rows of the opening lines."""
_NO_ROWS = ("#", "-DOCSTART-", "sep=")
_ROW, _BLANK, _SKIPPED, _DOCUMENT = range(4)
_TOKEN_NAMES = ("form", "token", "tokens", "word", "words", "palavra", "text")
_CONLLU = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_NEW_DOCUMENT = re.compile(r"#.*?(?:\bdocument_id|\bnewdoc id)\s*=\s*(.*?)[\s,;]*$|#\s*newdoc\s*$")
_DECLARED = re.compile(r"#\s*global\.columns\s*=(.*)")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")
_TAG_NAMES = re.compile(r"tags?|labels?|ner|ne|ner_tags?|u?pos|chunk|gold|entity|iob|bio|ne-.*|etiqueta", re.I)


class Grid:
    def __init__(self, text: str, file: str = "") -> None:
        self._columns: dict[int, tuple[Ints, list[str]]] = {}
        self.names: list[str] = []
        self.anomalies: list[Anomaly] = []
        self._opening = next(_OPENING.finditer(text))[0].split("\n")
        if declared := next(filter(None, map(_DECLARED.match, self._opening[:9])), None):
            self.names = declared[1].split()
        sample = list(islice(self._sampled(), _SAMPLE)) or [line for line in self._opening if line.strip()]
        self.separator = separator_of(sample)
        self._split = splitter(self.separator)
        rows = [self._split(line) for line in sample]
        self.width = max(widths := Counter(map(len, rows)), key=widths.__getitem__, default=0)
        if self.width < 2:
            raise InputError("a column file needs a token and a tag on each line", line=1)
        rows = [row for row in rows if len(row) == self.width]
        self._header = self._find_header(rows, sample)
        self.indexed = _indexed(rows[bool(self._header) :], self.width)
        if not self.names and self.indexed and self.width == len(_CONLLU):
            self.names = _CONLLU
        folded = [fold(name) for name in self.names]
        after_first = self.indexed or _tag_comes_first(rows)
        self.token_column = next((folded.index(n) for n in _TOKEN_NAMES if n in folded), int(after_first))
        padded = self.separator == " " and 2 * sum("  " in line or line[-1] == " " for line in sample) > len(sample)
        self._fields = Fields(text, self.separator, self.width, ["# ", "-D", "-d", self._header], padded)
        self._classify(file)

    def _sampled(self) -> Iterator[str]:
        return (line for line in self._opening if line.strip(' \t,;"') and not line.startswith(_NO_ROWS))

    @cached_property
    def _last_values(self) -> set[str]:
        return {row[-1] for row in map(self._split, set(self._sampled())) if len(row) == self.width}

    def _find_header(self, rows: list[list[str]], sample: list[str]) -> str:
        first = rows[0]
        named = any(fold(name) in _TOKEN_NAMES for name in first) and any(
            _TAG_NAMES.fullmatch(name) or names_side(name, "run") for name in first
        )
        # A first token such as `Word`, tagged `POS`, is told from a header by its tag recurring.
        if named and not any(row[-1] == first[-1] and row != first for row in map(self._split, self._sampled())):
            self.names = first
            return next(line for line in sample if self._split(line) == first)
        return ""

    def _classify(self, file: str) -> None:
        """Nearly all lines are plain rows. The others get a closer look, once for each that is distinct."""
        fields, width = self._fields, self.width
        plain = fields.plain
        if self.indexed:
            numbers, indexes = fields.at(fields.first).numbered()
            plain &= per_value(str.isdigit, indexes, numbers)
        others = np.flatnonzero(~plain)
        numbers, lines = fields.lines(others).numbered()
        kinds, added = np.zeros(len(lines), np.uint8), list[str]()
        for number, line in enumerate(lines):
            kind, row = self._closer_look(line)
            if kind == _ROW and len(row) != width:
                at = int(others[np.argmax(numbers == number)]) + 1
                if at < len(plain):
                    found = f"{len(row)} {'column' if len(row) == 1 else 'columns'}"
                    raise InputError(f"“{excerpt(line)}” has {found}, and the other lines have {width}", line=at)
                self.anomalies.append(Anomaly("cut-short", "the last line is not whole, and is left out", file, at))
                kind = _SKIPPED
            if kind == _ROW:
                added += *row, as_token(row[self.token_column])
            kinds[number] = kind
        self._line_kinds = np.zeros(len(plain), np.uint8)
        self._line_kinds[others] = kinds[numbers]
        self.row_lines = np.flatnonzero(self._line_kinds == _ROW)
        if not len(self.row_lines):
            raise InputError("the file holds no token", line=1)
        fields.first[others] = (fields.add(added) + (width + 1) * (np.cumsum(kinds == _ROW) - 1))[numbers]
        self._first, self._added = fields.first[self.row_lines], np.flatnonzero(~plain[self.row_lines])

    def _closer_look(self, line: str) -> tuple[int, list[str]]:
        row, width = self._split(line), self.width
        if not "".join(row).strip():
            return _BLANK, row
        if row[0].upper() == "-DOCSTART-":
            return _DOCUMENT, row
        if line in (self._header, "sep=" + line[-1]) or (self.indexed and _NOT_A_WORD.fullmatch(row[0])):
            return _SKIPPED, row
        if line.startswith(("#", '"#')):
            spaced = self.separator == " "
            has_columns = len(row) == width or (spaced and len(row) > width and line[1] != " ")
            untagged = self.indexed or not row[-1] or (spaced and row[0] == "#" and not self._ends_in_tag(row))
            if not has_columns or untagged or (spaced and len(row) > width and not self._ends_in_tag(row)):
                return (_DOCUMENT if "doc" in line and _NEW_DOCUMENT.match(line) else _SKIPPED), row
        if self.separator != " ":
            if len(row) < width <= line.count(self.separator) + 1:
                return _ROW, row + [""] * (width - len(row))
            spaced_row = on_spaces(line)
            return _ROW, row if len(row) == width or len(spaced_row) != width else spaced_row
        if len(row) == width - 1 and line[0].isspace():
            return _ROW, [" ", *row]
        if len(row) > width and self._ends_in_tag(row) and not TAG.fullmatch(row[-width]):
            surplus = len(row) - width + 1
            return _ROW, [" ".join(row[:surplus]), *row[surplus:]]
        return _ROW, row

    def _ends_in_tag(self, row: list[str]) -> bool:
        return len(row) > 1 and (bool(TAG.fullmatch(row[-1])) or row[-1] in self._last_values)

    def column(self, place: int, required: bool = True) -> tuple[Ints, list[str]]:
        """Each token's value in a column, as a place among the distinct values."""
        if place not in self._columns:
            self._columns[place] = self._fields.at(self._first, place).numbered()
        numbers, values = self._columns[place]
        if required and "" in values:
            line = int(self.line_of(np.flatnonzero(numbers == values.index("")))[0])
            raise InputError(f"column {place + 1} is empty on this line", line=line)
        return numbers, values

    def line_of(self, tokens: Ints) -> Ints:
        return self.row_lines[tokens] + 1

    def sentences(self) -> Sentences:
        kinds, size = self._line_kinds, len(self.row_lines)
        marks = np.flatnonzero(kinds == _DOCUMENT)
        breaks = np.searchsorted(self.row_lines, np.flatnonzero((kinds == _BLANK) | (kinds == _DOCUMENT)))
        sentences = np.append(0, breaks[(np.diff(breaks, prepend=0) > 0) & (breaks < size)])
        heads = {0: Head("", line=1)} if len(marks) else {}
        tokens = np.searchsorted(self.row_lines, marks).tolist()
        for line, text, token in zip(marks.tolist(), self._fields.lines(marks).each(), tokens, strict=True):
            if token < size:
                named, before = _NEW_DOCUMENT.match(text), heads[token].id if token in heads else ""
                heads[token] = Head((named[1] or "") if named else before, line=line + 1)
        # A row that is not plain is followed by its token as it stands in a text.
        words = self._first + self.token_column
        words[self._added] += self.width - self.token_column
        return Sentences(self._fields.at(words), sentences, ints(heads or [0]), list(heads.values()), self.line_of)

    def place_of(self, column: str) -> int | None:
        """The place of a column given by its name, or its number from 1; -1 is the last."""
        if re.fullmatch(r"-?[0-9]{1,9}", column.strip()):
            number = int(column)
            return (number - (number > 0)) % self.width if 0 < abs(number) <= self.width else None
        return next((place for place, name in enumerate(self.names[: self.width]) if fold(name) == fold(column)), None)

    def no_such(self, column: str) -> InputError:
        has = ", ".join(self.names) if self.names else f"{self.width} columns, numbered from 1, and no header"
        return InputError(f"there is no column {column!r}; the file has {has}", line=1)


def _tag_comes_first(rows: list[list[str]]) -> bool:
    def tagged(place: int) -> bool:
        return all(TAG.fullmatch(row[place]) for row in rows)

    return len(rows[0]) == 2 and tagged(0) and not tagged(1)


def _indexed(rows: list[list[str]], width: int) -> bool:
    """Whether the first column numbers the tokens, as in CoNLL-U and GermEval."""
    indexes = [row[0] for row in rows if not _NOT_A_WORD.fullmatch(row[0])]
    return width > 2 and bool(indexes) and indexes[0] in ("0", "1") and all(index.isdigit() for index in indexes)
