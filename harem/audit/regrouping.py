"""Regrouping the tokens of a corpus as another file has them."""

import numpy as np

from harem.audit.entity_tags import NO_ENTITY, EntityTags, Tag, mark_entities
from harem.base.errors import InputError
from harem.base.files import PathLike, read_text
from harem.formats.copy import Copy
from harem.formats.tagged import Tagged
from harem.scoring.accuracy import grouped

_NO_TAG = "_"


def tokenisation(path: PathLike, encoding: str | None) -> Tagged:
    """A token to a line, with or without a tag."""
    try:
        text = read_text(path)
    except InputError:  # the corpus's encoding may be this file's too
        if not encoding:
            raise
        text = read_text(path, encoding)
    has_tags = "\t" in text or 2 * text.count(" ") > text.count("\n")
    if not has_tags:
        text = "\n".join(line and f"{line}\t{_NO_TAG}" for line in map(str.strip, text.split("\n")))
    return Tagged(path, data=text.encode(), needs_tags=False)


def regroup(copy: Copy, other: Tagged, tags: list[str]) -> tuple[int, int]:
    """Take the other file's tokens; count the groups changed, and those left since an entity's edge parts them."""
    corpus, layout = copy.corpus, copy.corpus.grid.layout
    groups = grouped(corpus, other)
    if layout.indexed:
        raise InputError(
            "its tokens are numbered, and regrouping would break the references to them; cut out the "
            "word and tag columns first",
            corpus.path,
        )
    if corpus.has_pieces:
        raise InputError("its words are in pieces, tagged X; harem convert joins them", corpus.path)
    entities = _Regrouper(EntityTags(corpus, tags)) if mark_entities(tags) else None
    old_sizes, new_sizes = np.diff(groups.gold_bounds), np.diff(groups.run_bounds)
    differing = np.flatnonzero((old_sizes > 0) & (new_sizes > 0) & (old_sizes + new_sizes > 2)).tolist()
    changed = 0
    for ours, theirs in map(groups.tokens, differing):
        if entities:
            new = entities.regrouped(ours, len(theirs))
        else:
            new = _word_tags([tags[token] for token in ours], [other.tags[other.tag[token]] for token in theirs])
        if new is None:
            continue
        words = [other.words[other.word[token]] for token in theirs]
        rows = [{layout.token_column: word, corpus.place: tag} for word, tag in zip(words, new, strict=True)]
        copy.rewrite(ours, rows)
        changed += 1
    return changed, len(differing) - changed


class _Regrouper:
    """New tags are made of the letters that the column uses."""

    def __init__(self, column: EntityTags) -> None:
        self.column = column
        used = {tag.letter for tag in column.tags}
        self.inside = "M" if "M" in used and "I" not in used else "I"
        self.last, self.single = "LU" if used & {"L", "U"} else "ES"

    def regrouped(self, tokens: range, count: int) -> list[str] | None:
        """The same stretch as `count` tags; None if an entity's edge lies among the old ones."""
        column = self.column
        if len(set(column.entity[tokens].tolist())) > 1:
            return None
        first, last = column.tags[tokens[0]], column.tags[tokens[-1]]
        if column.entity[tokens[0]] == NO_ENTITY or not first.letter:
            return [column.written[tokens[0]]] * count
        # Each scheme marks some edges and leaves others unsaid. The new tags mark those that the old ones did.
        opens, closes = first.letter in ("B", "S", "U"), last.letter in ("E", "L", "S", "U")
        letters = [self.inside] * count
        if opens:
            letters[0] = "B"
        if closes:
            letters[-1] = self.single if opens and count == 1 else self.last
        return [column.notation.written(Tag(letter, first.label)) for letter in letters]


def _word_tags(old: list[str], offered: list[str]) -> list[str]:
    """Words keep a shared tag, take the other tool's, or join theirs with +."""
    has_tags = _NO_TAG not in offered
    if len(set(old)) == 1 and (len(offered) == 1 or not has_tags):
        return [old[0]] * len(offered)
    return offered if has_tags else ["+".join(old)] * len(offered)
