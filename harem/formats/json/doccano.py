"""doccano's exports. Their offsets come from the browser, and count UTF-16 units."""

from harem.formats.dialect import Content, Dialect
from harem.formats.json.documents import Records
from harem.formats.json.keys import pick
from harem.formats.json.layers import layers_of
from harem.formats.json.records import Record, opening_records, records
from harem.formats.layers.layer import Layer
from harem.formats.plausibility.conventions import Convention
from harem.formats.request import Request

_OWN_KEYS = {"comments", "annotation_approver"}
_SPAN_KEYS = ("label", "entities", "annotations")


def _recognises(content: Content, request: Request) -> bool:
    for fields in opening_records(content):
        spans = pick(fields, _SPAN_KEYS, list)
        if spans is None or "id" not in fields:
            continue
        with_relations = "relations" in fields and any(
            isinstance(span, dict) and "start_offset" in span for span in spans
        )
        with_users = any(isinstance(span, dict) and {"start_offset", "user"} <= span.keys() for span in spans)
        if with_relations or with_users or not _OWN_KEYS.isdisjoint(fields):
            return True
    return False


def _layers(content: Content, request: Request) -> list[Layer]:
    return layers_of(Records(_by_user(content.once(records)), request, convention=Convention("UTF-16 units")))


def _by_user(examples: list[Record]) -> list[Record]:
    """Older exports put the spans of all users in one list, each with its `user`."""
    if not any("annotations" in example.fields for example in examples):
        return examples
    found = []
    for line, fields in examples:
        spans = [span for span in pick(fields, ("annotations",), list) or () if isinstance(span, dict)]
        users = dict.fromkeys(str(span["user"]) for span in spans if "user" in span)
        for user in users:
            own = [span for span in spans if str(span.get("user", user)) == user]
            found.append(Record(line, fields | {"annotations": own, "annotator": user}))
        if not users:
            found.append(Record(line, fields))
    return found


DOCCANO = Dialect("doccano", "doccano", _recognises, _layers, family="json")
