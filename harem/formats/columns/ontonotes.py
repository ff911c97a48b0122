"""OntoNotes as CoNLL-2011 and 2012 give it, and other columns with entities in brackets.

CoNLL-2012's row is a document, a part, a number, the word, six more fields, the named entities, a column of
arguments for each of the sentence's predicates, and coreference. A document's parts are read as one document.
"""

import re
from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Ints, ints, marked, piece_at
from harem.base.errors import InputError
from harem.formats.columns.brackets import CELL, bracketed, labels_in
from harem.formats.columns.fields import on_spaces
from harem.formats.columns.ragged import Ragged
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.layers.layer import Layer, Nature, are_chunks, nature_of_tags
from harem.formats.request import Request
from harem.formats.tokenised.sentences import Sentences
from harem.formats.tokenised.tagging import tagged
from harem.model.collection import Collection, Head
from harem.model.schemes import TAG

_WORD, _PARSE, _ENTITIES = 3, 5, 10
_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?(?:;.*)?$")
_EDGE = re.compile(r"#\s*(?:begin|end) document")
_SYNTAX = re.compile(r"TOP|ROOT|S1?|V|(?:[CR]-)?(?:ARG[\dAM].*|A\d|AM-.*)|\d+")
"""A label that shows a parse, a predicate's arguments, or coreference."""
_OPENING_LINES = 400
_SAMPLE = 2000


class _Shape(NamedTuple):
    word: int
    is_conll2012: bool


def _are_syntax(labels: set[str]) -> bool:
    return any(map(_SYNTAX.fullmatch, labels)) or are_chunks(labels)


def _opening_rows(text: str) -> list[list[str]]:
    lines = text[:OPENING].split("\n", _OPENING_LINES)
    return [row for line in lines[:-1] or lines if (row := on_spaces(line)) and row[0][0] != "#"]


def _shape(rows: list[list[str]]) -> _Shape:
    numbered = [row for row in rows if len(row) > _WORD + 1 and row[1].isdigit() and row[2].isdigit()]
    if 2 * len(numbered) > len(rows):
        return _Shape(_WORD, 2 * sum(len(row) > _ENTITIES for row in numbered) > len(rows))
    return _Shape(int(all(len(row) > 2 and row[0].isdigit() for row in rows)), False)


def _recognises(content: Content, request: Request) -> bool:
    opening = content.text[:OPENING]
    has_documents = bool(_EDGE.match(opening.lstrip()))
    if not has_documents and not re.search(r"\*(?<=[ \t]\*)|\([A-Za-z_]+\*", opening):
        return False
    rows = _opening_rows(opening)
    shape = _shape(rows)
    if shape.is_conll2012 and (has_documents or any("*" in row[_PARSE] for row in rows if len(row) > _PARSE)):
        return True
    # A parse in brackets beside a column of tags, or a filler of stars, is for the plain reader.
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    columns = [[row[place] for row in rows if place < len(row)] for place in range(shape.word + 1, width)]
    for column in columns:
        is_bracketed = sum(bool(CELL.fullmatch(cell)) for cell in column) > 0.7 * len(rows)
        if is_bracketed and (labels := labels_in(column)) and not _are_syntax(labels):
            return True
    has_tags = any(TAG.fullmatch(cell) for column in columns for cell in column)
    return bool(columns) and not has_tags and columns[-1].count("*") == len(rows)


def _layers(content: Content, request: Request) -> list[Layer]:
    shape = _shape(_opening_rows(content.text))
    rows, begun = _rows(Ragged.of(content.utf8 or content.text))
    first = _ENTITIES if shape.is_conll2012 else shape.word + 1
    sentences = _sentences(rows, begun, shape, first + 1)
    width = int(rows.widths.min())
    layers = []
    for place in *range(first, width), *([-1] if rows.widths.max() > width else []):
        cells = Counter(rows.take(slice(None, None, len(rows.firsts) // _SAMPLE + 1)).column(place).each())
        has_brackets = any(CELL.fullmatch(cell) and cell not in "-_" for cell in cells)
        has_tags = not has_brackets and any(TAG.fullmatch(cell) and cell != "_" for cell in cells)
        if shape.is_conll2012 and place == _ENTITIES:
            nature = Nature.ENTITIES
        elif has_brackets:  # among CoNLL-2012's arguments, a system may have added its own entities
            labels = labels_in(filter(CELL.fullmatch, rows.column(place).numbered()[1]))
            is_other = _are_syntax(labels) or (shape.is_conll2012 and not labels)
            nature = Nature.OTHER if is_other else Nature.ENTITIES
        else:
            nature = nature_of_tags(cells) if has_tags else Nature.OTHER
        if nature is not Nature.OTHER:
            read = partial(_read, sentences, rows, place, has_tags, request)
            aliases = ("-1",) if place == rows.widths.max() - 1 else ()
            layers.append(Layer(read, "column", str(place + 1 if place >= 0 else place), aliases, nature))
    if not layers:
        raise InputError("no column holds named entities in brackets", line=int(rows.numbers[0]))
    return layers


def _read(sentences: Sentences, rows: Ragged, place: int, has_tags: bool, request: Request) -> Collection:
    return (tagged if has_tags else bracketed)(sentences, *rows.column(place).numbered(), request)


def _rows(lines: Ragged) -> tuple[Ragged, list[Head]]:
    """The lines that are tokens, and the documents that the others begin."""
    comments, begun = [], []
    for line in lines.opening_with("#").tolist():
        fields = lines.row(line)
        if _EDGE.match(comment := " ".join(fields)) or not any(
            CELL.fullmatch(field) and field != "-" for field in fields[1:]
        ):
            comments.append(line)
        if found := _BEGIN.match(comment):
            begun.append(Head(found[1], line=int(lines.numbers[line])))
    if len(comments) == len(lines.firsts):
        raise InputError("the file holds no token", line=1)
    return lines.take(~marked(ints(comments), len(lines.firsts))), begun


def _sentences(rows: Ragged, begun: list[Head], shape: _Shape, least_width: int) -> Sentences:
    starts = rows.after_breaks()
    _check_widths(rows, starts, least_width)
    if not begun and shape.word == _WORD:
        names = rows.take(starts).column(0).each()
        begun = [Head(name, line=line) for name, line in zip(names, rows.numbers[starts].tolist(), strict=True)]
    heads, name = {0: Head("", line=1)} if begun else {}, ""
    for head, token in zip(begun, np.searchsorted(rows.numbers, [head.line for head in begun]).tolist(), strict=True):
        if token < len(rows.firsts) and (head.id != name or not name):
            heads[token], name = head, head.id
    words = rows.column(shape.word)
    if set(words.take(slice(_OPENING_LINES)).each()) == {"[WORD]"}:
        raise InputError("this is a skeleton, with no words; make it a _conll file first", line=int(rows.numbers[0]))
    return Sentences(words, starts, ints(heads or [0]), list(heads.values()), rows.numbers.__getitem__)


def _check_widths(rows: Ragged, starts: Ints, least: int) -> None:
    """A sentence's rows are all as wide, so a field that is missing cannot shift the others unnoticed."""
    expected = np.repeat(np.maximum(rows.widths[starts], least), np.diff(starts, append=len(rows.widths)))
    if len(odd := np.flatnonzero(rows.widths != expected)):
        row = odd[0]
        is_first = starts[piece_at(starts, row)] == row
        rule = f"at least {least} are needed" if is_first else f"the first of its sentence has {expected[row]}"
        raise InputError(f"this line has {rows.widths[row]} columns, and {rule}", line=int(rows.numbers[row]))


ONTONOTES = Dialect("ontonotes", "OntoNotes", _recognises, _layers, whole=lambda text: True)
