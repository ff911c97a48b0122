"""Strings that an entity corpus labels differently, or leaves unlabelled, in like contexts."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from harem.base.arrays import Ints, expand_ranges, extend_hashes, marked, offsets, piece_at
from harem.base.names import unspaced
from harem.base.wording import Context
from harem.model.collection import Collection
from harem.model.documents import categories_of
from harem.text.characters import Characters, Tokens
from harem.text.units import line_starts, token_starts

UNLABELLED = "O"
_LONGEST = 12
_WEIGHTS = (0.25, 1, 1, 3)
"""What an occurrence counts for: anywhere, after the same token, before the same token, between the same two."""


class Suspect(Struct):
    file: str
    line: int
    token: str
    tag: str
    suggestion: str
    score: float
    context: Context


class _Occurrence(NamedTuple):
    first: int
    stop: int
    categories: tuple[str, ...]
    line: int = 0


class Dispute(NamedTuple):
    """A string, by its offsets, that like contexts label in another way. Only an entity's line is known."""

    start: int
    end: int
    line: int
    tag: str
    suggestion: str
    score: float


def inconsistent_entities(collection: Collection) -> list[Suspect]:
    texts, lines, suspects = collection.texts, _Lines(collection), []
    for start, end, line, tag, suggestion, score in disputes(collection):
        context, file = Context.of(texts.text, start, end), texts.heads[texts.document_at(start)].file
        place = file or collection.source.name, line or lines.at(start)
        suspects.append(Suspect(*place, context.text, tag, suggestion, score, context))
    return sorted(suspects, key=lambda each: (-each.score, each.file, each.line))


def disputes(collection: Collection) -> list[Dispute]:
    texts, entities = collection.texts, collection.entities
    letters = Characters(texts.text)
    tokens = Tokens(letters, np.append(entities.start, entities.end))
    first, stop = tokens.at(letters.rank(entities.start)), tokens.at(letters.rank(entities.end))
    ids, ends = tokens.ids.tolist(), letters.places[tokens.starts[1:] - 1] + 1
    omitted = marked(expand_ranges(*np.searchsorted(tokens.places, texts.omitted.T))[1], len(ids))

    def spelling(a: int, b: int) -> str:
        return unspaced(texts.text[tokens.places[a] : ends[b - 1]])

    strings: dict[str, dict[int, _Occurrence]] = {}
    for a, b, label, line in zip(
        first.tolist(), stop.tolist(), entities.label.tolist(), entities.line.tolist(), strict=True
    ):
        if a < b and not omitted[a] and (categories := categories_of(entities.labels[label])):
            own = strings.setdefault(spelling(a, b), {})
            before = own[a].categories if a in own else ()  # in another reading of an ALT
            own[a] = _Occurrence(a, b, tuple(dict.fromkeys(before + categories)), line)
    free = ~(omitted | tokens.covered(letters.rank(entities.start), letters.rank(entities.end))[0][: len(ids)])
    for a, b in _repeats(tokens.ids, first, stop, free):
        if (own_or_none := strings.get(spelling(a, b))) is not None:
            own_or_none[a] = _Occurrence(a, b, (UNLABELLED,))

    found = []
    for occurrences in strings.values():
        for each, suggestion, score in _outvoted(list(occurrences.values()), ids):
            start, end = int(tokens.places[each.first]), int(ends[each.stop - 1])
            found.append(Dispute(start, end, each.line, "|".join(each.categories), suggestion, round(score, 2)))
    return found


def _repeats(ids: Ints, first: Ints, stop: Ints, free: Ints) -> list[tuple[int, int]]:
    """The spans outside every entity whose tokens are those of some entity."""
    found, hashes, clear = [], np.zeros(len(ids), np.uint64), offsets(free)
    for length in range(1, min(_LONGEST, len(ids)) + 1):
        size = len(ids) - length + 1
        hashes = extend_hashes(hashes[:size], ids[length - 1 :])
        starts = np.flatnonzero(clear[length:] - clear[:size] == length)
        found += [
            (a, a + length) for a in starts[np.isin(hashes[starts], hashes[first[stop - first == length]])].tolist()
        ]
    return found


def _outvoted(occurrences: list[_Occurrence], ids: list[int]) -> list[tuple[_Occurrence, str, float]]:
    """Those whose like contexts speak for another label more than for their own."""
    if len({each.categories for each in occurrences}) < 2:
        return []

    def contexts(each: _Occurrence) -> list[tuple[int | None, int | None]]:
        left, right = ids[each.first - 1], ids[each.stop]
        return [(None, None), (left, None), (None, right), (left, right)]

    votes = Counter((context, name) for each in occurrences for context in contexts(each) for name in each.categories)
    names, found = dict.fromkeys(name for each in occurrences for name in each.categories), []
    for each in occurrences:
        own = contexts(each)
        support = {
            name: sum(
                weight * (votes[context, name] - (name in each.categories))
                for weight, context in zip(_WEIGHTS, own, strict=True)
            )
            for name in names
        }
        rivals = [
            name for name in names if name not in each.categories and (votes[own[1], name] or votes[own[2], name])
        ]
        if rivals and support[best := max(rivals, key=support.__getitem__)] > (
            ours := max(support[name] for name in each.categories)
        ):
            found.append((each, best, math.log((support[best] + 0.5) / (ours + 0.5))))
    return found


class _Lines:
    """The line of the file for any place in the text, counted from the nearest entity of its document."""

    def __init__(self, collection: Collection) -> None:
        self.texts, self.entities = collection.texts, collection.entities
        self.breaks = line_starts(self.texts)
        if collection.source.format == "columns":  # a line for each token, and a blank one after each sentence
            self.breaks = np.sort(np.append(self.breaks, token_starts(self.texts, True)))
        self.counts = collection.source.format not in ("json", "brat")

    def at(self, offset: int) -> int:
        document, after = self.texts.document_at(offset), int(np.searchsorted(self.entities.start, offset))
        near = [
            row
            for row in (after - 1, after)
            if 0 <= row < len(self.entities) and self.texts.document_at(self.entities.start[row]) == document
        ]
        if not near or not self.counts:
            return self.texts.heads[document].line
        row = min(near, key=lambda row: abs(self.entities.start[row] - offset))
        return int(
            self.entities.line[row] + piece_at(self.breaks, offset) - piece_at(self.breaks, self.entities.start[row])
        )
