"""brat standoff."""

import re
from itertools import count

from harem.formats.builder import label_attributes
from harem.model import RELATION_TARGETS, RELATION_TYPES, Document, Entity, relation_lists
from harem.names import file_names
from harem.writers import Losses, Target
from harem.writers.fitting import count_facts, with_one_reading, with_text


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
