"""The macro file on disk, which an editor or another server may change at any time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from harem.base.errors import InputError
from harem.base.files import read_bytes, unix_lines, write
from harem.base.garbled import sound_text
from harem.base.names import composed
from harem.tuning.editing import edited
from harem.tuning.macros import Work, work_in
from harem.tuning.merging import merged

_LOCK_SECONDS = 10


class Version(NamedTuple):
    """The file's content at some time, and the work that it holds."""

    data: bytes
    work: Work

    @classmethod
    def of(cls, work: Work) -> "Version":
        return cls(work.as_toml().encode(), work)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other tuners from writing between our reading and our writing."""
    from filelock import FileLock, Timeout

    real = path.resolve()
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(real.with_name(f".{real.name}.lock")).acquire(_LOCK_SECONDS)
    except Timeout:
        raise InputError("another tuner is writing it; try again", path) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    with held:
        yield


class MacroFile:
    def __init__(self, path: Path, work: Work | None = None) -> None:
        """With some `work` to start from, the file need not exist."""
        self.path = path
        self.known = Version.of(work) if work and not path.exists() else self._version(read_bytes(path))
        """What we last read or wrote."""

    def _version(self, data: bytes) -> Version:
        return Version(data, work_in(unix_lines(sound_text(data, "", self.path).text), self.path))

    def _on_disk(self) -> Version:
        """A file that has gone is written again at the next change."""
        data = read_bytes(self.path) if self.path.is_file() else self.known.data
        return self.known if data == self.known.data else self._version(data)

    def reload(self) -> None:
        self.known = self._on_disk()

    def edited(self, version: Version, work: Work) -> Version:
        """Another work, with a version's comments, layout, line ends and, if it can, encoding."""
        if work == version.work:
            return version
        saved = sound_text(version.data, "", self.path)
        text = edited(unix_lines(saved.text), version.work, work)
        text = text.replace("\n", "\r\n") if "\r\n" in saved.text else text
        try:
            new = self._version(saved.encoded(text))
        except InputError:
            new = self._version(text.encode())
        if len({composed(msgspec.json.encode(each).decode()) for each in (new.work, work)}) > 1:
            raise InputError("this change cannot be made in the file as it is laid out; make it there", self.path)
        return new

    def change(self, base: Work, ours: Work) -> tuple[Version, Version]:
        """Make the change from `base` to `ours` in the file as it is now. Gives the file before and after."""
        with locked(self.path):
            before = self._on_disk()
            self._write(self.edited(before, merged(base, ours, before.work)))
        return before, self.known

    def undo(self, before: Version, after: Version) -> None:
        """Take back one change, and none that others have made since."""
        with locked(self.path):
            now = self._on_disk()
            self._write(before if now == after else self.edited(now, merged(after.work, before.work, now.work)))

    def _write(self, version: Version) -> None:
        write(self.path, version.data, updating=True)
        self.known = version
