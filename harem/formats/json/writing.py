"""JSON Lines, which hold the whole model."""

from typing import Any

import msgspec

from harem.formats.dialect import Losses, Target
from harem.formats.json.facts import METADATA_KEY
from harem.model.documents import NO_ALT, Document, Entity


def written(documents: list[Document], target: Target, losses: Losses) -> str:
    return msgspec.json.Encoder().encode_lines(map(record, documents)).decode()


def record(document: Document) -> dict[str, Any]:
    spans = [_span(entity, document.text) for entity in document.entities]
    more = {name: getattr(document, name) for name in ("alts", "omitted", "genres", "variety", "contest", "faults")}
    return {
        **({"id": document.id} if document.id else {}),
        "text": document.text,
        "spans": spans,
        **{name: value for name, value in more.items() if value and (name, value) != ("contest", "exact")},
        **({METADATA_KEY: document.metadata} if document.metadata else {}),
    }


def _span(entity: Entity, text: str) -> dict[str, Any]:
    labels = ((entity.labels,),) if isinstance(entity.labels, str) else entity.labels
    span: dict[str, Any] = {"start": entity.start, "end": entity.end, "text": text[entity.start : entity.end]}
    if labels:
        span["label"] = labels[0][0]
    if sum(map(len, labels)) > 1:
        span["labels"] = labels
    span |= {name: value for name in ("id", "attributes", "gaps") if (value := getattr(entity, name))}
    return span if entity.alt == NO_ALT else span | {"alt": entity.alt, "reading": entity.reading}
