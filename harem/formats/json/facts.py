"""What a record says of its document, besides its text and annotation."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from harem.formats.json.keys import KEYS, Fields, Keys, pick
from harem.model.collection import Head
from harem.model.metadata import GENRE_KEYS, VARIETY_KEYS, Metadata, add_field, as_metadata

METADATA_KEY = "document_metadata"
"""Where harem's own JSON keeps the fields. At the top, one such as `answer` could pass for another tool's sign."""
_NO_FACTS = frozenset({"id", "text", "spans", "entities", "tokens", "ner_tags", "ner", "tokenized_text", "contest"})
_OWN_FIELDS = frozenset((*GENRE_KEYS, *VARIETY_KEYS))


class Facts(Struct, gc=False):
    genres: tuple[str, ...]
    variety: str
    others: Metadata


def may_be_a_fact(key: str, values: Iterable[Any]) -> bool:
    """Most large corpora have no such key."""
    return key not in _NO_FACTS and (key in GENRE_KEYS or not {*map(type, values)} <= {list, type(None)})


def facts_of(fields: Fields, keys: Keys) -> Facts:
    others = Metadata()
    for key, value in fields.items():
        if key in _NO_FACTS or type(value) is list:
            continue
        if key == METADATA_KEY and isinstance(value, dict):
            others |= as_metadata(value)
        elif not _has_a_role(key, value, fields, keys):
            add_field(others, key, value)
    if _OWN_FIELDS.isdisjoint(fields):
        return Facts((), "", others)
    genres = pick(fields, GENRE_KEYS, (str, list)) or ()
    names = (genres,) if isinstance(genres, str) else tuple(map(str, genres))
    return Facts(names, pick(fields, VARIETY_KEYS, str) or "", others)


def _has_a_role(key: str, value: Any, fields: Fields, keys: Keys) -> bool:
    """A second key of a role, as `doc_id` beside `id`, is a field like any other."""
    if key in KEYS["id"]:
        return value is pick(fields, keys["id"])
    if key in keys["text"]:
        return value is pick(fields, keys["text"], str)
    return (key in keys["tokens"] or key in GENRE_KEYS or key in VARIETY_KEYS) and isinstance(value, str)


def head_of(id: str, line: int, facts: Facts | None) -> Head:
    return Head(id, facts.genres, facts.variety, line, metadata=facts.others) if facts else Head(id, line=line)
