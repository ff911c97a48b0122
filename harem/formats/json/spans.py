"""Entities by offsets, as JSON objects or lists."""

from functools import lru_cache
from typing import Any

import msgspec

from harem.base.errors import InputError
from harem.formats.json.keys import KEYS, Fields, Keys, edges_of, lowered, pick, with_paths
from harem.formats.json.labelling import labels_are_words, tell_words_from_labels, with_label_of_side
from harem.formats.plausibility.conventions import Convention
from harem.formats.plausibility.edges import Settled, settle
from harem.formats.plausibility.standoff import Standoff, squeezed
from harem.formats.plausibility.token_offsets import GLINER
from harem.formats.tokenised.tagged_spans import join_pieces
from harem.model.documents import NO_ALT, Document, Entity, Labels, labels_of

_FIRM_QUOTES = ("text", "quote", "span_text", "entity_text", "surface", "covered_text")
_LOOSE_QUOTES = ("word", "mention", "span", "string", "value", "name", "entity", "token", "phrase")
"""These may hold a normalised form instead, so they are quotations only where the text has their words."""
_OWN = {
    *KEYS["start"],
    *KEYS["end"],
    *KEYS["label"],
    "id",
    "entity_id",
    "text",
    "word",
    "attributes",
    "gaps",
    "alt",
    "reading",
}
_FEWEST_WORDS_AS_LABELS = {"gold": 10, "run": 2}
"""A small gold may have any labels that it likes."""
_HAREM_ATTRIBUTES = ("MORF", "COREL", "TIPOREL", "TEMPO_REF", "SENTIDO", "VAL_DELTA", "VAL_NORM")


def standoff_of_text(items: list[Any], text: str, keys: Keys) -> Standoff:
    """The entities of one text, which a tagger has given."""
    standoff = standoff_of(items, Document("", text), keys)
    tell_words_from_labels([standoff])
    return standoff


def settled_alone(standoff: Standoff) -> Document:
    """For entities that quote their words, and so need no evidence from the rest of the run."""
    settle([standoff], "", "run")
    join_pieces([standoff.document])
    return standoff.document


def settle_records(standoffs: list[Standoff], first: Fields, file: str, role: str, declared: Convention) -> Settled:
    """Those of a whole file, whose `first` record may show that it is GLiNER's."""
    tell_words_from_labels(standoffs)
    settled = settle(standoffs, file, role, GLINER if isinstance(first.get("tokenized_text"), list) else declared)
    if labels_are_words([each.document for each in standoffs], _FEWEST_WORDS_AS_LABELS[role]):
        raise InputError(
            "every label is the entity's own words; name the label's key with --json-keys label=KEY", line=1
        )
    return settled


def standoff_of(
    items: list[Any], document: Document, keys: Keys, tokens: list[str] | None = None, role: str = "run"
) -> Standoff:
    """The document with these entities, whose offsets are still to be settled."""
    standoff = Standoff(document, {}, tokens=tokens)
    document.entities = []
    start_key, end_key = keys["start"][0], keys["end"][0]
    label_key = "label" if keys["label"][0] == "labels" else keys["label"][0]
    for row, item in enumerate(items):
        # Nearly all are a triple, or an object with the usual keys and no others.
        start = end = label = quote = None
        if type(item) is dict and len(item) == 3 + ("text" in item):
            start, end, label, quote = item.get(start_key), item.get(end_key), item.get(label_key), item.get("text")
            if label is None and type(labels := item.get("labels")) is list and len(labels) == 1:
                label = labels[0]
        elif type(item) is list and len(item) == 3 and not start_key.isdecimal():
            start, end, label = item
        if type(start) is type(end) is int and type(label) is str and 0 <= start <= end < 1 << 40:
            document.entities.append(Entity(start, end, _named(label), "", {}, document.line))
            if quote and type(quote) is str:
                standoff.quotes[row] = quote
            continue
        fields = with_label_of_side(entity_fields(item, keys), keys, role)
        names = ("label", "mention") if type(item) is list and keys["label"] == KEYS["label"] else keys["label"]
        strings = list(dict.fromkeys(fields[key] for key in names if type(fields.get(key)) is str))
        if len(strings) > 1:
            standoff.two_strings[row] = strings[0], strings[1]
        document.entities.append(_entity(fields, keys, document.line))
        if quote := _quote(fields, keys, standoff):
            standoff.quotes[row] = quote
    return standoff


def entity_fields(item: Any, keys: Keys) -> Fields:
    return with_paths(as_object(item), item, keys, ("start", "end", "length", "label"))


def as_object(item: Any) -> Fields:
    """A list has two numbers, and after or before them a label and perhaps the entity's words.

    >>> as_object(["Rui", 0, 3, "PER"])
    {'start': 0, 'end': 3, 'label': 'PER', 'mention': 'Rui'}
    """
    if isinstance(item, dict):
        return lowered(item)
    match item:
        case [str(words), int(start), int(end), label, *_]:
            return {"start": start, "end": end, "label": label, "mention": words}
        case [str(label), int(start), int(end)]:
            return {"start": start, "end": end, "label": label}
        case [start, end, label, str(words), *_]:
            return {"start": start, "end": end, "label": label, "mention": words}
        case [start, end, label, *_]:
            return {"start": start, "end": end, "label": label}
    return {}


def has_offsets(fields: Fields, keys: Keys) -> bool:
    return all(_offset(edge) is not None for edge in edges_of(fields, keys))


def _entity(fields: Fields, keys: Keys, line: int) -> Entity:
    start, end = map(_offset, edges_of(fields, keys))
    if start is None or end is None:
        raise InputError("an entity needs whole numbers for its start and end; --json-keys names other keys", line=line)
    label = pick(fields, keys["label"], str | int | list)
    if isinstance(label, list) and any(isinstance(each, dict) for each in label):
        raise InputError(
            "an entity's label is an object; give its path, as in --json-keys label=labels.0.name", line=line
        )
    further = {key: value for key, value in fields.items() if key not in _OWN and value is not None}
    if label is None and (
        others := [key for key, value in further.items() if value and isinstance(value, str | dict | list)]
    ):
        raise InputError(f"an entity has no label under a known key; try --json-keys label={others[0]}", line=line)
    id = pick(fields, ("id", "entity_id"), str | int)
    entity = Entity(start, end, labels_of(label), "" if id is None else str(id).strip(), line=line)
    for key, value in (further | (pick(fields, ("attributes",), dict) or {})).items():
        entity.attributes[key.upper() if key.upper() in _HAREM_ATTRIBUTES else key] = value
    if "gaps" in fields or "alt" in fields:
        try:
            entity.gaps, entity.alt, entity.reading = msgspec.convert(
                [fields.get("gaps", []), fields.get("alt", NO_ALT), fields.get("reading", 0)],
                tuple[tuple[tuple[int, int], ...], int, int],
            )
        except msgspec.ValidationError as error:
            raise InputError(f"bad gaps, alt or reading: {error}", line=line) from None
    return entity


def _quote(fields: Fields, keys: Keys, standoff: Standoff) -> str | None:
    if quote := pick(fields, _FIRM_QUOTES, str):
        return quote
    label = pick(fields, keys["label"], str | int | list)
    for key in _LOOSE_QUOTES:
        value = fields.get(key)
        if isinstance(value, str) and value is not label:
            words = value.removeprefix("##").lstrip("▁Ġ ")
            if words and (words in standoff.document.text or squeezed(words) in standoff.squeezed_text):
                standoff.firm = False
                return words
    return None


def _offset(value: Any) -> int | None:
    if type(value) is int:
        return value if abs(value) < 1 << 40 else None
    text = str(value).strip().removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 12 else None


@lru_cache(1 << 12)
def _named(label: str) -> Labels:
    return labels_of(label)
