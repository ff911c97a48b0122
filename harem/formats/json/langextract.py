"""LangExtract's annotated documents. An extraction that it could not place in the text is spurious in a run."""

from typing import Any

from msgspec import Struct

from harem.base.errors import InputError
from harem.formats.json.passages import Span
from harem.formats.json.services import Service
from harem.formats.request import Request
from harem.model.documents import UNPLACED


class _Interval(Struct, gc=False):
    start_pos: int | None = None
    end_pos: int | None = None


class _Extraction(Struct, gc=False):
    extraction_class: str
    extraction_text: str
    char_interval: _Interval | None = None
    alignment_status: str | None = None
    attributes: dict[str, Any] | None = None


def _sign(opening: str) -> bool:
    if '"extraction_class"' in opening and '"char_interval"' in opening:
        return True
    return '"extractions"' in opening and '"document_id"' in opening and '"text"' in opening and '"start' not in opening


def _spans(entities: tuple[_Extraction, ...], line: int, request: Request) -> list[Span]:
    return [_span(each, line, request) for each in entities]


def _span(extraction: _Extraction, line: int, request: Request) -> Span:
    label, words, place = extraction.extraction_class, extraction.extraction_text, extraction.char_interval
    if place is None or place.start_pos is None or place.end_pos is None:
        if request.role == "gold":
            raise InputError(f"“{words}” has no char_interval, which an entity of a gold needs", line=line)
        return Span(0, 0, label, attributes=(extraction.attributes or {}) | {UNPLACED: words})
    # After a partial or a fuzzy match, the model's words are not the text's.
    quote = words if (extraction.alignment_status or "exact").lower().endswith("exact") else ""
    return Span(place.start_pos, place.end_pos, label, quote, attributes=extraction.attributes)


LANGEXTRACT = Service(
    "langextract",
    "LangExtract",
    _sign,
    lambda item: "extraction_class" in item,
    tuple[_Extraction, ...],
    _spans,
    frozenset(),
    "extractions",
).dialect()
