"""The folders that `make` works in: finding inputs by name, and the stamps that say what must run again."""

import hashlib
import os
from glob import escape
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from harem.base import version
from harem.base.errors import InputError
from harem.base.files import PathLike, checksum, digest, write
from harem.base.folders import files_in
from harem.base.names import safe
from harem.formats.filenames import metadata_beside
from harem.scoring.header import STAGES
from harem.settings.declared import Settings, dashed, gather, is_early
from harem.workspace.locking import locked

INPUTS_STAMP, SCENARIO_STAMP = "inputs.stamp", "scenario.stamp"
_CLAIM = ".paths"
"""The gold and the run whose folder this is."""
PACKAGE = Path(__file__).parent.parent
REPORTS = ("report.html", "report.pdf")


def find(name: str, folder: str) -> Path:
    """A path, or a name in one of the workspace's folders, with or without its extension."""
    name = os.path.expanduser(name)
    named = (
        [path for path in sorted(Path(folder).glob(f"{escape(name)}*")) if name in (path.name, _stem(path))]
        if Path(name).name == name
        else []
    )
    # A bare name means ours, even if a folder such as `tests` or `harem` happens to share it.
    if os.path.exists(name) and not (named and os.path.isdir(name)):
        return Path(name)
    if Path(folder, name).exists():
        return Path(folder, name)
    if len(named) == 1:
        return named[0]
    if named:
        raise InputError(f"{name!r} could be any of {', '.join(map(str, named))}; give the whole file name")
    known = ", ".join(_stem(path) for path in collections_in(Path(folder))) or "nothing"
    hint = "; `make gold` downloads the HAREM collections" if folder == "gold" else ""
    raise InputError(f"{name!r} is neither a path nor a name in {folder}/, which holds: {known}{hint}")


def collections_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.]*")) if "meta" not in path.name.lower() and path.suffix != ".md"]


def _stem(path: PathLike) -> str:
    return Path(os.path.abspath(path).removesuffix(".gz")).stem


def scenario_name(settings: Settings, filter: PathLike | None) -> str:
    """The scenario's folder: the name of its file, or else of its settings."""
    given = {name: value for name, value in settings.given().items() if not is_early(name) and name != "by"}
    if filter:
        own = gather(filter).given()
        given = {name: value for name, value in given.items() if own.get(name) != value}
    files = settings.files()
    parts = [
        dashed(name) if value is True else f"{dashed(name)}-{_stem(value) if name in files else value}"
        for name, value in given.items()
    ]
    name = "_".join([*([_stem(filter)] if filter else []), *parts]) or "total"
    return name if safe(name) == name else f"{safe(name)[:60]}-{digest(name)[:6]}"


def _fingerprint(path: PathLike) -> Any:
    if os.path.isdir(path):
        return [(file.relative_to(path).as_posix(), _fingerprint(file)) for file in files_in(path)]
    if not os.path.isfile(path):
        raise InputError("make needs a file or a folder here, and finds none", path)
    try:
        with open(path, "rb") as file:
            return Path(path).name, hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


def folder_of(gold: Path) -> Path:
    return Path("reports", safe(_stem(gold)))


class Job(NamedTuple):
    folder: Path
    scenario: Path


def claimed_folder(gold: Path, run: Path) -> Path:
    """The first run of a name gets a folder of that name. Later ones add that of their parent, and then a checksum."""
    owner = msgspec.json.encode([os.fsencode(os.path.relpath(path)).decode(errors="replace") for path in (gold, run)])
    name = safe(_stem(run))
    with_parent = f"{name}-{safe(Path(os.path.abspath(run)).parent.name)}"
    with locked(folder_of(gold)):
        for each in name, with_parent, f"{with_parent}-{checksum(owner)[:12]}":
            claim = folder_of(gold) / each / _CLAIM
            if not claim.exists():
                write(claim, owner)
            if claim.read_bytes() == owner:
                break
    return claim.parent


def prepare(folder: Path, gold: Path, run: Path, settings: Settings, filter: Path | None) -> Job:
    """Rewrite each stamp only if what it stands for has changed, whatever the files' times say."""
    job = Job(folder, folder / scenario_name(settings, filter))
    values = settings.given() | {name: _fingerprint(path) for name, path in settings.files().items()}
    # A brat file's text lies beside it.
    companions = [
        path.with_suffix(".txt") for path in (gold, run) if path.suffix == ".ann" and path.with_suffix(".txt").is_file()
    ]
    code = [(file.name, file.stat().st_mtime_ns) for file in files_in(PACKAGE) if file.suffix != ".pyc"]
    inputs = {
        "gold": _fingerprint(gold),
        "run": _fingerprint(run),
        "beside": [_fingerprint(path) for path in (*metadata_beside(gold), *companions)],
        "settings": {name: value for name, value in values.items() if is_early(name)},
        "version": [version.VERSION, digest(code)],
    }
    files = list(STAGES.values())
    _stamp(job.folder, INPUTS_STAMP, inputs, files[:3])
    _stamp(job.scenario, SCENARIO_STAMP, {"inputs": digest(inputs), "settings": values}, [*files[3:], *REPORTS])
    return job


def _stamp(folder: Path, name: str, content: object, products: list[str]) -> None:
    data = msgspec.json.format(msgspec.json.encode(content)) + b"\n"
    if not (folder / name).is_file() or (folder / name).read_bytes() != data:
        for product in products:
            (folder / product).unlink(missing_ok=True)
        write(folder / name, data)


def forget_stamps(folder: Path) -> None:
    """For whoever writes stage files there behind make's back."""
    for stamp in folder / INPUTS_STAMP, *folder.glob(f"*/{SCENARIO_STAMP}"):
        if stamp.is_file():
            stamp.unlink()
