"""Putting numbers and a corpus's words into messages and listings."""

import re
from typing import NamedTuple

_CONTROL = "[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
_LOG_LINES = 30
_QUOTED_LENGTH = 200
"""The most characters that a context shows between its brackets."""


def plain(text: str) -> str:
    """One line with no control character, so that a corpus cannot drive a terminal."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda found: " " if found[0] in "\t\n\r" else "\ufffd", text)


def plain_lines(text: str) -> str:
    return "\n".join(map(plain, text.split("\n")))


def log_tail(log: str) -> list[str]:
    return [f"    {plain(line)}" for line in log.splitlines()[-_LOG_LINES:]]


def ratio_title(name: str) -> str:
    return "F" if name == "f" else name


def counted(number: float, noun: str, plural: str = "") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,.0f} {plural or noun + 's'}"


def excerpt(text: str, length: int = 40) -> str:
    """Text on one line, short enough to quote in a message."""
    text = " ".join(text[: 8 * length].split())  # only so much is read, since the text may be a whole file
    return text if len(text) <= length else text[: length - 1] + "…"


class Context(NamedTuple):
    """Some words with the text on either side."""

    before: str
    text: str
    after: str

    @classmethod
    def of(cls, text: str, start: int, end: int, width: int = 50) -> "Context":
        """Within one document, and cut at whole words."""
        reach = 3 * width  # enough to fill the width once runs of spaces are closed up
        before = text[max(start - reach, 0) : start].rpartition("\0")[2]
        after = text[end : end + reach].partition("\0")[0]
        words = excerpt(text[start : min(end, start + 10 * _QUOTED_LENGTH)], _QUOTED_LENGTH)
        # A stand-in for the words keeps the space beside them, if there is one.
        before, after = " ".join(f"{before}\0".split())[:-1], " ".join(f"\0{after}".split())[1:]
        return cls(before, words, after).narrowed(width)

    def narrowed(self, width: int) -> "Context":
        before, text, after = self
        if len(before) > width:
            before = "…" + (before[-width:].partition(" ")[2] or before[-width:])
        if len(after) > width:
            after = (after[:width].rpartition(" ")[0] or after[:width]) + "…"
        return Context(before, text, after)

    def __str__(self) -> str:
        return f"{self.before}⟦{self.text}⟧{self.after}"
