"""Tokens with a tag each, and NLTK's trees."""

import re
from itertools import accumulate
from typing import Any

from harem.base.arrays import ints, numbered, offsets
from harem.base.errors import InputError
from harem.base.objects import is_a
from harem.base.wording import excerpt
from harem.model.documents import Document, Entity
from harem.model.schemes import TAG, Decoder
from harem.settings.declared import Settings
from harem.tagging.values import unknown

Sentence = list[tuple[str, str]]
_PIECE = re.compile(r"(?:##|▁|Ġ).|\[CLS\]|<s>")
_LEAST_COVERED = 0.9
"""The share of the text's letters that its tokens must have. A tokeniser may change a few."""


def are_tags(labels: list[str]) -> bool:
    """
    >>> are_tags(["PERSON", "O"]), are_tags(["B-PER"]), are_tags(["PERSON"])
    (True, True, False)
    """
    return "O" in labels or "" in labels or all(TAG.fullmatch(label) for label in labels)


def tagged_tokens(items: Any) -> Sentence | None:
    """From `(word, tag)` or `(word, part of speech, tag)`, if that is what they are."""
    if not isinstance(items, list | tuple):
        return None
    for item in items:
        if not (isinstance(item, list | tuple) and len(item) in (2, 3) and all(isinstance(x, str) for x in item)):
            return None
    return [(item[0], item[-1]) for item in items] if are_tags([item[-1] for item in items]) else None


def tokens_of_tree(tree: Any) -> Sentence:
    """What `nltk.ne_chunk` gives: the root's subtrees are the entities."""

    def word(leaf: Any) -> str:
        match leaf:
            case str(written) | (str(written), str()):
                return written
        raise unknown(tree, "is not a sentence with one level of chunks")

    tokens = []
    for child in tree:
        if is_a(child, "nltk", "Tree"):
            tokens += [(word(leaf), f"{'I' if n else 'B'}-{child.label()}") for n, leaf in enumerate(child)]
        else:
            tokens.append((word(child), "O"))
    return tokens


def document_of_tokens(sentences: list[Sentence], text: str, settings: Settings) -> Document:
    """Its text is the tokens, which are aligned with the gold's text like those of a file of columns."""
    sentences = [[token for token in sentence if token[0].strip()] for sentence in sentences]
    sentences = [sentence for sentence in sentences if sentence]
    words = [word for sentence in sentences for word, _ in sentence]
    _check_words(words, text)
    if not words:
        return Document("", text)
    numbers, tags = numbered([tag or "O" for sentence in sentences for _, tag in sentence])
    openings = offsets([len(sentence) for sentence in sentences])[:-1]
    decoder = Decoder("tagger's tokens", True, settings.repair or "lenient", settings.scheme or "", unit="token")
    chunks = decoder.decode(ints(numbers), tags, openings, lambda tokens: tokens + 1)
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    entities = [
        Entity(starts[first], starts[stop] - 1, chunks.labels[label])
        for first, stop, label in zip(chunks.first.tolist(), chunks.stop.tolist(), chunks.label.tolist(), strict=True)
    ]
    return Document("", " ".join(words), entities, faults=[(each.kind, each.message) for each in chunks.anomalies])


def _check_words(words: list[str], text: str) -> None:
    for word in words:
        if _PIECE.match(word) and word not in text:
            raise InputError(f"“{excerpt(word)}” is a model's own token; return whole words, or offsets")
    given, whole = sum(map(str.isalnum, "".join(words))), sum(map(str.isalnum, text))
    if given < _LEAST_COVERED * whole:
        raise InputError(
            f"its tagged tokens have {given:,} of the text's {whole:,} letters, so their places are not known; "
            "return every token, with O for those outside entities"
        )
