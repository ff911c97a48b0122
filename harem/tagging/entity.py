"""One entity from a tagger, as a tuple, a dict or an object, brought to the keys of our JSON."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import msgspec

from harem.base.objects import builtin
from harem.formats.json.keys import EDGES, KEYS, WORD_KEYS, Fields, Keys, edges_of, lowered, pick
from harem.formats.json.labelling import words_and_label
from harem.model.schemes import TAG
from harem.tagging.values import unknown

_POSITION = re.compile("start|begin|end|offset|pos|span|range|index")
_PROBED = {*(name for pair in EDGES for name in pair), "offset", "length", *KEYS["label"], *WORD_KEYS, "token", "score"}


def declared_fields(value: Any) -> Fields | None:
    """Those of a dict, a named tuple, a dataclass, or a model of pydantic or msgspec."""
    if isinstance(value, Mapping):
        return {str(builtin(key)): each for key, each in value.items()}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, msgspec.Struct):
        return msgspec.structs.asdict(value)
    if hasattr(type(value), "model_fields"):
        return dict(value)
    return None


def record_of(item: Any, text: str, keys: Keys) -> Fields:
    """It has `start` and `end`, or else only `text` and `label`, to be sought in the text."""
    given = declared_fields(item)
    if given is None and isinstance(item, list | tuple):
        return _from_tuple(item, text)
    if given is None:
        names = _PROBED | {keys[role][0] for role in ("start", "end", "label", "text")}
        given = {name: getattr(item, name) for name in sorted(names) if hasattr(item, name)}
    record = lowered(builtin(given))
    label_key = _label_key(record, keys)
    if label_key and not _is_names(record[label_key]):
        raise unknown(item, f"has no name as its {label_key}")
    edges = edges_of(record, keys)
    if all(edge is not None for edge in edges):
        return _with_offsets(item, record, edges, label_key)
    if isinstance(item, tuple) and any(type(each) is int for each in record.values()):
        return _from_tuple(item, text)  # a named tuple whose names we do not know
    if any(_POSITION.search(key) and isinstance(each, int | list | dict) for key, each in record.items()):
        raise unknown(item, "has no start and end under names that we know (json_keys='start=…,end=…' gives others)")
    words = pick(record, tuple(key for key in (keys["text"][0], *WORD_KEYS, "token") if key != label_key), str)
    if words is None or label_key is None:
        raise unknown(item)
    return {"text": words, "label": record[label_key]}


def _label_key(record: Fields, keys: Keys) -> str | None:
    own = [key for key in keys["label"] if key not in KEYS["label"]]
    present = [key for key in (*own, "label_", *KEYS["label"]) if record.get(key) is not None]
    named = [key for key in present if _is_names(record[key])]
    return next(iter(named or present), None)


def _is_names(label: Any) -> bool:
    return isinstance(label, str) or (isinstance(label, list) and all(map(_is_names, label)))


def _with_offsets(item: Any, record: Fields, edges: tuple[Any, Any], label_key: str | None) -> Fields:
    if not all(isinstance(edge, int | float | str) and not isinstance(edge, bool) for edge in edges):
        raise unknown(item, "has no numbers as its start and end")
    if label_key is None and not isinstance(item, Mapping):
        raise unknown(item, "has no label under a name that we know (json_keys='label=…' gives another)")
    used = {*(name for pair in EDGES for name in pair), "label", "labels", label_key}
    further = {key: each for key, each in record.items() if key not in used and _is_json(each)}
    label = record[label_key] if label_key else None
    if label_key == "entity" and "index" in record and isinstance(label, str) and not TAG.fullmatch(label):
        label = f"I-{label}"  # one token from transformers, whose model has tags with no prefix
    return further | {"start": edges[0], "end": edges[1], "label": label}


def _is_json(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_json, value.values() if isinstance(value, dict) else value))
    return value is None or isinstance(value, str | int | float)


def _from_tuple(item: Any, text: str) -> Fields:
    """Start before end, and in any place a label, the entity's words and a score."""
    members: list[Any] = []
    for member in builtin(item):
        is_span = isinstance(member, list) and [type(each) for each in member] == [int, int]
        members += member if is_span else [member]
    numbers = [each for each in members if type(each) is int]
    names = [each for each in members if _is_names(each)]
    scores = [each for each in members if type(each) is float or each is None]
    if len(numbers) + len(names) + len(scores) < len(members):
        raise unknown(item)
    match numbers, names:
        case [start, end], [] if not scores:
            return {"start": start, "end": end, "label": None}
        case [start, end], [label]:
            return {"start": start, "end": end, "label": label}
        case [start, end], [str(first), str(second)]:
            if pair := words_and_label(first, second, text[start:end], text):
                return {"start": start, "end": end, "text": pair[0], "label": pair[1]}
            raise unknown(item, "does not show which of its strings is the label")
        case [], [str(first), str(second)] if all(0 <= (score or 0) <= 1 for score in scores):
            return {"pair": [first, second]}
    raise unknown(item)
