"""A service counts offsets in the unit that it was asked for, and does not say which. Its quotations show it."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from harem.formats.json.passages import Passage
from harem.formats.plausibility import conventions


class Unit(NamedTuple):
    name: str
    places: Callable[[str], dict[int, int]]
    """For each offset in this unit, that in code points."""


def _counted_in(unit: conventions.Unit) -> Unit:
    def places(text: str) -> dict[int, int]:
        sizes = (conventions.size_in(unit, character) for character in text)
        return {count: place for place, count in enumerate(accumulate(sizes, initial=0))}

    return Unit(unit, places)


def _in_graphemes(text: str) -> dict[int, int]:
    import regex

    return {count: found.start() for count, found in enumerate(regex.finditer(r"\X", text))}


BYTES = _counted_in("bytes")
UTF16 = _counted_in("UTF-16 units")
GRAPHEMES = Unit("text elements", _in_graphemes)


def as_code_points(passages: list[Passage], units: Sequence[Unit]) -> str:
    """Move the spans by the unit that puts most quotations in place, and say which. The shared check comes after."""
    if not units:
        return ""
    wide = [each for each in passages if each.spans and each.text and (not each.text.isascii() or "\r" in each.text)]
    fewest = sum(_starts(each, None) is None for each in wide)
    best, moves = "", []
    for unit in units:
        if not fewest:
            break
        starts = [_starts(each, unit) for each in wide]
        if (misfits := starts.count(None)) < fewest:
            fewest, best, moves = misfits, f"offsets in {unit.name}", starts
    for passage, own in zip(wide, moves, strict=False):
        for span, start in zip(passage.spans or (), own or (), strict=False):
            span.start, span.end = start, start + len(span.quote)
    return best


def _starts(passage: Passage, unit: Unit | None) -> list[int] | None:
    """In code points, if each span's quotation begins there."""
    text, spans = passage.text or "", passage.spans or ()
    places = unit.places(text) if unit else None
    starts = [span.start if places is None else places.get(span.start, -1) for span in spans]
    for span, start in zip(spans, starts, strict=True):
        if start < 0 or not span.quote or not text.startswith(span.quote, start):
            return None
        if not unit and span.end - start != len(span.quote):
            return None
    return starts
