"""A table with a token to a row, saved as JSON or given as a data frame. It is read as the same columns would be."""

from harem.base.errors import InputError
from harem.formats.columns.headings import TOKEN_NAMES
from harem.formats.dialect import Content, Dialect
from harem.formats.json.records import opening_records, records
from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.formats.tables.cells import layers_of_cells
from harem.model.schemes import TAG


def _recognises(content: Content, request: Request) -> bool:
    rows = opening_records(content)
    if len(rows) < 2 or any(isinstance(value, list | dict) for row in rows for value in row.values()):
        return False
    columns = {key: [str(row.get(key)) for row in rows] for key in rows[0]}
    has_words = any(" " not in "".join(columns[key]) for key in TOKEN_NAMES if key in columns)
    has_ids = bool(request.settings.names or request.own_names.by_key)
    return has_words and (has_ids or any(all(map(TAG.fullmatch, column)) for column in columns.values()))


def _layers(content: Content, request: Request) -> list[Layer]:
    rows = [record.fields for record in content.once(records)]
    keys = list(dict.fromkeys(key for row in rows for key in row))
    if layers := layers_of_cells([keys, *(tuple(map(row.get, keys)) for row in rows)], request):
        return layers
    raise InputError("each record has one token, and no key has its tag", line=1)


TOKEN_RECORDS = Dialect("token-records", "JSON with a token to a record", _recognises, _layers, family="json")
