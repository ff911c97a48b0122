"""One writer at a time in a folder of stage files."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

if sys.platform != "win32":  # which has no make either
    import fcntl

LOCK = ".lock"


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[None]:
    """Programs that are started meanwhile hold the lock too, so it lasts until the last of them has ended."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / LOCK).open("ab") as lock:
        if sys.platform != "win32":
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            os.set_inheritable(lock.fileno(), True)
        yield


@contextmanager
def first_unlocked(folder: Path) -> Iterator[Path]:
    """This folder or, while others are at work there, the next one with a number; now locked."""
    with ExitStack() as stack:
        for number in count(1):
            own = folder.with_name(f"{folder.name}-{number}") if number > 1 else folder
            with suppress(BlockingIOError):
                stack.enter_context(locked(own, wait=False))
                break
        yield own
