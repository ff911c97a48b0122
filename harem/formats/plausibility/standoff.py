"""A document whose entities are given by offsets, and what speaks against those offsets."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice

from harem.base.names import fold, unspaced
from harem.formats.plausibility.conventions import Convention
from harem.model.documents import UNPLACED, Document, Span

_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u1100-\u11ff\u2e80-\U0010ffff"
"""Scripts in which an entity may end within a run of letters: Thai to Burmese, Khmer, Korean, Chinese, Japanese."""
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f])"
_WITHIN_WORD = re.compile(rf"{_LETTER}{{2}}|\d\d")
Edges = list[int]
"""An entity's start, the edges of its gaps, and its end."""


def cuts_word(text: str, at: int) -> bool:
    """
    >>> cuts_word("em Faro", 3), cuts_word("em Faro", 4), cuts_word("北京市", 2)
    (False, True, False)
    """
    return at > 0 and bool(_WITHIN_WORD.match(text, at - 1))


def squeezed(words: str) -> str:
    return unspaced(fold(words))


class Standoff:
    def __init__(
        self, document: Document, quotes: dict[int, str], firm: bool = True, tokens: list[str] | None = None
    ) -> None:
        """`quotes` are the entities' words, by row, where given; unless `firm`, under a key that may mean more."""
        self.document, self.quotes, self.firm, self.tokens = document, quotes, firm, tokens
        self.two_strings: dict[int, tuple[str, str]] = {}
        """By row: what was taken for the label, and another string that may be the label instead."""

    @cached_property
    def given(self) -> list[Edges]:
        return [
            [entity.start, *(edge for gap in entity.gaps for edge in gap), entity.end]
            for entity in self.document.entities
        ]

    @cached_property
    def squeezed_text(self) -> str:
        return "".join(map(squeezed, self.document.text.split()))

    def placed(self, convention: Convention) -> list[Edges]:
        if not (convention.changes(self.document.text) and self.given):
            return self.given
        parts = [span for edges in self.given for span in fragments(edges)]
        places = chain.from_iterable(convention.placed(parts, self.document.text, self.tokens))
        return [list(islice(places, len(edges))) for edges in self.given]

    def sound_spans(self, convention: Convention) -> list[Span] | None:
        """The entities' places, if it is quickly seen that `faults` would find none there."""
        text, entities = self.document.text, self.document.entities
        spans = [(entity.start, entity.end) for entity in entities if not entity.gaps]
        if len(spans) < len(entities):
            return None
        if spans and convention.changes(text):
            spans = convention.placed(spans, text, self.tokens)
        for row, (start, end) in enumerate(spans):
            if not 0 <= start < end <= len(text):
                return None
            if row in self.quotes:
                if text[start:end] != self.quotes[row]:
                    return None
            elif text[start - 1 : start].isalnum() or text[end : end + 1].isalnum() or text[end - 1].isspace():
                return None
        return spans

    def faults(self, placed: list[Edges], shifted: bool = False) -> list[str]:
        """For each entity: `quote`, `outside`, `cut`, `space`, or nothing.

        Some taggers keep the space before a word, so that counts only where the offsets have been `shifted`.
        """
        return [self._fault(row, edges, shifted) for row, edges in enumerate(placed)]

    def _fault(self, row: int, edges: Edges, shifted: bool) -> str:
        text, quote = self.document.text, self.quotes.get(row)
        start, end = edges[0], edges[-1]
        if UNPLACED in self.document.entities[row].attributes:
            return ""
        if start < 0 or end > len(text) or edges != sorted(edges):
            return "quote" if quote else "outside"
        if quote:
            whole, parts = text[start:end], "".join(text[a:b] for a, b in fragments(edges))
            return "" if squeezed(quote) in (squeezed(parts), squeezed(whole)) else "quote"
        if " " in text and any(cuts_word(text, edge) for edge in edges):
            return "cut"
        return "space" if start == end or text[end - 1].isspace() or (shifted and text[start].isspace()) else ""

    def move(self, placed: Sequence[Sequence[int]]) -> None:
        for entity, edges in zip(self.document.entities, placed, strict=True):
            entity.start, entity.end = edges[0], edges[-1]
            if entity.gaps:
                entity.gaps = tuple(fragments(edges[1:-1]))


def fragments(edges: Sequence[int]) -> list[Span]:
    return list(zip(edges[::2], edges[1::2], strict=True))
