"""Stanza's `Document.to_dict`: sentences of tokens. A contraction has the tag, and the words within it have none."""

import json
import re
from collections.abc import Callable
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from harem.base.arrays import ints, numbered
from harem.base.errors import InputError
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.json.documents import id_of
from harem.formats.json.exports import added_layers, converted, without
from harem.formats.json.facts import facts_of, head_of
from harem.formats.json.keys import keys_for, pick
from harem.formats.json.passages import Passage
from harem.formats.json.records import Record, decoded_values, is_json
from harem.formats.json.tagged_tokens import sentences_of, tag_keys, token_type
from harem.formats.layers.layer import Layer, Nature
from harem.formats.layers.names import side_of
from harem.formats.request import Request
from harem.formats.tokenised.sentences import Sentences
from harem.formats.tokenised.tagging import tagged
from harem.model.collection import Collection, Head

_OWN_KEYS = ("id", "text", "lemma", "upos", "xpos", "feats", "deprel", "misc", "multi_ner")
_FIRST_TOKEN = re.compile(r"\[\s*\[\s*(?=\{)")
_SEVERAL_MODELS = re.compile(r'"multi_ner"\s*:\s*\[\s*"[^"]*"\s*,')
Sentence = list[Any]


def _recognises(content: Content, request: Request) -> bool:
    opening = content.text[:OPENING]
    if not content.once(is_json) or not (found := _FIRST_TOKEN.search(opening)):
        return False
    try:
        return _is_token(json.JSONDecoder().raw_decode(opening, found.end())[0])
    except (ValueError, RecursionError):
        return False


def _is_token(item: Any) -> bool:
    match item:
        case {"id": 1 | [1, *_], "text": str()}:
            return not item.keys().isdisjoint(("ner", "upos", "start_char")) and item.keys().isdisjoint(
                ("type", "label")
            )
    return False


def _holds_sentences(value: Any) -> bool:
    match value:
        case [[first, *_], *_]:
            return _is_token(first)
    return False


def _layers(content: Content, request: Request) -> list[Layer]:
    keys = tag_keys(content.text, _OWN_KEYS)
    fields: list[Any] = [("id", int | tuple[int, ...]), ("text", str)]
    if _SEVERAL_MODELS.search(content.text, 0, OPENING):
        fields.append(("multi_ner", tuple[str, ...], ()))
    token = token_type(fields, keys)
    if re.match(r"\s*\[\s*\[", content.text):
        return _layers_of(*_bare(content.text, token), keys, request)
    return _layers_in_records(content, token, keys, request)


def _bare(text: str, token: Any) -> tuple[list[list[Sentence]], list[Head]]:
    """One document's sentences, or several documents: in a list, or one to a line."""
    values = decoded_values(text, list[token | list[token]])
    kinds = {kind for _, value in values for kind in set(map(type, value))}
    if len(kinds) > 1:
        raise InputError("sentences and documents are mixed in one list", line=1)
    if list in kinds:
        return [value for _, value in values], [Head("", line=line) for line, _ in values]
    return [[value for _, value in values]], [Head("", line=1)]


def _layers_in_records(content: Content, token: Any, tags: list[str], request: Request) -> list[Layer]:
    """Each has a document under some key, as `to_serialized` has under `sentences`."""
    keys = keys_for(request.settings.json_keys)
    found = [Record(line, fields) for line, fields in decoded_values(content.text, dict[str, Any])]
    names = list(dict.fromkeys(key for _, fields in found for key, own in fields.items() if _holds_sentences(own)))
    if not names:
        raise InputError("expected Stanza's sentences, alone or under a key of each record", line=1)
    added = without(found, {*names, "comments"})
    heads = [head_of(id_of(fields, keys), line, facts_of(fields, keys)) for line, fields in added]
    layers = []
    for name in names:
        documents = [converted(fields.get(name), list[list[token]], STANZA.title, line) for line, fields in found]
        for layer in _layers_of(documents, heads, tags, request):
            if len(names) > 1:
                layer.name, layer.side = f"{name}.{layer.name}".removesuffix(".ner"), layer.side or side_of(name)
            layers.append(layer)
    texts = [Passage(id_of(fields, keys), pick(fields, keys["text"], str), None, line) for line, fields in added]
    return layers + added_layers(added, texts, request)


def _layers_of(documents: list[list[Sentence]], heads: list[Head], keys: list[str], request: Request) -> list[Layer]:
    own = list(chain.from_iterable(documents))
    tokens = list(chain.from_iterable(own))
    sentences = sentences_of([each.text for each in tokens], list(map(len, own)), list(map(len, documents)), heads)
    if contractions := [(at, each.id) for at, each in enumerate(tokens) if type(each.id) is tuple and each.id]:
        written = np.ones(len(tokens), bool)
        for at, ids in contractions:
            if ids[-1] > ids[0] and at + 1 < len(tokens) and tokens[at + 1].id == ids[0]:
                written[at + 1 : at + 2 + ids[-1] - ids[0]] = False
        sentences, tokens = sentences.only(written), [tokens[at] for at in np.flatnonzero(written).tolist()]
    read = partial(_read, sentences, tokens, request)
    layers = [
        Layer(partial(read, attrgetter(f"tag{number}")), "key", key, side=side_of(key))
        for number, key in enumerate(keys)
    ]
    # With several models, `ner` is their tags merged.
    for model in range(len(getattr(tokens[0], "multi_ner", ()))):
        layers.append(
            Layer(partial(read, partial(_of_model, model)), "key", f"multi_ner.{model + 1}", nature=Nature.OTHER)
        )
    return layers


def _of_model(model: int, token: Any) -> str | None:
    return token.multi_ner[model] if model < len(token.multi_ner) else None


def _read(sentences: Sentences, tokens: list[Any], request: Request, tag_of: Callable[[Any], Any]) -> Collection:
    numbers, tags = numbered(map(tag_of, tokens), len(tokens))
    if None in tags:
        at = int(np.argmax(numbers == tags.index(None)))
        cause = f"“{tokens[at].text}” has no tag; Stanza's pipeline needs the processor ner"
        raise InputError(cause, line=int(sentences.line_of(ints([at]))[0]))
    return tagged(sentences, numbers, tags, request)


STANZA = Dialect("stanza", "Stanza", _recognises, _layers, family="json")
