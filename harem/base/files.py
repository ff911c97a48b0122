"""Reading users' files, and writing ours whole or not at all."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from harem.base import limits
from harem.base.errors import InputError
from harem.base.garbled import sound_text
from harem.base.inputs import note_input, refuse_inputs
from harem.base.ledger import LEDGER, ledger_of, refuse_stored_work, with_entries

PathLike = str | os.PathLike[str]
PIPE = "-"
LINE_END = r"\r?\r\n|\r|\n"
"""CR CR LF is one: Windows doubles the CR of a program that writes its own."""


def read_bytes(path: PathLike, limit: int = 0) -> bytes:
    """A file's content, unzipped if need be; `-` is standard input."""
    limit = limit or limits.FILE_BYTES
    try:
        if path == PIPE:
            with suppress(OSError):  # it may be a file that the shell has opened
                note_input(os.fstat(sys.stdin.buffer.fileno()))
            data = _read_within(sys.stdin.buffer, limit, path)
        else:
            with open(path, "rb") as file:
                note_input(status := os.fstat(file.fileno()))
                if status.st_size > limit:
                    raise _too_large(limit, path)
                data = _read_within(file, limit, path)
    except IsADirectoryError:
        raise InputError("this is a folder, and a file is needed", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    return _unzipped(data, path) if data[:2] == b"\x1f\x8b" else data


def _too_large(limit: int, path: PathLike) -> InputError:
    return InputError(f"holds more than the limit of {limit >> 20} MB", path)


def _read_within(file: BinaryIO, limit: int, path: PathLike) -> bytes:
    chunks = []
    while chunk := file.read(16 << 20):
        chunks.append(chunk)
        if sum(map(len, chunks)) > limit:
            raise _too_large(limit, path)
    return b"".join(chunks)


def _unzipped(data: bytes, path: PathLike) -> bytes:
    import gzip
    import io
    import zlib

    try:
        return _read_within(gzip.open(io.BytesIO(data)), limits.FILE_BYTES, path)  # type: ignore[arg-type]
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged: {error}", path) from None


def unix_lines(text: str) -> str:
    """With each `LINE_END` as a line feed. Replacing is several times as fast as the pattern."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: PathLike, encoding: str = "") -> str:
    return unix_lines(sound_text(read_bytes(path), encoding, path).text)


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(value: object, length: int = 8) -> str:
    return checksum(msgspec.json.encode(value, order="sorted"))[:length]


def as_stored(path: PathLike, data: bytes | str) -> bytes:
    data = data.encode() if isinstance(data, str) else data
    if Path(path).suffix != ".gz":
        return data
    import gzip

    return gzip.compress(data, 6, mtime=0)


def write(path: PathLike, data: bytes | str, updating: bool = False) -> None:
    """Replace a file in one step, so that nobody sees half of it; `-` is standard output.

    A file that this command has read, or that holds someone's work, is refused, unless we are `updating` it.
    """
    data = as_stored(path, data)
    if path == PIPE:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    target = Path(path)
    try:
        if target.is_file() and not updating:
            refuse_inputs(path)
            refuse_stored_work(target)
        if target.exists() and not target.is_file():  # a device or a named pipe must not be replaced
            target.write_bytes(data)
            return
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
        try:
            draft.touch()
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        if not updating and target.name in ledger_of(target.parent):  # or it would pass for an edit next time
            write(target.with_name(LEDGER), with_entries(target.parent, {target.name: data}), updating=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
