"""From records to a collection, by one of their keys: of spans, or of tags."""

from collections import Counter
from collections.abc import Callable
from itertools import chain, groupby
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.wording import excerpt
from harem.formats.gold_texts import GoldTexts
from harem.formats.json.facts import facts_of, head_of, may_be_a_fact
from harem.formats.json.keys import TOKEN_KEYS, Fields, Keys, edges_of, keys_for, pick, refuse_missing_keys
from harem.formats.json.records import Record
from harem.formats.json.spans import entity_fields, settle_records, standoff_of
from harem.formats.label_names import Names, with_names
from harem.formats.markup.builder import repeated_ids
from harem.formats.plausibility.conventions import CODE_POINTS, Convention
from harem.formats.plausibility.standoff import squeezed
from harem.formats.plausibility.token_offsets import PLAIN, fit_their_tokens
from harem.formats.request import Request
from harem.formats.tokenised.tagged_spans import join_pieces
from harem.model.collection import Collection, Head
from harem.model.documents import Alt, Anomaly, Document
from harem.model.source import Account, Source

OF_DOCUMENT = {"alts": list[Alt], "omitted": list[tuple[int, int]], "faults": list[tuple[str, str]]}
"""What harem's own JSON keeps of a document."""
ValueOf = Callable[[Fields], Any]
ABSENT: Any = object()
_NONE: Any = ()
"""For a document's empty lists. It becomes columns straight away, and most of them stay empty."""


class Records(NamedTuple):
    """Those that count, and what their dialect knows of them."""

    records: list[Record]
    request: Request
    skipped: int = 0
    convention: Convention = CODE_POINTS

    @property
    def keys(self) -> Keys:
        return keys_for(self.request.settings.json_keys)

    def present(self) -> list[str]:
        """The keys that any record has."""
        return list(dict.fromkeys(chain.from_iterable([record.fields for record in self.records])))

    def column(self, names: tuple[str, ...], kind: Any, present: list[str]) -> list[Any]:
        """Of each record, the first value of that kind under these names; or None."""
        found = [None] * len(self.records)
        for name in reversed([name for name in names if name in present]):
            pairs = zip([record.fields.get(name) for record in self.records], found, strict=True)
            found = [value if isinstance(value, kind) else later for value, later in pairs]
        return found

    def heads(self, present: list[str]) -> list[Head]:
        keys = self.keys
        ids = ["" if id is None else _written_id(id) for id in self.column(keys["id"], (str, int, float), present)]
        lines = [record.line for record in self.records]
        if not any(may_be_a_fact(key, (record.fields.get(key) for record in self.records)) for key in present):
            return [Head(id, line=line) for id, line in zip(ids, lines, strict=True)]
        facts = [facts_of(record.fields, keys) for record in self.records]
        return list(map(head_of, ids, lines, facts))


def id_of(fields: Fields, keys: Keys) -> str:
    value = pick(fields, keys["id"], str | int | float)
    return "" if value is None else _written_id(value)


def _written_id(value: object) -> str:
    return str(value).strip().removesuffix(".0" if isinstance(value, float) else "")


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
    given = len(source.records)
    source, values = _with_items(source, value_of)
    anomalies = _null_values(source, values)
    if len(values) < given and not id_of(source.records[0].fields, keys):
        message = f"neighbouring records with one text and an entity each were joined: {given:,} into {len(values):,}"
        anomalies.append(Anomaly("joined-records", message, request.name))
    present = source.present()
    tokens = [_as_words(each) if each else None for each in source.column(keys["tokens"], list, present)]
    documents = _documents(source, values, tokens, present)
    # Only those with entities have offsets to settle.
    standoffs = [
        standoff_of(items, document, keys, own or _tokens_under_another_key(record.fields, document.text), request.role)
        for record, items, document, own in zip(source.records, values, documents, tokens, strict=True)
        if items and items is not ABSENT
    ]
    golds_account = request.gold.source.account if request.gold else None
    # A few offsets may fall on word edges as characters too. Then a run counts tokens if its gold does.
    as_the_gold = golds_account and golds_account.offsets == str(PLAIN) and fit_their_tokens(standoffs)
    declared = PLAIN if as_the_gold else source.convention
    settled = settle_records(standoffs, source.records[0].fields, request.name, request.role, declared)
    annotated = [each.document for each in standoffs]
    names = request.label_names()
    _name_labels(annotated, next(filter(None, map(names.by_key.get, keys["label"])), names.usual))
    join_pieces(annotated)
    anomalies += settled.anomalies + [each for document in annotated for each in repeated_ids(document, request.name)]
    contest = str(source.records[0].fields.get("contest") or "exact")
    account = Account(skipped=source.skipped, offsets=str(settled.convention))
    collection = Collection.of(documents, Source(request.name, contest=contest, account=account), anomalies)
    divided = collection.source.divided or source.skipped > 0
    return replace(collection, source=replace(collection.source, divided=divided))


def _null_values(source: Records, values: list[Any]) -> list[Anomaly]:
    """An anomaly for each. Any other value that is no list is refused."""
    anomalies, request = [], source.request
    for record, items in zip(source.records, values, strict=True):
        if items is None:
            message = "null stands where entities are expected"
            anomalies.append(Anomaly("no-annotations", message, request.name, record.line))
        elif items is not ABSENT and not isinstance(items, list):
            cause = f"“{excerpt(str(items))}” stands where a list of entities is expected"
            if request.gold and isinstance(items, str | dict):
                cause += "; for a model's answers, add --run-format answers and name their key with --run-column"
            raise InputError(cause, line=record.line)
    if len(anomalies) == len(values):
        raise InputError("it is null in every record", line=source.records[0].line)
    return anomalies


def _as_words(tokens: list[Any]) -> list[str] | None:
    return tokens if type(tokens[0]) is str and {*map(type, tokens)} == {str} else None


def _name_labels(documents: list[Document], names: Names) -> None:
    entities = [entity for document in documents for entity in document.entities if entity.labels] if names else []
    ids = list({entity.labels[0][0] for entity in entities})
    named = dict(zip(ids, with_names(ids, names), strict=True))
    for entity in entities:
        if (name := named[entity.labels[0][0]]) != entity.labels[0][0]:
            entity.labels = ((name,),)


def _with_items(source: Records, value_of: ValueOf) -> tuple[Records, list[Any]]:
    """The records and their entities. Where there is a record for each entity, those of one document become one."""
    values = [value_of(record.fields) for record in source.records]
    if not all(isinstance(items, list) and len(items) <= 1 for items in values):
        return source, values
    found = list(zip(source.records, values, strict=True))
    keys = source.keys
    by_id: dict[str | int, list[tuple[Record, Any]]] = {}
    # With no ID, neighbours with one text are one document.
    neighbours = groupby(found, lambda each: _text_or_tokens(each[0].fields, keys) or object())
    for number, (_, group) in enumerate(neighbours):
        for record, items in group:
            by_id.setdefault(id_of(record.fields, keys) or number, []).append((record, items))
    if len(by_id) == len(found):
        return source, values
    golds = source.request.gold_texts()
    joined, repeated = [], Counter(golds.values())
    for id, own in by_id.items():
        texts = {_text_or_tokens(record.fields, keys) for record, _ in own}
        # An empty record beside a full one is another attempt.
        differ = all(items for _, items in own) and any(items != own[0][1] for _, items in own)
        if isinstance(id, int):  # a text that is truly repeated has entities in the same places, or is so in the gold
            places = {str(edges_of(entity_fields(items[0], keys), keys)) for _, items in own if items}
            differ = differ and len(places) == len(own) and repeated[min(texts)] < 2
        if differ and len(texts) == 1 and f"{id}#2" not in golds:  # the gold itself may repeat the ID
            own = [(own[0][0], [item for _, items in own for item in items])]
        joined += own
    if len(joined) == len(found):
        return source, values
    return source._replace(records=[record for record, _ in joined]), [items for _, items in joined]


def _text_or_tokens(fields: Fields, keys: Keys) -> str:
    return str(pick(fields, (*keys["text"], *keys["tokens"]), str | list) or "")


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


def _documents(source: Records, values: list[Any], tokens: list[Any], present: list[str]) -> list[Document]:
    """With no text of its own, a record has its tokens for one, or that of the gold's document with its ID."""
    heads, golds = source.heads(present), GoldTexts(source.request)
    texts: list[Any] = [
        text if text is not None else " ".join(words) if words else golds.next_of(head.id)
        for text, words, head in zip(source.column(source.keys["text"], str, present), tokens, heads, strict=True)
    ]
    if set(texts) == {None} and present == ["entities"] and len(in_gold := source.request.gold_texts()) == len(texts):
        texts = list(in_gold.values())  # nothing but a list of entities for each of the gold's texts
    first = next((n for n, items in enumerate(values) if type(items) is list and items), None)
    if first is not None and isinstance(entity := values[first][0], dict):
        line, fields = source.records[first]
        needs_text = texts[first] is None and not (source.request.gold and heads[first].id)
        refuse_missing_keys(fields, entity_fields(entity, source.keys), source.keys, needs_text, line)
    if None in texts:
        raise _no_text(source.records[texts.index(None)], heads[texts.index(None)].id, source.request)
    documents = [
        Document(each.id, text, _NONE, _NONE, _NONE, each.genres, each.variety, each.line, "", "", _NONE, each.metadata)
        for each, text in zip(heads, texts, strict=True)
    ]
    for key in filter(present.__contains__, OF_DOCUMENT):
        for document, (line, fields) in zip(documents, source.records, strict=True):
            try:
                setattr(document, key, msgspec.convert(fields.get(key, []), OF_DOCUMENT[key]))
            except msgspec.ValidationError as error:
                raise InputError(f"bad {key}: {error}", line=line) from None
    return documents


def _no_text(record: Record, id: str, request: Request) -> InputError:
    line, fields = record
    if id and (known := list(request.gold_texts())) and not _has_prose(fields):
        numbered_how = "" if request.gold and request.gold.source.named else " (sentences are numbered from 1)"
        cause = f"this record has no text, and the gold has no ID {id!r}"
        ids = f"its IDs go from {known[0]!r} to {known[-1]!r}{numbered_how}"
        return InputError(f"{cause}: {ids}. Give the gold's IDs, or each record's text", line=line)
    if list(fields) == ["entities"]:
        cause = "a bare list does not say which text it is for, unless there is one for each of the gold's"
        return InputError(f'{cause}; write each record as {{"text": …, "entities": […]}}', line=line)
    has = ", ".join(list(fields)[:8]) or "none"
    return InputError(f"no text under a known key (this has: {has}); name it with --json-keys text=KEY", line=line)
