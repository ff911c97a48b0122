"""A service's responses, however they were saved: bare, in batches, or in records with an ID or a text."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Raw, Struct, defstruct

from harem.base.errors import InputError
from harem.base.wording import excerpt
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.json.borrowed_texts import borrow_texts
from harem.formats.json.documents import id_of
from harem.formats.json.exports import added_layers, converted, describe, without
from harem.formats.json.keys import KEYS, Fields, Keys, keys_for, lowered, pick
from harem.formats.json.passages import Passage, Span, collection_of
from harem.formats.json.records import Record, decoded_values, is_json, opening_records
from harem.formats.json.units import Unit, as_code_points
from harem.formats.layers.layer import Layer
from harem.formats.layers.names import side_of
from harem.formats.request import Request

_ERRORS = ("errors", "errorlist")
"""Where a batch lists the documents that failed."""
_FAILURE = re.compile(r"error|exception|__type")
_EVERY_LAYER = ""


class Mark(NamedTuple):
    """What a service calls a document."""

    id: str = ""
    place: int | None = None
    """In its batch or its file, from 0."""


_UNMARKED = Mark()


class Service(NamedTuple):
    name: str
    title: str
    sign: Callable[[str], object]
    """Sought in a text's opening."""
    is_entity: Callable[[Fields], bool]
    entities: Any
    """The type of a list of them."""
    spans: Callable[[Any, int, Request], list[Span]]
    """From such a list, and its line."""
    envelope: frozenset[str]
    """The other keys of a response, in lower case."""
    key: str = "entities"
    mark: Callable[[Fields], Mark] = lambda fields: _UNMARKED
    units: tuple[Unit, ...] = ()
    """What its offsets may count, besides code points."""
    omits_empty: bool = False
    """Whether a response with no entity may lack the list."""

    def recognises(self, content: Content, request: Request) -> bool:
        return content.once(is_json) and bool(self.sign(content.text[:OPENING]))

    def dialect(self) -> Dialect:
        layers = partial(_layers, self)
        return Dialect(self.name, self.title, self.recognises, layers, family="json")


class _Result(Struct, gc=False):
    """The entities of one document, or None if the service failed."""

    items: list[Any] | None
    text: str | None = None
    mark: Mark = _UNMARKED
    task: str = ""


def _layers(service: Service, content: Content, request: Request) -> list[Layer]:
    if layer := _uniform_layer(service, content, request):
        return [layer]
    keys = keys_for(request.settings.json_keys)
    found = _records(service, content, request)
    results = [_results_by_layer(service, record.fields, keys) for record in found]
    names = _layer_names(found, results) or [service.key]
    read = {*(name.partition(":")[0] for name in names), *service.envelope, *keys["id"], *keys["text"]}
    added = without(found, read)
    layers = []
    for name in names:
        passages, marks, owners = [], [], []
        for record, by_layer, further in zip(found, results, added, strict=True):
            own = _in_order(by_layer.get(name, []) + by_layer.get(_EVERY_LAYER, []))
            own = own or [_absent(service, record, name, keys)]
            # A record's ID names its document, whatever the service called that.
            id = id_of(record.fields, keys) if len(own) == 1 else ""
            for result in own:
                spans = result.items and service.spans(
                    converted(result.items, service.entities, service.title, record.line), record.line, request
                )
                passages.append(
                    Passage(id or ("" if result.text is None else result.mark.id), result.text, spans, record.line)
                )
                marks.append(result.mark)
                owners.append(further)
        borrow_texts(passages, request, [mark.id for mark in marks], _places(marks))
        describe(passages, owners, request)
        layers.append(_layer(service, name, passages, request))
    return layers + added_layers(owners, passages, request)


def _layer(service: Service, name: str, passages: list[Passage], request: Request) -> Layer:
    counted = as_code_points(passages, service.units)
    return Layer(partial(collection_of, passages, request, counted=counted), "key", name, side=side_of(name))


def _uniform_layer(service: Service, content: Content, request: Request) -> Layer | None:
    """Most long files have one response to a record, all alike. Those are decoded by the first one's shape."""
    if len(opening_records(content)) < 2 or request.settings.json_keys:
        return None
    try:
        first = json.JSONDecoder().raw_decode(content.text, content.text.index("{"))[0]
    except (ValueError, RecursionError):
        return None
    id_key = next((key for key in KEYS["id"] if key in first), "id")
    rest = {key: value for key, value in first.items() if key not in (id_key, "text")}
    name, inner = next(iter(rest.items()), ("", None))
    is_wrapped = len(rest) == 1 and isinstance(inner, dict)
    response = inner if is_wrapped and inner else rest
    own = [key for key in response if key.lower() not in service.envelope or key.lower() in _ERRORS]
    if [key.lower() for key in own] != [service.key] or service.mark(lowered(response)) != _UNMARKED:
        return None

    def struct(fields: list[Any], **names: str) -> Any:
        return defstruct("Response", fields, rename=names, forbid_unknown_fields=True, gc=False)

    unread = {f"unread{number}": key for number, key in enumerate(response) if key not in own}
    fields = [("entities", service.entities), *((field, Raw, Raw()) for field in unread)]
    about = [("id", str | int, ""), ("text", str | None, None)]
    if is_wrapped:
        kind = struct([("response", struct(fields, entities=own[0], **unread)), *about], response=name, id=id_key)
    else:
        kind, name = struct([*fields, *about], entities=own[0], id=id_key, **unread), own[0]
    entities_of = attrgetter("response.entities" if is_wrapped else "entities")
    with suppress(InputError):  # some record differs, and the general way reads it or says why not
        passages = [
            Passage(
                str(row.id).strip(), row.text, entities_of(row) and service.spans(entities_of(row), line, request), line
            )
            for line, row in decoded_values(content.text, kind)
        ]
        borrow_texts(passages, request)
        return _layer(service, name.lower(), passages, request)
    return None


def _records(service: Service, content: Content, request: Request) -> list[Record]:
    values = decoded_values(content.text)
    if not values or _are_entities(service, [values[0][1]]):  # one response's bare list
        return [Record(1, {service.key: [value for _, value in values]})]
    line, first = values[0]
    if len(values) == 1 and isinstance(first, dict):
        if not first.keys().isdisjoint(request.gold_texts()):  # an object by ID
            return [Record(line, {"id": id, "response": response}) for id, response in first.items()]
        inner = next(iter(first.values())) if len(first) == 1 else None
        if isinstance(inner, list) and inner and not _are_entities(service, inner):  # a list under a name
            values = [(line, value) for value in inner]
    return [Record(line, lowered(value) if isinstance(value, dict) else {service.key: value}) for line, value in values]


def _are_entities(service: Service, items: list[Any]) -> bool:
    return isinstance(items[0], dict) and service.is_entity(items[0])


def _results_by_layer(service: Service, fields: Fields, keys: Keys) -> dict[str, list[_Result]]:
    """A layer is one of the record's keys or, in a job with several tasks, a task under it."""
    by_layer: dict[str, list[_Result]] = {}
    for key, result in _results_in(service, fields, keys, _Result(None)):
        name = _EVERY_LAYER if key in _ERRORS else f"{key}:{result.task}" if result.task else key
        by_layer.setdefault(name, []).append(result)
    return by_layer


def _results_in(service: Service, fields: Fields, keys: Keys, outer: _Result) -> Iterator[tuple[str, _Result]]:
    """Those at any depth, each with the key that it lies under. They have the nearest text and mark around them."""
    text, mark = pick(fields, keys["text"], str), service.mark(fields)
    task = str(fields.get("taskname") or fields.get("kind") or "") if "lastupdatedatetime" in fields else outer.task
    here = _Result(None, outer.text if text is None else text, outer.mark if mark == _UNMARKED else mark, task)
    for key, value in fields.items():
        if type(value) is dict:
            value = [value]
        elif type(value) is not list:
            continue
        elif _are_entities(service, value) if value else key == service.key:
            yield key, _Result(value, here.text, here.mark, task)
            continue
        for inner in (lowered(item) for item in value if type(item) is dict):
            if key in _ERRORS or inner.get("is_error"):
                if (failed := service.mark(inner)) != _UNMARKED:
                    yield key, _Result(None, None, failed, task)
            else:
                yield from ((key, result) for _, result in _results_in(service, inner, keys, here))


def _layer_names(found: list[Record], results: list[dict[str, list[_Result]]]) -> list[str]:
    """An empty list is not the service's, if other records have someone else's spans under its key."""
    is_full = defaultdict[str, bool](bool)
    for by_layer in results:
        for name, own in by_layer.items():
            is_full[name] = is_full[name] or any(result.items for result in own)
    is_full.pop(_EVERY_LAYER, None)
    pairs = list(zip(found, results, strict=True))
    return [
        name
        for name in is_full
        if is_full[name] or not any(record.fields.get(name) and name not in by_layer for record, by_layer in pairs)
    ]


def _absent(service: Service, record: Record, name: str, keys: Keys) -> _Result:
    """For a record with no list of entities: the service failed, or left out an empty list."""
    fields = record.fields
    value = fields.get(name.partition(":")[0], fields)
    result = _Result(None, pick(fields, keys["text"], str), service.mark(fields))
    response = lowered(value) if isinstance(value, dict) else {}
    if value is None or any(own and _FAILURE.search(key) for key, own in (fields | response).items()):
        return result
    rest = response.keys() - {*keys["id"], *keys["text"]}
    says_nothing = isinstance(value, dict) and rest <= service.envelope and service.omits_empty
    if value != [] and not (says_nothing and (rest or not value)):
        raise InputError(f"“{excerpt(str(value))}” is no response of {service.title} with entities", line=record.line)
    result.items = []
    return result


def _in_order(results: list[_Result]) -> list[_Result]:
    """A batch lists its failures apart."""
    if 1 < len(results) == len({result.mark.place for result in results} - {None}):
        return sorted(results, key=lambda result: result.mark.place or 0)
    return results


def _places(marks: list[Mark]) -> Iterator[Sequence[int]]:
    """A job's output is in no order, but numbers the lines of each of its files."""
    places = [mark.place for mark in marks if mark.place is not None]
    if len(places) == len(marks) == len(set(marks)):
        yield places
        ranks = {mark: rank for rank, mark in enumerate(sorted(marks))}
        yield [ranks[mark] for mark in marks]
