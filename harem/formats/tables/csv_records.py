"""A CSV or TSV file with a sentence or a document to a row, as pandas and Datasets write them."""

from contextlib import suppress
from itertools import islice

from harem.base.errors import InputError
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.json.documents import Records
from harem.formats.json.keys import keys_for
from harem.formats.json.layers import layers_of
from harem.formats.json.records import is_json
from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.formats.tables.rows import Row, csv_rows, header_of, records_of

_OPENING_ROWS = 60


def opening_rows(text: str, separator: str) -> list[Row]:
    rows = []
    with suppress(InputError):  # the last may be cut short
        for row in islice(csv_rows(text[:OPENING], separator), _OPENING_ROWS):
            rows.append(row)
    return rows


def _separator(content: Content, request: Request) -> str:
    keys = keys_for(request.settings.json_keys)
    first_lines = content.text[:2000]
    if content.once(is_json) or first_lines.lstrip().startswith("<"):
        return ""
    fitting = (each for each in "\t,;" if each in first_lines and header_of(opening_rows(content.text, each), keys))
    return next(fitting, "")


def _layers(content: Content, request: Request) -> list[Layer]:
    rows = list(csv_rows(content.text, _separator(content, request) or ","))
    return layers_of(Records(records_of(rows, keys_for(request.settings.json_keys)), request))


CSV_RECORDS = Dialect("csv", "CSV of records", lambda content, request: bool(_separator(content, request)), _layers)
