"""spaCy's `Doc.to_json`. Its annotation is `ents`, or else the span group `sc`, or else the only group."""

from harem.formats.dialect import Content, Dialect
from harem.formats.json.documents import Records
from harem.formats.json.keys import pick
from harem.formats.json.layers import layers_of
from harem.formats.json.records import opening_records, records
from harem.formats.layers.layer import Layer, Nature
from harem.formats.layers.likeness import likeness
from harem.formats.request import Request
from harem.model.collection import categories_in

IN_ORDER = ("ents", "spans.sc")
_OWN_KEYS = ("ents", "spans", "sents", "cats")


def _recognises(content: Content, request: Request) -> bool:
    for fields in opening_records(content):
        groups, tokens = fields.get("spans"), pick(fields, ("tokens",), list) or [None]
        has_groups = isinstance(groups, dict) and all(isinstance(group, list) for group in groups.values())
        if "text" in fields and (has_groups or ("ents" in fields and isinstance(tokens[0], dict))):
            return True
    return False


def _layers(content: Content, request: Request) -> list[Layer]:
    layers = layers_of(Records(content.once(records), request))
    annotations = {layer.name: layer for layer in layers if layer.nature is not Nature.OTHER}
    # Keys or names that someone has added say more than spaCy's defaults do.
    if any(layer.usual or layer.side or name.partition(".")[0] not in _OWN_KEYS for name, layer in annotations.items()):
        return layers
    for name in IN_ORDER:
        if name in annotations and not annotations[name].empty:
            annotations[name].usual = not may_be_the_gold(annotations[name], list(annotations.values()), request)
            break
    return layers


def may_be_the_gold(default: Layer, annotations: list[Layer], request: Request) -> bool:
    """A run may keep the gold in spaCy's usual place, and its own answers beside it."""
    others = [layer for layer in annotations if layer is not default and not layer.fault]
    if request.gold is None or default.fault:
        return False
    has_rival = any(categories_in(layer.collection) & request.gold_labels() for layer in others)
    return has_rival and likeness(request.gold, default.collection).is_close


SPACY = Dialect("spacy", "spaCy", _recognises, _layers, family="json")
