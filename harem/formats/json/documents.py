"""From records to a collection, by one of their keys: of spans, or of tags."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.wording import excerpt
from harem.formats.gold_texts import GoldTexts
from harem.formats.json.facts import facts_of
from harem.formats.json.keys import TOKEN_KEYS, Fields, Keys, keys_for, pick, refuse_missing_keys
from harem.formats.json.records import Record
from harem.formats.json.spans import entity_fields, settle_records, standoff_of
from harem.formats.label_names import Names, with_names
from harem.formats.markup.builder import repeated_ids
from harem.formats.plausibility.conventions import CODE_POINTS, Convention
from harem.formats.plausibility.standoff import squeezed
from harem.formats.plausibility.token_offsets import PLAIN, fit_their_tokens
from harem.formats.request import Request
from harem.formats.tokenised.tagged_spans import join_pieces
from harem.model.collection import Collection
from harem.model.documents import Alt, Anomaly, Document
from harem.model.source import Account, Source

OF_DOCUMENT = {"alts": list[Alt], "omitted": list[tuple[int, int]], "faults": list[tuple[str, str]]}
"""What harem's own JSON keeps of a document."""
ValueOf = Callable[[Fields], Any]
ABSENT: Any = object()
_NONE: Any = ()
"""For a document's empty lists. It becomes columns straight away, and most never have an ALT or a fault."""


class Records(NamedTuple):
    """Those that count, and what their dialect knows of them."""

    records: list[Record]
    request: Request
    skipped: int = 0
    convention: Convention = CODE_POINTS

    @property
    def keys(self) -> Keys:
        return keys_for(self.request.settings.json_keys)


def id_of(fields: Fields, keys: Keys) -> str:
    value = pick(fields, keys["id"], str | int | float)
    return "" if value is None else str(value).strip().removesuffix(".0" if isinstance(value, float) else "")


def tokens_of(fields: Fields, keys: Keys) -> list[Any] | None:
    tokens = pick(fields, keys["tokens"], list | str)
    if isinstance(tokens, str):
        return tokens.split()
    if tokens and isinstance(tokens[0], dict):
        words = [pick(token, TOKEN_KEYS) if isinstance(token, dict) else None for token in tokens]
        return None if None in words else words
    return tokens


def by_spans(source: Records, value_of: ValueOf) -> Collection:
    request, keys = source.request, source.keys
    if not source.records:
        raise InputError(f"none of its {source.skipped:,} records has an annotation that counts", line=1)
    golds = GoldTexts(request)
    standoffs, anomalies, is_first = [], [], True
    for (line, fields), items in _with_items(source, value_of):
        if items is None:
            anomalies.append(Anomaly("no-annotations", "null stands where entities are expected", request.name, line))
        elif items is not ABSENT and not isinstance(items, list):
            cause = f"“{excerpt(str(items))}” stands where a list of entities is expected"
            if request.gold and isinstance(items, str | dict):
                cause += "; for a model's answers, add --run-format answers and name their key with --run-column"
            raise InputError(cause, line=line)
        if is_first and isinstance(items, list) and items and isinstance(items[0], dict):
            has_text = pick(fields, (*keys["text"], *keys["tokens"]), str | list) is not None
            needs_text = not has_text and not (request.gold and id_of(fields, keys))
            refuse_missing_keys(fields, entity_fields(items[0], keys), keys, needs_text, line)
            is_first = False
        tokens = pick(fields, keys["tokens"], list)
        tokens = tokens if tokens and all(isinstance(token, str) for token in tokens) else None
        document = _document(fields, line, keys, tokens, golds, request)
        tokens = tokens or _tokens_under_another_key(fields, document.text)
        standoffs.append(standoff_of(items if isinstance(items, list) else [], document, keys, tokens, request.role))
    if len(anomalies) == len(standoffs):
        raise InputError("it is null in every record", line=source.records[0].line)
    golds_account = request.gold.source.account if request.gold else None
    # A few offsets may fall on word edges as characters too. Then a run counts tokens if its gold does.
    as_the_gold = golds_account and golds_account.offsets == str(PLAIN) and fit_their_tokens(standoffs)
    declared = PLAIN if as_the_gold else source.convention
    settled = settle_records(standoffs, source.records[0].fields, request.name, request.role, declared)
    documents = [each.document for each in standoffs]
    names = request.label_names()
    _name_labels(documents, next(filter(None, map(names.by_key.get, keys["label"])), names.usual))
    join_pieces(documents)
    anomalies += settled.anomalies + [each for document in documents for each in repeated_ids(document, request.name)]
    contest = str(source.records[0].fields.get("contest") or "exact")
    account = Account(skipped=source.skipped, offsets=str(settled.convention))
    collection = Collection.of(documents, Source(request.name, contest=contest, account=account), anomalies)
    divided = collection.source.divided or source.skipped > 0
    return replace(collection, source=replace(collection.source, divided=divided))


def _name_labels(documents: list[Document], names: Names) -> None:
    entities = [entity for document in documents for entity in document.entities if entity.labels] if names else []
    ids = list({entity.labels[0][0] for entity in entities})
    named = dict(zip(ids, with_names(ids, names), strict=True))
    for entity in entities:
        if (name := named[entity.labels[0][0]]) != entity.labels[0][0]:
            entity.labels = ((name,),)


def _with_items(source: Records, value_of: ValueOf) -> Iterable[tuple[Record, Any]]:
    """Each record with its entities. Where there is a record for each entity, those of one document become one."""
    values = [value_of(record.fields) for record in source.records]
    if not all(isinstance(items, list) and len(items) <= 1 for items in values):
        return zip(source.records, values, strict=True)
    found = list(zip(source.records, values, strict=True))
    keys = source.keys
    by_id: dict[str | int, list[tuple[Record, Any]]] = {}
    # With no ID, neighbours with one text are one document.
    neighbours = groupby(found, lambda each: _text_or_tokens(each[0].fields, keys))
    for number, (_, group) in enumerate(neighbours):
        for record, items in group:
            by_id.setdefault(id_of(record.fields, keys) or number, []).append((record, items))
    if len(by_id) == len(found):
        return found
    golds = source.request.gold_texts()
    joined = []
    for id, own in by_id.items():
        texts = {_text_or_tokens(record.fields, keys) for record, _ in own}
        # An empty record beside a full one is another attempt.
        differ = all(items for _, items in own) and any(items != own[0][1] for _, items in own)
        if differ and len(texts) == 1 and f"{id}#2" not in golds:  # the gold itself may repeat the ID
            own = [(own[0][0], [item for _, items in own for item in items])]
        joined += own
    return joined if len(joined) < len(found) else found


def _text_or_tokens(fields: Fields, keys: Keys) -> str:
    return str(pick(fields, (*keys["text"], *keys["tokens"]), str | list))


def _tokens_under_another_key(fields: Fields, text: str) -> list[str] | None:
    """A list that spells out the text is its tokens, and offsets may count them."""
    for value in fields.values():
        is_words = isinstance(value, list) and value and isinstance(value[0], str)
        if is_words and squeezed("".join(map(str, value))) == squeezed(text):
            return list(map(str, value))
    return None


def _has_prose(fields: Fields) -> bool:
    """Whether it may have a text, under a key that we do not know."""
    return any(isinstance(value, str) and " " in value for value in fields.values())


def _document(
    fields: Fields, line: int, keys: Keys, tokens: list[str] | None, golds: GoldTexts, request: Request
) -> Document:
    """With no text of its own, a record has its tokens for one, or that of the gold's document with its ID."""
    id, text = id_of(fields, keys), pick(fields, keys["text"], str)
    if text is None:
        text = " ".join(tokens) if tokens else golds.next_of(id)
    if text is None:
        if id and (known := list(request.gold_texts())) and not _has_prose(fields):
            numbered_how = "" if request.gold and request.gold.source.named else " (sentences are numbered from 1)"
            cause = f"this record has no text, and the gold has no ID {id!r}"
            ids = f"its IDs go from {known[0]!r} to {known[-1]!r}{numbered_how}"
            raise InputError(f"{cause}: {ids}. Give the gold's IDs, or each record's text", line=line)
        has = ", ".join(list(fields)[:8]) or "none"
        raise InputError(f"no text under a known key (this has: {has}); name it with --json-keys text=KEY", line=line)
    genres, variety, others = facts_of(fields, keys)
    document = Document(id, text, [], _NONE, _NONE, genres, variety, line, faults=_NONE, metadata=others)
    for key, kind in OF_DOCUMENT.items():
        if key in fields:
            try:
                setattr(document, key, msgspec.convert(fields[key], kind))
            except msgspec.ValidationError as error:
                raise InputError(f"bad {key}: {error}", line=line) from None
    return document
