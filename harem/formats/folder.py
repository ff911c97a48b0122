"""A folder of files as one collection. Its layer is chosen once, for all of them."""

import dataclasses
import re
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from harem.base.encoding import decode
from harem.base.errors import InputError
from harem.base.files import PathLike, read_bytes, unix_lines
from harem.base.folders import files_in
from harem.base.foreign import foreign_kind, is_binary
from harem.base.names import fold
from harem.formats.answers.dialect import folder_of_answers
from harem.formats.file import Opened, naming_the_file
from harem.formats.filenames import NOT_DOCUMENTS, folder_checksum, stem
from harem.formats.gold_texts import GoldTexts
from harem.formats.layers.authors import of_author
from harem.formats.layers.choosing import chosen
from harem.formats.layers.layer import NOTHING, Layer, Nature
from harem.formats.overlap import cover_the_same
from harem.formats.registry import binary, format_of, is_a_tools, is_whole
from harem.formats.request import Request
from harem.formats.standoff.brat import folder_offer
from harem.formats.taking import Offer, taken
from harem.model.collection import Collection
from harem.model.documents import Anomaly
from harem.model.metadata import Metadata, folder_fields
from harem.model.source import Account

_MOST_FILES, _SAMPLE = 0.5, 100
_OFFSETS = re.compile(r'"start\w*"\s*:\s*\d|\[\s*\d+\s*,\s*\d|"(?:entities|spans)"\s*:\s*\[\s*\]')
_ANSWER_TAGS = ("answer", "output", "result", "response", "entities")
_TELLING = [Nature.CHUNKS, Nature.ENTITIES, Nature.UNCLEAR, Nature.OTHER]


class _File(NamedTuple):
    request: Request
    offer: Offer
    fields: Metadata
    """What its place in the corpus says of its documents."""

    def annotations(self) -> list[Layer]:
        return [layer for layer in self.offer.layers if layer.nature is not Nature.OTHER]

    def holds_nothing(self) -> bool:
        """Neither a text nor anything like annotation, as a model's `config.json`."""
        return any(layer.kind == NOTHING and layer.fault for layer in self.offer.layers)

    def layer(self, name: str) -> Collection:
        """Its layer of that name. A file with no entity may lack it; one with others must not lose them in silence."""
        with naming_the_file(self.request):
            for layer in self.offer.layers:
                if layer.name == name:
                    return layer.collection
            layer = chosen(self.offer.layers, self.request)
            if len(self.annotations()) > 1 and not layer.empty:
                raise InputError(f"it lacks the layer {name}, which other files of its folder have")
            return layer.collection


def read(path: PathLike, request: Request) -> Collection:
    with naming_the_file(request):
        offer = _offer(Path(path), request)
        return taken(offer, chosen(offer.layers, request), request)


def _offer(folder: Path, request: Request) -> Offer:
    paths = list(files_in(folder))
    if request.format == "brat" or (not request.format and any(path.suffix.lower() == ".ann" for path in paths)):
        return _brat_offer(folder, paths, request)
    paths = [path for path in paths if path.stem.lower() not in NOT_DOCUMENTS]
    if not paths:
        raise InputError("the folder holds no file to read")
    contents = {path.relative_to(folder).as_posix(): read_bytes(path) for path in paths}
    is_text = not any(binary(data) or foreign_kind(data) or is_binary(data) for data in contents.values())
    if request.gold and is_text and _are_answers(contents, request):
        return folder_of_answers(contents, request)
    if (
        is_text
        and not request.format
        and not any(format_of(decode(data), request.settings) for data in contents.values())
    ):
        raise InputError("the folder holds no file in a known format")
    files = []
    for name, data in contents.items():
        if data.strip():
            own = replace(request, name=name, path=folder / name, fallback="inline")
            with naming_the_file(own):
                files.append(_File(own, Opened(data, own).offer(own), folder_fields(name)))
    if not files:
        raise InputError("the folder holds only empty files")
    files = [file for file in files if not file.holds_nothing()] or files
    formats = Counter((file.offer.format, file.offer.title) for file in files)
    encodings = dict.fromkeys(file.offer.encoding for file in files)
    (format, title), _ = formats.most_common(1)[0]
    return Offer(
        format, title, _by_part(files, request), folder_checksum(contents), " and ".join(filter(None, encodings))
    )


def _brat_offer(folder: Path, paths: list[Path], request: Request) -> Offer:
    """Each annotator may have a folder, with the same documents under the same names."""
    whole = folder_offer(folder, paths, request)
    inner: dict[str, list[Path]] = {}
    for path in paths:
        if name := _subfolder(path.relative_to(folder).as_posix()):
            inner.setdefault(name, []).append(path)
    names = Counter(path.relative_to(folder / name) for name, own in inner.items() for path in own)
    if not any(count > 1 and name.suffix.lower() == ".ann" for name, count in names.items()):
        return whole
    parts = {name: folder_offer(folder / name, own, request).layers for name, own in inner.items()}
    if not cover_the_same({name: [layers] for name, layers in parts.items()}, request):
        return whole
    return whole._replace(layers=[layer for name, own in parts.items() for layer in of_author("folder", name, own)])


def _subfolder(name: str) -> str:
    """The outermost one on a file's path, if there is one."""
    return name.partition("/")[0] if "/" in name else ""


def _by_part(files: list[_File], request: Request) -> list[Layer]:
    """Subfolders or files that annotate the same documents are layers. Otherwise the files make up one collection."""
    for kind, part_of in ("folder", _subfolder), ("file", stem):
        parts: dict[str, list[_File]] = {}
        for file in files:
            parts.setdefault(part_of(file.request.name) or ".", []).append(file)
        if cover_the_same({name: [file.offer.layers for file in own] for name, own in parts.items()}, request):
            if kind == "folder":
                parts = {name: list(map(_within_its_layer, own)) for name, own in parts.items()}
            return [layer for name, own in parts.items() for layer in of_author(kind, name, _layers(own, request))]
    return _layers(files, request)


def _within_its_layer(file: _File) -> _File:
    """An annotator's folder is no genre."""
    return file._replace(fields=folder_fields(file.request.name.partition("/")[2]))


def _are_answers(contents: dict[str, bytes], request: Request) -> bool:
    """Whether the files are named by the gold's IDs, and are not documents in their own right."""
    if request.format:
        return request.format == "answers"
    golds = GoldTexts(request)
    if all(golds.next_of(stem(name)) is None for name in contents):
        return False
    if request.gold and request.gold.source.checksum == folder_checksum(contents):
        return False
    sample = list(contents.values())[:: len(contents) // _SAMPLE + 1]
    return sum(_is_document(unix_lines(decode(data)), request) for data in sample) < _MOST_FILES * len(sample)


def _is_document(text: str, request: Request) -> bool:
    """In its own right; or in the gold's format, with offsets in JSON or within an element that is no entity."""
    if is_whole(text, request.settings) or is_a_tools(text, request.settings):
        return True
    format = request.gold.source.format if request.gold else ""
    if format == "json":
        return bool(
            re.match(r'\s*\[\s*\[\s*"|[\s\[]*\{.*"(?:entities|spans|ner_tags)"', text, re.S) and _OFFSETS.search(text)
        )
    root = re.fullmatch(r"\s*(?:<\?.*?>\s*)?<([\w-]+)[^<>]*>.*</\1>\s*", text, re.S)
    return format == "inline" and root is not None and fold(root[1]) not in {*request.gold_labels(), *_ANSWER_TAGS}


def _layers(files: list[_File], request: Request) -> list[Layer]:
    """One for each name that a layer of any file has; or just one, if no file has a choice."""
    names = {layer.name for file in files for layer in file.annotations()}
    if len(names) > 1 and all(len(file.annotations()) == 1 for file in files):
        return [Layer(lambda: _joined(files, list(map(_own_choice, files)), request.name))]
    namesakes: dict[str, list[Layer]] = {}
    for file in files:
        for layer in file.offer.layers:
            namesakes.setdefault(layer.name, []).append(layer)
    layers = []
    for name, own in namesakes.items():
        # A small file may not show what a column is, so the most telling one speaks for all.
        telling = min(own, key=lambda layer: _TELLING.index(layer.nature))
        layers.append(dataclasses.replace(telling, read=partial(_through_all, files, name, request.name)))
    return [layer for layer in layers if layer.kind] or layers


def _own_choice(file: _File) -> Collection:
    with naming_the_file(file.request):
        return chosen(file.offer.layers, file.request).collection


def _through_all(files: list[_File], layer: str, name: str) -> Collection:
    return _joined(files, [file.layer(layer) for file in files], name)


def _joined(files: list[_File], parts: list[Collection], name: str) -> Collection:
    """A file that has no documents of its own is one, named after it."""
    documents, anomalies = [], list[Anomaly]()
    for file, part in zip(files, parts, strict=True):
        own, prefix = part.documents(), stem(part.source.name)
        ids = {head.id: head.id for head in part.texts.heads}
        if not part.source.named:
            ids = {old: f"{prefix}:{old}" if len(own) > 1 else prefix for old in ids}
        documents += [
            replace(each, id=ids[head.id], file=part.source.name, metadata=each.metadata | file.fields)
            for each, head in zip(own, part.texts.heads, strict=True)
        ]
        anomalies += [replace(each, document=ids.get(each.document, "")) for each in part.anomalies]
    accounts = [part.source.account for part in parts if part.source.account]
    offsets = dict.fromkeys(account.offsets for account in accounts if account.offsets)
    source = replace(
        max(parts, key=lambda part: bool(len(part.entities))).source,
        name=name,
        tokenised=all(part.source.tokenised for part in parts),
        account=Account(skipped=sum(account.skipped for account in accounts), offsets=" or ".join(offsets)),
    )
    return Collection.of(documents, source, anomalies)
