"""What label IDs stand for: by --names, or by the features of a Hugging Face dataset."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from harem.base.errors import InputError
from harem.base.files import read_text
from harem.settings.declared import Settings

IGNORED = -100
"""Hugging Face's ID for a word piece or padding."""
_IGNORED_TAG = str(IGNORED)
_ID = re.compile(r"(?:LABEL_)?(\d{1,9})(?:\.0)?")
Names = dict[int, str]


class LabelNames(NamedTuple):
    by_key: dict[str, Names]
    """Where each key has its own, as a dataset's parts of speech and entities do."""
    usual: Names

    def of(self, key: str) -> Names:
        return self.by_key.get(key) or self.usual


NO_NAMES = LabelNames({}, {})


def id_in(label: str) -> int | None:
    """
    >>> id_in("LABEL_3"), id_in("3"), id_in("B-PER")
    (3, 3, None)
    """
    return int(found[1]) if (found := _ID.fullmatch(label)) else None


def without_ignored(tags: Sequence[str]) -> list[str]:
    """One for each word, where there was one for each piece and marker."""
    return [tag for tag in tags if tag != _IGNORED_TAG]


def unknown_id(id: object, names: Names, line: int = 0) -> InputError:
    return InputError(f"the label ID {id} is not among the {len(names):,} that have names", line=line)


def with_names(labels: list[str], names: Names) -> list[str]:
    """Each ID as its name. Labels that are names already stay, since one side may have IDs and the other not."""
    ids = list(map(id_in, labels)) if names else []
    if not ids or any(
        id is None and label not in ("O", "_", _IGNORED_TAG) for id, label in zip(ids, labels, strict=True)
    ):
        return labels
    if strays := [id for id in ids if id is not None and id not in names]:
        raise unknown_id(max(strays), names)
    return [label if id is None else names[id] for id, label in zip(ids, labels, strict=True)]


def given_names(settings: Settings) -> LabelNames:
    if not settings.names:
        return NO_NAMES
    if "names" not in settings.files():
        return _listed(re.findall(r"[^\s,\[\]'\"][^,\[\]'\"]*", settings.names))
    text = read_text(settings.names)
    try:
        return _from_json(text) if text.lstrip().startswith(("{", "[")) else _from_lines(text)
    except InputError as error:
        raise InputError(error.cause, settings.names) from None


def _listed(names: list[str]) -> LabelNames:
    return LabelNames({}, dict(enumerate(name.strip() for name in names)))


def _from_lines(text: str) -> LabelNames:
    """A name to a line, in order or beside its ID."""
    lines = [bare for line in text.split("\n") if (bare := line.strip(" \t,;"))]
    rows = [re.split(r"[\s,;:]+", line) for line in lines]
    if rows and all(len(row) == 2 for row in rows):
        for id, name in (0, 1), (1, 0):
            if all(row[id].isdecimal() for row in rows):
                return _numbered((row[id] for row in rows), (row[name] for row in rows))
    if not rows:
        raise InputError("a list of labels has one name to a line, in the order of their IDs")
    return _listed(rows[0] if len(rows) == 1 else lines)


def _numbered(ids: Iterable[Any], names: Iterable[str]) -> LabelNames:
    found: Names = {}
    for id, name in zip(map(int, ids), names, strict=True):
        if found.setdefault(id, name) != name:
            raise InputError(f"the ID {id} stands for both {found[id]} and {name}")
    return LabelNames({}, found)


def _from_json(text: str) -> LabelNames:
    try:
        value = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"malformed JSON: {error}") from None
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return _listed(value)
    table = (value.get("id2label") or value.get("label2id") or value) if isinstance(value, dict) else {}
    for ids, names in (table.keys(), table.values()), (table.values(), table.keys()):
        if table and all(str(id).isdecimal() for id in ids) and all(isinstance(name, str) for name in names):
            if all(id_in(name) is not None for name in names):
                raise InputError("this model was saved without its labels' names")
            return _numbered(ids, names)
    found = of_features(value)
    if not found.by_key:
        raise InputError("it has neither `id2label` nor features with `names`")
    return found


def of_features(features: Any) -> LabelNames:
    """Each ClassLabel's, under the key that holds it. The usual ones are those of entity tags."""
    by_key = {key.lower(): dict(enumerate(names)) for key, names in _class_labels(features, "")}
    of_entities = [names for key, names in by_key.items() if "O" in names.values() and "chunk" not in key]
    fitting = of_entities or list(by_key.values())
    return LabelNames(by_key, fitting[0] if all(names == fitting[0] for names in fitting) and fitting else {})


def _class_labels(value: Any, key: str) -> Iterator[tuple[str, list[str]]]:
    if isinstance(value, list):
        for each in value:
            yield from _class_labels(each, key)
    elif isinstance(value, dict) and isinstance(value.get("names"), list) and "_type" in value:
        yield key, list(map(str, value["names"]))
    elif isinstance(value, dict):
        for name, each in value.items():
            yield from _class_labels(each, key if name == "feature" else name)
