"""Looking into users' folders, and filling one."""

import os
from collections.abc import Iterator
from pathlib import Path

from harem.errors import InputError
from harem.files import PathLike, write


def files_in(folder: PathLike) -> Iterator[Path]:
    """The visible files below a folder, in a fixed order."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def metadata_beside(gold: PathLike) -> list[Path]:
    """The files beside a gold that may hold its metadata."""
    beside = sorted(Path(gold).absolute().parent.glob("*[Mm][Ee][Tt][Aa]*"))
    return [
        path
        for path in beside
        if path.suffix.lower() in (".xml", ".csv", ".tsv") and path.is_file() and path.name != Path(gold).name
    ]


def write_folder(folder: PathLike, files: dict[str, str]) -> None:
    """Only into a folder that holds nothing else: other files there would be read as part of the same corpus."""
    if os.path.isdir(folder) and (other := next((each for each in files_in(folder) if each.name not in files), None)):
        raise InputError(f"the folder already holds {other.name}; write to a new one", folder)
    for name, content in files.items():
        write(Path(folder, name), content)
