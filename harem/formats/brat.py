"""brat standoff: each document is a `.txt`, with its annotations in a `.ann` beside it."""

import itertools
import re
from pathlib import Path

from msgspec.structs import replace

from harem.collection import Collection
from harem.errors import InputError
from harem.files import decode, read_bytes, unix_lines, whole_text
from harem.formats.builder import Builder
from harem.formats.folder import NOT_DOCUMENTS, folder_checksum, stem
from harem.formats.offsets import settle
from harem.formats.request import Request
from harem.header import Source
from harem.model import RELATION_TARGETS, RELATION_TYPES, Anomaly, Document, Entity
from harem.wording import excerpt

_ENTITY = re.compile(r"(T\S+)\s+(\S+)\s+(\d{1,12}\s+\d{1,12}(?:\s*;\s*\d{1,12}\s+\d{1,12})*)(?:\s(.*))?")


def read(text: str, request: Request) -> Collection:
    """One `.ann` file."""
    path = Path(request.path)
    if not path.with_suffix(".txt").is_file() or path.suffix.lower() == ".txt":
        raise InputError("brat needs a folder, or a .ann file with its .txt beside it")
    collection = read_folder(path.parent, [path, path.with_suffix(".txt")], request)
    return replace(collection, source=replace(collection.source, name=request.name))


def read_folder(folder: Path, files: list[Path], request: Request) -> Collection:
    names = {file.relative_to(folder).as_posix(): file for file in files if file.suffix.lower() in (".txt", ".ann")}
    contents = {name: read_bytes(file) for name, file in names.items()}
    texts, annotations = (
        {stem(name): name for name in names if name.lower().endswith(end)} for end in (".txt", ".ann")
    )
    golds = request.gold_texts()
    documents, anomalies = list[Document](), list[Anomaly]()
    for id in sorted({*texts, *annotations}):
        if id not in annotations:
            if id.lower() in NOT_DOCUMENTS:
                continue
            anomalies.append(
                Anomaly("no-annotations", "no .ann lies beside this text; it has no entity", texts[id], 0, id)
            )
        elif id not in texts and id not in golds:  # a run is often the .ann files alone
            raise InputError(f"its text, {Path(id).name}.txt, is missing", names[annotations[id]])
        builder = Builder(annotations.get(id) or texts[id], 1, id)
        text = whole_text(contents[texts[id]], names[texts[id]]) if id in texts else golds[id]
        try:
            document = annotated(builder, text, unix_lines(decode(contents.get(annotations.get(id, ""), b""))))
        except InputError as error:
            raise InputError(error.cause, names[builder.file], error.line) from None
        builder.finish(anomalies, len(documents) + 1)
        documents.append(replace(document, text=text, file=builder.file))
    if not documents:
        raise InputError("the folder holds no .txt and .ann files", folder)
    return Collection.of(documents, Source(request.name, "brat", folder_checksum(contents)), anomalies)


def annotated(builder: Builder, text: str, annotations: str) -> Document:
    entities, quoted, others = builder.document.entities, [], []
    for number, line in enumerate(annotations.split("\n"), 1):
        line = line.strip()
        if found := _ENTITY.fullmatch(line):
            parts = sorted(tuple(map(int, part.split())) for part in found[3].split(";"))
            gaps = tuple((a[1], b[0]) for a, b in itertools.pairwise(parts) if a[1] < b[0])
            entities.append(Entity(parts[0][0], max(part[1] for part in parts), found[2], found[1], {}, number, gaps))
            quoted.append(None if gaps else found[4])
        elif re.match(r"[AMRNE]\S*\s+\S+\s*\S*|[#*]", line):
            others.append((number, line.split(None, 3)))
        elif line:
            raise InputError(f"not a line of brat standoff: “{excerpt(line)}”", line=number)
    settle(text, entities, quoted)
    by_id = {entity.id: entity for entity in entities}
    for number, (id, name, *rest) in (other for other in others if len(other[1]) > 2):
        if id[0] in "AM" and rest[0] in by_id:
            by_id[rest[0]].attributes[name] = rest[1] if len(rest) > 1 else "true"
        elif id[0] in "R*":
            source, *targets = (argument.rpartition(":")[2] for argument in " ".join(rest).split())
            if source not in by_id:
                builder.note("broken-relation", f"the relation {id} starts from {source}, which is no entity", number)
                continue
            for key, values in (RELATION_TARGETS, targets), (RELATION_TYPES, [name] * len(targets)):
                by_id[source].attributes[key] = " ".join([*by_id[source].attributes.get(key, "").split(), *values])
    for entity in entities:
        entity.labels = builder.labels(
            entity.attributes, entity.line, "" if entity.labels == "EM" else str(entity.labels)
        )
    return builder.document
