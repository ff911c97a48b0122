"""The alternative readings that MUC writes as attributes."""

import re

from harem.model.documents import NO_ALT, Alt, Document, Entity, Span


def add_muc_readings(document: Document) -> None:
    """MUC's `ALT="text"` is a second reading of the entity, and `STATUS="OPT"` a reading without it."""
    for entity in list(document.entities):
        if entity.alt != NO_ALT or not ("ALT" in entity.attributes or "STATUS" in entity.attributes):
            continue
        spans = _found_within(entity, entity.attributes.pop("ALT", "").split("|"), document.text)
        readings = 1 + len(spans)
        if entity.attributes.get("STATUS", "").upper() == "OPT":
            del entity.attributes["STATUS"]
            readings += 1
        if readings > 1:
            entity.alt = len(document.alts)
            document.alts.append(Alt(entity.start, entity.end, readings))
            document.entities += [
                Entity(start, end, entity.labels, "", entity.attributes, entity.line, alt=entity.alt, reading=reading)
                for reading, (start, end) in enumerate(spans, 1)
            ]


def _found_within(entity: Entity, strings: list[str], text: str) -> list[Span]:
    """The spans of those strings that the entity holds, in any case and spacing."""
    spans = []
    for string in strings:
        pattern = r"\s*".join(map(re.escape, string.split()))
        if pattern and (found := re.search(pattern, text[entity.start : entity.end], re.I)):
            spans.append((entity.start + found.start(), entity.start + found.end()))
    return spans
