"""Finding a scenario file by its name."""

import os
from pathlib import Path

from harem.base.files import PIPE, PathLike
from harem.base.names import spelled

_PACKAGE = Path(__file__).parent.parent
_FILTERS, _EXTENSION = "filters", ".toml"


def scenario_file(name: PathLike, folder: PathLike = "") -> Path | str:
    """A path; or else the name of a file in the folder, in its `filters/`, or among those that we ship."""
    if name == PIPE:
        return PIPE
    given = os.path.expanduser(name)
    places = [Path(folder), Path(folder, _FILTERS)]
    for path in (place / file for place in places for file in (given, given + _EXTENSION)):
        if os.path.exists(path) and not os.path.isdir(path):  # a pipe will do
            return path
    known = {path.stem: path for place in (_shipped(), places[1]) for path in place.glob(f"*{_EXTENSION}")}
    stem = given.removesuffix(_EXTENSION)
    if stem not in known and (stem != given or os.path.dirname(given)):
        return Path(folder, given)  # it was meant as a path, and reading it will say what is wrong
    return known[spelled(stem, sorted(known), "scenario file")]


def _shipped() -> Path:
    """A wheel has them inside the package, and a clone at its root."""
    packaged = _PACKAGE / "template" / _FILTERS
    return packaged if packaged.is_dir() else _PACKAGE.parent / _FILTERS
