"""From tokens with tags to a collection: tokens joined by spaces, a sentence to a line."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Bools, Ints, numbered, offsets
from harem.base.errors import InputError
from harem.base.strings import Strings
from harem.model.collection import END, Head, Texts
from harem.model.source import Source

SPACE_IN_TOKEN = "\xa0"


def as_token(word: str) -> str:
    """A word as it can stand among others in a text."""
    return (
        word.replace(" ", SPACE_IN_TOKEN).replace("\n", SPACE_IN_TOKEN).replace(END, SPACE_IN_TOKEN) or SPACE_IN_TOKEN
    )


def as_tokens(words: Sequence[Any]) -> Strings:
    """`as_token` of each, though nearly always there is nothing to change."""
    with suppress(TypeError):
        text = "\n".join(words)
        if " " not in text and END not in text and text.count("\n") == len(words) - 1 and all(words):
            return Strings.of([text])
    numbers, distinct = numbered(map(str, words))
    return Strings.of(list(map(as_token, distinct))).take(numbers)


class Sentences(NamedTuple):
    """Tokens, and those at which sentences and documents begin."""

    tokens: Strings
    starts: Ints
    documents: Ints
    heads: list[Head]
    """Empty where the source has no documents; an ID is empty where it names none."""
    line_of: Callable[[Ints], Ints]

    def laid_out(self, likely: str = "") -> tuple[Texts, Callable[[Ints], Ints]]:
        """The text, and a function from tokens to their offsets. The token after the last is at the end.

        If the text is the `likely` one, as a run's is its gold's, that is shared: decoding is slower than comparing.
        """
        codes, bounds = self.tokens.joined()
        codes[bounds[self.starts[1:]] - 1] = ord("\n")
        codes[bounds[self.documents[1:]] - 1] = codes[-1] = ord(END)
        trailing = np.flatnonzero(codes.view(np.int8) < -64)  # the bytes of a character after its first

        def offset_of(tokens: Ints) -> Ints:
            return (places := bounds[tokens]) - np.searchsorted(trailing, places)

        is_likely = len(likely) == len(codes) - len(trailing) and codes.tobytes() == likely.encode(
            errors="surrogatepass"
        )
        text = likely if is_likely else str(codes.data, "utf-8", "surrogatepass")
        heads = [replace(head, id=head.id or str(n)) for n, head in enumerate(self.heads or [Head("", line=1)], 1)]
        return Texts(text, np.append(offset_of(self.documents), len(text)), heads), offset_of

    def source(self, name: str, scheme: str = "") -> Source:
        named = any(head.id for head in self.heads)
        return Source(name, named=named, divided=named or len(self.heads) > 1, tokenised=True, scheme=scheme)

    def starting_also_at(self, tokens: Ints) -> "Sentences":
        return self._replace(starts=np.union1d(self.starts, tokens[tokens < len(self.tokens.pieces)]))

    def only(self, kept: Bools) -> "Sentences":
        """Some of the tokens, and the sentences and documents that still have one."""
        rows, before = np.flatnonzero(kept), offsets(kept)
        if not len(rows):
            raise InputError("the file holds no token", line=1)
        starts = np.unique(before[self.starts])
        filled = np.diff(np.append(before[self.documents], len(rows))) > 0
        return Sentences(
            self.tokens.take(rows),
            starts[starts < len(rows)],
            before[self.documents][filled],
            [head for head, has_token in zip(self.heads, filled.tolist(), strict=False) if has_token],
            lambda tokens: self.line_of(rows[tokens]),
        )
