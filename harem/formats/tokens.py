"""From tokens with tags to a collection: tokens joined by spaces, a sentence to a line."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from harem.arrays import Ints, holders, offsets
from harem.collection import END, Collection, Entities, Head, Texts
from harem.errors import InputError
from harem.formats.request import Request
from harem.header import Source
from harem.schemes import Decoder

SPACE_IN_TOKEN = "\xa0"


class Sentences(NamedTuple):
    """Tokens, each as a place in `words`, and the tokens at which sentences and documents begin."""

    words: list[str]
    tokens: Ints
    sentences: Ints
    documents: Ints
    heads: list[Head]
    """Empty where the source has no documents; an ID is empty where it names none."""
    line_of: Callable[[Ints], Ints]

    def laid_out(self) -> tuple[Texts, Ints]:
        """The text, and each token's offset followed by the end."""
        words = [word or SPACE_IN_TOKEN for word in self.words]
        if any(character in "".join(words) for character in " \n" + END):
            words = [word.translate({32: SPACE_IN_TOKEN, 10: SPACE_IN_TOKEN, 0: SPACE_IN_TOKEN}) for word in words]
        starts = offsets((np.fromiter(map(len, words), np.int32, len(words)) + 1)[self.tokens])
        pieces = np.array([word + " " for word in words], object)[self.tokens]
        for ends, mark in (self.sentences[self.sentences > 0], "\n"), (self.documents, END):
            pieces[ends - 1] = np.array([word + mark for word in words], object)[self.tokens[ends - 1]]
        text = "".join(pieces.tolist())
        heads = [replace(head, id=head.id or str(n)) for n, head in enumerate(self.heads or [Head("", line=1)], 1)]
        return Texts(text, np.append(starts[self.documents], len(text)), heads), starts

    def source(self, name: str, scheme: str = "") -> Source:
        named = any(head.id for head in self.heads)
        return Source(name, named=named, divided=named or len(self.heads) > 1, tokenised=True, scheme=scheme)

    def tagged(self, numbers: Ints, tags: list[str], request: Request) -> Collection:
        settings = request.settings
        golds = request.gold.source.scheme if request.gold else ""
        decoder = Decoder(
            request.name, request.role == "run", settings.repair or "lenient", settings.scheme or "", golds
        )
        try:
            chunks = decoder.decode(numbers, tags, self.sentences, self.line_of)
        except InputError as error:
            raise InputError(error.cause, line=error.line) from None
        texts, starts = self.laid_out()
        lines = self.line_of(chunks.first)
        entities = Entities.plain(starts[chunks.first], starts[chunks.stop] - 1, chunks.label, chunks.labels, lines)
        owners = holders(self.line_of(self.documents), [anomaly.line for anomaly in chunks.anomalies]).tolist()
        anomalies = [
            replace(each, document=texts.heads[n].id) for each, n in zip(chunks.anomalies, owners, strict=True)
        ]
        return Collection(self.source(request.name, chunks.scheme), texts, entities, anomalies)
