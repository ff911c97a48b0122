"""Which keys of a JSON record hold what."""

from difflib import get_close_matches
from typing import Any

from harem.base.errors import InputError
from harem.base.names import spelled
from harem.settings.declared import listed

EDGES = [
    ("start_char", "end_char"),
    ("char_start", "char_end"),
    ("start_position", "end_position"),
    ("start_pos", "end_pos"),
    ("start_offset", "end_offset"),
    ("begin_offset", "end_offset"),
    ("beginoffset", "endoffset"),
    ("start", "end"),
    ("begin", "end"),
    ("start_index", "end_index"),
    ("start", "stop"),
]
"""An entity's. Those that count characters come first, since `start` beside `start_char` counts tokens."""
LABEL_KEYS = ("label", "label_", "entity_group", "entity_type", "class", "type", "category", "categoria", "tipo")
WORD_KEYS = ("text", "entity", "mention", "name", "word", "span", "value", "string", "texto", "entidade", "nome")
"""Where an entity that has no offsets keeps its words."""
TOKEN_KEYS = ("text", "word", "token", "form")
"""Where a token that is an object keeps its word."""
KEYS = {
    "id": ("id", "doc_id", "docid", "document_id"),
    "text": ("text", "doc_text", "data", "content", "sentence", "full_text"),
    "entities": ("spans", "entities", "ents", "label", "labels", "annotations", "predictions"),
    "start": tuple(dict.fromkeys(["start", *(start for start, _ in EDGES)])),
    "end": tuple(dict.fromkeys(["end", *(end for _, end in EDGES)])),
    "length": ("length",),
    "label": ("labels", *LABEL_KEYS, "entity", "tag"),
    "tokens": ("tokens", "words", "tokenized_text"),
    "tags": ("ner_tags", "tags", "labels", "ner", "predictions"),
}
Keys = dict[str, tuple[str, ...]]
Fields = dict[str, Any]


def keys_for(json_keys: str | None) -> Keys:
    keys = dict(KEYS)
    for pair in listed(json_keys):
        role, equals, key = pair.partition("=")
        if not equals:
            raise InputError(f"--json-keys takes ROLE=KEY, as in text=body,entities=mentions, not {pair!r}")
        role = spelled(role, KEYS, "role in --json-keys,")
        keys[role] = (key.strip().lower(), *keys[role])
    return keys


def pick(record: Fields, keys: tuple[str, ...], kind: Any = object) -> Any:
    """The value of the first of these keys that has one of the right kind."""
    for key in keys:
        if (value := record.get(key)) is not None and isinstance(value, kind):
            return value
    return None


def edges_of(record: Fields, keys: Keys) -> tuple[Any, Any]:
    """An entity's start and end, under the keys that the user has named or else the first pair that it has."""
    asked = keys["start"][0], keys["end"][0]
    if len(keys["length"]) > 1 and type(length := record.get(keys["length"][0])) is int:
        start = pick(record, (*keys["start"], "offset"), int)
        return start, None if start is None else start + length
    for start, end in EDGES if asked == ("start", "end") else [asked, *EDGES]:
        if record.get(start) is not None and record.get(end) is not None:
            return record[start], record[end]
    match record:
        case {"offset": int(offset), "length": int(length)} | {"start": int(offset), "length": int(length)}:
            return offset, offset + length
        case {"span": [int(first), int(stop)]}:
            return first, stop
    return pick(record, keys["start"]), pick(record, keys["end"])


def with_paths(fields: Fields, value: Any, keys: Keys, roles: tuple[str, ...]) -> Fields:
    """The fields, and under its own name whatever a path of the user's leads to within `value`.

    >>> with_paths({}, {"Span": [3, 8]}, keys_for("start=span.0,end=span.1"), ("start", "end"))
    {'span.0': 3, 'span.1': 8}
    """
    for role in roles:
        path = keys[role][0]
        if ("." in path or path.isdecimal()) and path not in fields and (found := _at(value, path)) is not None:
            fields = fields | {path: found}
    return fields


def _at(value: Any, path: str) -> Any:
    for step in path.split("."):
        if isinstance(value, dict):
            value = lowered(value).get(step)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def refuse_missing_keys(record: Fields, entity: Fields, keys: Keys, needs_text: bool, line: int) -> None:
    """Naming all of them at once, since whoever lacks one usually lacks several."""
    start, end = edges_of(entity, keys)
    has_label = pick(entity, keys["label"]) is not None or not any(isinstance(each, str) for each in entity.values())
    lacks = {"text": needs_text, "start": start is None, "end": end is None, "label": not has_label}
    missing = [role for role, is_missing in lacks.items() if is_missing]
    if len(missing) > 1:
        has = f"a record has {', '.join(list(record)[:12])}, and an entity {', '.join(list(entity)[:12])}"
        remedy = ",".join(f"{role}=KEY" for role in missing)
        raise InputError(
            f"no key is known for {', '.join(missing)} ({has}); name them with --json-keys {remedy}", line=line
        )


def lowered(record: Fields) -> Fields:
    return record if "".join(record).islower() else {key.lower(): value for key, value in record.items()}


def check_spelling(keys: Keys, present: list[str]) -> None:
    """`--json-keys` serves both sides, so a key may well be absent; one that is nearly there is a slip."""
    for role, (named, *_) in keys.items():
        if named in KEYS[role] or named in present or "." in named:
            continue
        if near := get_close_matches(named, {*present} - {*KEYS[role]}, 1, 0.85):
            raise InputError(f"no record has the key {named!r} of --json-keys; the nearest is {near[0]!r}", line=1)
