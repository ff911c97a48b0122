"""Looking into users' folders, and filling one."""

import os
from collections.abc import Iterator
from pathlib import Path

from harem.base.editable import write_editable
from harem.base.errors import InputError
from harem.base.files import PathLike, write
from harem.base.inputs import refuse_inputs


def files_in(folder: PathLike) -> Iterator[Path]:
    """The visible files below a folder, in a fixed order."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def write_folder(folder: PathLike, files: dict[str, str], editable: bool = False) -> None:
    """Only into a folder that holds nothing else: other files there would be read as part of the same corpus."""
    for path in files_in(folder):
        if path.name not in files:
            raise InputError(f"the folder already holds {path.name}; write to a new one", folder)
    if editable:
        write_editable(Path(folder), files)
        return
    refuse_inputs(*(Path(folder, name) for name in files))
    for name, content in files.items():
        write(Path(folder, name), content)
