"""The layers of inline markup: its labels, and each attribute that holds other labels, as `pred="ORG"` does."""

from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from harem.base.names import fold
from harem.formats.layers.layer import Layer
from harem.formats.layers.names import says_predictions, side_of
from harem.formats.request import Request
from harem.model.collection import Collection, categories_in


def layers_of(marked: Collection, request: Request) -> list[Layer]:
    values = defaultdict(list)
    for detail in marked.entities.details:
        for name, value in detail.attributes.items():
            values[name].append(fold(value))
    named = [name for name in values if says_predictions(name) or "GOLD" in name]
    labels = categories_in(marked) | request.gold_labels() | {value for name in named for value in values[name]}
    others = [
        Layer(partial(relabelled, marked, name), "attribute", name.lower(), side=side_of(name))
        for name, own in values.items()
        if name in named or _are_labels(own, labels)
    ]
    return [Layer(lambda: marked, "markup", "labels"), *others] if others else [Layer(lambda: marked)]


def _are_labels(values: list[str], labels: set[str]) -> bool:
    given = [value for value in values if value not in ("", "o")]
    return 2 * sum(value in labels for value in given) > len(given)


def relabelled(marked: Collection, name: str) -> Collection:
    """An element without the attribute is no entity of its layer."""
    documents = [
        replace(
            document,
            entities=[
                replace(entity, labels=label)
                for entity in document.entities
                if (label := str(entity.attributes.get(name) or "").strip()) not in ("", "O")
            ],
        )
        for document in marked.documents()
    ]
    return replace(Collection.of(documents, marked.source), source=marked.source, anomalies=marked.anomalies)
