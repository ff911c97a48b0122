"""A token-classification pipeline of transformers drops what its model cannot hold, so it is given windows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from harem.base.errors import InputError
from harem.base.objects import is_a
from harem.model.documents import Span
from harem.model.schemes import split_tag

Found = list[dict[str, Any]]
"""What a pipeline returns: entities, or tagged tokens if it does not aggregate."""


def _unwrapped(tagger: Any) -> Any:
    return _unwrapped(tagger.func) if isinstance(tagger, partial) else tagger


def is_pipeline(tagger: Any) -> bool:
    return is_a(_unwrapped(tagger), "transformers", "TokenClassificationPipeline")


def whole_text(pipeline: Any) -> Callable[[str], Found]:
    """A function that answers as the pipeline does, but for a text of any length."""
    if not is_pipeline(pipeline):
        raise InputError("whole_text takes a token-classification pipeline of transformers")
    tokenizer, model = _unwrapped(pipeline).tokenizer, _unwrapped(pipeline).model
    if not tokenizer.is_fast:
        raise InputError("the pipeline's tokenizer gives no offsets; load it with use_fast=True")
    size = _capacity(tokenizer, model.config) - tokenizer.num_special_tokens_to_add()

    def tag(text: str) -> Found:
        found: Found = []
        tagged_to = 0
        for start, end in _windows(text, tokenizer, size):
            own = [
                {**each, "start": start + int(each["start"]), "end": start + int(each["end"])}
                for each in pipeline(text[start:end])
            ]
            found = _stitched(found, own, (start, tagged_to), text) if start else own
            tagged_to = end
        return found

    return tag


def _capacity(tokenizer: Any, config: Any) -> int:
    positions = getattr(config, "max_position_embeddings", None) or 0
    if 0 < positions < tokenizer.model_max_length:  # the tokenizer was saved without its limit
        return positions - 2  # RoBERTa keeps two positions for itself
    return tokenizer.model_max_length


def _windows(text: str, tokenizer: Any, size: int) -> Iterator[Span]:
    """Stretches of `size` tokens at most. Each repeats half of the last, since a model is worst near the edges."""

    def tokenised(part: str) -> Any:
        return tokenizer(part, add_special_tokens=False, return_offsets_mapping=True, truncation=False, verbose=False)

    encoding = tokenised(text)
    words = encoding.word_ids()
    starts = [0, *(start for start, _ in encoding["offset_mapping"][1:]), len(text)]

    def word_start(token: int, after: int) -> int:
        """The first token of its word, unless the word reaches back that far."""
        return next((n for n in range(token, after, -1) if n == len(words) or words[n] != words[n - 1]), token)

    first = 0
    while len(words) > size:
        stop = word_start(min(first + size, len(words)), first + size // 2)
        # By itself, a stretch may take more tokens than it did within the text.
        while stop > first + 1 and len(tokenised(text[starts[first] : starts[stop]])["input_ids"]) > size:
            stop = word_start(stop - 1, first + size // 2)
        yield starts[first], starts[stop]
        if stop == len(words):
            return
        first = word_start((first + stop + 1) // 2, first + (stop - first) // 4)
    yield 0, len(text)


def _stitched(before: Found, after: Found, overlap: Span, text: str) -> Found:
    """What one window found up to a seam, and the next from there on."""
    recent = [each for each in before if each["end"] > overlap[0]]
    seam = _seam(overlap, [*_extents(recent, text), *_extents(after, text)], text)
    found = [each for each in before if each["start"] < seam]
    for each in after:
        last = found[-1] if found else None
        if last is None or each["start"] >= max(seam, last["end"]):
            found.append(each)
        elif each["end"] > max(seam, last["end"]):  # no seam was free, as entities fill the overlap
            if last["end"] <= each["start"]:
                found.append(each)
            elif _tag(last) == _tag(each):
                found[-1] = {**last, "end": each["end"], "word": text[last["start"] : each["end"]]}
    return found


def _seam(overlap: Span, entities: list[Span], text: str) -> int:
    """The place nearest to the middle that is within no entity of either window and, if it can be, no word."""
    middle = sum(overlap) // 2
    taken = {place for start, end in entities for place in range(start + 1, end)}
    free = [place for place in range(overlap[0] + 1, overlap[1]) if place not in taken]
    between_words = [place for place in free if not text[place - 1 : place + 1].isalnum()]
    return min(between_words or free, key=lambda place: abs(place - middle), default=middle)


def _tag(found: dict[str, Any]) -> str:
    return found.get("entity_group") or found["entity"]


def _extents(found: Found, text: str) -> list[Span]:
    """Those of whole entities, where the pipeline gives their tokens one by one."""
    extents: list[Span] = []
    for each in found:
        prefix, label = split_tag(_tag(each))
        if not label:
            continue
        continues = "entity_group" not in each and prefix not in ("B", "S", "U")
        if extents and continues and not text[extents[-1][1] : each["start"]].strip():
            extents[-1] = extents[-1][0], each["end"]
        else:
            extents.append((each["start"], each["end"]))
    return extents
