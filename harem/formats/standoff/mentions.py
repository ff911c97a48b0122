"""What the corpora that give entities by offsets share: checking the offsets, and the layers in attributes."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import Any

from harem.base.wording import counted
from harem.formats.layers.layer import Layer, Nature
from harem.formats.layers.names import says_predictions, side_of
from harem.formats.markup.attributes import relabelled
from harem.formats.plausibility.edges import settle
from harem.formats.plausibility.standoff import Standoff
from harem.formats.request import Request
from harem.model.collection import Collection
from harem.model.documents import Anomaly, Entity, Labels, Span, labels_of
from harem.model.source import Account, Source


def add_mention(
    standoff: Standoff, parts: list[Span], label: str, quote: str | None, line: int, id: str, attributes: dict[str, Any]
) -> None:
    """An entity in one or more parts."""
    start, end = parts[0]
    gaps: tuple[Span, ...] = ()
    if len(parts) > 1:
        ordered = sorted(parts)
        start, end = ordered[0][0], max(end for _, end in parts)
        gaps = tuple((a[1], b[0]) for a, b in pairwise(ordered) if a[1] < b[0])
        quote = quote if ordered == parts else None  # it follows the order in which they are written
    entities = standoff.document.entities
    if quote:
        standoff.quotes[len(entities)] = quote
    entities.append(Entity(start, end, _labels(label), id, attributes, line, gaps))


@lru_cache(1024)
def _labels(label: str) -> Labels:
    """Shared among entities, of which there may be very many."""
    return labels_of(label.strip())


def settled(standoffs: Sequence[Standoff], request: Request, anomalies: Sequence[Anomaly] = ()) -> Collection:
    convention, found = settle(standoffs, request.name, request.role)
    source = Source(request.name, account=Account(offsets=str(convention)))
    return Collection.of([each.document for each in standoffs], source, [*anomalies, *found])


def passed_over(kind: str, what: str, lines: list[int], request: Request) -> list[Anomaly]:
    """A note of the annotations on these lines, if there are any."""
    if not lines:
        return []
    return [Anomaly(kind, f"{what} are left out: {counted(len(lines), 'annotation')}", request.name, lines[0])]


def label_layers(collection: Collection, usual: str, others: Sequence[str] = ()) -> list[Layer]:
    """The labels that the entities have, which come from `usual`; and each attribute, which may hold other labels.

    The `others` are offered even by a file with no entity, since the rest of its folder has them.
    """
    attributes = chain.from_iterable(detail.attributes for detail in collection.entities.details)
    names = dict.fromkeys(chain(attributes, others))
    layers = [Layer(lambda: collection, "label", usual)]
    for name in names:
        if name != usual:
            is_a_side = says_predictions(name) or "gold" in name.lower()
            nature, side = (Nature.ENTITIES, side_of(name)) if is_a_side else (Nature.OTHER, "")
            layers.append(Layer(partial(relabelled, collection, name), "label", name, nature=nature, side=side))
    return layers
