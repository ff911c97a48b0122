"""Reading a gold or a run: from a file, a folder or a list of documents."""

import os
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.files import PIPE, PathLike, read_bytes
from harem.formats import folder
from harem.formats.file import read_both, read_data
from harem.formats.metadata import with_metadata
from harem.formats.python import both_from_python, from_python
from harem.formats.request import Request
from harem.model.collection import Collection
from harem.model.ids import with_distinct_ids
from harem.settings.declared import Settings

Input = PathLike | Iterable[Any]
"""A path; or documents, dictionaries or spaCy's `Doc`s; or a Hugging Face `Dataset`."""


def read_pair(gold: Input, run: Input | None, settings: Settings) -> tuple[Collection, Collection]:
    """With no run, the gold's file holds both, as two of its layers."""
    if isinstance(gold, str) and isinstance(run, str) and gold == run == PIPE:
        raise InputError("gold and run cannot both come from standard input")
    if run is not None:
        collection = read_gold(gold, settings)
        return collection, read_run(run, collection, settings)
    if not isinstance(gold, str | os.PathLike):
        collection, own = both_from_python(gold, Request("gold", settings, "gold"))
        return with_distinct_ids(with_metadata(collection, None, settings)), with_distinct_ids(own)
    collection, own = read_both(read_bytes(gold), Request(_name(gold), settings, "gold", path=gold))
    return with_distinct_ids(with_metadata(collection, gold, settings)), with_distinct_ids(own)


def read_gold(gold: Input, settings: Settings) -> Collection:
    path = gold if isinstance(gold, str | os.PathLike) else None
    return with_distinct_ids(with_metadata(_read(gold, Request("gold", settings, "gold")), path, settings))


def read_run(run: Input, gold: Collection | None, settings: Settings) -> Collection:
    return with_distinct_ids(_read(run, Request("run", settings, "run", gold)))


def read_training(settings: Settings) -> Collection:
    """It is read like the gold, but may be in another format, and its tags are never refused."""
    return _read(settings.train or "", Request("train", replace(settings, gold_format=None, repair=None), "gold"))


def _name(path: PathLike) -> str:
    name = "stdin" if path == PIPE else os.path.basename(os.path.abspath(path))
    return name.encode(errors="replace").decode()


def _read(given: Input, request: Request) -> Collection:
    if not isinstance(given, str | os.PathLike):
        return from_python(given, request)
    request = replace(request, name=_name(given), path=given)
    if os.path.isdir(given):
        return folder.read(given, request)
    return read_data(read_bytes(given), request)
