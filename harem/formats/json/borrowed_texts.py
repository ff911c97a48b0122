"""Passages that lack their text take the gold's: by an ID, or by their order where the text bears that out."""

from collections.abc import Iterable, Iterator, Sequence

from harem.base.errors import InputError
from harem.formats.filenames import stem
from harem.formats.gold_texts import GoldTexts
from harem.formats.json.passages import Passage, lies_on_words
from harem.formats.plausibility.standoff import squeezed
from harem.formats.request import Request

_MOST_MISFITS = 0.1
"""The share of passages that may not fit their texts, where no ID ties them."""


def borrow_texts(
    passages: list[Passage], request: Request, own_ids: Sequence[str] = (), places: Iterable[Sequence[int]] = ()
) -> None:
    """`own_ids` are those that a service gave. Each of `places` may say which of the gold's texts each passage has."""
    bare = [each for each in passages if each.text is None]
    if not bare:
        return
    if request.gold is None:
        cause = 'there is no text here, nor a gold to take it from; write each record with its "text"'
        raise InputError(cause, line=bare[0].line)
    best: tuple[int, Sequence[str], list[str]] | None = None
    for ids, allowed in _namings(passages, request, own_ids, places):
        golds = GoldTexts(request)
        found = (golds.next_of(id) if each.text is None else each.text for each, id in zip(passages, ids, strict=True))
        texts = [text for text in found if text is not None]
        if len(texts) < len(passages):
            continue
        misfits = sum(not _fits(each, text) for each, text in zip(passages, texts, strict=True) if each.spans)
        if misfits <= allowed * sum(bool(each.spans) for each in passages) and (not best or misfits < best[0]):
            best = misfits, ids, texts
            if not misfits:
                break
    if not best:
        known = list(request.gold_texts())
        raise InputError(
            f"there is no text here, and neither IDs nor order tie these {len(passages):,} to the gold's "
            f'{len(known):,} texts; write each record with its "text", or its "id" in the gold, such as {known[0]!r}',
            line=bare[0].line,
        )
    for each, id, text in zip(passages, best[1], best[2], strict=True):
        each.id, each.text = id, text


def _namings(
    passages: list[Passage], request: Request, own_ids: Sequence[str], places: Iterable[Sequence[int]]
) -> Iterator[tuple[Sequence[str], float]]:
    """The ways to name them, the surest first, each with the share of misfits that it may leave."""
    yield [each.id for each in passages], 1
    if len(passages) == 1:
        yield [stem(request.name)], 1
        yield [stem(request.name).rpartition("/")[2]], 1
    if own_ids and len(set(own_ids)) == len(own_ids):
        yield own_ids, _MOST_MISFITS
        yield [stem(stem(id)) for id in own_ids], _MOST_MISFITS
    known = list(request.gold_texts())
    for order in *places, *([range(len(known))] if len(known) == len(passages) else []):
        if len(set(order)) == len(passages) and 0 <= min(order) <= max(order) < len(known):
            yield [known[place] for place in order], _MOST_MISFITS


def _fits(passage: Passage, text: str) -> bool:
    """Quotations may be anywhere in it, since it is not yet known how the offsets count."""
    for span in passage.spans or ():
        if span.quote:
            if span.quote not in text and squeezed(span.quote) not in squeezed(text):
                return False
        elif not span.is_unplaced and not lies_on_words(text, span.start, span.end):
            return False
    return True
