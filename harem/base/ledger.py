"""A hidden file beside sheets and brat's files, with the checksum of each as we wrote it."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from harem.base.errors import InputError

LEDGER = ".harem-written"
EDITED = "is not as harem wrote it, and may hold your edits; move or delete it, or write somewhere else"
_DATABASE = b"SQLite format 3\0"


def ledger_of(folder: Path) -> dict[str, str]:
    with suppress(OSError, msgspec.MsgspecError):
        return msgspec.json.decode((folder / LEDGER).read_bytes(), type=dict[str, str])
    return {}


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_as_written(path: Path, ledger: dict[str, str]) -> bool:
    return ledger.get(path.name) == _checksum(path.read_bytes())


def with_entries(folder: Path, contents: dict[str, bytes]) -> bytes:
    """The folder's new ledger."""
    return msgspec.json.encode(ledger_of(folder) | {name: _checksum(data) for name, data in contents.items()})


def refuse_stored_work(path: Path) -> None:
    """An edited sheet or a history is never replaced, by any command."""
    with path.open("rb") as file:
        if file.read(len(_DATABASE)) == _DATABASE:
            raise InputError("is a database; write somewhere else", path)
    if path.name in (ledger := ledger_of(path.parent)) and not is_as_written(path, ledger):
        raise InputError(EDITED, path)
