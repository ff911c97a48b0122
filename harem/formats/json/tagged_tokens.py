"""Tokens that are objects with their tags, as Stanza and spaCy 2 write them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import numpy as np

from harem.base.arrays import ints, offsets, piece_at
from harem.base.errors import InputError
from harem.formats.dialect import OPENING
from harem.formats.layers.names import hints_at_annotation, says_something_else, side_of
from harem.formats.tokenised.sentences import Sentences, as_tokens
from harem.model.collection import Head

_KEY_OF_A_TAG = re.compile(r'"([A-Za-z]\w*)"\s*:\s*"(?:O|[BIESLU]-[^"]+)"')


def tag_keys(text: str, own: Iterable[str]) -> list[str]:
    """`ner`, and the keys with tags that someone has added to the tool's `own`."""
    added = dict.fromkeys(key for key in _KEY_OF_A_TAG.findall(text[:OPENING]) if key not in (*own, "ner"))
    return ["ner", *(key for key in added if side_of(key) or hints_at_annotation(key) or not says_something_else(key))]


def token_type(fields: list[Any], keys: list[str]) -> Any:
    """A struct with these fields, and `tag0`, `tag1`… for the keys."""
    tags = [(f"tag{number}", str | None, msgspec.field(default=None, name=key)) for number, key in enumerate(keys)]
    return msgspec.defstruct("Token", [*fields, *tags], gc=False)


def sentences_of(words: list[str], sizes: Sequence[int], lengths: Sequence[int], heads: list[Head]) -> Sentences:
    """`sizes` are the sentences' numbers of tokens, and `lengths` the documents' numbers of sentences."""
    if not words:
        raise InputError("the file holds no token", line=1)
    bounds = offsets(sizes)
    documents = bounds[offsets(lengths)]
    filled = np.diff(documents) > 0
    heads = [head for head, has_token in zip(heads, filled.tolist(), strict=True) if has_token]
    firsts, lines = documents[:-1][filled], ints(head.line for head in heads)
    tokens = as_tokens(words)
    return Sentences(tokens, bounds[:-1][np.diff(bounds) > 0], firsts, heads, lambda at: lines[piece_at(firsts, at)])
