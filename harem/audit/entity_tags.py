"""A column of entity tags in any scheme and spelling, read as whole entities."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Bools, Ints, expand_ranges, ints, marked, numbered
from harem.formats.layers.layer import Nature, nature_of_tags
from harem.formats.tagged import Tagged
from harem.model.schemes import Chunks, Decoder, encode, split_tag

NO_ENTITY = -1
_LETTER = re.compile(r"^[BIESLUMbieslum](?=-.)|^[BIESLUM](?=_.)|(?<=.[-_])[BIESLUM]$")
"""A tag's place in its entity, as in `B-PER`, `B_PER` and `PER-B`."""
_LONE_LETTER = re.compile(r"^[BIESLUM]$")
_NAMELESS = split_tag("B")[1]


class Tag(NamedTuple):
    """Outside an entity, both are empty. A bare label has no letter."""

    letter: str
    label: str


OUTSIDE = Tag("", "")


def _are_lone_letters(tags: set[str]) -> bool:
    """B, I and O, as a corpus with one kind of entity has them."""
    return "O" in tags and not tags.isdisjoint("BI") and all(map(_LONE_LETTER.match, tags - {"O"}))


def mark_entities(tags: Iterable[str]) -> bool:
    """Only the whole column can tell: `S` alone may be a noun, and `O` a pronoun."""
    counts = Counter(tags)
    if _are_lone_letters(set(counts)) or nature_of_tags(counts) is not Nature.OTHER:
        return True
    inside = [tag for tag in counts if tag != "O"]
    letters = {found[0] for tag in inside if (found := _LETTER.search(tag))}
    return "B" in letters and all(map(_LETTER.search, inside))


class Notation:
    """How a column spells its tags."""

    def __init__(self, tags: Iterable[str]) -> None:
        names = [name for name, _ in Counter(tags).most_common()]
        self.has_labels = not _are_lone_letters(set(names))
        self._pattern = _LETTER if self.has_labels else _LONE_LETTER
        self._model = next(filter(None, map(self._pattern.search, names)), None)
        unlettered = [name for name in names if not self._pattern.search(name)]
        outside = [name for name in unlettered if name == "0" or not split_tag(name)[1]]
        if self._model and len(unlettered) == 1:  # its own word, such as `None`
            outside = unlettered
        self.outside = outside[0] if outside else "O"

    def read(self, tag: str) -> Tag:
        if tag == self.outside or not split_tag(tag)[1]:
            return OUTSIDE
        if not (found := self._pattern.search(tag)):
            return Tag("", tag)
        label = tag[: found.start() - 1] if found.start() else tag[2:]
        return Tag(found[0].upper(), label or _NAMELESS)

    def written(self, tag: Tag) -> str:
        if not (tag.label and self._model):
            return tag.label or self.outside
        letter, model = tag.letter.lower() if self._model[0].islower() else tag.letter, self._model.string
        if not self.has_labels:
            return letter
        return tag.label + model[-2] + letter if self._model.start() else letter + model[1] + tag.label

    def read_all(self, tags: Sequence[str]) -> list[Tag]:
        known = {tag: self.read(tag) for tag in set(tags)}
        return [known[tag] for tag in tags]


def chunked(tags: Sequence[Tag], cuts: Ints) -> Chunks:
    """Read leniently. No entity goes on from the token before a cut."""
    numbers, kinds = numbered(tags)
    usual = [f"{letter or 'I'}-{label}" if label else "O" for letter, label in kinds]
    return Decoder("", False, quiet=True).decode(numbers, usual, cuts, lambda tokens: tokens)


def letters_in(scheme: str, chunks: Chunks, corpus: Tagged) -> list[str]:
    """The letter that a scheme gives each token of an entity."""
    names = [""] * len(chunks.labels)
    tags = encode(chunks.first, chunks.stop, chunks.label, names, len(corpus), corpus.sentences.starts, scheme or "IO")
    return [tag[0] for tag in tags]


class EntityTags:
    def __init__(self, corpus: Tagged, written: list[str], like: "EntityTags | None" = None) -> None:
        """The notation and the scheme are those of `like`, or else the column's own."""
        self.corpus, self.written = corpus, written
        self.notation: Notation = like.notation if like else Notation(written)
        self.tags = self.notation.read_all(written)
        self.chunks = chunked(self.tags, corpus.sentences.starts)
        self.scheme: str = like.scheme if like else self.chunks.scheme
        self.entity = np.full(len(written), NO_ENTITY)
        owners, tokens = expand_ranges(self.chunks.first, self.chunks.stop)
        self.entity[tokens] = owners

    def extent(self, entity: int) -> range:
        return range(self.chunks.first[entity], self.chunks.stop[entity])

    @cached_property
    def labels(self) -> set[str]:
        return {tag.label for tag in self.tags} - {""}

    @cached_property
    def letters(self) -> list[str]:
        """As they should be."""
        return letters_in(self.scheme, self.chunks, self.corpus)

    @cached_property
    def ill_formed(self) -> Bools:
        """For each entity."""
        wrong = ints(token for token, tag in enumerate(self.tags) if tag.letter not in ("", self.letters[token]))
        return marked(self.entity[wrong], len(self.chunks.first))

    @property
    def faults(self) -> Ints:
        """The first token of each ill-formed entity."""
        return self.chunks.first[self.ill_formed]

    def described(self, tokens: range, mended: bool = False) -> str:
        """The label of an entity, or O; for any other stretch, or an ill-formed one, the tag of each token."""
        entity = int(self.entity[tokens[0]])
        if not any(self.tags[token].label for token in tokens):
            return self.notation.outside
        is_whole = entity != NO_ENTITY and self.extent(entity) == tokens
        if is_whole and self.notation.has_labels and (mended or not self.ill_formed[entity]):
            return self.tags[tokens[0]].label
        if mended:
            return " ".join(self.notation.written(Tag(self.letters[n], self.tags[n].label)) for n in tokens)
        return " ".join(self.written[tokens.start : tokens.stop])
