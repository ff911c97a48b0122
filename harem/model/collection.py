"""A collection of documents held as columns, which is what keeps a million tokens fast."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any, Self

import numpy as np
from msgspec import Struct, field
from msgspec.structs import astuple, replace

from harem.base import limits
from harem.base.arrays import Bools, Floats, Ints, ints, is_sorted, numbered, offsets, piece_at
from harem.base.errors import InputError
from harem.base.names import fold
from harem.model.documents import NO_ALT, Alt, Anomaly, Document, Entity, Labels, Span
from harem.model.source import Source

END = "\0"
"""Follows each document in `Texts.text`."""


class Columns(Struct):
    """Parallel arrays. A column that a later stage adds is empty until then."""

    def take(self, rows: Ints) -> Self:
        def pick(column: Any) -> Any:
            if isinstance(column, dict):
                return {name: pick(values) for name, values in column.items()}
            return column[rows] if isinstance(column, np.ndarray) and len(column) else column

        return type(self)(*map(pick, astuple(self)))


class Detail(Struct, gc=False):
    """What only some entities have."""

    id: str = ""
    attributes: dict[str, Any] = {}
    gaps: tuple[Span, ...] = ()
    """Counted from the entity's start."""
    written: str = ""
    """The run's own words, where the gold's text has no place for them."""


class Entities(Columns):
    """One side's entities in text order, with what the stages have found about them."""

    start: Ints
    end: Ints
    label: Ints
    """A place in `labels`, like `scored` and `joined`."""
    labels: list[Labels]
    line: Ints
    alt: Ints
    reading: Ints
    detail: Ints
    details: list[Detail]
    # From the align stage: the extent, in words from the start of the document.
    first: Ints = field(default_factory=ints)
    stop: Ints = field(default_factory=ints)
    size: Ints = field(default_factory=ints)
    # From the filter: whether the scenario keeps the entity, and its labels in the scenario.
    kept: Bools = field(default_factory=lambda: np.zeros(0, bool))
    scored: Ints = field(default_factory=ints)
    # From the judges, by measure: what it adds to its side's total, and how its morphology fared.
    worth: dict[str, Floats] = {}
    outcome: dict[str, Ints] = {}
    # From the choose stage: its labels once equal readings are merged, and how much it counts in each task.
    joined: Ints = field(default_factory=ints)
    share: dict[str, Floats] = {}
    # Where an alignment is condensed: how many entities like it each one stands for.
    times: Ints = field(default_factory=ints)

    def __len__(self) -> int:
        return len(self.start)

    @classmethod
    def plain(cls, start: Ints, end: Ints, label: Ints, labels: list[Labels], line: Ints) -> "Entities":
        zeros = np.zeros(len(start), np.int8)
        no_alts = np.full(len(start), NO_ALT, np.int8)
        return cls(start, end, label, labels, line, alt=no_alts, reading=zeros, detail=zeros, details=[Detail()])

    @classmethod
    def unlabelled(cls, spans: Ints) -> "Entities":
        zeros = np.zeros(len(spans), np.int64)
        return cls.plain(spans[:, 0], spans[:, 1], zeros, [()], zeros)

    def in_text_order(self) -> "Entities":
        return self if is_sorted(self.start) else self.take(np.argsort(self.start, kind="stable"))

    def has(self, *attributes: str) -> bool:
        names = set(attributes)
        return any(not names.isdisjoint(detail.attributes) for detail in self.details if detail.attributes)

    def gaps(self) -> dict[int, tuple[Span, ...]]:
        """The gaps of the discontinuous entities, by row."""
        if not any(map(attrgetter("gaps"), self.details)):
            return {}
        gapped = [number for number, detail in enumerate(self.details) if detail.gaps]
        rows = np.flatnonzero(np.isin(self.detail, gapped)).tolist()
        return {
            row: _shifted(self.details[self.detail[row]].gaps, start)
            for row, start in zip(rows, self.start[rows].tolist(), strict=True)
        }

    def with_details(self, changed: dict[int, Detail]) -> "Entities":
        if not changed:
            return self
        detail = self.detail.astype(np.int64)
        detail[list(changed)] = len(self.details) + np.arange(len(changed))
        return replace(self, detail=detail, details=[*self.details, *changed.values()])


class Head(Struct, gc=False):
    """A document, apart from its text and entities."""

    id: str
    genres: tuple[str, ...] = ()
    variety: str = ""
    line: int = 0
    file: str = ""
    in_run: bool = True
    metadata: dict[str, str] = {}


class Texts(Struct):
    """The documents' texts, end to end. All offsets count from the start of the first."""

    text: str
    bounds: Ints
    heads: list[Head]
    alts: Ints = field(default_factory=lambda: ints().reshape(0, 3))
    """Start, end and number of readings."""
    omitted: Ints = field(default_factory=lambda: ints().reshape(0, 2))

    @classmethod
    def unnamed(cls, texts: Sequence[str]) -> "Texts":
        joined = "".join([text.replace(END, "\n") + END for text in texts])
        return cls(joined, offsets([len(text) + 1 for text in texts]), [Head("")] * len(texts))

    def of(self, document: int) -> str:
        return self.text[self.bounds[document] : self.bounds[document + 1] - 1]

    def each(self) -> list[str]:
        return self.text.split(END)[:-1]

    def document_at(self, places: Any) -> Ints:
        return piece_at(self.bounds[:-1], places)


class Collection(Struct):
    source: Source
    texts: Texts
    entities: Entities
    anomalies: list[Anomaly] = []

    @classmethod
    def of(cls, documents: Sequence[Document], source: Source, anomalies: Iterable[Anomaly] = ()) -> Self:
        heads = [
            Head(str(each.id or number), tuple(each.genres), each.variety, each.line, each.file, True, each.metadata)
            for number, each in enumerate(documents, 1)
        ]
        faults = []
        for document, head in zip(documents, heads, strict=True):
            file = document.file or source.name
            if (document.alts or document.omitted) and (fault := _misplaced_region(document)):
                raise InputError(f"{fault} of document {head.id}", file, document.line)
            for kind, message in document.faults:
                faults.append(Anomaly(kind, message, file, document.line, head.id))
        texts = _as_texts(documents, heads)
        named = any(document.id for document in documents)
        source = replace(source, named=named, divided=named or len(documents) > 1)
        return cls(source, texts, _as_columns(documents, texts, source.name), [*anomalies, *faults])

    def documents(self) -> list[Document]:
        texts, entities = self.texts, self.entities
        documents = [
            Document(
                head.id if self.source.named else "",
                text,
                genres=head.genres,
                variety=head.variety,
                line=head.line,
                file=head.file,
                contest=self.source.contest,
                metadata=dict(head.metadata),
            )
            for head, text in zip(texts.heads, texts.each(), strict=True)
        ]
        bounds = texts.bounds.tolist()
        for (start, end, readings), number in _with_documents(texts, texts.alts):
            documents[number].alts.append(Alt(start - bounds[number], end - bounds[number], readings))
        for (start, end), number in _with_documents(texts, texts.omitted):
            documents[number].omitted.append((start - bounds[number], end - bounds[number]))

        first_alt = np.searchsorted(texts.alts[:, 0], bounds).tolist()
        rows = np.column_stack(
            [
                entities.start,
                entities.end,
                entities.label,
                entities.detail,
                entities.line,
                entities.alt,
                entities.reading,
            ]
        )
        for (start, end, label, detail_number, line, alt, reading), number in _with_documents(texts, rows):
            start, end = start - bounds[number], end - bounds[number]
            if alt != NO_ALT:
                alt -= first_alt[number]
            detail = entities.details[detail_number]
            gaps = _shifted(detail.gaps, start)
            documents[number].entities.append(
                Entity(start, end, entities.labels[label], detail.id, dict(detail.attributes), line, gaps, alt, reading)
            )
        return documents


def _shifted(spans: tuple[Span, ...], distance: int) -> tuple[Span, ...]:
    if not spans:  # nearly always, and much faster
        return ()
    return tuple((start + distance, end + distance) for start, end in spans)


def _with_documents(texts: Texts, rows: Ints) -> Iterable[tuple[list[int], int]]:
    return zip(rows.tolist(), texts.document_at(rows[:, 0]).tolist(), strict=True)


def _misplaced_region(document: Document) -> str:
    for start, end in *document.omitted, *((alt.start, alt.end) for alt in document.alts):
        if not 0 <= start <= end <= len(document.text):
            return f"the region from {start} to {end} does not lie in the text"
    for before, alt in pairwise([Alt(0, 0, 1), *document.alts]):
        if alt.start < before.start:
            return f"the ALT from {alt.start} to {alt.end} does not come after the one before it, in the text"
        if not 1 <= alt.readings <= limits.READINGS:
            return f"an ALT has 1 to {limits.READINGS:,} readings, but there are {alt.readings:,} in one"
    return ""


def _as_labels(given: Any) -> Labels:
    """Python callers may write one category as a string, and paths as lists."""
    paths = [given] if isinstance(given, str) else given
    return tuple((path,) if isinstance(path, str) else tuple(path) for path in paths if path)


def _gaps_stray(entity: Entity) -> bool:
    edges = [entity.start, *(edge for gap in entity.gaps for edge in gap), entity.end]
    return edges != sorted(edges)


def _as_texts(documents: Sequence[Document], heads: list[Head]) -> Texts:
    bounds = offsets([len(document.text) + 1 for document in documents])
    placed = list(zip(documents, bounds[:-1].tolist(), strict=True))
    alts = [(at + alt.start, at + alt.end, alt.readings) for document, at in placed for alt in document.alts]
    omitted = [(at + start, at + end) for document, at in placed for start, end in sorted(document.omitted)]
    return Texts(
        "".join([document.text.replace(END, " ") + END for document in documents]),
        bounds,
        heads,
        np.array(alts, np.int64).reshape(-1, 3),
        np.array(omitted, np.int64).reshape(-1, 2),
    )


def _as_columns(documents: Sequence[Document], texts: Texts, name: str) -> Entities:
    rows = [entity for document in documents for entity in document.entities]
    owner = np.repeat(np.arange(len(documents)), [len(document.entities) for document in documents])
    start = ints([row.start for row in rows])
    end = ints([row.end for row in rows])
    reading = ints([row.reading for row in rows])
    first_alt = offsets([len(document.alts) for document in documents])
    alt = ints([row.alt for row in rows])
    alt = np.where(alt == NO_ALT, NO_ALT, alt + first_alt[owner])

    def refuse(faulty: Bools, cause: str) -> None:
        if faulty.any():
            first = faulty.argmax()
            row, head = rows[first], texts.heads[owner[first]]
            message = f"the entity from {row.start} to {row.end} {cause} of document {head.id}"
            raise InputError(message, head.file or name, row.line)

    refuse((start < 0) | (end < start) | (end >= np.diff(texts.bounds)[owner]), "does not lie in the text")
    unknown_alt = (alt != NO_ALT) & ((alt < first_alt[owner]) | (alt >= first_alt[owner + 1]))
    readings_of = np.append(texts.alts[:, 2], 1)  # NO_ALT looks up the last: plain text has one reading
    unknown_reading = (reading < 0) | (reading >= readings_of[np.where(unknown_alt, NO_ALT, alt)])
    refuse(unknown_alt | unknown_reading, "is in a reading that no ALT has")
    stray_gaps = np.array([bool(row.gaps) and _gaps_stray(row) for row in rows], bool)
    refuse(stray_gaps, "has gaps out of order, or outside itself, in the text")

    label, labels = numbered([row.labels if type(row.labels) is tuple else _as_labels(row.labels) for row in rows])
    return Entities(
        start=start + texts.bounds[owner],
        end=end + texts.bounds[owner],
        label=label,
        labels=list(map(_as_labels, labels)),
        line=ints([row.line for row in rows]),
        alt=alt,
        reading=reading,
        detail=np.arange(len(rows)),
        details=[Detail(row.id, row.attributes, _shifted(row.gaps, -row.start)) for row in rows],
    ).in_text_order()


def categories_in(collection: Collection) -> set[str]:
    """Folded."""
    entities = collection.entities
    used = np.flatnonzero(np.bincount(entities.label)).tolist()
    return {fold(label[0]) for number in used for label in entities.labels[number]}
