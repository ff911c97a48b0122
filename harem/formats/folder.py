"""A folder of files as one collection."""

import os
from pathlib import Path

from msgspec.structs import replace

from harem.collection import Collection
from harem.errors import InputError
from harem.files import PathLike, checksum, decode, read_bytes
from harem.folders import files_in
from harem.formats import read_data
from harem.formats.recognise import recognise
from harem.formats.request import Request
from harem.model import Anomaly

NOT_DOCUMENTS = ("readme", "license", "licence")


def read(path: PathLike, request: Request) -> Collection:
    folder, files = Path(path), list(files_in(Path(path)))
    if request.format == "brat" or (not request.format and any(file.suffix.lower() == ".ann" for file in files)):
        from harem.formats.brat import read_folder

        return read_folder(folder, files, request)
    files = [file for file in files if file.stem.lower() not in NOT_DOCUMENTS]
    if not files:
        raise InputError("the folder holds no file to read", folder)
    contents = {file.relative_to(folder).as_posix(): read_bytes(file) for file in files}
    if request.role == "run" and request.gold:
        from harem.formats.answers import are_answers, read_answers

        if are_answers(contents, request):
            return read_answers(contents, request)
    if not request.format and not any(recognise(decode(data), request.settings) for data in contents.values()):
        raise InputError("the folder holds no file in a known format", folder)
    parts = [
        read_data(data, replace(request, name=name, path=folder / name, fallback="inline"))
        for name, data in contents.items()
        if data.strip()
    ]
    return joined(parts, request.name, folder_checksum(contents))


def stem(name: str) -> str:
    """A file's name as a document's ID."""
    return os.path.splitext(name.removesuffix(".gz"))[0]


def folder_checksum(contents: dict[str, bytes]) -> str:
    return checksum(repr([(name, checksum(data)) for name, data in contents.items()]).encode())


def joined(parts: list[Collection], name: str, checksum: str) -> Collection:
    """Several files as one collection. A file that has no documents of its own is one, named after it."""
    documents, anomalies = [], list[Anomaly]()
    for part in parts:
        own, prefix = part.documents(), stem(part.source.name)
        ids = {head.id: head.id for head in part.texts.heads}
        if not part.source.named:
            ids = {old: f"{prefix}:{old}" if len(own) > 1 else prefix for old in ids}
        documents += [
            replace(each, id=ids[head.id], file=part.source.name)
            for each, head in zip(own, part.texts.heads, strict=True)
        ]
        anomalies += [replace(each, document=ids.get(each.document, "")) for each in part.anomalies]
    first = max(parts, key=lambda part: bool(len(part.entities))).source
    tokenised = all(part.source.tokenised for part in parts)
    return Collection.of(documents, replace(first, name=name, checksum=checksum, tokenised=tokenised), anomalies)
