"""A column file as a grid: its rows, comments, sentences and documents, and which column is which.

Each distinct line is looked at once, which is what makes a large file cheap.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

import numpy as np

from harem.arrays import Ints, ints, numbered
from harem.collection import Head
from harem.errors import InputError
from harem.formats.lines import numbered_lines
from harem.formats.recognise import TAG, names_side
from harem.formats.tokens import Sentences
from harem.model import Anomaly
from harem.names import fold
from harem.wording import excerpt

_ROW, _BLANK, _SKIPPED, _DOCUMENT = range(4)
_TOKEN_NAMES = ("form", "token", "tokens", "word", "words", "palavra", "text")
_CONLLU = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_NEW_DOCUMENT = re.compile(r"#.*?(?:\bdocument_id|\bnewdoc id)\s*=\s*(.*?)[\s,;]*$|#\s*newdoc\s*$")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")
_TAG_NAMES = re.compile(r"tags?|labels?|ner|ne|ner_tags?|u?pos|chunk|gold|entity|iob|bio|ne-.*|etiqueta", re.I)


class Grid:
    def __init__(self, text: str, file: str = "") -> None:
        self.numbers, self.lines = numbered_lines(text)
        self.names: list[str] = []
        self.anomalies: list[Anomaly] = []
        sample = [self.lines[n] for n in self.numbers[:2000].tolist()]
        if declared := next(
            filter(None, (re.match(r"#\s*global\.columns\s*=(.*)", line) for line in sample[:9])), None
        ):
            self.names = declared[1].split()
        sample = [
            line for line in sample if line.strip(' \t,;"') and not line.startswith(("#", "-DOCSTART-", "sep="))
        ] or [line for line in sample if line.strip()]
        self.separator = separator_of(sample)
        self._split = splitter(self.separator)
        rows = [self._split(line) for line in sample]
        self.width = Counter(len(row) for row in rows).most_common(1)[0][0] if rows else 0
        if self.width < 2:
            raise InputError("a column file needs a token and a tag on each line", line=1)
        rows = [row for row in rows if len(row) == self.width]
        self._last_values = {row[-1] for row in rows}
        self._header = self._find_header(rows, sample)
        self.indexed = _indexed(rows[bool(self._header) :], self.width)
        if not self.names and self.indexed and self.width == len(_CONLLU):
            self.names = _CONLLU
        folded = [fold(name) for name in self.names]
        after_first = self.indexed or _tag_comes_first(rows)
        self.token_column = next((folded.index(n) for n in _TOKEN_NAMES if n in folded), int(after_first))
        self._classify(file)

    def _find_header(self, rows: list[list[str]], sample: list[str]) -> str:
        first = rows[0]
        named = any(fold(name) in _TOKEN_NAMES for name in first) and any(
            _TAG_NAMES.fullmatch(name) or names_side(name, "run") for name in first
        )
        # A first token such as `Word`, tagged `POS`, is told from a header by its tag recurring.
        if named and not any(row[-1] == first[-1] and row != first for row in rows):
            self.names = first
            return next(line for line in sample if self._split(line) == first)
        return ""

    def _classify(self, file: str) -> None:
        """Split each distinct line. Nearly all are plain rows, and only the others get a closer look."""
        self.rows = list(map(self._split, self.lines))
        self.kinds = np.zeros(len(self.lines), np.uint8)
        self.ids: dict[int, str] = {}
        width, blank = self.width, [""] * self.width
        for number in [
            number
            for number, (line, row) in enumerate(zip(self.lines, self.rows, strict=True))
            if len(row) != width
            or line[0] in "#- \t"
            or not row[-1]
            or line == self._header
            or (self.indexed and not row[0].isdigit())
        ]:
            kind, row = self._closer_look(number)
            if kind == _ROW and len(row) != width:
                line = int(np.argmax(self.numbers == number)) + 1
                if line < len(self.numbers):
                    found = f"{len(row)} {'column' if len(row) == 1 else 'columns'}"
                    raise InputError(
                        f"“{excerpt(self.lines[number])}” has {found}, and the other lines have {width}", line=line
                    )
                self.anomalies.append(Anomaly("cut-short", "the last line is not whole, and is left out", file, line))
                kind = _SKIPPED
            self.kinds[number], self.rows[number] = kind, row if kind == _ROW else blank
        self._line_kinds = self.kinds[self.numbers]
        self.row_lines = np.flatnonzero(self._line_kinds == _ROW)
        self.tokens = self.numbers[self.row_lines]
        if not len(self.tokens):
            raise InputError("the file holds no token", line=1)

    def _closer_look(self, number: int) -> tuple[int, list[str]]:
        line, row, width = self.lines[number], self.rows[number], self.width
        if not "".join(row).strip():
            return _BLANK, row
        if row[0].upper() == "-DOCSTART-":
            return _DOCUMENT, row
        if line == self._header or re.fullmatch("sep=.", line) or (self.indexed and _NOT_A_WORD.fullmatch(row[0])):
            return _SKIPPED, row
        ends_in_tag = len(row) > 1 and (row[-1] in self._last_values or bool(TAG.fullmatch(row[-1])))
        if line.startswith(("#", '"#')):
            spaced = self.separator == " "
            has_columns = len(row) == width or (spaced and len(row) > width and line[1] != " ")
            untagged = self.indexed or not row[-1] or (spaced and not ends_in_tag and row[0] == "#")
            if not has_columns or untagged or (spaced and len(row) > width and not ends_in_tag):
                if named := _NEW_DOCUMENT.match(line):
                    self.ids[number] = named[1] or ""
                return (_DOCUMENT if named else _SKIPPED), row
        if self.separator != " ":
            if len(row) < width <= line.count(self.separator) + 1:
                return _ROW, row + [""] * (width - len(row))
            spaced_row = _on_spaces(line)
            return _ROW, row if len(row) == width or len(spaced_row) != width else spaced_row
        if len(row) == width - 1 and line[0].isspace():
            return _ROW, [" ", *row]
        if len(row) > width and ends_in_tag and not TAG.fullmatch(row[-width]):
            surplus = len(row) - width + 1
            return _ROW, [" ".join(row[:surplus]), *row[surplus:]]
        return _ROW, row

    @cached_property
    def counts(self) -> Ints:
        """How many tokens each distinct line stands for."""
        return np.bincount(self.tokens, minlength=len(self.lines))

    def column(self, place: int, required: bool = True) -> tuple[Ints, list[str]]:
        """Each token's value in a column, as a place among the distinct values."""
        numbers, values = numbered([row[place] for row in self.rows], len(self.rows))
        numbers = numbers[self.tokens]
        if required and "" in values and (empty := numbers == values.index("")).any():
            raise InputError(f"column {place + 1} is empty on this line", line=int(self.line_of(empty.argmax())))
        return numbers, values

    def line_of(self, tokens: Ints) -> Ints:
        return self.row_lines[tokens] + 1

    def sentences(self) -> Sentences:
        kinds = self._line_kinds
        marks = np.flatnonzero(kinds == _DOCUMENT)
        breaks = np.searchsorted(self.row_lines, np.flatnonzero((kinds == _BLANK) | (kinds == _DOCUMENT)))
        sentences = np.append(0, breaks[(np.diff(breaks, prepend=0) > 0) & (breaks < len(self.tokens))])
        heads = {0: Head("", line=1)} if len(marks) else {}
        for line, token in zip(marks.tolist(), np.searchsorted(self.row_lines, marks).tolist(), strict=True):
            if token < len(self.tokens):
                before = heads[token].id if token in heads else ""
                heads[token] = Head(self.ids.get(self.numbers[line], before), line=line + 1)
        words = [row[self.token_column] for row in self.rows]
        return Sentences(words, self.tokens, sentences, ints(heads or [0]), list(heads.values()), self.line_of)

    def place_of(self, column: str) -> int | None:
        """The place of a column given by its name, or its number from 1; -1 is the last."""
        if re.fullmatch(r"-?[0-9]{1,9}", column.strip()):
            number = int(column)
            return (number - (number > 0)) % self.width if 0 < abs(number) <= self.width else None
        return next((place for place, name in enumerate(self.names[: self.width]) if fold(name) == fold(column)), None)

    def no_such(self, column: str) -> InputError:
        has = ", ".join(self.names) if self.names else f"{self.width} columns, numbered from 1, and no header"
        return InputError(f"there is no column {column!r}; the file has {has}", line=1)


def _on_spaces(line: str) -> list[str]:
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
        return _on_spaces if separator == " " else _on_tabs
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


def _tag_comes_first(rows: list[list[str]]) -> bool:
    tagged = [all(TAG.fullmatch(row[place]) for row in rows) for place in (0, -1)]
    return len(rows[0]) == 2 and tagged == [True, False]


def _indexed(rows: list[list[str]], width: int) -> bool:
    """Whether the first column numbers the tokens, as in CoNLL-U and GermEval."""
    indexes = [row[0] for row in rows if not _NOT_A_WORD.fullmatch(row[0])]
    return width > 2 and bool(indexes) and indexes[0] in ("0", "1") and all(index.isdigit() for index in indexes)
