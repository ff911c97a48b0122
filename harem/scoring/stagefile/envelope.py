"""The first line of a stage file: what it is, how it was made, and whether the rest is whole."""

import zlib
from codecs import BOM_UTF8
from typing import NamedTuple

import msgspec
from msgspec import Struct

from harem.base import limits, version
from harem.base.errors import InputError
from harem.base.files import PathLike, read_bytes
from harem.scoring.header import STAGES, Header

FORMAT, VERSION = "harem-stage", 1
_CRC = b',"crc32":'
"""The header's last key, which covers all else in the file."""
_SCORES_OPENING = 60
"""The bytes within which a file of scores names its format."""


class _Kind(Struct):
    format: str
    version: int


class _FirstLine(Header, frozen=True, kw_only=True):
    record: str
    format: str
    version: int
    harem: str
    lines: int
    crc32: int
    columns: dict[str, list[str]]


class Envelope(NamedTuple):
    path: PathLike
    header: Header
    columns: dict[str, list[str]]
    """The measures and tasks that the lines have values for."""
    body: bytes


def wrap(header: Header, body: bytes, columns: dict[str, list[str]]) -> bytes:
    fields = {
        "record": "header",
        "format": FORMAT,
        "version": VERSION,
        "harem": version.VERSION,
        "stage": header.stage,
        "lines": _lines_in_file(body),
        "columns": columns,
    }
    unclosed = msgspec.json.encode(fields | msgspec.structs.asdict(header)).removesuffix(b"}")
    return b"%s%s%d}\n%s" % (unclosed, _CRC, _checksum(unclosed, body), body)


def _lines_in_file(body: bytes) -> int:
    return 1 + body.count(b"\n")


def _checksum(header_before_crc: bytes, body: bytes) -> int:
    return zlib.crc32(body, zlib.crc32(header_before_crc))


def read(path: PathLike) -> bytes:
    return read_bytes(path, limits.STAGE_FILE_BYTES)


def holds_scores(data: bytes) -> bool:
    return b'"harem-scores"' in data[:_SCORES_OPENING]


def unwrap(path: PathLike, stage: str = "", data: bytes | None = None) -> Envelope:
    """Open a stage file, which must come from `stage` if one is named."""
    data = read(path) if data is None else data
    if holds_scores(data):
        raise InputError(f"this file comes from harem-score; the one from harem-{stage} is needed", path, 1)
    line, _, body = data.removeprefix(BOM_UTF8).partition(b"\n")
    if line.endswith(b"\r"):  # a checkout on Windows; JSON holds no bare carriage return
        body = body.replace(b"\r\n", b"\n")
    if not data:
        raise InputError("not a stage file: it is empty", path, 1)
    first = _first_line(line, path)
    if stage and first.stage != stage:
        raise InputError(f"this file comes from harem-{first.stage}; the one from harem-{stage} is needed", path, 1)
    before_crc, _, _ = line.rpartition(_CRC)
    if _checksum(before_crc, body) != first.crc32:
        if (lines := _lines_in_file(body)) < first.lines:
            raise InputError(f"the file is cut short: it has {lines:,} of its {first.lines:,} lines", path, lines + 1)
        raise InputError(f"the file has changed since harem-{first.stage} wrote it; run that stage again", path)
    header = Header(**{name: getattr(first, name) for name in Header.__struct_fields__})
    return Envelope(path, header, first.columns, body)


def _first_line(line: bytes, path: PathLike) -> _FirstLine:
    not_a_header = InputError("not a stage file: its first line is not a whole header", path, 1)
    try:
        kind = msgspec.json.decode(line, type=_Kind)
        if kind.format == FORMAT and kind.version > VERSION:
            raise InputError(f"this stage file has version {kind.version}, and needs a newer harem", path, 1)
        first = msgspec.json.decode(line, type=_FirstLine)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise not_a_header from None
    if first.format != FORMAT or first.stage not in STAGES or first.has_reached("filter") != bool(first.scenario):
        raise not_a_header
    return first
