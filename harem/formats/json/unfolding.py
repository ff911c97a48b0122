"""Records as a training pipeline packs them, put in the plain form: paths, parallel lists and label IDs."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from harem.base.errors import InputError
from harem.formats.json.keys import KEYS, Fields, Keys, edges_of, with_paths
from harem.formats.json.records import Record
from harem.formats.label_names import IGNORED, LabelNames, Names, unknown_id
from harem.formats.layers.names import hints_at_annotation, says_something_else, side_of

_OF_A_RECORD = ("id", "text", "tokens", "entities", "tags")
_SAMPLE = 200
_PLURALS = {"starts": "start", "ends": "end", "labels": "label", "types": "label", "texts": "text"}


def unfolded(records: list[Record], keys: Keys, names: LabelNames) -> list[Record]:
    if any("." in keys[role][0] for role in _OF_A_RECORD):
        records = [Record(line, with_paths(fields, fields, keys, _OF_A_RECORD)) for line, fields in records]
    sample = [record.fields for record in records[:: len(records) // _SAMPLE + 1]]
    if any(_has_spans_of_its_own(fields, keys) for fields in sample):
        records = [Record(line, _with_spans_apart(fields, keys)) for line, fields in records]
        sample = [record.fields for record in records[:: len(records) // _SAMPLE + 1]]
    for key in dict.fromkeys(key for fields in sample for key in fields):
        values = [fields[key] for fields in sample if fields.get(key)]
        if values and all(_are_parallel(value, key, keys) for value in values):
            _change(records, key, _zipped)
        elif values and all(map(_are_ids, values)) and (own := _names_for(key, keys, names)):
            _change(records, key, _namer(own))
        elif key in names.by_key and all(type(fields.get(key)) is int for fields in sample):  # a document's class
            for _, fields in records:
                fields[key] = names.by_key[key].get(fields.get(key), fields.get(key))
    return records


def _change(records: list[Record], key: str, change: Callable[[Any], Any]) -> None:
    """In place, since a large file's records are too many to copy."""
    for record in records:
        try:
            if value := record.fields.get(key):
                record.fields[key] = change(value)
        except InputError as error:
            raise InputError(f"{error.cause} (in the key {key})", line=record.line) from None


def _singular(fields: Fields) -> Fields:
    return dict(zip(_singular_names(tuple(fields)), fields.values(), strict=True))


@lru_cache(64)
def _singular_names(names: tuple[str, ...]) -> list[str]:
    return [_PLURALS.get(name.lower(), name.lower()) for name in names]


def _has_spans_of_its_own(fields: Fields, keys: Keys) -> bool:
    """As in `{"text": …, "starts": [0], "ends": [3], "labels": ["PER"]}`."""
    edges = edges_of(_singular(fields), keys)
    has_lists = all(isinstance(edge, list) and all(type(each) is int for each in edge) for edge in edges)
    return has_lists and not any(key in fields for key in keys["tokens"])


def _with_spans_apart(fields: Fields, keys: Keys) -> Fields:
    lists = {key: value for key, value in fields.items() if isinstance(value, list)}
    own = {
        key: value
        for key, value in lists.items()
        if _PLURALS.get(key, key) in (*keys["start"], *keys["end"], *keys["label"])
    }
    return {key: value for key, value in fields.items() if key not in own} | {"entities": own}


def _are_parallel(value: Any, key: str, keys: Keys) -> bool:
    """A list for each field of the entities or the tokens, as Hugging Face's datasets have them."""
    if not isinstance(value, dict) or not all(isinstance(each, list) for each in value.values()):
        return False
    return key in keys["tokens"] or None not in edges_of(_singular(value), keys) or "offsets" in value


def _zipped(lists: Any) -> list[Fields]:
    if not isinstance(lists, dict) or {*map(type, lists.values())} != {list}:
        raise InputError("an object of lists is expected, as in the other records")
    if not any(lists.values()):
        return []
    if len({*map(len, lists.values())}) > 1:
        sizes = ", ".join(f"{name} has {len(each)}" for name, each in lists.items())
        raise InputError(f"its lists differ in length: {sizes}")
    names = _singular_names(tuple(lists))
    return [dict(zip(names, row, strict=True)) for row in zip(*lists.values(), strict=True)]


def _are_ids(value: Any) -> bool:
    return isinstance(value, list) and type(value[0]) in (int, float)


def _names_for(key: str, keys: Keys, names: LabelNames) -> Names:
    """Names that are given for no key in particular are not for word IDs, masks or parts of speech."""
    if key in names.by_key:
        return names.by_key[key]
    is_named = key in (keys["tags"][0], *KEYS["tags"]) or side_of(key) or hints_at_annotation(key)
    return names.usual if is_named and not says_something_else(key) and "chunk" not in key else {}


def _namer(names: Names) -> Callable[[Any], list[str]]:
    table = names | {IGNORED: str(IGNORED)}

    def named(ids: Any) -> list[str]:
        try:
            return [table[id] for id in ids]
        except KeyError as error:
            raise unknown_id(error.args[0], names) from None
        except TypeError:
            raise InputError("a list of label IDs is expected") from None

    return named
