"""The files that a command has read, so that it never writes over one, under whatever name or link."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager

from harem.base.errors import InputError

_Identity = tuple[int, int, int]
_guarded: list[set[_Identity]] = []
"""One set for each command under way. A Python caller has none, and may update its own files."""


@contextmanager
def guarding_inputs() -> Iterator[None]:
    _guarded.append(set())
    try:
        yield
    finally:
        _guarded.pop()


def _identity(status: os.stat_result) -> _Identity:
    """With the time, since a new file may get the number of one that was deleted."""
    return status.st_dev, status.st_ino, status.st_mtime_ns


def note_input(status: os.stat_result) -> None:
    if _guarded and stat.S_ISREG(status.st_mode):
        _guarded[-1].add(_identity(status))


def is_input(path: str | os.PathLike[str]) -> bool:
    return bool(_guarded) and os.path.isfile(path) and _identity(os.stat(path)) in _guarded[-1]


def refuse_inputs(*outputs: str | os.PathLike[str]) -> None:
    """Every write checks its own file. Call this before long work, or before the first of several writes."""
    for path in outputs:
        if is_input(path):
            raise InputError("is an input of this command; write somewhere else", path)
