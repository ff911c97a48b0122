"""brat standoff: each document is a `.txt`, with its annotations in a `.ann` beside it."""

import itertools
import re
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from harem.base.encoding import Decoded
from harem.base.errors import InputError
from harem.base.files import read_bytes, unix_lines
from harem.base.garbled import sound_text
from harem.base.names import file_names
from harem.base.wording import excerpt
from harem.formats.dialect import Content, Dialect, Losses, Target
from harem.formats.filenames import NOT_DOCUMENTS, folder_checksum, stem
from harem.formats.fitting import count_facts, with_one_reading, with_text
from harem.formats.layers.layer import Layer
from harem.formats.markup.builder import Builder, label_attributes
from harem.formats.plausibility.conventions import CODE_POINTS, Convention
from harem.formats.plausibility.edges import settle
from harem.formats.plausibility.standoff import Standoff
from harem.formats.request import Request
from harem.formats.taking import Offer
from harem.model.collection import Collection
from harem.model.documents import RELATION_TARGETS, RELATION_TYPES, Anomaly, Document, Entity, relation_lists
from harem.model.metadata import folder_fields
from harem.model.source import Source

_ENTITY = re.compile(r"(T\S+)\s+(\S+)\s+(\d{1,12}\s+\d{1,12}(?:\s*;\s*\d{1,12}\s+\d{1,12})*)(?:\s(.*))?")


_FILES = (".txt", ".ann")
_WITH_MARK = Convention(mark=1)


def _layers(content: Content, request: Request) -> list[Layer]:
    """Of one `.ann` file."""
    path = Path(request.path)
    if path.suffix.lower() in (".a1", ".a2"):
        raise InputError("BioNLP's .a1 and .a2 files are not read; join each document's into one .ann file")
    if not path.with_suffix(".txt").is_file() or path.suffix.lower() != ".ann":
        raise InputError("brat needs a folder, or a .ann file with its .txt beside it")
    return folder_offer(path.parent, [path, path.with_suffix(".txt")], request).layers


def folder_offer(folder: Path, files: list[Path], request: Request) -> Offer:
    contents = {
        file.relative_to(folder).as_posix(): read_bytes(file) for file in files if file.suffix.lower() in _FILES
    }
    decoded = {
        name: sound_text(data, request.encoding, folder / name, request.option("encoding"))
        for name, data in contents.items()
    }
    encodings = " and ".join(dict.fromkeys(each.title for each in decoded.values()))
    layer = Layer(lambda: _collection(folder, decoded, request))
    return Offer(BRAT.name, BRAT.title, [layer], folder_checksum(contents), encodings)


def _collection(folder: Path, files: dict[str, Decoded], request: Request) -> Collection:
    texts, annotations = ({stem(name): name for name in files if name.lower().endswith(end)} for end in _FILES)
    # Some tools add .ann to the whole name of the text.
    annotations = {id if id in texts else id.removesuffix(".txt"): name for id, name in annotations.items()}
    golds = request.gold_texts()
    documents, anomalies = list[Document](), list[Anomaly]()
    for id in sorted({*texts, *annotations}):
        if id not in annotations:
            if id.lower() in NOT_DOCUMENTS:
                continue
            message = "no .ann lies beside this text; it has no entity"
            anomalies.append(Anomaly("no-annotations", message, texts[id], 0, id))
        elif id not in texts and id not in golds:  # a run is often the .ann files alone
            raise InputError(f"its text, {Path(id).name}.txt, is missing", folder / annotations[id])
        builder = Builder(annotations.get(id) or texts[id], 1, id)
        text, marked = (files[texts[id]].text, bool(files[texts[id]].mark)) if id in texts else (golds[id], False)
        lines = unix_lines(files[annotations[id]].text) if id in annotations else ""
        try:
            document = annotated(builder, text, lines, request.role, marked)
        except InputError as error:
            raise InputError(error.cause, folder / builder.file, error.line) from None
        builder.finish(anomalies, len(documents) + 1)
        documents.append(replace(document, text=text, file=builder.file, metadata=folder_fields(builder.file)))
    if not documents:
        raise InputError("the folder holds no .txt and .ann files", folder)
    return Collection.of(documents, Source(request.name), anomalies)


def annotated(builder: Builder, text: str, annotations: str, role: str = "run", marked: bool = False) -> Document:
    """A text that was `marked` began with a byte-order mark, which brat counts as a character."""
    entities, quotes, others = _lines(annotations)
    standoff = Standoff(Document("", text, entities), {row: quote for row, quote in enumerate(quotes) if quote})
    builder.anomalies += settle([standoff], builder.file, role, _WITH_MARK if marked else CODE_POINTS).anomalies
    triggers = {fields[1].rpartition(":")[2] for _, fields in others if fields[0][0] == "E"}
    by_id = {entity.id: entity for entity in entities}
    for number, (id, name, *rest) in others:
        if id[0] in "AM" and rest and rest[0] in by_id:
            by_id[rest[0]].attributes[name] = rest[1] if len(rest) > 1 else "true"
        elif id[0] in "R*" and rest:
            source, *targets = _arguments(" ".join(rest).split())
            if source not in by_id:
                builder.note("broken-relation", f"the relation {id} starts from {source}, which is no entity", number)
                continue
            for key, values in (RELATION_TARGETS, targets), (RELATION_TYPES, [name] * len(targets)):
                by_id[source].attributes[key] = " ".join([*by_id[source].attributes.get(key, "").split(), *values])
    for entity in entities:
        category = "" if entity.labels == "EM" else str(entity.labels)
        entity.labels = builder.labels(entity.attributes, entity.line, category)
    builder.document.entities = [entity for entity in entities if entity.id not in triggers]
    return builder.document


def _lines(annotations: str) -> tuple[list[Entity], list[str | None], list[tuple[int, list[str]]]]:
    """The text-bound annotations, what they quote, and the fields of the other lines with their numbers."""
    entities, quotes, others = [], [], []
    for number, line in enumerate(annotations.split("\n"), 1):
        line = line.strip()
        if found := _ENTITY.fullmatch(line):
            id, label, fragments, quote = found.groups()
            written = [tuple(map(int, part.split())) for part in fragments.split(";")]
            parts = sorted(written)
            gaps = tuple((a[1], b[0]) for a, b in itertools.pairwise(parts) if a[1] < b[0])
            entities.append(Entity(parts[0][0], max(end for _, end in parts), label, id, {}, number, gaps))
            quotes.append(quote if parts == written else None)  # it follows the order in which they are written
        elif re.match(r"[AMRNE*]\S*\s+\S+", line):
            others.append((number, line.split(None, 3)))
        elif line and line[0] != "#":
            raise InputError(f"not a line of brat standoff: “{excerpt(line)}”", line=number)
    return entities, quotes, others


def _arguments(written: list[str]) -> list[str]:
    """The IDs, with `Arg1` before `Arg2` however they are written. Roles with other names keep their order."""
    if all(re.match(r"Arg\d+:", each, re.I) for each in written):
        written = sorted(written, key=str.lower)
    return [each.rpartition(":")[2] for each in written]


def written(documents: list[Document], target: Target, losses: Losses) -> dict[str, str]:
    ids = [document.id or str(number) for number, document in enumerate(documents, 1)]
    files = {}
    for document, id, name in zip(documents, ids, file_names(ids), strict=True):
        losses.add("document IDs that cannot be file names (changed)", name != id)
        count_facts(document, losses)
        entities = with_text(with_one_reading(document, losses), losses)
        letters = list(document.text)
        for entity in entities:  # brat has no entity across a line break
            letters[entity.start : entity.end] = re.sub("[\r\n]", " ", document.text[entity.start : entity.end])
        files[f"{name}.txt"] = "".join(letters)
        files[f"{name}.ann"] = _annotations(files[f"{name}.txt"], entities, losses)
    return files


def _annotations(text: str, entities: list[Entity], losses: Losses) -> str:
    names = {entity.id: f"T{number}" for number, entity in enumerate(entities, 1)}
    lines, attribute_numbers, relation_numbers = [], count(1), count(1)
    for number, entity in enumerate(entities, 1):
        assert not isinstance(entity.labels, str)
        edges = [entity.start, *(edge for gap in entity.gaps for edge in gap), entity.end]
        parts = list(zip(edges[::2], edges[1::2], strict=True))
        kind = re.sub(r"\s", "_", entity.labels[0][0]) if entity.labels else "EM"
        lines.append(
            f"T{number}\t{kind} {';'.join(f'{a} {b}' for a, b in parts)}\t{' '.join(text[a:b] for a, b in parts)}"
        )
        attributes = label_attributes(entity.labels) | entity.attributes
        targets, types = relation_lists(attributes)
        for name, value in attributes.items():
            if name in (RELATION_TARGETS, RELATION_TYPES):
                continue
            if isinstance(value, dict | list) or not str(value).strip() or len(name.split()) != 1:
                losses.add("attributes that are empty, nested or oddly named")
            elif (name, value) != ("CATEG", kind):
                lines.append(f"A{next(attribute_numbers)}\t{name} T{number} {' '.join(str(value).split())}")
        for target, type in zip(targets, types, strict=False):
            if len(pieces := type.split("**")) == 4:
                target, pieces[2] = pieces[2], names.get(pieces[2], "")
            if target in names:
                lines.append(f"R{next(relation_numbers)}\t{'**'.join(pieces)} Arg1:T{number} Arg2:{names[target]}")
            else:
                losses.add("relations to an entity that is not written")
    return "".join(line + "\n" for line in lines)


def _recognises(content: Content, request: Request) -> bool:
    return bool(re.match(r"\s*T\d+\t\S+ \d+ \d+", content.text))


BRAT = Dialect("brat", "brat", _recognises, _layers, write=written)
