"""Records that annotate the same documents again, with a key that says whose each is."""

from collections import defaultdict
from functools import lru_cache, partial

from harem.formats.json.documents import Records, id_of
from harem.formats.json.keys import pick
from harem.formats.json.records import Record
from harem.formats.layers.names import side_of

_KNOWN = {
    "annotator": ("annotator", "annotator_id", "_annotator_id", "_session_id", "completed_by"),
    "model": ("model", "model_version", "model_name"),
}
_SAMPLE = 200
_MOST_AUTHORS = 12
"""A key with more values, such as a time or a row's number, does not name authors."""

Authors = dict[str, list[Record]]


def authors_of(source: Records) -> tuple[str, Authors]:
    """What they are, and each one's records. None, unless two share a document: divided work is one annotation."""
    sample = [record.fields for record in source.records[:_SAMPLE]]
    for kind, known in _KNOWN.items():
        if names := tuple(name for name in known if any(name in fields for fields in sample)):
            authors = _grouped(source, names)
            if len(authors) > 1 and _shared(authors, source):
                return kind, authors
    keys = source.keys
    scalars = dict.fromkeys(key for fields in sample for key, value in fields.items() if isinstance(value, str | int))
    for key in scalars:
        if key in (*keys["id"], *keys["text"], *keys["tokens"]):
            continue
        if len({str(fields.get(key)) for fields in sample}) > _MOST_AUTHORS:
            continue
        authors = _grouped(source, (key,))
        if 1 < len(authors) <= _MOST_AUTHORS:
            # A text may recur by chance, so any other key must name a side or divide most documents.
            enough = 0 if any(map(side_of, authors)) else 0.5
            if _shared(authors, source) > enough:
                return key, authors
    return "", {}


def _grouped(source: Records, names: tuple[str, ...]) -> Authors:
    authors = defaultdict(list)
    name_of = lru_cache(None, typed=True)(partial(_author, key=names[0]))
    for record, value in zip(source.records, source.column(names, (str, int), list(names)), strict=True):
        authors[name_of(value)].append(record)
    return authors


def _author(value: str | int | None, key: str) -> str:
    if isinstance(value, bool):  # as in `is_gold`
        return key if value else "other"
    return "unnamed" if value in (None, "") else str(value)


def _shared(authors: Authors, source: Records) -> float:
    """The share of the documents that have more than one author."""
    keys = source.keys
    of_document = defaultdict(set)
    for author, records in authors.items():
        for _, fields in records:
            text = pick(fields, (*keys["text"], *keys["tokens"]), str | list)
            of_document[id_of(fields, keys), str(text)].add(author)
    return sum(len(each) > 1 for each in of_document.values()) / len(of_document)
