"""The layers of JSON records: each key that holds tags or spans, for each annotator or model."""

import json
import re
from collections import Counter
from functools import partial
from itertools import islice
from typing import Any

from harem.base.names import fold
from harem.formats.json.authors import authors_of
from harem.formats.json.documents import ABSENT, OF_DOCUMENT, Records, ValueOf, by_spans
from harem.formats.json.keys import KEYS, TOKEN_KEYS, Fields, Keys, check_spelling, pick
from harem.formats.json.records import Record
from harem.formats.json.spans import entity_fields, has_offsets
from harem.formats.json.tags import by_tags
from harem.formats.json.unfolding import unfolded
from harem.formats.layers.authors import of_author
from harem.formats.layers.layer import NOTHING, Layer, Nature, are_chunks, nature_of_tags
from harem.formats.layers.names import hints_at_annotation, says_predictions, says_something_else, side_of
from harem.model.schemes import TAG

_SAMPLE = 200
"""Values that are not empty, enough to tell what a key holds."""
_BOOKKEEPING = re.compile(
    r"^_|(?:^|_)(?:id|meta|metadata|cats|approver|errors?|warnings?|notes?|comments?|annotator|user)$"
)
"""Keys that tools leave blank, and that are never a tagger's answer."""
_OTHER_SPANS = {"relations", "rels", "sections", "sentences", "sents", "sentiment", "hashtags", "urls"}
_WHOSE = ("source", "origin", "annotator", "author", "user", "model", "side", "layer", "set", "kind", "from", "by")
_FACTS = {"genre", "genres", "variety", "contest", *OF_DOCUMENT}


def layers_of(source: Records) -> list[Layer]:
    """Where several have annotated the same text, each of them has layers of their own."""
    source = source._replace(records=unfolded(source.records, source.keys, source.request.label_names()))
    kind, authors = authors_of(source)
    layers = []
    for author, records in authors.items():
        skipped = source.skipped + len(source.records) - len(records)
        layers += of_author(kind, author, _by_key(source._replace(records=records, skipped=skipped)))
    return layers or _by_key(source)


def _by_key(source: Records) -> list[Layer]:
    source = _with_one_key_for_spans(source)
    keys = source.keys
    present = source.present()
    check_spelling(keys, present)
    layers = []
    for key in present:
        if key in keys["tokens"]:
            layers += _layers_in_tokens(key, source)
        elif key not in _FACTS and not _is_the_text(key, source):
            layers += _layers_under(key, source)
    _offer_blanks(layers, source)
    named = [keys[role][0] for role in ("entities", "tags") if len(keys[role]) > len(KEYS[role])]
    for layer in layers:
        layer.usual = layer.name in named
    if all(layer.nature is Nature.OTHER for layer in layers):
        for layer in layers:
            if layer.name in (*keys["entities"], *keys["tags"]):
                layer.nature = Nature.UNCLEAR
    if all(layer.nature is Nature.OTHER for layer in layers):  # texts in which nothing was found
        layers.append(
            Layer(partial(by_spans, source, lambda fields: ABSENT), NOTHING, "annotation", silent_if_empty=True)
        )
    return layers


def _is_the_text(key: str, source: Records) -> bool:
    """Or the ID. Of several keys that might be, only the first is."""
    keys, fields = source.keys, next(record.fields for record in source.records if key in record.fields)
    first_text = next((name for name in keys["text"] if isinstance(fields.get(name), str)), None)
    return key == first_text or key in keys["id"]


def _layers_under(key: str, source: Records) -> list[Layer]:
    """An object may hold several, as spaCy's span groups do."""

    def value_of(fields: Fields) -> Any:
        return fields.get(key, ABSENT)

    if sides := _layers_by_side(key, _sample(value_of, source), source):
        return sides
    whole = _layer(key, value_of, source)
    if not any(isinstance(value, dict) for value in _sample(value_of, source)):
        return [whole]
    objects = [value for record in source.records if isinstance(value := value_of(record.fields), dict)]
    inner = []
    for name in islice(dict.fromkeys(name for each in objects for name in each), _SAMPLE):
        layer = _layer(f"{key}.{name}", partial(_within, key, name), source)
        layer.aliases = (name,)
        inner += [layer] if layer.nature in (Nature.ENTITIES, Nature.CHUNKS) else []
    return inner or [whole]


def _layers_by_side(key: str, sample: list[Any], source: Records) -> list[Layer]:
    """One list may hold the gold's spans among others, each saying whose it is, as with `"source": "gold"`."""
    spans = [span for value in sample if isinstance(value, list) for span in value if isinstance(span, dict)]
    for name in _WHOSE:
        authors = dict.fromkeys(str(span[name]) for span in spans if name in span)
        if len(authors) > 1 and any(side_of(author) == "gold" for author in authors):
            layers = [_layer(f"{key}.{each}", partial(_spans_of, key, name, each), source) for each in authors]
            for layer, author in zip(layers, authors, strict=True):
                layer.aliases, layer.side, layer.nature = (author,), side_of(author), Nature.ENTITIES
            return layers
    return []


def _spans_of(key: str, name: str, author: str, fields: Fields) -> Any:
    spans = fields.get(key, ABSENT)
    if not isinstance(spans, list):
        return spans
    return [span for span in spans if not isinstance(span, dict) or str(span.get(name, author)) == author]


def _layers_in_tokens(key: str, source: Records) -> list[Layer]:
    """Tokens that are objects may each carry their tags."""
    sample = _sample(lambda fields: pick(fields, (key,), list), source)
    tokens = [token for each in sample for token in each if isinstance(token, dict)]
    layers = []
    for name in dict.fromkeys(name for token in tokens for name in token):
        if says_something_else(name) or name in TOKEN_KEYS:
            continue
        values = {str(token[name]) for token in tokens if token.get(name)}
        if side_of(name) or (values and hints_at_annotation(name)) or "O" in values or any(map(TAG.fullmatch, values)):
            layer = _layer(name, partial(_of_each_token, key, name), source)
            layer.name, layer.aliases = f"{key}.{name}", (name,)
            layers.append(layer)
    return layers


def _of_each_token(key: str, name: str, fields: Fields) -> list[Any]:
    """A token outside every entity may lack its tag."""
    tags = [token.get(name) if isinstance(token, dict) else None for token in pick(fields, (key,), list) or ()]
    return ["O" if tag in (None, "") else tag for tag in tags]


def _offer_blanks(layers: list[Layer], source: Records) -> None:
    """Beside entities, a key that is always blank may be the answer of a tagger that found nothing, or failed.

    The gold's are offered too, so that a run's can be known for the gold's own.
    """
    blanks = [layer for layer in layers if layer.nature is Nature.OTHER and _is_blank(layer.name, source)]
    if not blanks or all(layer.nature is not Nature.ENTITIES or layer.empty for layer in layers):
        return
    gold = source.request.gold
    for layer in blanks:
        is_own = gold is not None and layer.name not in gold.source.layers
        has_lists = any(record.fields.get(layer.name) == [] for record in source.records)
        layer.nature = Nature.ENTITIES if is_own and has_lists else Nature.UNCLEAR
        layer.side, layer.silent_if_empty = "", False


def _is_blank(key: str, source: Records) -> bool:
    if says_something_else(key) or _BOOKKEEPING.search(key):
        return False
    blank: list[Any] = [None, [], ""] if key in source.keys["entities"] else [None, [], "", {}]  # spaCy's `spans`
    values = (record.fields[key] for record in source.records if key in record.fields)
    return next(values, ABSENT) in blank and all(value in blank for value in values)


def _within(key: str, name: str, fields: Fields) -> Any:
    outer = fields.get(key)
    return outer.get(name, ABSENT) if isinstance(outer, dict) else ABSENT


def _sample(value_of: ValueOf, source: Records) -> list[Any]:
    values = (value_of(record.fields) for record in source.records)
    return list(islice((value for value in values if value and value is not ABSENT), _SAMPLE))


def _layer(name: str, value_of: ValueOf, source: Records) -> Layer:
    keys, sample = source.keys, _sample(value_of, source)
    known = name.partition(".")[0] in (*keys["entities"], *keys["tags"])
    layer = Layer(partial(by_spans, source, value_of), "key", name, side=side_of(name))
    items = [item for value in sample if isinstance(value, list) for item in value[:_SAMPLE]]
    if not sample:
        has_lists = any(value_of(record.fields) == [] for record in source.records)
        layer.silent_if_empty = known and not layer.side
        expected = known or layer.side or hints_at_annotation(name)
        if not (has_lists and expected) or says_something_else(name):
            layer.nature = Nature.UNCLEAR if says_predictions(name) else Nature.OTHER
        return layer
    if all(isinstance(value, str) and all(map(TAG.fullmatch, value.split())) for value in sample) and (
        known or layer.side or any(" " in value for value in sample)
    ):
        items = [tag for value in sample for tag in value.split()]
    if items and all(isinstance(item, dict | list) for item in items):
        layer.nature = _nature_of_spans([entity_fields(item, keys) for item in items], keys, known)
    elif items and all(isinstance(item, str | int) for item in items):
        layer.read = partial(by_tags, source, value_of)
        layer.nature = _nature_of_list(items, name, layer.side, source)
    else:
        layer.nature = Nature.UNCLEAR if _may_be_annotation(name, sample, known, source) else Nature.OTHER
        layer.side = "run" if says_predictions(name) else ""
    is_unread = layer.nature is Nature.UNCLEAR and (says_something_else(name) or "chunk" in name)
    if not known and (is_unread or name in _OTHER_SPANS):
        layer.nature = Nature.OTHER
    return layer


def _nature_of_spans(items: list[Fields], keys: Keys, known: bool) -> Nature:
    if not any(has_offsets(item, keys) for item in items):
        return Nature.UNCLEAR
    labels = {str(label) for item in items if (label := pick(item, keys["label"], str | int | list))}
    if not labels:  # sentences, tokens, or entities under a key that we do not know
        return Nature.ENTITIES if known else Nature.UNCLEAR
    return Nature.CHUNKS if are_chunks(labels) else Nature.ENTITIES


def _nature_of_list(items: list[Any], name: str, side: str, source: Records) -> Nature:
    """Tags; or label IDs, or names without their offsets, which may be annotation too; or neither."""
    strings = [item for item in items if isinstance(item, str)]
    if not strings:
        return Nature.OTHER if all(isinstance(item, bool) for item in items) else Nature.UNCLEAR
    nature = nature_of_tags(Counter(strings))
    if nature is not Nature.OTHER or says_something_else(name):
        return nature
    if side:
        return Nature.ENTITIES
    return Nature.UNCLEAR if _has_gold_labels(strings, source) else Nature.OTHER


def _may_be_annotation(name: str, sample: list[Any], known: bool, source: Records) -> bool:
    """Of a string, a number or an object."""
    if all(
        isinstance(value, int | float) or (isinstance(value, list) and isinstance(value[0], float)) for value in sample
    ):
        return False
    structured = any(not isinstance(value, str) or re.search(r"^\s*[\[{]|</\w+>", value) for value in sample)
    return says_predictions(name) or (known and structured) or _has_gold_labels(sample, source)


def _has_gold_labels(values: list[Any], source: Records) -> bool:
    labels = source.request.gold_labels()
    if not labels:
        return False
    written = json.dumps(values, ensure_ascii=False)
    # In running text, `person` is just a word.
    marked = re.findall(r"""(?<=["'<:=(\[|/-])\s?([\w-]+)|\b([A-Z][A-Z_-]+)\b""", written)
    return any(fold(name) in labels for pair in set(marked) for name in pair if name)


def _with_one_key_for_spans(source: Records) -> Records:
    """Files that were joined may have `spans` in some records and `entities` in others; that is one annotation."""
    names = {name for name in KEYS["entities"] if not side_of(name)}
    if len(names.intersection(source.present())) < 2:
        return source
    used = {frozenset(names.intersection(record.fields)) for record in source.records} - {frozenset()}
    if len(used) < 2 or any(len(each) > 1 for each in used):
        return source
    first = min(name for each in used for name in each)
    records = [
        Record(line, {first if key in names else key: value for key, value in fields.items()})
        for line, fields in source.records
    ]
    return source._replace(records=records)
