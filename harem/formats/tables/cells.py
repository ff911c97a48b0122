"""The layers of a binary table's cells, whose rows are records or else tokens."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter

from harem.formats.columns.conll2003 import CONLL2003
from harem.formats.columns.conllu import CONLLU
from harem.formats.columns.germeval import GERMEVAL
from harem.formats.columns.hipe import HIPE
from harem.formats.columns.plain import COLUMNS
from harem.formats.columns.signs import may_be_columns
from harem.formats.dialect import Content
from harem.formats.json.documents import Records
from harem.formats.json.keys import keys_for
from harem.formats.json.layers import layers_of
from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.formats.tables.rows import header_of, records_of

_OPENING_ROWS = 100
_BREAK = re.compile("[\t\n\r]")


def _written(cell: object) -> str:
    """A spreadsheet has made a number of the token `2024`."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def _as_text(row: Iterable[object]) -> list[str]:
    return [cell if type(cell) is str else _written(cell) for cell in row]


def _on_one_line(column: list[str]) -> list[str]:
    return [_BREAK.sub(" ", cell) for cell in column] if _BREAK.search("".join(column)) else column


def layers_of_cells(rows: Sequence[Sequence[object]], request: Request) -> list[Layer]:
    """None, if they hold neither."""
    keys = keys_for(request.settings.json_keys)
    if header_of([(0, tuple(_as_text(row))) for row in rows[:_OPENING_ROWS]], keys):
        filled = [(line, tuple(cells)) for line, cells in enumerate(map(_as_text, rows), 1) if any(cells)]
        return layers_of(Records(records_of(filled, keys), request))
    columns = [_on_one_line(_as_text(map(itemgetter(place), rows))) for place in range(len(rows[0]) if rows else 0)]
    # Empty columns between others stay, so that each keeps its number.
    used = [place for place, column in enumerate(columns) if any(column)] or [0]
    content = Content("\n".join(map("\t".join, zip(*columns[used[0] : used[-1] + 1], strict=True))) + "\n")
    if not may_be_columns(content.text):
        return []
    dialect = next((each for each in (HIPE, GERMEVAL, CONLLU, CONLL2003) if each.recognises(content, request)), COLUMNS)
    return dialect.layers(content, request)
