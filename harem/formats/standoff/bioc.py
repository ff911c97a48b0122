"""BioC, in either notation: documents of passages or sentences, each at its offset, with their annotations."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.formats.gold_texts import GoldTexts
from harem.formats.layers.layer import Layer
from harem.formats.layers.names import side_of
from harem.formats.plausibility.conventions import CODE_POINTS, UTF16, Convention, Unit, size_in
from harem.formats.plausibility.standoff import Standoff
from harem.formats.request import Request
from harem.formats.standoff.mentions import add_mention, label_layers, passed_over, settled
from harem.model.collection import Collection
from harem.model.documents import Document
from harem.model.metadata import as_metadata

_LABEL_KEYS = ("type", "entity_type", "entitytype", "label", "category", "class")
_COUNTINGS = CODE_POINTS, Convention("bytes"), UTF16
_WIDEST_GAP = 10_000
Written = int | float | str
"""A number as XML has it, or as JSON does, where pandas writes `14.0`."""


class Location(Struct, gc=False):
    offset: Written
    length: Written


class Annotation(Struct, gc=False):
    locations: list[Location] = []
    id: str | int | None = None
    infons: dict[str, Any] = {}
    text: str | None = None
    line: int = 0

    def is_placed(self) -> bool:
        """One with no extent, such as an index term, is about the whole document."""
        return bool(self.locations) and (len(self.locations) > 1 or self.locations[0].length not in (0, "0"))

    def is_part(self) -> bool:
        """BC5CDR gives a composite mention, which is the entity, and also each mention within it."""
        return self.infons.get("CompositeRole") == "IndividualMention"


class Part(Struct, gc=False):
    """A document, a passage or a sentence."""

    id: str | int | None = None
    offset: Written = 0
    text: str | None = None
    passages: list["Part"] = []
    sentences: list["Part"] = []
    annotations: list[Annotation] = []
    infons: dict[str, Any] = {}
    line: int = 0

    def parts(self) -> Iterator["Part"]:
        """Itself, and all within it."""
        yield self
        for part in *self.passages, *self.sentences:
            yield from part.parts()

    def with_text(self) -> list["Part"]:
        """The outermost parts that have one."""
        return [self] if self.text else [each for part in self.passages + self.sentences for each in part.with_text()]


def layers_of(documents: list[Part], request: Request) -> list[Layer]:
    if not documents:
        raise InputError("the file holds no document", line=1)
    annotations = [each for document in documents for part in document.parts() for each in part.annotations]
    key = _label_key(annotations, request)
    unplaced = [each.line for each in annotations if not each.is_placed()]
    anomalies = passed_over("unknown-element", "annotations with no location", unplaced, request)
    parts = [each.line for each in annotations if each.is_part()]
    anomalies += passed_over("composite", "the parts of composite mentions", parts, request)
    golds = GoldTexts(request)
    collection = settled([_standoff(document, key, golds) for document in documents], request, anomalies)
    return _by_annotator(collection) or label_layers(collection, key)


def _label_key(annotations: list[Annotation], request: Request) -> str:
    keys = dict.fromkeys(key for each in annotations for key in each.infons)
    named = (request.column or request.settings.column or "").lower()
    if key := next((key for usual in (*_LABEL_KEYS, named) for key in keys if key.lower() == usual), ""):
        return key
    if keys:
        cause = f"no infon is named type; name the label's with {request.option('column')}: {', '.join(keys)}"
        raise InputError(cause, line=annotations[0].line)
    return _LABEL_KEYS[0]


def _standoff(document: Part, key: str, golds: GoldTexts) -> Standoff:
    """The gaps between passages depend on whether offsets count characters or bytes, and the entities show which."""
    if not document.with_text():  # a run need not repeat it
        document = replace(document, text=golds.next_of(str(document.id)))
    standoff = _laid_out(document, key, "code points")
    if standoff.document.text.isascii() or standoff.sound_spans(CODE_POINTS) is not None:
        return standoff
    trials = [(_laid_out(document, key, convention.unit), convention) for convention in _COUNTINGS]
    return min(trials, key=lambda trial: sum(map(bool, trial[0].faults(trial[0].placed(trial[1])))))[0]


def _laid_out(document: Part, key: str, unit: Unit) -> Standoff:
    pieces, at, shifts = [], 0, dict[int, int]()
    for part in document.with_text():
        offset = _number(part.offset, part.line or document.line)
        # A part that cannot stand at its offset follows the one before, and takes its annotations along.
        gap = offset - at if 0 <= offset - at <= _WIDEST_GAP else 1
        if shift := at + gap - offset:
            shifts |= {id(inner): shift for inner in part.parts()}
        pieces += ["\n" * gap, part.text or ""]
        at += gap + size_in(unit, pieces[-1])
    name = "" if document.id is None else str(document.id).strip()
    standoff = Standoff(Document(name, "".join(pieces), line=document.line), {})
    standoff.document.metadata = as_metadata(document.infons)
    for part in document.parts():
        shift = shifts.get(id(part), 0)
        for each in part.annotations:
            if each.is_placed() and not each.is_part():
                spans = []
                for location in each.locations:
                    start = _number(location.offset, each.line) + shift
                    spans.append((start, start + _number(location.length, each.line)))
                attributes = dict(each.infons)
                label = str(attributes.pop(key, None) or "")
                add_mention(standoff, spans, label, each.text, each.line, str(each.id or ""), attributes)
    return standoff


def _number(written: Written, line: int) -> int:
    try:
        if (number := float(written)).is_integer() and abs(number) < 1 << 48:
            return int(number)
    except (ValueError, OverflowError):
        pass
    raise InputError(f"“{written}” stands where an offset or a length is expected", line=line)


def _by_annotator(collection: Collection) -> list[Layer]:
    """Annotators are layers where they marked the same spans, and not where they shared out the work."""
    entities = collection.entities
    if not entities.has("annotator"):
        return []
    authors = [str(entities.details[row].attributes.get("annotator") or "unnamed") for row in entities.detail.tolist()]
    marks = set(zip(entities.start.tolist(), entities.end.tolist(), authors, strict=True))
    spans = Counter(mark[:2] for mark in marks)
    names = dict.fromkeys(authors)
    if 10 * sum(count > 1 for count in spans.values()) <= len(spans) and not (
        len(names) > 1 and any(map(side_of, names))
    ):
        return []

    def work_of(name: str) -> Collection:
        return replace(collection, entities=entities.take(np.flatnonzero(np.array(authors) == name)))

    return [Layer(partial(work_of, name), "annotator", name, side=side_of(name)) for name in names]
