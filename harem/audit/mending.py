"""Applying changes of tags so that each entity changes whole, and stays well formed."""

from dataclasses import dataclass, field

import numpy as np

from harem.audit.entity_tags import NO_ENTITY, EntityTags, Notation, Tag, chunked, letters_in, mark_entities
from harem.base.arrays import Ints, expand_ranges, ints, marked, offsets
from harem.formats.tagged import Tagged


@dataclass
class Changes:
    """New tags, by token."""

    particular: dict[int, str] = field(default_factory=dict)
    """From a row of suspects, or a rule that names the word."""
    general: dict[int, str] = field(default_factory=dict)
    """From a rule for every word with some tag. Only these can change the column's scheme or notation."""
    edges: set[int] = field(default_factory=set)
    """Tokens that must not join the entity before them."""


def _replaced(tags: list[str], new: dict[int, str]) -> list[str]:
    return [new.get(token, tag) for token, tag in enumerate(tags)]


def applied(corpus: Tagged, tags: list[str], changes: Changes, translating: bool = False) -> list[str]:
    """In `translating` to another tag set, an entity that was ill-formed stays so, or there would be no way back."""
    renamed = _replaced(tags, changes.general)
    asked = _replaced(renamed, changes.particular)
    if not (mark_entities(tags) and mark_entities(renamed)):
        return asked
    old, notation = EntityTags(corpus, tags), Notation(renamed)
    new = notation.read_all(asked)
    is_converted = any(new[n].label and new[n].letter != old.tags[n].letter for n in changes.general)
    for token in changes.particular:
        if new[token].label and not new[token].letter:  # a label alone keeps the token's place in its entity
            is_new_entity = not old.tags[token].label and token - 1 not in changes.particular
            new[token] = Tag("B" if is_new_entity else old.tags[token].letter, new[token].label)
    new = _relabelled_whole(old, new, changes)
    chunks = chunked(new, _cuts(old, new, changes))
    scheme = chunks.scheme if is_converted else old.scheme

    # The neighbours too, since some schemes mark an edge only where two entities touch.
    changed = ints(n for n, tag in enumerate(new) if tag != old.tags[n] or n in changes.particular)
    before = offsets(marked(changed, len(tags)))
    near = before[np.minimum(chunks.stop + 1, len(tags))] > before[np.maximum(chunks.first - 1, 0)]
    letters = letters_in(scheme, chunks, corpus)
    for token in changed.tolist():
        if not new[token].label and token in changes.particular:
            asked[token] = notation.outside
    for token in expand_ranges(chunks.first[near], chunks.stop[near])[1].tolist():
        tag, entity = new[token], old.entity[token]
        keeps_fault = translating and not is_converted and entity != NO_ENTITY and old.ill_formed[entity]
        is_bare = not tag.letter and token not in changes.particular
        if not is_bare or tag.label != asked[token]:
            asked[token] = notation.written(Tag(tag.letter or "I" if keeps_fault else letters[token], tag.label))
    return asked


def _relabelled_whole(old: EntityTags, new: list[Tag], changes: Changes) -> list[Tag]:
    """A token's new label spreads over its entity, or over its part of one that the new letters divide."""
    edges = np.concatenate([old.chunks.first, old.chunks.stop, ints(changes.edges), old.corpus.sentences.starts])
    unlabelled = {tag: Tag(tag.letter, tag.label and "any") for tag in set(new)}
    parts, new = chunked([unlabelled[tag] for tag in new], edges), list(new)
    for first, stop in zip(parts.first.tolist(), parts.stop.tolist(), strict=True):
        deciding = [n for n in range(first, stop) if n in changes.particular]
        deciding += [n for n in range(first, stop) if n in changes.general]
        if label := next((new[n].label for n in deciding if new[n].label != old.tags[n].label), ""):
            for token in range(first, stop):
                if token not in changes.particular:
                    new[token] = Tag(new[token].letter, label)
    return new


def _cuts(old: EntityTags, new: list[Tag], changes: Changes) -> Ints:
    """Two entities that touch stay two when their labels become one, unless a change to that very place joins them."""
    kept = [
        first
        for first in old.chunks.first[~old.ill_formed].tolist()
        if all(n not in changes.particular and new[n].letter == old.tags[n].letter for n in (first - 1, first))
    ]
    return np.concatenate([old.corpus.sentences.starts, ints(kept), ints(changes.edges)])
