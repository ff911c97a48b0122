"""A spreadsheet's workbook. Each sheet that holds annotation has layers of its own."""

import io
from collections.abc import Iterator
from typing import Any

from harem.base import limits
from harem.base.errors import InputError
from harem.base.extras import needing
from harem.base.foreign import ZIP
from harem.formats.dialect import Content, Dialect, no_text
from harem.formats.layers.authors import of_author
from harem.formats.layers.layer import Layer, Nature
from harem.formats.request import Request
from harem.formats.tables.cells import layers_of_cells


def _is_workbook(data: bytes) -> bool:
    return data.startswith(ZIP) and (b"xl/workbook" in data or b"opendocument.spreadsheet" in data[:200])


def _sheets(data: bytes) -> Iterator[tuple[str, list[list[Any]]]]:
    import zipfile

    with needing("python-calamine", "reading a workbook"):
        from python_calamine import CalamineError, CalamineWorkbook

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limits.FILE_BYTES:
            raise InputError(f"unzipped, it holds more than the limit of {limits.FILE_BYTES >> 20} MB")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            yield name, book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"the workbook is damaged: {error}") from None


def _layers(content: Content, request: Request) -> list[Layer]:
    sheets = {name: layers_of_cells(rows, request) for name, rows in _sheets(content.binary)}
    annotated = {name: own for name, own in sheets.items() if own}
    if len(annotated) > 1:
        annotated = {name: own for name, own in annotated.items() if any(map(_has_tags, own))} or annotated
    if not annotated:
        raise InputError("no sheet has a column of tokens and one of tags")
    if len(annotated) == 1:
        return next(iter(annotated.values()))
    return [layer for name, own in annotated.items() for layer in of_author("sheet", name, own)]


def _has_tags(layer: Layer) -> bool:
    """Any two columns of notes would read as tokens with tags that have no prefix."""
    if layer.nature is Nature.OTHER:
        return False
    if layer.fault or not layer.collection.source.tokenised or layer.empty:
        return True
    return not any(anomaly.kind == "bare-tag" for anomaly in layer.collection.anomalies)


WORKBOOK = Dialect("xlsx", "workbook", no_text, _layers, signature=_is_workbook)
