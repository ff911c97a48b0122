"""Fitting a document to a format that cannot hold all of it."""

from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from harem.model import NO_ALT, Alt, Document, Entity
from harem.writers import Losses


def with_one_reading(document: Document, losses: Losses, fits: Callable[[Alt], bool] = lambda alt: False) -> Document:
    """An ALT that does not fit keeps the first of its readings with most entities."""
    sizes = Counter((entity.alt, entity.reading) for entity in document.entities)
    numbers, readings = {NO_ALT: NO_ALT}, {}
    for number, alt in enumerate(document.alts):
        if fits(alt):
            numbers[number] = len(numbers) - 1
        else:
            readings[number] = max(range(alt.readings), key=lambda reading: sizes[number, reading])
    losses.add("ALTs (the reading with most entities is kept)", len(readings))
    entities = [
        replace(entity, alt=numbers[entity.alt]) if entity.alt in numbers else replace(entity, alt=NO_ALT, reading=0)
        for entity in document.entities
        if readings.get(entity.alt, entity.reading) == entity.reading
    ]
    return replace(document, entities=entities, alts=[document.alts[number] for number in numbers if number != NO_ALT])


def with_text(document: Document, losses: Losses) -> list[Entity]:
    """The entities that cover something, outer ones first."""
    entities = [entity for entity in document.entities if document.text[entity.start : entity.end].strip()]
    losses.add("entities that cover no text (left out)", len(document.entities) - len(entities))
    return sorted(entities, key=lambda entity: (entity.start, -entity.end))


def count_gaps(document: Document, losses: Losses) -> None:
    losses.add(
        "discontinuous entities (written without their gaps)", sum(bool(each.gaps) for each in document.entities)
    )


def count_facts(document: Document, losses: Losses, omitted: bool = True) -> None:
    losses.add("documents' genres and varieties", bool(document.genres or document.variety))
    losses.add("omitted regions (their text will be scored)", omitted * len(document.omitted))
