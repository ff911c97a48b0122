"""Tags with no tokens. A run's stand for the gold's tokens, in order, and must fit them exactly."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from harem.base.arrays import Ints, ints, numbered, offsets, piece_at
from harem.base.errors import InputError
from harem.base.strings import Strings
from harem.formats.label_names import without_ignored
from harem.formats.request import Request
from harem.formats.tokenised.sentences import Sentences
from harem.formats.tokenised.tagging import tagged
from harem.model.collection import END, Collection, Head

_NO_WORD = "·"


def on_the_golds_tokens(
    sentences: Sequence[Sequence[str]], lines: list[int], request: Request, step: int = 0
) -> Collection:
    """Each sentence begins on one of these `lines`, and each further tag is `step` lines on."""
    sentences = list(map(without_ignored, sentences))
    sizes = ints(map(len, sentences))
    starts, first_lines = offsets(sizes)[:-1], ints(lines)

    def line_of(tokens: Ints) -> Ints:
        owners = piece_at(starts, tokens)
        return first_lines[owners] + step * (tokens - starts[owners])

    if request.gold:
        words, bounds, documents = _tokens_of(request.gold)
        _check_fit(sizes, np.diff(bounds), np.diff(documents), lines)
        heads = [Head(head.id if request.gold.source.named else "") for head in request.gold.texts.heads]
        own = Sentences(Strings.of(words), bounds[:-1], documents[:-1], heads, line_of)
    else:
        own = Sentences(Strings.of([_NO_WORD] * sizes.sum()), starts[sizes > 0], ints([0]), [], line_of)
    return tagged(own, *numbered(chain.from_iterable(sentences), int(sizes.sum())), request)


def _tokens_of(gold: Collection) -> tuple[list[str], Ints, Ints]:
    """Its words, and the bounds of its sentences and of its documents among them."""
    if not gold.source.tokenised:
        raise InputError("tags alone need a gold that is in tokens; write each tag beside its token", line=1)
    text = gold.texts.text[:-1].replace(END, "\n")
    bounds = offsets([line.count(" ") + 1 for line in text.split("\n")])
    documents = offsets([document.count("\n") + 1 for document in gold.texts.each()])
    return text.replace("\n", " ").split(" "), bounds, bounds[documents]


def _check_fit(sizes: Ints, sentences: Ints, documents: Ints, lines: list[int]) -> None:
    """With no words to go by, one tag too few would shift all that follow."""
    if any(np.array_equal(sizes, each) for each in (sentences, documents, [sentences.sum()])):
        return
    shared = min(len(sizes), len(sentences))
    differing = np.flatnonzero(sizes[:shared] != sentences[:shared])
    if len(differing):
        at = differing[0]
        cause = f"here are {sizes[at]:,} tags, and the gold's sentence {at + 1:,} has {sentences[at]:,} tokens"
    else:
        at, cause = shared - 1, f"it has {len(sizes):,} sentences of tags, and the gold has {len(sentences):,}"
    raise InputError(f"{cause}; tags alone must match the gold's tokens one for one", line=lines[at])
