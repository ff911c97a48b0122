"""Whatever a Python function returns for a text: read, or refused."""

from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.names import unspaced
from harem.base.objects import builtin, is_a
from harem.formats.answers.offsets import document_of
from harem.formats.json.keys import KEYS, Fields, keys_for, lowered
from harem.formats.json.spans import settled_alone, standoff_of_text
from harem.formats.plausibility.standoff import Standoff
from harem.model.documents import UNPLACED, Document, Entity
from harem.settings.declared import Settings
from harem.tagging.entity import declared_fields, record_of
from harem.tagging.libraries import is_from_library, passages_of
from harem.tagging.output import read_output
from harem.tagging.passages import Passage
from harem.tagging.tokens import are_tags, document_of_tokens, tagged_tokens, tokens_of_tree
from harem.tagging.values import unknown

Reading = Document | Standoff | list[Passage]
"""Bare offsets wait until the whole run has shown how they count, and passages which of their layers to read."""
_LIST_KEYS = ("entities", "ents", "spans", "entidades", "mentions", "named_entities", "predictions")


def read_returned(answer: Any, text: str, settings: Settings) -> Reading:
    if answer is None:
        raise InputError("None, where a list of entities was expected")
    if isinstance(answer, Document):
        return answer
    if isinstance(answer, str | bytes):
        printed = answer.encode(errors="replace") if isinstance(answer, str) else answer
        return read_output(printed, text, settings)
    if is_from_library(answer) or isinstance(answer, Entity) or is_a(answer, "nltk", "Tree"):
        return _from_items([answer], text, settings)
    if is_a(answer, "pandas", "DataFrame"):
        return _from_items(answer.to_dict("records"), text, settings)
    if (fields := declared_fields(answer)) is not None:
        return _from_fields(fields, text, settings)
    if isinstance(answer, np.ndarray) and answer.ndim:
        return _from_items(answer.tolist(), text, settings)
    if isinstance(answer, Sequence | Set | Iterator | ValuesView):
        return _from_items(list(answer), text, settings)
    for name in "ents", "entities":
        if hasattr(answer, name):
            return read_returned(getattr(answer, name), text, settings)
    raise unknown(answer)


def _from_items(items: list[Any], text: str, settings: Settings) -> Reading:
    if all(isinstance(item, Entity) for item in items):
        return Document("", text, items)
    if all(map(is_from_library, items)):
        return passages_of(items)
    if all(is_a(item, "nltk", "Tree") for item in items):
        return document_of_tokens([tokens_of_tree(tree) for tree in items], text, settings)
    if all(isinstance(item, str) for item in items):
        if are_tags(items):
            raise unknown(items, "has tags without their tokens")
        return _by_strings(items, text, settings)
    if tokens := tagged_tokens(items):
        return document_of_tokens([tokens], text, settings)
    sentences = [tagged_tokens(item) for item in items]
    if any(sentences) and None not in sentences:
        return document_of_tokens([sentence or [] for sentence in sentences], text, settings)
    if len(items) == 1 and _is_batch(items[0]):
        return _from_items(items[0], text, settings)
    if any(map(_is_batch, items)):
        raise unknown(items, "has several lists, and does not say where the text of each begins")
    return _from_records(items, text, settings)


def _is_batch(item: Any) -> bool:
    return isinstance(item, list) and all(isinstance(each, Mapping | list | tuple) for each in item)


def _from_records(items: list[Any], text: str, settings: Settings) -> Reading:
    keys = keys_for(settings.json_keys)
    records = [record_of(item, text, keys) for item in items]
    if all("start" in record for record in records):
        return _by_offsets(records, text)
    if any("start" in record for record in records) or len({"pair" in record for record in records}) > 1:
        raise unknown(items, "mixes entities of different forms")
    pairs = [record.get("pair") or [record["text"], record["label"]] for record in records]
    if tokens := tagged_tokens(pairs):
        return document_of_tokens([tokens], text, settings)
    if _are_all_words(pairs, text):
        raise unknown(items, "labels every token, as parts of speech do")
    return _by_strings(pairs if "pair" in records[0] else records, text, settings)


def _are_all_words(pairs: list[list[Any]], text: str) -> bool:
    """A short text may be all entities, but its punctuation is none."""
    words = [pair[0] for pair in pairs]
    has_punctuation = any(not any(map(str.isalnum, word)) for word in words)
    return has_punctuation and unspaced("".join(words)) == unspaced(text)


def _by_offsets(records: list[Fields], text: str) -> Document | Standoff:
    standoff = standoff_of_text(records, text, KEYS)
    return checked(settled_alone(standoff)) if standoff.quotes else standoff


def checked(document: Document) -> Document:
    """One whose offsets are settled, less the spans labelled `O`."""
    for entity in document.entities:
        if not 0 <= entity.start <= entity.end <= len(document.text):
            raise InputError(f"the entity from {entity.start} to {entity.end} does not lie in the text")
    return replace(document, entities=[entity for entity in document.entities if entity.labels != (("O",),)])


def _from_fields(fields: Fields, text: str, settings: Settings) -> Reading:
    """A document as JSON has it, a wrapper round a list of entities, or a list for each label."""
    record, keys = lowered(fields), keys_for(settings.json_keys)
    if any(key in record for key in (*keys["text"][:1], "text", *keys["tokens"])):
        if not any(key in record for key in (*_LIST_KEYS, *keys["entities"], *keys["tags"])):
            raise unknown(fields, "has no list of entities")
        if isinstance(entities := record.get("entities"), list) and set(record) == {"text", "entities"}:
            return _with_own_text(record["text"], entities, settings)
        return _as_json(fields, text, settings)
    own = [key for key in keys["entities"] if key not in KEYS["entities"]]
    lists = [key for key in own if key in record] or [key for key in _LIST_KEYS if key in record]
    if len(lists) == 1:
        return read_returned(record[lists[0]], text, settings)
    if lists or not all(isinstance(each, list | tuple | Set) for each in fields.values()):
        raise unknown(fields)
    by_label = {label: builtin(list(members)) for label, members in fields.items()}
    members = [(member, label) for label, own_members in by_label.items() for member in own_members]
    if not members:
        return Document("", text)
    if all(isinstance(member, str) for member, _ in members):
        return _by_strings(by_label, text, settings)
    if all(isinstance(member, list) and [type(each) for each in member] == [int, int] for member, _ in members):
        return _from_records(members, text, settings)
    raise unknown(fields, "has its entities under no key that we know (json_keys='entities=…' gives another)")


def _with_own_text(text: Any, entities: list[Any], settings: Settings) -> Reading:
    if not isinstance(text, str):
        raise unknown(text, "stands where a text is expected")
    return _from_items(entities, text, settings)


def _as_json(value: Any, text: str, settings: Settings) -> Document | Standoff:
    """A function is no language model, so what is not understood is refused, not counted as a lost answer."""

    def refuse(part: Any) -> None:
        raise unknown(part)

    output = read_output(msgspec.json.encode(builtin(value), enc_hook=refuse), text, settings)
    if any(kind == "lost-answer" for kind, _ in document_of(output).faults):
        raise unknown(value)
    return output


def _by_strings(value: Any, text: str, settings: Settings) -> Document:
    """Entities with no offsets are sought in the text, as a language model's are."""
    document = document_of(_as_json(value, text, settings))
    if not document.entities:
        raise unknown(value)
    unplaced = [entity for entity in document.entities if UNPLACED in entity.attributes]
    labels = [label[0] for entity in unplaced for label in entity.labels]
    if len(labels) == len(document.entities) and all(label in text for label in labels):
        raise unknown(value, "has the words where the labels are expected")
    return document
