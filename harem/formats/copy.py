"""Changing fields in a copy of a column file, and nothing else: not its spacing, line ends or encoding."""

import re
from collections.abc import Mapping, Sequence

from harem.base.cells import cell_spans, quoted
from harem.base.errors import InputError
from harem.base.files import LINE_END
from harem.formats.columns.layout import Layout
from harem.formats.tagged import Tagged

Fields = Mapping[int, str]
"""New values, by the place of their column."""


class Copy:
    """The corpus's own lines, each with its own line end."""

    def __init__(self, corpus: Tagged) -> None:
        self.corpus = corpus
        parts = re.split(f"({LINE_END})", corpus.decoded.text)
        self._lines, self._ends = parts[::2], [*parts[1::2], ""]

    def retag(self, tags: list[str]) -> int:
        """Give each token its new tag, and count those that change."""
        old = self.corpus.tag_of_each_token()
        changed = [token for token, (a, b) in enumerate(zip(old, tags, strict=True)) if a != b]
        for token in changed:
            self.rewrite([token], [{self.corpus.place: tags[token]}])
        return len(changed)

    def rewrite(self, tokens: Sequence[int], rows: Sequence[Fields]) -> None:
        """Put rows in the place of some tokens. Their other columns are those of the first token."""
        first, *others = (int(self.corpus.line[token]) - 1 for token in tokens)
        lines = [_with_fields(self._lines[first], self.corpus.grid.layout, row) for row in rows]
        self._lines[first] = (self._ends[0] or "\n").join(lines)
        for line in others:
            self._lines[line] = self._ends[line] = ""

    def data(self) -> bytes:
        text = "".join(line + end for line, end in zip(self._lines, self._ends, strict=True))
        return self.corpus.decoded.encoded(text)


def _with_fields(line: str, layout: Layout, values: Fields) -> str:
    separator = layout.separator if layout.separator in line else " "
    spans = _field_spans(line, separator, layout)
    if (lacking := max(values) + 1 - len(spans)) > 0:  # its last cells are empty, and were left off
        line += separator * lacking
        spans = _field_spans(line, separator, layout)
    for place, value in sorted(values.items(), reverse=True):
        if separator in " \t" and (separator in value or "\t" in value) and place != layout.token_column:
            raise InputError(f"the tag {value!r} holds the corpus's column separator")
        start, end = spans[place]
        old = line[start:end]
        was_quoted = separator == "\t" and len(old) > 2 and old[0] == old[-1] == '"'
        if was_quoted or (separator in ",;" and (separator in value or '"' in value)):
            value = quoted(value)
        padded = old.replace(old.strip(" "), value, 1) if old.strip(" ") else value
        line = line[:start] + padded + line[end:]
    return line


def _field_spans(line: str, separator: str, layout: Layout) -> list[tuple[int, int]]:
    if separator in ",;":
        return cell_spans(line, separator)
    if separator == "\t":
        field = r"[^\t]+" if layout.aligned else r"(?:^|(?<=\t))[^\t]*"
        return [found.span() for found in re.finditer(field, line)]
    spans = [found.span() for found in re.finditer(r"[^ \t]+", line)]
    surplus = len(spans) - layout.width
    if surplus < 0:  # the token is a space
        return [(0, 1), *spans]
    first, last = layout.token_column, layout.token_column + surplus  # the token may hold spaces
    return [*spans[:first], (spans[first][0], spans[last][1]), *spans[last + 1 :]]
