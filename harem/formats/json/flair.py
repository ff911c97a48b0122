"""Flair's `Sentence.to_dict`. A label's confidence is its entity's `score`."""

from collections import Counter
from typing import Any

from msgspec import Struct, field

from harem.base.errors import InputError
from harem.formats.dialect import Content, Dialect
from harem.formats.json.documents import Records
from harem.formats.json.exports import Export, Row, converted
from harem.formats.json.keys import pick
from harem.formats.json.layers import layers_of
from harem.formats.json.passages import Passage, Span
from harem.formats.json.records import Record, opening_records, records
from harem.formats.layers.layer import Layer, Nature, nature_of_tags
from harem.formats.request import Request

_UNREAD = ("labels", "relations", "tokens")


class _Label(Struct, gc=False):
    value: str = ""
    confidence: float | None = None
    # Before 0.11 a label was an object, which scripts saved by its attributes.
    old_value: str = field(default="", name="_value")
    old_confidence: float | None = field(default=None, name="_score")


class _Labelled(Struct, gc=False):
    start_pos: int
    end_pos: int
    labels: tuple[_Label, ...]
    text: str = ""


class _Sentence(Row, gc=False):
    entities: tuple[_Labelled, ...]


def _recognises(content: Content, request: Request) -> bool:
    return any(
        (
            fields.keys() >= {"text", "entities", *_UNREAD}
            and all(map(_is_labelled, pick(fields, ("tokens",), list) or [None]))
        )
        or any(map(_is_labelled, pick(fields, ("entities",), list) or ()))
        for fields in opening_records(content)
    )


def _is_labelled(item: Any) -> bool:
    match item:
        case {"start_pos": _, "labels": [] | [dict(), *_]}:
            return True
    return False


def _passage(sentence: _Sentence, line: int) -> Passage:
    return Passage(sentence.name, sentence.text, [_span(entity, line) for entity in sentence.entities], line)


def _span(entity: _Labelled, line: int) -> Span:
    names = {label.value or label.old_value for label in entity.labels}
    if len(names) != 1 or "" in names:
        # Nothing says which label is the entity's, and which a link's or a chunk's.
        raise InputError(f"“{entity.text}” has not just one label; export one type, as with to_dict('ner')", line=line)
    label = entity.labels[0]
    score = label.old_confidence if label.confidence is None else label.confidence
    return Span(entity.start_pos, entity.end_pos, names.pop(), entity.text, score)


def _layers(content: Content, request: Request) -> list[Layer]:
    own, *others = _EXPORT.layers(content, request)
    return [*((own.empty and _layers_in_tokens(content, request)) or [own]), *others]


def _layers_in_tokens(content: Content, request: Request) -> list[Layer]:
    """With `force_token_predictions`, a tagger labels the tokens and makes no spans."""
    found, counts = [], Counter[str]()
    for line, fields in content.once(records):
        tokens = converted(fields.get("tokens", []), list[_Labelled], _EXPORT.title, line)
        tags = [_span(token, line).label if token.labels else "O" for token in tokens]
        counts.update(tags)
        found.append(Record(line, {"id": fields.get("id"), "tokens": [token.text for token in tokens], "tags": tags}))
    has_tags = counts.keys() - {"O"} and nature_of_tags(counts) is Nature.ENTITIES
    return layers_of(Records(found, request)) if has_tags else []


_EXPORT = Export("Flair", _Sentence, "entities", _UNREAD, _passage)
FLAIR = Dialect("flair", _EXPORT.title, _recognises, _layers, family="json")
