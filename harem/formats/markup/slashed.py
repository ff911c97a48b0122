"""`word/TAG`, a sentence to a line, as in Stanford's slashTags. The tag follows the last slash."""

import re
from collections import Counter
from functools import partial

import numpy as np

from harem.base.arrays import Ints, expand_ranges, ints, numbered, offsets, piece_at
from harem.base.errors import InputError
from harem.base.names import fold
from harem.base.strings import Strings
from harem.base.wording import excerpt
from harem.formats.columns.ragged import Ragged
from harem.formats.dialect import Content, Dialect
from harem.formats.layers.layer import Layer, Nature, nature_of_tags
from harem.formats.request import Request
from harem.formats.tokenised.sentences import Sentences
from harem.formats.tokenised.tagging import tagged

_OPENING = 5000
_ENTITY_TAG = re.compile(r"[Oo]|[BIESLUM][-_]\w[\w.-]*")
_WORD_TAG = re.compile(r"[A-Z][A-Z$+_-]*\d?|[.,:]")
_USUAL_LABELS = {"PERSON", "LOCATION", "ORGANIZATION", "MISC", "MONEY", "PERCENT", "DATE", "TIME", "PER", "LOC", "ORG"}
_PUNCTUATION = re.compile(r"[.,;:!?)]/")
_SLASH = re.compile(r"(?<=[^\\/])/")
"""One that may part a word from a tag. The Penn Treebank writes a backslash before any other."""


def _recognises(content: Content, request: Request) -> bool:
    """Parts of speech are claimed too, so that they are refused for what they are."""
    items = content.text[:_OPENING].split()
    tags = [tag for word, _, tag in (item.rpartition("/") for item in items) if word and tag]
    if 4 * len(tags) < 3 * len(items):
        return False
    plain = [item.rpartition("/")[2] for item in items if "://" not in item]
    return any(map(_ENTITY_TAG.fullmatch, plain)) or 2 * sum(map(bool, map(_WORD_TAG.fullmatch, plain))) > len(items)


def _layers(content: Content, request: Request) -> list[Layer]:
    lines = Ragged.of(content.utf8 or content.text)
    numbers, items = lines.fields.numbered()
    for number, item in enumerate(items):
        if not all(item.rpartition("/")[::2]):
            line = lines.numbers[piece_at(lines.firsts, np.argmax(numbers == number))]
            raise InputError(f"“{excerpt(item)}” is not a word, a slash and a tag", line=int(line))
    # With a word to each line, blank lines end the sentences.
    starts = lines.firsts if lines.widths.max() > 1 else lines.after_breaks()
    firsts = lines.firsts
    parts = _unglued(items, np.bincount(numbers))
    if max(map(len, parts)) > 1:
        bounds = offsets(list(map(len, parts)))
        moved = offsets(np.diff(bounds)[numbers])
        numbers = expand_ranges(bounds[numbers], bounds[numbers + 1])[1]
        items, starts, firsts = [part for own in parts for part in own], moved[starts], moved[firsts]

    depth = 1 if len(items) == 1 else max(1, min(len(_SLASH.findall(item)) for item in items))  # word/POS/TAG has 2
    words, *columns = zip(*(item.rsplit("/", depth) for item in items), strict=True)
    tokens = Strings.of([word.replace("\\/", "/") for word in words]).take(numbers)
    sentences = Sentences(tokens, starts, ints([0]), [], lambda at: lines.numbers[piece_at(firsts, at)])
    layers = []
    for place, column in enumerate(columns, 1):
        tag_of_item, tags = numbered(column)
        own = tag_of_item[numbers]
        nature = _nature(dict(zip(tags, np.bincount(own).tolist(), strict=True)), request)
        kind, name = ("tag", str(place)) if depth > 1 else ("", "")
        layers.append(Layer(partial(tagged, sentences, own, tags, request), kind, name, nature=nature))
    if all(layer.nature is Nature.OTHER for layer in layers):
        shown = ", ".join(list(dict.fromkeys(columns[-1]))[:4])
        raise InputError(f"its tags ({shown}) look like parts of speech; among entities, other words have O", line=1)
    return layers


def _nature(counts: dict[str, int], request: Request) -> Nature:
    labels = request.gold_labels() | set(map(fold, _USUAL_LABELS))
    are_labels = all(tag == "O" or fold(tag) in labels for tag in counts)
    return Nature.ENTITIES if are_labels else nature_of_tags(counts)


def _unglued(items: list[str], counts: Ints) -> list[list[str]]:
    """Each item's tokens. Stanford's tagger may keep the text's own spacing, as in `(/OFaro/LOCATION)/O`."""
    known = _USUAL_LABELS | {item.rpartition("/")[2] for item in items}
    tag = "|".join([*map(re.escape, sorted(known, key=lambda each: (-len(each), each))), "[BIESLU]-[A-Z]+"])
    token = re.compile(rf"[^\w/]+/(?:{tag})(?=[^/].*/)|.+?/(?:{tag})(?=(?:[^\w/]|n['’]t).*/)|.+")
    parts = [token.findall(item) if item.count("/") > 1 else [item] for item in items]
    # In a text that has its punctuation spaced out, `I/O-bound/O` is one word.
    shown = Counter[bool]()
    for own, count in zip(parts, counts.tolist(), strict=True):
        if _PUNCTUATION.match(own[-1]):
            shown[len(own) > 1] += count
    if shown[True] > shown[False]:
        return parts
    return [
        [item] if all(part.endswith("/O") for part in own[:-1]) else own for item, own in zip(items, parts, strict=True)
    ]


SLASHED = Dialect("word-tag", "word/TAG", _recognises, _layers, whole=lambda text: True)
