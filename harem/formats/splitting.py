"""Dividing a corpus into train, dev and test."""

import random
import re
from fractions import Fraction

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Ints, ints, numbered
from harem.base.errors import InputError
from harem.base.wording import counted
from harem.formats.columns.writing import SENTENCE_BREAK
from harem.model.collection import Collection
from harem.model.documents import Document
from harem.model.ids import written_id
from harem.model.pieces import Pieces, rearranged
from harem.text.units import unit_starts

Shares = dict[str, Fraction]
_PARTS = {2: ("train", "test"), 3: ("train", "dev", "test")}
_NUMBER = re.compile(r"\d{1,12}(?:\.\d{0,20})?|\.\d{1,20}")


def shares_of(proportions: str) -> Shares:
    """
    >>> shares_of("75,25")
    {'train': Fraction(3, 4), 'test': Fraction(1, 4)}
    """
    written = re.split(r"\s*[,;:/]\s*|\s+", proportions.replace("%", "").strip())
    if len(written) not in _PARTS or not all(map(_NUMBER.fullmatch, written)) or not any(map(Fraction, written)):
        raise InputError(f"bad split {proportions!r}: give train, dev and test, as in 80,10,10, or train and test")
    weights = list(map(Fraction, written))
    return {part: weight / sum(weights) for part, weight in zip(_PARTS[len(weights)], weights, strict=True) if weight}


def split(collection: Collection, shares: Shares, seed: int) -> dict[str, Collection]:
    """By document, or by sentence where there are none. Each part keeps the corpus's order."""
    if collection.source.divided:
        return _by_document(collection, shares, seed)
    return _by_sentence(collection, shares, seed)


def numbered_throughout(part: Collection) -> list[Document]:
    """For a format that needs IDs. Documents with none take their place in the corpus, so no two parts share one."""
    return replace(part, source=replace(part.source, named=part.source.divided)).documents()


def _by_document(collection: Collection, shares: Shares, seed: int) -> dict[str, Collection]:
    texts = collection.texts
    # Records that share an ID are pieces of one document, and must not be both trained and tested on.
    whole, ids = numbered([written_id(head.id) for head in texts.heads])
    parts = {}
    for name, drawn in _drawn(len(ids), "document", shares, seed).items():
        numbers = np.flatnonzero(np.isin(whole, drawn))
        chosen = rearranged(texts, Pieces.whole(texts, numbers), [texts.heads[number] for number in numbers])
        parts[name] = Collection(collection.source, chosen.texts, chosen.carry(collection.entities)[0])
    return parts


def _by_sentence(collection: Collection, shares: Shares, seed: int) -> dict[str, Collection]:
    texts, starts = collection.texts, _sentence_starts(collection)
    sentences = Pieces(starts, np.append(starts[1:], len(texts.text)) - 1, np.zeros_like(starts))
    parts = {}
    for name, drawn in _drawn(len(starts), "sentence", shares, seed).items():
        chosen = rearranged(texts, sentences.take(drawn), texts.heads)
        parts[name] = Collection(collection.source, chosen.texts, chosen.carry(collection.entities)[0])
    return parts


def _sentence_starts(collection: Collection) -> Ints:
    """Its lines, unless it is all on one. Nothing that is annotated is cut."""
    texts, entities = collection.texts, collection.entities
    starts = unit_starts(texts, divided=False)
    if len(starts) == 1 and not collection.source.tokenised:
        starts = ints([0, *(each.end() for each in SENTENCE_BREAK.finditer(texts.of(0).rstrip()))])
    opened = np.sort(np.concatenate([entities.start, texts.alts[:, 0], texts.omitted[:, 0]]))
    closed = np.sort(np.concatenate([entities.end, texts.alts[:, 1], texts.omitted[:, 1]]))
    return starts[np.searchsorted(opened, starts) == np.searchsorted(closed, starts)]


def _drawn(count: int, unit: str, shares: Shares, seed: int) -> dict[str, Ints]:
    """The numbers of each part's units."""
    if count < len(shares):
        raise InputError(f"{counted(count, unit)} cannot be split into {len(shares)} parts")
    chance = random.Random(seed)  # of its methods, only `random` is the same in every version of Python
    order = np.argsort([chance.random() for _ in range(count)], kind="stable")
    cuts = np.cumsum(_sizes(count, list(shares.values())))[:-1]
    return {name: np.sort(numbers) for name, numbers in zip(shares, np.split(order, cuts), strict=True)}


def _sizes(count: int, shares: list[Fraction]) -> list[int]:
    """As near to the shares as whole numbers go, with no part empty.

    >>> _sizes(129, list(shares_of("80,10,10").values())), _sizes(3, list(shares_of("80,10,10").values()))
    ([103, 13, 13], [1, 1, 1])
    """
    sizes = [max(1, int(count * share)) for share in shares]
    while step := int(np.sign(count - sum(sizes))):
        movable = [part for part, size in enumerate(sizes) if size + step > 0]
        sizes[max(movable, key=lambda part: step * (count * shares[part] - sizes[part]))] += step
    return sizes
