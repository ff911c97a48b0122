"""AWS Comprehend's entities and PII: single responses, batches, and a job's output. Offsets count code points."""

import re

from msgspec import Struct

from harem.formats.json.keys import Fields, pick
from harem.formats.json.passages import Span
from harem.formats.json.services import Mark, Service
from harem.formats.request import Request


class _Entity(Struct, rename="pascal", gc=False):
    begin_offset: int
    end_offset: int
    type: str
    text: str = ""
    """PII is not quoted."""
    score: float | None = None


def _sign(opening: str) -> bool:
    if '"BeginOffset"' in opening:
        return '"Type"' in opening
    # A response with no entity shows only the capital of its key.
    return '"Entities"' in opening and not re.search(r'"Entities"\s*:(?!\s*\[\s*\])', opening)


def _spans(entities: tuple[_Entity, ...], line: int, request: Request) -> list[Span]:
    return [Span(each.begin_offset, each.end_offset, each.type, each.text, each.score) for each in entities]


def _mark(fields: Fields) -> Mark:
    """A job names each document's file and line, and a batch its index."""
    return Mark(pick(fields, ("file",), str) or "", pick(fields, ("line", "index"), int))


COMPREHEND = Service(
    "comprehend",
    "AWS Comprehend",
    _sign,
    lambda item: "BeginOffset" in item and "Type" in item,
    tuple[_Entity, ...],
    _spans,
    frozenset({"file", "line", "index", "errorlist", "errors", "responsemetadata", "modelversion", "blocks"}),
    mark=_mark,
).dialect()
