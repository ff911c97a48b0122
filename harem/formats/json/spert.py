"""SpERT's datasets and predictions. Offsets count tokens, from 0 with exclusive ends."""

from msgspec import Struct

from harem.formats.dialect import Content, Dialect
from harem.formats.json.exports import Export, Row
from harem.formats.json.keys import pick
from harem.formats.json.passages import Passage, Span
from harem.formats.json.records import opening_records
from harem.formats.plausibility.token_offsets import PLAIN
from harem.formats.request import Request


class _Entity(Struct, gc=False):
    type: str
    start: int
    end: int


class _Sentence(Row, gc=False):
    tokens: tuple[str, ...]
    entities: tuple[_Entity, ...]
    orig_id: str | int | None = None


def _recognises(content: Content, request: Request) -> bool:
    """Beside a text, the offsets may as well count its characters."""
    return any(
        isinstance(entity, dict) and entity.keys() == {"type", "start", "end"}
        for fields in opening_records(content)
        if "tokens" in fields and "text" not in fields and ("relations" in fields or "orig_id" in fields)
        for entity in pick(fields, ("entities",), list) or ()
    )


def _passage(sentence: _Sentence, line: int) -> Passage:
    id = sentence.name or ("" if sentence.orig_id is None else str(sentence.orig_id))
    spans = [Span(entity.start, entity.end, entity.type) for entity in sentence.entities]
    return Passage(id, " ".join(sentence.tokens), spans, line, sentence.tokens)


_EXPORT = Export("SpERT", _Sentence, "entities", ("relations",), _passage, PLAIN)
SPERT = Dialect("spert", _EXPORT.title, _recognises, _EXPORT.layers, family="json")
