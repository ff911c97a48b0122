"""One JSON object that holds all of a file's records."""

from typing import Any

from harem.formats.json.keys import KEYS, Fields, lowered, pick

_WRAPPERS = ("documents", "data", "examples", "sentences")
_OF_A_RECORD = {key for role in ("id", "text", "tokens", "entities", "tags") for key in KEYS[role]} | {"word", "token"}


def records_within(whole: Fields) -> list[Any]:
    """None, if the object is itself a record.

    >>> records_within({"text": ["Ana", "Rui"], "id": [1, 2]})
    [{'text': 'Ana', 'id': 1}, {'text': 'Rui', 'id': 2}]
    >>> records_within({"A1": [[0, 3, "PER"]]})
    [{'id': 'A1', 'entities': [[0, 3, 'PER']]}]
    """
    fields = lowered(whole)
    if pick(fields, KEYS["text"], str) is not None:
        return []
    match fields:
        case {"columns": list(names), "data": list(rows)} if all(
            isinstance(row, list) for row in rows
        ):  # pandas' split
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if wrapped := pick(fields, _WRAPPERS, list):
        return wrapped
    return _by_id(whole) if _OF_A_RECORD.isdisjoint(fields) else _by_column(fields)


def _by_id(whole: Fields) -> list[Fields]:
    """Each ID has its record, or just its entities."""
    values = whole.values()
    if all(isinstance(value, dict) and not _OF_A_RECORD.isdisjoint(lowered(value)) for value in values):
        return [{"id": id} | value for id, value in whole.items()]
    if all(isinstance(value, list) and all(isinstance(item, dict | list) for item in value) for value in values):
        return [{"id": id, "entities": value} for id, value in whole.items()]
    return []


def _by_column(fields: Fields) -> list[Fields]:
    """Each key has all the records' values: in a list, as Datasets writes them, or by row, as pandas does."""
    columns = [dict(enumerate(value)) if isinstance(value, list) else value for value in fields.values()]
    if not all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return []
    rows = [{key: column[row] for key, column in zip(fields, columns, strict=True)} for row in columns[0]]
    # One sentence has lists of one length too: its tokens and their tags.
    has_texts = "tokens" not in fields and all(pick(row, KEYS["text"], str) is not None for row in rows)
    is_by_row = all(isinstance(value, dict) for value in fields.values())
    return rows if has_texts or is_by_row or all(pick(row, KEYS["tokens"], list) is not None for row in rows) else []
