"""From records to a collection, by a key that holds a tag for each token."""

from contextlib import suppress
from itertools import chain
from typing import Any

from msgspec.structs import replace

from harem.base.arrays import Ints, ints, numbered, numbered_small, offsets, piece_at
from harem.base.errors import InputError
from harem.formats.gold_texts import GoldTexts
from harem.formats.json.documents import Records, ValueOf, id_of, tokens_of
from harem.formats.json.keys import Fields, Keys, pick
from harem.formats.label_names import IGNORED, without_ignored
from harem.formats.tokenised.bare_tags import on_the_golds_tokens
from harem.formats.tokenised.sentences import Sentences, as_tokens
from harem.formats.tokenised.tagging import UNNAMED, tagged
from harem.model.collection import Collection
from harem.model.source import Account


def by_tags(source: Records, value_of: ValueOf) -> Collection:
    keys, gold = source.keys, source.request.gold
    has_words = any(pick(record.fields, (*keys["tokens"], *keys["text"])) is not None for record in source.records)
    if not has_words and not (gold and gold.source.named and id_of(source.records[0].fields, keys)):
        rows = [_tags(value_of(fields), line) for line, fields in source.records]
        return on_the_golds_tokens(rows, [record.line for record in source.records], source.request)
    present = source.present()
    rows = [value_of(record.fields) for record in source.records]
    tokens, heads = source.column(keys["tokens"], list, present), source.heads(present)
    golds = None if has_words else GoldTexts(source.request)
    for n, (words, tags) in enumerate(zip(tokens, rows, strict=True)):
        if not (words and type(words[0]) is str and type(tags) is list and len(tags) == len(words)):
            tokens[n], rows[n] = _tokens_and_tags(source.records[n].fields, tags, keys, heads[n].line, golds)
    heads = [head for head, words in zip(heads, tokens, strict=True) if words]
    if not heads:
        raise InputError("the file holds no token", line=1)
    starts, lines = offsets([len(words) for words in tokens if words])[:-1], ints(head.line for head in heads)
    # Sentences in a row that have one ID are one document.
    opens = [n for n, head in enumerate(heads) if not n or not head.id or head.id != heads[n - 1].id]
    sentences = Sentences(
        as_tokens(list(chain.from_iterable(tokens))),
        starts,
        starts[opens],
        [heads[n] for n in opens],
        lambda at: lines[piece_at(starts, at)],
    )
    collection = tagged(sentences, *_numbered_tags(rows, source), source.request)
    return replace(collection, source=replace(collection.source, account=Account(skipped=source.skipped)))


def _numbered_tags(rows: list[list[Any]], source: Records) -> tuple[Ints, list[str]]:
    """Only if some tag is no string need each record's be looked at."""
    with suppress(TypeError):
        numbers, tags = numbered_small(lambda: chain.from_iterable(rows))
        if all(type(tag) is str for tag in tags):
            return numbers, tags
    return numbered(tag for row, record in zip(rows, source.records, strict=True) for tag in _tags(row, record.line))


def _tokens_and_tags(
    fields: Fields, tags: Any, keys: Keys, line: int, golds: GoldTexts | None
) -> tuple[list[Any], list[str]]:
    tokens = tokens_of(fields, keys)
    if tokens is None:
        text = golds.next_of(id_of(fields, keys)) if golds else pick(fields, keys["text"], str)
        if text is None:
            raise InputError("tags need their tokens; name their key with --json-keys tokens=KEY", line=line)
        tokens = text.split()
    tags = _tags(tags, line)
    if len(tokens) != len(tags):
        tags = without_ignored(tags)
    if len(tokens) != len(tags):
        raise InputError(f"{len(tokens)} tokens have {len(tags)} tags", line=line)
    return tokens, tags


def _tags(value: Any, line: int) -> list[str]:
    tags = value.split() if isinstance(value, str) else value
    if not isinstance(tags, list):
        raise InputError("this record has no list of tags", line=line)
    if kinds := {*map(type, tags)} - {str}:
        if kinds <= {int} and {tag for tag in tags if type(tag) is int} == {IGNORED} != set(tags):
            return list(map(str, tags))
        raise InputError(UNNAMED if kinds <= {int, float} else "a tag is not a string", line=line)
    return tags
