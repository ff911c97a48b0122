"""From a tag for each token to a collection."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Ints, ints, piece_at
from harem.base.errors import InputError
from harem.base.wording import excerpt
from harem.formats.label_names import with_names
from harem.formats.request import Request
from harem.formats.tokenised.pieces import CONTINUING, SPECIAL, marked_pieces, with_whole_words
from harem.formats.tokenised.sentences import Sentences
from harem.model.collection import Collection, Entities
from harem.model.schemes import NO_TAG, WRAPPED_TAG, Decoder, are_numbers, split_tag

UNNAMED = "the tags are numbers, and nothing says what they stand for; name them with --names O,B-PER,… or --names FILE"


def tagged(sentences: Sentences, numbers: Ints, tags: list[str], request: Request) -> Collection:
    """Token n has the tag `tags[numbers[n]]`."""
    tags = with_names(tags, request.label_names().usual)
    if are_numbers(tags):
        raise InputError(UNNAMED, line=int(sentences.line_of(ints([0]))[0]))
    if not request.settings.mapping:
        _refuse(sentences, numbers, tags, WRAPPED_TAG.fullmatch, "write the tag alone, by its name, as in B-PER")
    if request.gold and (pieces := marked_pieces(sentences, request.gold.texts.text)):
        numbers = np.where(pieces.special, len(tags), np.where(pieces.continuing, len(tags) + 1, numbers))
        sentences, numbers, tags = with_whole_words(sentences, numbers, [*tags, "[PAD]", CONTINUING[0]])
    if _has_prefixes(tags, request):
        if any(tag in CONTINUING or SPECIAL.fullmatch(tag) for tag in tags):
            sentences, numbers, tags = with_whole_words(sentences, numbers, tags)
        _refuse_strays(sentences, numbers, tags)
    settings = request.settings
    golds = request.gold.source.scheme if request.gold else ""
    decoder = Decoder(request.name, request.role == "run", settings.repair or "lenient", settings.scheme or "", golds)
    chunks = decoder.decode(numbers, tags, sentences.starts, sentences.line_of)
    texts, offset_of = sentences.laid_out(request.gold.texts.text if request.gold else "")
    start, end = offset_of(chunks.first), offset_of(chunks.stop) - 1
    entities = Entities.plain(start, end, chunks.label, chunks.labels, sentences.line_of(chunks.first))
    owners = piece_at(sentences.line_of(sentences.documents), [anomaly.line for anomaly in chunks.anomalies])
    anomalies = [
        replace(anomaly, document=texts.heads[owner].id)
        for anomaly, owner in zip(chunks.anomalies, owners.tolist(), strict=True)
    ]
    return Collection(sentences.source(request.name, chunks.scheme), texts, entities, anomalies)


def _has_prefixes(tags: list[str], request: Request) -> bool:
    """A run that has found nothing shows none, and goes by its gold. Without them, X and NA may be labels."""
    if any(prefix and tag[1:] for tag in tags for prefix, _ in [split_tag(tag)]):
        return True
    labels = {tag.casefold() for tag in tags} - {"o"}
    return (
        bool(labels) and bool(request.gold and request.gold.source.scheme) and labels.isdisjoint(request.gold_labels())
    )


def _refuse_strays(sentences: Sentences, numbers: Ints, tags: list[str]) -> None:
    bare = [tag for tag in tags if tag != "0" and split_tag(tag) == ("", tag)]
    if not bare:
        return
    # With no O at all, the one tag that has no prefix stands for it, and is no label.
    for_outside = bare if len(bare) == 1 and "O" not in tags and _is_most(numbers, tags.index(bare[0])) else []
    strays = {*for_outside, *filter(NO_TAG.fullmatch, bare)}
    _refuse(sentences, numbers, tags, strays.__contains__, "write O for a token outside every entity")


def _is_most(numbers: Ints, number: int) -> bool:
    return len(numbers) > 2 * int(np.count_nonzero(numbers != number)) > 0


def _refuse(
    sentences: Sentences, numbers: Ints, tags: list[str], is_no_tag: Callable[[str], object], remedy: str
) -> None:
    for number, tag in enumerate(tags):
        if is_no_tag(tag) and len(tokens := np.flatnonzero(numbers == number)):
            cause = f"“{excerpt(tag)}” stands where a tag is expected; {remedy}"
            raise InputError(cause, line=int(sentences.line_of(tokens[:1])[0]))
