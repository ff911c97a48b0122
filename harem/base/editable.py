"""Writing files that people go on to edit, such as sheets and brat's annotations, without losing their edits."""

from collections.abc import Mapping
from pathlib import Path

from harem.base.errors import InputError
from harem.base.files import as_stored, write
from harem.base.inputs import is_input, refuse_inputs
from harem.base.ledger import EDITED, LEDGER, is_as_written, ledger_of, with_entries


def _edited(folder: Path, files: Mapping[str, str | bytes]) -> list[Path]:
    """Those that hold something which writing these contents would lose."""
    ledger, found = ledger_of(folder), []
    for name, content in files.items():
        path = folder / name
        if not path.is_file():
            continue
        old = path.read_bytes()
        is_untouched = is_as_written(path, ledger) if name in ledger else not old
        if not is_untouched and old != as_stored(path, content):
            found.append(path)
    return found


def free_name(folder: Path, name: str, content: str | bytes) -> str:
    """The first of `name.tsv`, `name-2.tsv`… under which writing loses nothing."""
    stem, suffix, number = Path(name).stem, Path(name).suffix, 1
    while is_input(folder / name) or _edited(folder, {name: content}):
        number += 1
        name = f"{stem}-{number}{suffix}"
    return name


def write_editable(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """All of them, or none."""
    refuse_inputs(*(folder / name for name in files))
    if changed := _edited(folder, files):
        raise InputError(EDITED, changed[0])
    written = {}
    for name, content in files.items():
        write(folder / name, content, updating=True)
        if (folder / name).is_file() and not (folder / name).is_symlink():  # as /dev/stdout is
            written[name] = as_stored(folder / name, content)
    if written:
        write(folder / LEDGER, with_entries(folder, written))
