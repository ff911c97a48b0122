"""spaCy 2's training JSON, which `docs_to_json` still writes: documents of paragraphs of sentences of tagged tokens."""

import re
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import defstruct
from msgspec.structs import replace

from harem.base.arrays import numbered
from harem.base.errors import InputError
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.json.passages import Passage, Span, collection_of
from harem.formats.json.records import decoded_values, is_json
from harem.formats.json.tagged_tokens import sentences_of, tag_keys, token_type
from harem.formats.layers.layer import Layer
from harem.formats.layers.names import side_of
from harem.formats.request import Request
from harem.formats.tokenised.sentences import Sentences
from harem.formats.tokenised.tagging import tagged
from harem.model.collection import Collection, Head

_OWN_KEYS = ("orth", "tag", "pos", "lemma", "morph", "dep", "raw", "label")
_UNKNOWN = "-"
"""The tag of a token that nobody has annotated, or that an entity cuts."""
Documents = list[tuple[int, Any]]


def _recognises(content: Content, request: Request) -> bool:
    opening = content.text[:OPENING]
    return '"paragraphs"' in opening and content.once(is_json) and bool(re.search(r'"orth"\s*:', opening))


def _document_type(keys: list[str]) -> Any:
    def struct(name: str, *fields: Any) -> Any:
        return defstruct(name, fields, gc=False)

    def list_of(kind: Any) -> Any:
        return tuple[kind, ...]

    sentence = struct("Sentence", ("tokens", list_of(token_type([("orth", str)], keys))))
    offsets = ("raw", str | None, None), ("entities", tuple[tuple[int, int, str], ...], ())
    paragraph = struct("Paragraph", ("sentences", list_of(sentence)), *offsets)
    return struct("Document", ("paragraphs", list_of(paragraph)), ("id", str | int | None, None))


def _layers(content: Content, request: Request) -> list[Layer]:
    keys = tag_keys(content.text, _OWN_KEYS)
    documents = decoded_values(content.text, _document_type(keys))
    heads, parts = _divided(documents)
    own = [sentence.tokens for paragraphs in parts for paragraph in paragraphs for sentence in paragraph.sentences]
    tokens = list(chain.from_iterable(own))
    if all(token.tag0 is None for token in tokens) and len(keys) == 1:
        return [Layer(partial(_by_offsets, documents, request), "key", "entities")]
    lengths = [sum([len(paragraph.sentences) for paragraph in paragraphs]) for paragraphs in parts]
    sentences = sentences_of([token.orth for token in tokens], list(map(len, own)), lengths, heads)
    return [
        Layer(partial(_by_tags, sentences, tokens, f"tag{number}", request), "key", key, side=side_of(key))
        for number, key in enumerate(keys)
    ]


def _divided(documents: Documents) -> tuple[list[Head], list[tuple[Any, ...]]]:
    """Each paragraph was a `Doc`. A number above several of them counts batches, and names none."""
    ids = [document.id for _, document in documents]
    are_names = all(isinstance(each.id, str) or len(each.paragraphs) == 1 for _, each in documents)
    if are_names and None not in ids and len(set(ids)) == len(ids):
        return [Head(str(each.id), line=line) for line, each in documents], [each.paragraphs for _, each in documents]
    paragraphs = [(line, paragraph) for line, document in documents for paragraph in document.paragraphs]
    return [Head("", line=line) for line, _ in paragraphs], [(paragraph,) for _, paragraph in paragraphs]


def _by_tags(sentences: Sentences, tokens: list[Any], field: str, request: Request) -> Collection:
    numbers, tags = numbered(map(attrgetter(field), tokens), len(tokens))
    # A `Doc` whose entities were never set has no tags.
    names = [f"U-{tag}" if tag == _UNKNOWN else tag or "O" for tag in tags]
    places, names = numbered(names)
    collection = tagged(sentences, places[numbers], names, request)
    return _without_unknown(collection, request) if _UNKNOWN in tags else collection


def _without_unknown(collection: Collection, request: Request) -> Collection:
    """As in spaCy's own scorer, what a gold leaves unknown is not scored."""
    entities, texts = collection.entities, collection.texts
    unknown = np.array([labels == ((_UNKNOWN,),) for labels in entities.labels], bool)[entities.label]
    if request.role == "gold":
        texts = replace(texts, omitted=np.column_stack([entities.start, entities.end])[unknown].astype(np.int64))
    return replace(collection, texts=texts, entities=entities.take(np.flatnonzero(~unknown)))


def _by_offsets(documents: Documents, request: Request) -> Collection:
    """Version 3 gives each paragraph's entities by offsets too."""
    paragraphs = [(line, paragraph) for line, document in documents for paragraph in document.paragraphs]
    if not any(each.entities for _, each in paragraphs) or any(each.raw is None for _, each in paragraphs):
        raise InputError("no token has a tag under the key ner", line=1)
    passages = [Passage("", each.raw, [Span(*span) for span in each.entities], line) for line, each in paragraphs]
    return collection_of(passages, request)


SPACY_V2 = Dialect("spacy-v2", "spaCy 2 training JSON", _recognises, _layers, family="json")
