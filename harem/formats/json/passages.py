"""Texts with spans, as a tool's dialect has found them, made into a collection a column at a time."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from harem.base.arrays import Ints, ints, numbered, offsets
from harem.base.errors import InputError
from harem.formats.json.facts import Facts, head_of
from harem.formats.plausibility.conventions import CODE_POINTS, Convention
from harem.formats.plausibility.edges import Settled, settle
from harem.formats.plausibility.standoff import Standoff, cuts_word
from harem.formats.request import Request
from harem.model.collection import Collection, Detail, Entities, Head, Texts
from harem.model.documents import UNPLACED, Anomaly, Document, Entity, labels_of
from harem.model.source import Account, Source


class Span(Struct, gc=False):
    start: int
    end: int
    label: str
    quote: str = ""
    score: float | None = None
    attributes: dict[str, Any] | None = None

    @property
    def is_unplaced(self) -> bool:
        return UNPLACED in (self.attributes or ())


class Passage(Struct, gc=False):
    id: str
    text: str | None
    """None, until it has the gold's."""
    spans: Sequence[Span] | None
    """None, where the tool failed."""
    line: int
    tokens: Sequence[str] | None = None
    """Where offsets count them. The text is then these, joined by spaces."""
    facts: Facts | None = None


def collection_of(
    passages: list[Passage], request: Request, declared: Convention = CODE_POINTS, skipped: int = 0, counted: str = ""
) -> Collection:
    """`counted` says how the offsets were counted, if the dialect has already made code points of them."""
    if not passages:
        raise InputError(f"none of its {skipped:,} records has an annotation that counts", line=1)
    failures = _failures(passages, request)
    texts = replace(Texts.unnamed([each.text or "" for each in passages]), heads=_heads(passages))
    spans = [span for each in passages for span in each.spans or ()]
    owner = np.repeat(np.arange(len(passages)), [len(each.spans or ()) for each in passages])
    lines = ints(each.line for each in passages)[owner]
    try:
        given = np.array([[span.start for span in spans], [span.end + declared.inclusive for span in spans]], np.int64)
    except OverflowError:
        raise InputError("an offset is too large for any text", line=1) from None
    if declared.unit == "tokens":
        edges = _between_tokens(given, passages, owner)
    else:
        edges = _within_texts(given, spans, texts, owner)
    settled = Settled(declared, [])
    if edges is None:
        edges, settled = _settled(passages, request, declared)
        _refuse_strays(edges, np.diff(texts.bounds)[owner] - 1, lines)
    start, end = edges + texts.bounds[owner]
    label, names = numbered([span.label for span in spans])
    entities = _with_details(Entities.plain(start, end, label, list(map(labels_of, names)), lines), spans)
    named = any(each.id for each in passages)
    account = Account(skipped=skipped, offsets=counted or str(settled.convention))
    source = Source(request.name, named=named, divided=named or len(passages) + skipped > 1, account=account)
    return Collection(source, texts, entities.in_text_order(), failures + settled.anomalies)


def _failures(passages: list[Passage], request: Request) -> list[Anomaly]:
    failed = [each for each in passages if each.spans is None]
    cause = "this record holds no result"
    if failed and (request.role == "gold" or len(failed) == len(passages)):
        raise InputError(f"{cause}, not even an empty one", line=failed[0].line)
    message = f"{cause}; all its entities count as missing"
    return [Anomaly("lost-answer", message, request.name, each.line, each.id) for each in failed]


def _heads(passages: list[Passage]) -> list[Head]:
    return [head_of(each.id or str(number), each.line, each.facts) for number, each in enumerate(passages, 1)]


def _between_tokens(given: Ints, passages: list[Passage], owner: Ints) -> Ints | None:
    """As offsets of characters, unless some span is empty or lies beyond its tokens."""
    firsts = offsets([len(each.tokens or ()) for each in passages])
    first, stop = given
    if ((first < 0) | (stop <= first) | (stop > np.diff(firsts)[owner])).any():
        return None
    places = offsets(ints(map(len, chain.from_iterable(each.tokens or () for each in passages))) + 1)
    before = firsts[owner]
    return np.array([places[before + first], places[before + stop] - 1]) - places[before]


def _within_texts(given: Ints, spans: list[Span], texts: Texts, owner: Ints) -> Ints | None:
    """The offsets as they are, if each span selects what it quotes or else whole words. Nearly all files do."""
    if ((given[0] < 0) | (given[1] <= given[0]) | (given[1] >= np.diff(texts.bounds)[owner])).any():
        return None
    text = texts.text
    for span, start, end in zip(spans, *(given + texts.bounds[owner]).tolist(), strict=True):
        if text[start:end] != span.quote and (span.quote or not lies_on_words(text, start, end)):
            return None
    return given


def lies_on_words(text: str, start: int, end: int) -> bool:
    if not 0 <= start < end <= len(text) or text[end - 1].isspace():
        return False
    return not (cuts_word(text, start) or cuts_word(text, end))


def _settled(passages: list[Passage], request: Request, declared: Convention) -> tuple[Ints, Settled]:
    standoffs = list(map(_standoff, passages))
    settled = settle(standoffs, request.name, request.role, declared)
    edges = []
    for document in (each.document for each in standoffs):
        at_the_end = len(document.text), len(document.text)
        edges += [at_the_end if UNPLACED in each.attributes else (each.start, each.end) for each in document.entities]
    return np.array(edges, np.int64).reshape(-1, 2).T, settled


def _standoff(passage: Passage) -> Standoff:
    spans, line = passage.spans or (), passage.line
    entities = [Entity(span.start, span.end, span.label, "", span.attributes or {}, line) for span in spans]
    quotes = {row: span.quote for row, span in enumerate(spans) if span.quote}
    return Standoff(
        Document(passage.id, passage.text or "", entities, line=line), quotes, tokens=list(passage.tokens or ()) or None
    )


def _refuse_strays(edges: Ints, lengths: Ints, lines: Ints) -> None:
    start, end = edges
    if (strays := (start < 0) | (end < start) | (end > lengths)).any():
        row = strays.argmax()
        raise InputError(f"the entity from {start[row]} to {end[row]} does not lie in the text", line=int(lines[row]))


def _with_details(entities: Entities, spans: list[Span]) -> Entities:
    """Spans that have only a score share a detail with all of that score."""
    detail, scores = numbered([span.score for span in spans])
    details = [Detail(attributes={} if score is None else {"score": score}) for score in scores]
    further = {
        row: Detail(attributes=span.attributes | details[detail[row]].attributes)
        for row, span in enumerate(spans)
        if span.attributes
    }
    return replace(entities, detail=detail, details=details or [Detail()]).with_details(further)
