"""How like the gold a layer of a run is: a run often keeps the gold beside its own answers."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Bools, Ints, piece_at
from harem.base.errors import InputError
from harem.base.names import fold, unspaced
from harem.model.collection import END, Collection
from harem.model.pieces import rearranged
from harem.text.characters import Characters
from harem.text.moving import edges
from harem.text.moving.move import move
from harem.text.pairing.pair import pair, with_the_golds_tokens
from harem.text.units import Spans, line_starts

Marks = Counter[tuple[object, ...]]
"""A collection's entities, each as something that another file's copy of it would share."""


class Likeness(NamedTuple):
    precision: float
    recall: float

    @property
    def is_copy(self) -> bool:
        return self.precision == self.recall == 1

    @property
    def is_close(self) -> bool:
        """It may be a copy that has suffered a little, or a very good run."""
        return self.precision >= 0.95 and self.recall >= 0.9

    @property
    def is_near(self) -> bool:
        """It may be an older form of the gold, or a good run."""
        return min(self) > 0.8


def likeness(gold: Collection, layer: Collection) -> Likeness:
    """On the text that both have, since the run may have reordered, cut, added to or misspelt it."""
    layer, _ = with_the_golds_tokens(gold, layer)
    try:
        pieces, _ = pair(gold, layer)
    except InputError:
        return Likeness(0, 0)
    paired = rearranged(layer.texts, pieces, gold.texts.heads)
    run = Collection(layer.source, paired.texts, paired.carry(layer.entities)[0])
    tokenised = gold.source.tokenised and layer.source.tokenised
    run_places, gold_places = _moved(run, gold, tokenised), _moved(gold, run, tokenised)
    gold_marks = _marks(gold, (gold.entities.start, gold.entities.end))
    run_marks = _marks(run, run_places)
    shared = set(gold_marks) & set(run_marks)
    if not shared:
        return Likeness(0, 0)
    # An entity that differs counts only if the other side has all its words, and not just what a cut has left.
    in_run = _are_whole(gold, gold_places, run) & _are_alike(gold, gold_places, run)
    missed = in_run & [mark not in shared for mark in gold_marks]
    is_cut = np.isin(run_places[0], gold.entities.start[~in_run])
    added = _are_whole(run, run_places, gold) & ~is_cut & [mark not in shared for mark in run_marks]
    # Of two equal sentences that the gold annotates differently, the run may hold either.
    missed &= ~_in_repeated_lines(gold, gold.entities.start)
    added &= ~_in_repeated_lines(gold, run_places[0])
    return Likeness(len(shared) / (len(shared) + added.sum()), len(shared) / (len(shared) + missed.sum()))


def _in_repeated_lines(gold: Collection, places: Ints) -> Bools:
    """Whether each place is in a line that the gold has again, with other entities."""
    starts = line_starts(gold.texts)
    lines = gold.texts.text.replace(END, "\n").split("\n")
    owners = piece_at(starts, gold.entities.start)
    marks: list[list[tuple[int, int, str]]] = [[] for _ in lines]
    relative = gold.entities.start - starts[owners], gold.entities.end - starts[owners]
    for owner, mark in zip(owners.tolist(), _marks(gold, relative), strict=True):
        marks[owner].append(mark)
    annotations = Counter(line for line, _ in set(zip(lines, map(tuple, marks), strict=True)))
    return np.array([annotations[line] > 1 for line in lines], bool)[piece_at(starts, places)]


def _moved(side: Collection, onto: Collection, tokenised: bool) -> Spans:
    known, spans = ((each.entities.start, each.entities.end) for each in (onto, side))
    start, end, _, _ = move(onto.texts, Characters(onto.texts.text), known, side.texts, spans, tokenised)
    return start, end


def _marks(side: Collection, places: Spans) -> list[tuple[int, int, str]]:
    return list(zip(places[0].tolist(), places[1].tolist(), _categories(side), strict=True))


def _are_whole(side: Collection, places: Spans, other: Collection) -> Bools:
    """Whether each entity has a place in the other text, and one that is not just its beginning."""
    pairs = zip(_words(side), _words(other, places), strict=True)
    return np.array([words == found or not words.startswith(found) for words, found in pairs], bool)


def _are_alike(side: Collection, places: Spans, other: Collection) -> Bools:
    """An entity of a sentence that the other side lacks may have been put on any words."""
    return np.array(list(map(edges.likeness, _words(side), _words(other, places)))) > 0


def same_entities(one: Collection, other: Collection) -> bool:
    """Of two layers of one file, which may hold its text in different ways."""
    if one.texts.text == other.texts.text:
        return _by_offsets(one) == _by_offsets(other)
    return _by_words(one) == _by_words(other)


def _categories(collection: Collection) -> list[str]:
    names = [fold(labels[0][0]) if labels else "" for labels in collection.entities.labels]
    return [names[number] for number in collection.entities.label.tolist()]


def _words(collection: Collection, places: Spans | None = None) -> list[str]:
    start, end = places or (collection.entities.start, collection.entities.end)
    return [fold(unspaced(collection.texts.text[a:b])) for a, b in zip(start.tolist(), end.tolist(), strict=True)]


def _by_words(collection: Collection) -> Marks:
    return Counter(zip(_words(collection), _categories(collection), strict=True))


def _by_offsets(collection: Collection) -> Marks:
    entities = collection.entities
    labels = [entities.labels[number] for number in entities.label.tolist()]
    return Counter(zip(entities.start.tolist(), entities.end.tolist(), labels, strict=True))
