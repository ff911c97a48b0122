"""The text of a WebAnno TSV file, and the place of each row in it. Offsets count UTF-16 units."""

import re

import numpy as np

from harem.base.arrays import Ints, ints, offsets, piece_at
from harem.base.cells import cells
from harem.base.errors import InputError
from harem.base.wording import excerpt
from harem.formats.columns.grid import Grid
from harem.formats.columns.layout import SKIPPED, Layout
from harem.formats.plausibility.conventions import UTF16
from harem.formats.plausibility.edges import settle
from harem.formats.plausibility.standoff import Standoff
from harem.formats.request import Request
from harem.model.collection import END, Head, Texts
from harem.model.documents import Document, Entity
from harem.text.characters import code_points

_OFFSETS, _TOKEN = 1, 2
_TEXT = "#Text="
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*tnrf])")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_RANGES = re.compile(r"(?:\d{1,12}-\d{1,12} )*+")
_WIDEST_GAP = 1000


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _CONTROLS.get(found[1], found[1]), text) if "\\" in text else text


class Rows(Layout):
    def __init__(self, width: int) -> None:
        super().__init__("\t", width)
        self.token_column = _TOKEN

    def classify(self, line: str) -> tuple[int, list[str]]:
        if line.startswith(("#", '"#')):
            return SKIPPED, []
        kind, row = super().classify(line)
        return kind, row if any(row[self.width :]) else row[: self.width]

    def doubtful_openings(self) -> list[str]:
        return ["#T", "#S", "#F"]


class Text:
    """Each sentence stands at its own offset, so that a run may give offsets into the original text."""

    def __init__(self, grid: Grid, request: Request) -> None:
        self._grid, self._request = grid, request
        self._firsts, self._sentences = _sentences(grid)
        # A sentence may have spaces before its first token.
        leading = ints(len(sentence) - len(sentence.lstrip()) for sentence in self._sentences)
        self._begins = self._offsets(self._firsts)[:, 0] - leading
        lengths = ints(map(len, self._sentences))
        astral = np.flatnonzero(code_points("".join(self._sentences)) > 0xFFFF)
        sizes = lengths + np.diff(np.searchsorted(astral, offsets(lengths)))
        gaps = self._begins - np.append(0, (self._begins + sizes)[:-1])
        gaps[(gaps < 0) | (gaps > _WIDEST_GAP)] = 1  # scripts may count from the start of each sentence
        text = "".join(["\n" * gap + sentence for gap, sentence in zip(gaps.tolist(), self._sentences, strict=True)])
        self.texts = Texts(text.replace(END, " ") + END, ints([0, len(text) + 1]), [Head("1", line=1)])
        self._starts = np.cumsum(gaps + lengths) - lengths
        self._unit_starts = np.cumsum(gaps + sizes) - sizes
        # Where each character that takes two units begins, in units.
        self._pairs = astral + np.cumsum(gaps)[piece_at(offsets(lengths), astral)] + np.arange(len(astral))

    def placed(self, rows: Ints) -> tuple[Ints, Ints]:
        """Where some rows, which are in order, start and end in the text."""
        sentence = piece_at(self._firsts, rows)
        given = self._offsets(rows) - self._begins[sentence, None]
        units = given + self._unit_starts[sentence, None]
        spans = units - np.searchsorted(self._pairs, units)
        tokens, text = self._grid.cells(_TOKEN).take(rows).each(), self.texts.text
        selected = [text[start:end] for start, end in zip(*spans.T.tolist(), strict=True)]
        if selected != tokens:
            wrong = [at for at, token in enumerate(tokens) if selected[at] not in (token, unescaped(token))]
            for number in np.unique(sentence[wrong]).tolist():
                own = slice(*np.searchsorted(sentence, [number, number + 1]))
                spans[own] = self._settled(number, given[own], tokens[own], rows[own]) + self._starts[number]
        return spans[:, 0], spans[:, 1]

    def _settled(self, sentence: int, given: Ints, tokens: list[str], rows: Ints) -> Ints:
        """For a sentence whose offsets were counted in another way, or are wrong."""
        lines = self._grid.line_of(rows).tolist()
        entities = [Entity(start, end, line=line) for (start, end), line in zip(given.tolist(), lines, strict=True)]
        document = Document("", self._sentences[sentence], entities, line=lines[0])
        quotes = {at: token if token in document.text else unescaped(token) for at, token in enumerate(tokens)}
        settle([Standoff(document, quotes)], self._request.name, self._request.role, UTF16)
        return np.array([(entity.start, entity.end) for entity in entities])

    def _offsets(self, rows: Ints) -> Ints:
        if not len(rows):
            return ints().reshape(0, 2)
        ranges = self._grid.cells(_OFFSETS).take(rows)
        written = ranges.joined()[0].tobytes().decode(errors="replace")
        if not (written.isascii() and _RANGES.fullmatch(written) and written.count(" ") == len(rows)):
            at, cell = next(each for each in enumerate(ranges.each()) if not _is_range(each[1]))
            cause = f"“{excerpt(cell)}” stands where offsets are expected, such as 0-5"
            raise InputError(cause, line=int(self._grid.line_of(rows[at])))
        return np.fromstring(written.replace("-", " "), np.int64, sep=" ").reshape(-1, 2)


def _is_range(cell: str) -> bool:
    return cell.isascii() and " " not in cell and bool(_RANGES.fullmatch(cell + " "))


def _sentences(grid: Grid) -> tuple[Ints, list[str]]:
    """Each one's first row, and its text, which may take several lines."""
    lines, comments = grid.skipped()
    texts: dict[int, str] = {}
    rows = np.searchsorted(grid.row_lines, lines - 1)
    for line, row, comment in zip(lines.tolist(), rows.tolist(), comments, strict=True):
        if comment[0] == '"':  # saved by a spreadsheet
            comment = cells(comment, "\t")[0]
        if comment.startswith(_TEXT):
            own = unescaped(comment[len(_TEXT) :].rstrip("\t"))
            texts[row] = f"{texts[row]}\n{own}" if row in texts else own
        elif row and comment.startswith(("#FORMAT=", "#T_")):
            raise InputError("another export begins here; keep each in a file of its own, in one folder", line=line)
    if 0 not in texts:
        raise InputError(f"no {_TEXT} line stands above this sentence", line=int(grid.line_of(ints([0]))[0]))
    texts.pop(len(grid.row_lines), None)
    return ints(texts), list(texts.values())
