"""A text as classes of characters, with case, accents and spacing set aside."""

import unicodedata
from functools import cache, cached_property

import numpy as np

from harem.arrays import Bools, Ints, chained, offsets

SPACE, SILENT, SYMBOL, LETTER, IDEOGRAPH = range(5)
"""Silent characters are combining accents and invisible marks: decomposed text reads like composed text."""
_FIRST_IDEOGRAPH = 0x2E80


@cache
def _traits(code: int) -> tuple[int, int]:
    """A character's class, and the character that it is compared as."""
    character = chr(code)
    category = unicodedata.category(character)
    if character.isspace():
        return SPACE, code
    if 0x300 <= code <= 0x36F or category == "Cf":
        return SILENT, code
    if not character.isalnum() and category[0] != "M":
        return SYMBOL, code
    if code >= _FIRST_IDEOGRAPH:
        return IDEOGRAPH, code
    return LETTER, ord(unicodedata.normalize("NFD", character.casefold())[0])


def code_points(text: str) -> Ints:
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class Characters:
    """`visible` characters are those left when spacing is squeezed out; a *rank* is a place among them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._codes = code_points(text)
        rare = self._codes[self._codes > 127]
        present = [*range(128), *np.flatnonzero(np.bincount(rare)).tolist()]
        self._table = np.zeros((2, present[-1] + 1), np.uint32)
        self._table[:, present] = np.array([_traits(code) for code in present]).T
        self.classes: Ints = self._table[0].astype(np.uint8).take(self._codes)
        self.visible: Bools = self.classes > SILENT

    @cached_property
    def places(self) -> Ints:
        """The offset of each visible character."""
        return np.flatnonzero(self.visible).astype(np.int32)

    @cached_property
    def _ranks(self) -> Ints:
        ranks = np.zeros(len(self.visible) + 1, np.int32)
        np.cumsum(self.visible, out=ranks[1:])
        return ranks

    def rank(self, places: Ints) -> Ints:
        """How many visible characters come before each offset."""
        return self._ranks[places].astype(np.int64)

    @cached_property
    def folded(self) -> Ints:
        return self._table[1].take(self._codes[self.visible])

    @cached_property
    def squeezed(self) -> str:
        return self.folded.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")

    def offsets_of(self, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
        """The spans that hold the visible characters from each `first` up to its `stop`."""
        start = self.places[first].astype(np.int64)
        end = np.where(stop > first, self.places[stop - 1] + 1, start)
        return start, end + ((stop > first) & (self.classes[end] == SILENT))

    def _openings(self, inside: Bools, cuts: Ints) -> Bools:
        """Where each run of `inside` characters begins, with runs also cut at the given offsets."""
        heard = np.flatnonzero(self.classes != SILENT) if (self.classes == SILENT).any() else slice(None)
        opens = np.zeros(len(inside), bool)
        opens[heard] = np.diff(inside[heard], prepend=False)
        opens[cuts] = True
        return opens & inside

    def word_starts(self, cuts: Ints) -> Ints:
        """The offset of each word: a run of letters and digits."""
        return np.flatnonzero(self._openings(self.classes >= LETTER, cuts))

    def token_starts(self, cuts: Ints) -> Ints:
        """The rank of each token, then the end. Symbols and ideographs are tokens by themselves."""
        letters = self.classes == LETTER
        opens = (self._openings(letters, cuts) | ~letters)[self.visible]
        return np.append(np.flatnonzero(opens), len(opens))


_POWERS = np.cumprod(np.full(64, 0x9E3779B97F4A7C15, np.uint64))


class Tokens:
    """A text's tokens, each as a number that is equal for equal tokens."""

    def __init__(self, characters: Characters, cuts: Ints) -> None:
        self.starts = characters.token_starts(cuts)
        self.sizes = np.diff(self.starts)
        within = np.arange(self.starts[-1], dtype=np.int32) - np.repeat(self.starts[:-1].astype(np.int32), self.sizes)
        terms = _POWERS[within.astype(np.uint8) & 63]
        terms *= characters.folded
        hashes = np.add.reduceat(terms, self.starts[:-1])
        self.ids: Ints = ((hashes + self.sizes.astype(np.uint64)) >> np.uint64(4)).astype(np.int64)
        self.places = characters.places[self.starts[:-1]].astype(np.int64)
        self.is_word: Bools = characters.classes[self.places] >= LETTER

    def at(self, ranks: Ints) -> Ints:
        """The first token that begins at or after each rank."""
        return np.searchsorted(self.starts, ranks)

    def covered(self, first: Ints, stop: Ints) -> tuple[Bools, Bools]:
        """Which tokens lie in the spans between these ranks, and which continue one."""
        size = len(self.starts) + 1
        opens, closes = self.at(first[stop > first]), self.at(stop[stop > first])
        closing = np.bincount(closes, minlength=size)
        inside, continuing = (offsets(np.bincount(opens + n, minlength=size) - closing)[1:] > 0 for n in (0, 1))
        return inside, continuing


def anchors(a: Ints, b: Ints, length: int, unique: bool = True) -> tuple[Ints, Ints]:
    """Where sequences of `length` tokens occur in both a and b, in a's order: once in each, or first."""

    def sequences(ids: Ints) -> tuple[Ints, Ints]:
        size = max(len(ids) - length + 1, 0)
        hashes = np.zeros(size, np.uint64)
        for step in range(length):
            hashes = chained(hashes, ids[step : step + size])
        values, places, counts = np.unique(hashes, return_index=True, return_counts=True)
        return (values[counts == 1], places[counts == 1]) if unique else (values, places)

    (in_a, at_a), (in_b, at_b) = sequences(a), sequences(b)
    _, from_a, from_b = np.intersect1d(in_a, in_b, assume_unique=True, return_indices=True)
    order = np.argsort(at_a[from_a])
    return at_a[from_a][order], at_b[from_b][order]
