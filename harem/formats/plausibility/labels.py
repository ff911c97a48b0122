"""Labels that show a wrong reader, and `O`, which is no label."""

import re

import numpy as np
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.wording import counted, excerpt
from harem.formats.request import Request
from harem.model.collection import Collection
from harem.model.documents import Anomaly

_WRONG = {
    "a list of tags": re.compile(r"""[\s|;,+](?:O(?:[\s|;,+]|$)|[BIESLU]-[^\W\d])|^\[\s*['"\d-]"""),
    "the number of a span": re.compile(r"\[\d+\]|^\d+:\w"),
    "a confidence": re.compile(r"\w \([01]\.\d+\)$"),
    "a bracket that opens or closes a span": re.compile(r"^\(\w+[*)]|^\*\)"),
}


def check_labels(collection: Collection) -> None:
    entities = collection.entities
    used = np.flatnonzero(np.bincount(entities.label)).tolist()
    numbers = {name: number for number in used for label in entities.labels[number] for name in label}
    for name, number in numbers.items():
        for what, pattern in _WRONG.items():
            if pattern.search(name):
                row = int(np.argmax(entities.label == number))
                head = collection.texts.heads[collection.texts.document_at(entities.start[row])]
                cause = f"the label “{excerpt(name)}” holds {what}, so this is in no format that harem reads"
                raise InputError(cause, head.file, int(entities.line[row]))


def without_outside(collection: Collection, request: Request) -> Collection:
    """Less the spans labelled `O`. It is a category only where a prefix says so, as in `B-O`."""
    entities = collection.entities
    outside = [number for number, labels in enumerate(entities.labels) if labels == (("O",),)]
    if not outside or collection.source.tokenised or "o" in request.gold_labels():
        return collection
    dropped = np.isin(entities.label, outside)
    message = f"O is no label; left out: {counted(int(dropped.sum()), 'span')}"
    anomaly = Anomaly("label-o", message, collection.source.name, int(entities.line[dropped.argmax()]))
    return replace(
        collection, entities=entities.take(np.flatnonzero(~dropped)), anomalies=[*collection.anomalies, anomaly]
    )
