"""A file of nothing but tags: a sentence to a line, or a tag to a line with blank lines between sentences."""

import re
from functools import partial

from harem.formats.dialect import Content, Dialect
from harem.formats.label_names import id_in, without_ignored
from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.formats.tokenised.bare_tags import on_the_golds_tokens
from harem.model.collection import Collection
from harem.model.schemes import TAG
from harem.text.units import count_lines

_OPENING = 5000
_MARKS = str.maketrans(",;[]'\"", "      ")
"""What may stand between tags, as where Python has printed each list."""
_FIRST_TAG = re.compile(r"""[\s\['"]*+(?:[O_]\b|[A-Za-z]-|LABEL_|\d|-100)""")
_HEADING = re.compile(r"(?i)\s*\W?(?:tags?|labels?|ner_tags|pred\w*)\W?\n")


def _rows(text: str) -> list[list[str]]:
    heading = _HEADING.match(text)
    text = "\n" * heading[0].count("\n") + text[heading.end() :] if heading else text
    return [line.split() for line in text.translate(_MARKS).split("\n")]


def _recognises(content: Content, request: Request) -> bool:
    """Rows of one width may be a gold's token and tags, though its tokens look like tags."""
    text = content.text
    if not _FIRST_TAG.match(text, heading.end() if (heading := _HEADING.match(text)) else 0):
        return False
    rows = [row for row in _rows(text if len(text) < _OPENING else text[:_OPENING].rsplit(maxsplit=1)[0]) if row]
    values = {value for row in rows for value in without_ignored(row)}
    are_tags = values <= {"O"} or any("-" in value for value in values)
    if not values or not ((are_tags and all(map(TAG.fullmatch, values))) or None not in map(id_in, values)):
        return False
    widths = set(map(len, rows if len(text) < _OPENING else rows[:-1]))
    return request.gold is not None or len(widths) > 1 or widths == {1}


def _layers(content: Content, request: Request) -> list[Layer]:
    rows = _rows(content.text)
    filled = [number for number, row in enumerate(rows) if row]
    widths = {len(rows[number]) for number in filled}
    has_a_line_for_each_sentence = request.gold is not None and len(filled) == count_lines(request.gold.texts)
    if len(widths) > 1 or has_a_line_for_each_sentence:
        return [Layer(partial(on_the_golds_tokens, [rows[n] for n in filled], [n + 1 for n in filled], request))]
    if widths == {1}:
        return [Layer(partial(_column, rows, 0, request))]
    return [Layer(partial(_column, rows, place, request), "column", str(place + 1)) for place in range(widths.pop())]


def _column(rows: list[list[str]], place: int, request: Request) -> Collection:
    sentences: list[list[str]] = []
    lines, is_open = [], False
    for number, row in enumerate(rows, 1):
        if row and not is_open:
            sentences.append([])
            lines.append(number)
        if is_open := bool(row):
            sentences[-1].append(row[place])
    return on_the_golds_tokens(sentences, lines, request, step=1)


TAGS_ALONE = Dialect("tags", "tags alone", _recognises, _layers)
