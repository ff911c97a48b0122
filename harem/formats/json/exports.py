"""A tool's records, which may have keys that someone has added: an ID, metadata, or further annotations."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from harem.base.errors import InputError
from harem.formats.dialect import OPENING, Content
from harem.formats.json.borrowed_texts import borrow_texts
from harem.formats.json.documents import Records, id_of
from harem.formats.json.facts import facts_of
from harem.formats.json.keys import keys_for, pick
from harem.formats.json.layers import layers_of
from harem.formats.json.passages import Passage, collection_of
from harem.formats.json.records import Record, decoded_values, opening_records, records
from harem.formats.layers.layer import NOTHING, Layer, Nature
from harem.formats.layers.names import side_of
from harem.formats.plausibility.conventions import CODE_POINTS, Convention
from harem.formats.request import Request


class Row(Struct, gc=False, kw_only=True):
    """A tool's record. Each dialect adds the keys that it reads."""

    id: str | int | None = None
    text: str | None = None

    @property
    def name(self) -> str:
        return "" if self.id is None else str(self.id).strip()


class Export(NamedTuple):
    title: str
    row: type[Row]
    key: str
    """The one that holds the entities."""
    unread: tuple[str, ...]
    """The tool's other keys."""
    passage: Callable[[Any, int], Passage]
    """From a row and its line."""
    convention: Convention = CODE_POINTS

    def layers(self, content: Content, request: Request) -> list[Layer]:
        own = {*self.row.__struct_encode_fields__, *self.unread}
        present = {key for fields in opening_records(content) for key in fields}
        opening = content.text[:OPENING]
        if present <= own and all(f'"{key}"' in opening for key in present):  # as the tool wrote it
            with suppress(InputError):  # the records may be wrapped
                passages = [self.passage(row, line) for line, row in decoded_values(content.text, self.row)]
                return [self._layer(self.key, passages, request)]
        found = content.once(records)
        added = without(found, own)
        by_key = {self.key: self._under(self.key, found, request)} if self.key in present else {}
        for key in dict.fromkeys(key for _, fields in added for key, value in fields.items() if _is_nested(value)):
            with suppress(InputError):  # it is not in the tool's shape, and is left to the plain reader
                by_key[key] = self._under(key, found, request)
        by_key = by_key or {self.key: self._under(self.key, found, request)}
        added = without(added, by_key)
        for passages in by_key.values():
            describe(passages, added, request)
        layers = [self._layer(key, passages, request) for key, passages in by_key.items()]
        return layers + added_layers(added, next(iter(by_key.values())), request)

    def _layer(self, key: str, passages: list[Passage], request: Request) -> Layer:
        borrow_texts(passages, request)
        return Layer(partial(collection_of, passages, request, self.convention), "key", key, side=side_of(key))

    def _under(self, key: str, found: list[Record], request: Request) -> list[Passage]:
        keys, passages = keys_for(request.settings.json_keys), []
        for line, fields in found:
            own = {
                "id": id_of(fields, keys) or None,
                "text": pick(fields, keys["text"], str),
                self.key: fields.get(key),
            }
            passages.append(self.passage(converted(fields | own, self.row, self.title, line), line))
        return passages


def _is_nested(value: Any) -> bool:
    return bool(value) and isinstance(value, list | dict)


def converted(value: Any, kind: Any, title: str, line: int) -> Any:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"not as {title} writes it: {error}", line=line) from None


def without(found: list[Record], keys: Collection[str]) -> list[Record]:
    return [Record(each.line, {key: own for key, own in each.fields.items() if key not in keys}) for each in found]


def describe(passages: Sequence[Passage], added: Sequence[Record], request: Request) -> None:
    """Give each passage the facts of its record."""
    keys = keys_for(request.settings.json_keys)
    for passage, record in zip(passages, added, strict=True):
        if record.fields:
            passage.facts = facts_of(record.fields, keys)


def added_layers(added: Sequence[Record], passages: Sequence[Passage], request: Request) -> list[Layer]:
    """Those of the added keys, such as a copy of the gold. Each record has the text of its passage."""
    if not any(
        isinstance(value, list | dict) or side_of(key) for record in added[:200] for key, value in record.fields.items()
    ):
        return []
    found = [
        Record(
            line, {"id": each.id, "text": each.text} | ({"tokens": list(each.tokens)} if each.tokens else {}) | fields
        )
        for (line, fields), each in zip(added, passages, strict=True)
    ]
    layers = layers_of(Records(found, request))
    return [layer for layer in layers if layer.nature is not Nature.OTHER and layer.kind != NOTHING]
