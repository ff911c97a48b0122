"""A gold or a run that is given in Python. Records are read as they would be in a file."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.files import checksum
from harem.base.objects import builtin, is_a
from harem.formats.file import read_both, read_data
from harem.formats.label_names import of_features
from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.formats.taking import Offer, taken
from harem.model.collection import Collection
from harem.model.documents import Document
from harem.model.source import Source


def from_python(given: Any, request: Request) -> Collection:
    items = _items(given, request)
    if all(isinstance(item, Document) for item in items):
        return _from_documents(items, request)
    return _as_from_python(read_data(_as_json(items, request), _with_names(request, given)), given)


def both_from_python(given: Any, request: Request) -> tuple[Collection, Collection]:
    """Records may hold the gold under one key and the run under another."""
    items = _items(given, request)
    if any(isinstance(item, Document) for item in items):
        raise InputError("a run is needed")
    gold, run = read_both(_as_json(items, request), _with_names(request, given))
    return _as_from_python(gold, given), _as_from_python(run, given)


def _items(given: Any, request: Request) -> list[Any]:
    if is_a(given, "datasets", "DatasetDict", "IterableDatasetDict"):
        raise InputError(f"the {request.name} has the splits {', '.join(given)}; pass one of them")
    if is_a(given, "datasets", "Dataset"):
        items = given.to_list()
    elif is_a(given, "pandas", "DataFrame"):
        items = given.to_dict("records")
    elif isinstance(given, Document | Mapping) or is_a(given, "spacy", "Doc") or not hasattr(given, "__iter__"):
        items = [given]
    else:
        items = list(given)
    if not items:
        raise _not_documents(request)
    return items


def _not_documents(request: Request) -> InputError:
    return InputError(
        f"the {request.name} must be a path, a Dataset, or a list of harem.Document, of dictionaries or of spaCy's "
        "Doc; for tags, use harem.score_tags"
    )


def _with_names(request: Request, given: Any) -> Request:
    if is_a(given, "datasets", "Dataset", "IterableDataset") and given.features:
        return replace(request, own_names=of_features(given.features.to_dict()))
    return request


def _record(item: Any, request: Request) -> Any:
    if is_a(item, "spacy", "Doc"):
        groups = {name: _spans(group) for name, group in item.spans.items()}
        return {"text": item.text, "ents": _spans(item.ents), "spans": groups}
    is_pair = (
        isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[1], Mapping)
    )  # spaCy's, for training
    is_prediction = request.gold is not None and (isinstance(item, list | tuple) or hasattr(item, "tolist"))
    if isinstance(item, Mapping) or is_pair or is_prediction:
        return item
    raise _not_documents(request)


def _spans(spans: Any) -> list[dict[str, Any]]:
    return [{"start": span.start_char, "end": span.end_char, "label": span.label_, "text": span.text} for span in spans]


def _as_json(items: list[Any], request: Request) -> bytes:
    """An item to a line, so that a message's line is its number."""

    def plain(value: Any) -> Any:
        simple = builtin(value)
        if simple is value and hasattr(value, "to_dict"):
            return value.to_dict()
        return str(value) if simple is value else simple

    try:
        return b"[%s]" % b",\n".join(
            map(msgspec.json.Encoder(enc_hook=plain).encode, (_record(item, request) for item in items))
        )
    except (TypeError, UnicodeError, RecursionError) as error:
        raise InputError(f"the {request.name} cannot be read: {error}") from None


def _as_from_python(collection: Collection, given: Any) -> Collection:
    account = collection.source.account
    assert account is not None
    kind = "Dataset" if is_a(given, "datasets", "Dataset", "IterableDataset") else "Python records"
    account = replace(account, dialect=kind if account.dialect == "JSON" else account.dialect, encoding="")
    return replace(collection, source=replace(collection.source, account=account))


def _from_documents(documents: list[Document], request: Request) -> Collection:
    # Documents that came from a HAREM collection are still scored by its contest.
    contest = documents[0].contest or "exact"
    layer = Layer(lambda: Collection.of(documents, Source(request.name, contest=contest)))
    # Metadata changes no score, and so no signature, unless a scenario selects by it.
    content = msgspec.json.encode([replace(each, metadata=msgspec.UNSET) for each in documents], enc_hook=str)
    return taken(Offer("documents", "Python documents", [layer], checksum(content)), layer, request)
