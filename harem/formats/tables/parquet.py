"""Parquet. A file from Hugging Face's Datasets has the names of its label IDs in its metadata."""

import io
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from harem.base import limits
from harem.base.errors import InputError
from harem.base.extras import needing
from harem.formats.dialect import Content, Dialect, no_text
from harem.formats.json.documents import Records
from harem.formats.json.layers import layers_of
from harem.formats.json.records import Record
from harem.formats.label_names import NO_NAMES, LabelNames, of_features
from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.formats.tables.cells import layers_of_cells
from harem.formats.tables.rows import refuse_repeated_headings

_MAGIC = b"PAR1"


def _table(data: bytes) -> Any:
    with needing("pyarrow", "reading Parquet"):
        import pyarrow
        import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        if sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)) > limits.FILE_BYTES:
            raise InputError(f"unpacked, it holds more than the limit of {limits.FILE_BYTES >> 20} MB")
        return file.read(use_threads=False)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"the Parquet file is damaged: {error}") from None


def _names(table: Any) -> LabelNames:
    with suppress(msgspec.DecodeError):
        return of_features(msgspec.json.decode((table.schema.metadata or {}).get(b"huggingface", b"")))
    return NO_NAMES


def _layers(content: Content, request: Request) -> list[Layer]:
    """A row's number, from 1, stands for its line."""
    table = content.kept("table", lambda: _table(content.binary))
    names = _names(table)
    if not table.num_rows:
        raise InputError("the table has no row")
    refuse_repeated_headings(table.column_names)
    columns = {name.lower(): table[name].to_pylist() for name in table.column_names if not name.startswith("__index")}
    if not any(isinstance(column[0], list | dict) for column in columns.values()):
        for key, own in names.by_key.items():
            if key in columns:
                columns[key] = [own.get(id, id) for id in columns[key]]
        if layers := layers_of_cells([list(columns), *zip(*columns.values(), strict=True)], request):
            return layers
    rows = enumerate(zip(*columns.values(), strict=True), 1)
    records = [Record(line, dict(zip(columns, row, strict=True))) for line, row in rows]
    return layers_of(Records(records, replace(request, own_names=names)))


PARQUET = Dialect("parquet", "Parquet", no_text, _layers, signature=lambda data: data[:4] == data[-4:] == _MAGIC)
