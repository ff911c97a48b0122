"""Azure AI Language's entities and PII, from the REST API or the SDK. By default, offsets count text elements."""

import re

from msgspec import Struct, field

from harem.base.errors import InputError
from harem.formats.json.keys import Fields, pick
from harem.formats.json.passages import Span
from harem.formats.json.services import Mark, Service
from harem.formats.json.units import GRAPHEMES, UTF16
from harem.formats.request import Request


class _Entity(Struct, gc=False):
    text: str
    offset: int
    length: int
    category: str = ""
    type: str = ""
    """What the first and the latest versions call the category."""
    subcategory: str | None = None
    score: float | None = field(default=None, name="confidenceScore")
    confidence_score: float | None = None
    """The SDK's spelling."""


def _sign(opening: str) -> bool:
    if '"offset"' in opening:
        has_scores = '"confidenceScore"' in opening or '"confidence_score"' in opening
        return '"length"' in opening and '"text"' in opening and (has_scores or '"modelVersion"' in opening)
    is_envelope = '"warnings"' in opening and ('"modelVersion"' in opening or '"is_error"' in opening)
    return is_envelope and bool(re.search(r'"entities"\s*:\s*\[\s*\]', opening))


def _spans(entities: tuple[_Entity, ...], line: int, request: Request) -> list[Span]:
    spans = []
    for each in entities:
        if not (label := each.category or each.type):
            raise InputError(f"“{each.text}” has no category", line=line)
        score = each.confidence_score if each.score is None else each.score
        attributes = {"subcategory": each.subcategory} if each.subcategory else None
        spans.append(Span(each.offset, each.offset + each.length, label, each.text, score, attributes))
    return spans


def _mark(fields: Fields) -> Mark:
    """Where the caller gives no IDs, the SDK numbers each batch from 0."""
    id = pick(fields, ("id",), str) or ""
    return Mark(id, int(id) if id.isdecimal() and len(id) < 10 else None)


AZURE = Service(
    "azure",
    "Azure AI Language",
    _sign,
    lambda item: "offset" in item and "text" in item and ("category" in item or "type" in item),
    tuple[_Entity, ...],
    _spans,
    frozenset(
        {"kind", "errors", "warnings", "statistics", "modelversion", "is_error", "redactedtext", "redacted_text"}
    ),
    mark=_mark,
    units=(GRAPHEMES, UTF16),
).dialect()
