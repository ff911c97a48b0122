"""One file for each format. A format is told from the content, and reads into the one model."""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import msgspec
from msgspec.structs import replace

from harem.collection import Collection
from harem.errors import InputError
from harem.files import PIPE, PathLike, checksum, decode, read_bytes, unix_lines, whole_text
from harem.formats.metadata import with_metadata
from harem.formats.recognise import recognise
from harem.formats.request import Request
from harem.header import Source
from harem.model import Document
from harem.names import fold, spelled
from harem.settings import Settings

Input = PathLike | Sequence[Document]
_MODULES = {
    "harem1": "sgml",
    "harem2": "xml",
    "columns": "columns",
    "inline": "inline",
    "brat": "brat",
    "json": "json",
    "answers": "answers",
}
ENTRY_POINTS = "harem.readers"


def read_pair(gold: Input, run: Input | None, settings: Settings) -> tuple[Collection, Collection]:
    """With no run, the gold's file holds both, in two columns or under two keys."""
    if gold == PIPE and run == PIPE:
        raise InputError("gold and run cannot both come from standard input")
    if run is not None:
        collection = read_gold(gold, settings)
        return collection, read_run(run, collection, settings)
    if not isinstance(gold, str | os.PathLike):
        raise InputError("a run is needed")
    data = read_bytes(gold)
    format = fold(settings.gold_format or recognise(unix_lines(decode(data)), settings))
    if format not in ("columns", "json"):
        raise InputError("give a run too; only a column or JSON file can hold both gold and run", gold)
    request = Request(_name(gold), replace(settings, run_format=format), "gold", path=gold, shared=True)
    collection = with_metadata(read_data(data, request), gold, settings)
    return collection, read_data(data, replace(request, role="run", gold=collection))


def read_gold(gold: Input, settings: Settings) -> Collection:
    path = gold if isinstance(gold, str | os.PathLike) else None
    return with_metadata(_read(gold, Request("gold", settings, "gold")), path, settings)


def read_run(run: Input, gold: Collection | None, settings: Settings) -> Collection:
    return _read(run, Request("run", settings, "run", gold))


def read_training(settings: Settings) -> Collection:
    """It is read like the gold, but may be in another format, and its tags are never refused."""
    return _read(settings.train or "", Request("train", replace(settings, gold_format=None, repair=None), "gold"))


def _name(path: PathLike) -> str:
    name = "stdin" if path == PIPE else os.path.basename(os.path.abspath(path))
    return name.encode(errors="replace").decode()


def _read(given: Input, request: Request) -> Collection:
    if not isinstance(given, str | os.PathLike):
        return _from_documents([given] if isinstance(given, Document) else list(given), request.name)
    request = replace(request, name=_name(given), path=given)
    if os.path.isdir(given):
        from harem.formats import folder

        return folder.read(given, request)
    return read_data(read_bytes(given), request)


def _from_documents(documents: list[Document], name: str) -> Collection:
    if not documents or not all(isinstance(document, Document) for document in documents):
        raise InputError(f"the {name} must be a path or a list of harem.Document; for tags, use harem.score_tags")
    # Documents that came from a HAREM collection are still scored by its contest.
    contest = documents[0].contest or "exact"
    return Collection.of(
        documents, Source(name, "documents", checksum(msgspec.json.encode(documents, enc_hook=str)), contest)
    )


def read_data(data: bytes, request: Request) -> Collection:
    """Read the content of one file."""
    try:
        text = unix_lines(whole_text(data))
        if not text or text.isspace():
            raise InputError("the file is empty", line=1)
        if "\0" in text:
            raise InputError(
                "this is not a text file: it holds a NUL byte; UTF-16 needs its byte-order mark",
                line=text.count("\n", 0, text.index("\0")) + 1,
            )
        name = request.format or recognise(text, request.settings, request.role) or _recognised_by_plugin(text)
        name = fold(name or request.fallback)
        if not name:
            known = ", ".join([*_MODULES, *_plugins()])
            raise InputError(
                "no annotation in a known format; if it has some, name the format with "
                f"--{request.role}-format: {known}",
                line=1,
            )
        collection = _reader(name)(text, request)
    except InputError as error:
        raise InputError(
            error.cause,
            request.path if error.file in ("", request.name) and request.path else error.file or request.name,
            error.line,
        ) from None
    return replace(collection, source=replace(collection.source, format=name, checksum=checksum(data)))


def _plugins() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {fold(point.name): point for point in entry_points(group=ENTRY_POINTS)}


def _recognised_by_plugin(text: str) -> str:
    readers = ((name, point.load()) for name, point in sorted(_plugins().items()))
    return next((name for name, reader in readers if getattr(reader, "recognises", lambda _: False)(text)), "")


def _reader(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"harem.formats.{_MODULES[name]}").read
    plugin = _plugins()[spelled(name, [*_MODULES, *_plugins()], "format")].load()
    return lambda text, request: Collection.of(list(getattr(plugin, "read", plugin)(text)), Source(request.name))
