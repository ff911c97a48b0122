"""The ways in which tools count offsets."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from harem.base.arrays import Ints, offsets
from harem.model.documents import Span
from harem.text.characters import code_points

NOWHERE = -1
Unit = Literal["code points", "UTF-16 units", "bytes", "tokens"]
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_MARKS = re.compile("[\u0300-\u036f\u1160-\u11ff]")
"""What composing joins to the letter before it: accents, and the later parts of a Korean syllable."""


class Convention(NamedTuple):
    unit: Unit = "code points"
    line_ends: Literal["", "LF", "CR LF"] = ""
    """Those that the text had when it was counted, if they have changed since."""
    accents: Literal["", "composed", "decomposed"] = ""
    mark: Literal[0, 1, -1] = 0
    """1 if a byte-order mark was counted that the text lacks, which is also counting from 1; -1 for the reverse."""
    inclusive: bool = False
    stripped: bool = False
    """Whether counting began after the spaces with which the text opens."""
    collapsed: bool = False
    """Whether each run of spaces and line ends was counted as one."""

    def __str__(self) -> str:
        parts = [
            f"in {self.unit}" if self.unit != "code points" else "",
            self.line_ends and f"with {self.line_ends} line ends",
            self.accents and f"with {self.accents} accents",
            {0: "", 1: "from 1", -1: "without the byte-order mark"}[self.mark],
            "with inclusive ends" if self.inclusive else "",
            "after the leading spaces" if self.stripped else "",
            "with runs of spaces as one" if self.collapsed else "",
        ]
        return " ".join(["offsets", *filter(None, parts)]) if any(parts) else ""

    @property
    def title(self) -> str:
        """For a message, in which even the usual convention needs a name."""
        return str(self) or "offsets in code points"

    def is_shift_of(self, other: "Convention") -> bool:
        """Whether it moves an edge of every entity, whatever characters come before."""
        return (self.mark, self.inclusive, self.stripped) != (other.mark, other.inclusive, other.stripped)

    def distance(self, other: "Convention") -> int:
        return sum(ours != theirs for ours, theirs in zip(self, other, strict=True))

    def changes(self, text: str) -> bool:
        """False where it is plain that offsets in this text are those of code points."""
        if self == UTF16:
            return not text.isascii() and bool(_ASTRAL.search(text))
        return self != CODE_POINTS

    def placed(self, spans: list[Span], text: str, tokens: Sequence[str] | None = None) -> list[Span]:
        """The spans, as offsets of code points; `NOWHERE` for one that lies on no character's edge.

        >>> Convention("UTF-16 units", inclusive=True).placed([(3, 5), (1, 1)], "😀 Rui")
        [(2, 5), (-1, 1)]
        """
        shift = self.mark * _size("\ufeff", self)
        spans = [(start - shift, end + self.inclusive - shift) for start, end in spans]
        if self.unit == "tokens":
            return _between_tokens(spans, text, text.split() if tokens is None else tokens)
        return [(start, end) for start, end in self._by_sizes(np.array(spans, np.int64), text).tolist()]

    def _by_sizes(self, spans: Ints, text: str) -> Ints:
        codes, code_of = np.unique(code_points(text), return_inverse=True)
        sizes = np.array([_size(chr(code), self) for code in codes.tolist()], np.int64)
        sizes = sizes[code_of]
        if self.collapsed:
            is_space = np.array([chr(code).isspace() for code in codes.tolist()], bool)[code_of]
            sizes[is_space] = ~np.append(False, is_space[:-1])[is_space]
        counts = offsets(sizes)
        if self.stripped:
            spans = spans + counts[len(text) - len(text.lstrip())]
        places = np.searchsorted(counts, spans, "right") - 1
        places[counts[places] != spans] = NOWHERE
        if self.line_ends == "LF":  # the CR that was not counted belongs to the line end, not to the entity
            places[:, 1] -= np.array([text[end - 1 : end] == "\r" for end in places[:, 1].tolist()], bool)
        return places


CODE_POINTS, UTF16 = Convention(), Convention("UTF-16 units")


@cache
def _size(character: str, convention: Convention) -> int:
    if convention.line_ends and character == "\r":
        return 0
    if convention.line_ends == "CR LF" and character == "\n":
        return 2
    if convention.accents == "composed" and _MARKS.match(character):
        return int(convention.unit == "bytes" and character < "\u1160")  # an accented letter has one byte more
    if convention.accents == "decomposed":
        character = unicodedata.normalize("NFD", character)
    return size_in(convention.unit, character)


def size_in(unit: Unit, text: str) -> int:
    if unit == "bytes":
        return len(text.encode(errors="replace"))
    if unit == "UTF-16 units":
        return len(text.encode("utf-16-le", "surrogatepass")) // 2
    return len(text)


def _between_tokens(spans: list[Span], text: str, tokens: Sequence[str]) -> list[Span]:
    """The tokens are followed through the text as far as they can be, and need be."""
    starts, ends, at = [], [], 0
    for token in tokens[: max(0, *(stop for _, stop in spans))]:
        if (start := text.find(token, at)) < 0:
            break
        starts.append(start)
        ends.append(at := start + len(token))
    return [(starts[a], ends[b - 1]) if 0 <= a < b <= len(ends) else (NOWHERE, NOWHERE) for a, b in spans]


def conventions_for(text: str) -> list[Convention]:
    """Those of characters that make a difference to a text."""
    units: list[Unit] = ["code points"]
    if _ASTRAL.search(text):
        units.append("UTF-16 units")
    if not text.isascii():
        units.append("bytes")
    line_ends: list[Literal["", "LF", "CR LF"]] = [""]
    if "\r" in text:
        line_ends.append("LF")
    elif "\n" in text:
        line_ends.append("CR LF")
    accents: list[Literal["", "composed", "decomposed"]] = [""]
    if not unicodedata.is_normalized("NFC", text):
        accents.append("composed")
    if not unicodedata.is_normalized("NFD", text):
        accents.append("decomposed")
    marks: list[Literal[0, 1, -1]] = [0, -1 if text.startswith("\ufeff") else 1]
    stripped = [False, True] if text[:1].isspace() else [False]
    ways = [Convention(*fields) for fields in product(units, line_ends, accents, marks, (False, True), stripped)]
    return ways + [Convention(stripped=each, collapsed=True) for each in stripped if re.search(r"\s\s", text)]
