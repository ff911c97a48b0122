"""The records of a JSON file or of JSON Lines, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from harem.base.errors import InputError
from harem.formats.columns.signs import ends_in_tags
from harem.formats.dialect import OPENING, Content
from harem.formats.json.keys import Fields, lowered
from harem.formats.json.shapes import records_within

_BETWEEN = re.compile(r"[\s,]*")


class Record(msgspec.Struct, gc=False):
    line: int
    fields: Fields
    """With its keys in lower case."""

    def __iter__(self) -> Iterator[Any]:
        return iter((self.line, self.fields))


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*(\[\s*)*[{"\]]|\{\s*["}])', text[:OPENING])) and not ends_in_tags(text, 0.9)


def values(text: str) -> Iterator[tuple[int, Any]]:
    """The values at the top, each with its line. A list there gives its items."""
    lines = text.split("\n")
    try:
        whole = [(number, msgspec.json.decode(line)) for number, line in enumerate(lines, 1) if line.strip()]
        if len(whole) > 1 or not isinstance(whole[0][1], list):
            return iter(whole)
    except (msgspec.DecodeError, RecursionError):
        pass
    opener = re.match(r"\s*\[", text)
    if not opener:
        return _values_between(text, 0, len(text))
    if not text.rstrip().endswith("]"):
        raise InputError("malformed JSON: the list is never closed", line=len(lines))
    return _values_between(text, opener.end(), len(text.rstrip()) - 1)


def _values_between(text: str, start: int, end: int) -> Iterator[tuple[int, Any]]:
    decoder, counted_to, line = json.JSONDecoder(), 0, 1
    while (gap := _BETWEEN.match(text, start)) and gap.end() < end:
        line += text.count("\n", counted_to, gap.end())
        counted_to = gap.end()
        try:
            value, start = decoder.raw_decode(text, gap.end())
            msgspec.json.encode(value)  # refuses half of a surrogate pair, which no file could hold
        except json.JSONDecodeError as error:
            raise InputError(f"malformed JSON: {error.msg}", line=error.lineno) from None
        except (RecursionError, ValueError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
            raise InputError(f"malformed JSON: {cause}", line=line) from None
        yield line, value


def records(text: str) -> list[Record]:
    found = list(values(text))
    if len(found) == 1 and isinstance(found[0][1], dict):
        line, whole = found[0]
        found = [(line, value) for value in records_within(whole)] or found
    if not found:
        raise InputError("the file holds no document", line=1)
    return [_record(line, value) for line, value in found]


def _record(line: int, value: Any) -> Record:
    if isinstance(value, list) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], dict):
        return Record(line, {**lowered(value[1]), "text": value[0]})  # spaCy's training pairs
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        cause = "a bare list does not say which text it is for"
        raise InputError(f'{cause}; write each record as {{"text": …, "entities": […]}}', line=line)
    if not isinstance(value, dict):
        raise InputError("expected a JSON object with a text and its entities, or tokens and their tags", line=line)
    return Record(line, lowered(value))


def opening_records(content: Content) -> list[Fields]:
    """For the dialects' signs: the first records, or none if the text is not sound JSON."""

    def opening() -> list[Fields]:
        try:
            return [record.fields for record in content.once(records)[:200]] if content.once(is_json) else []
        except InputError:
            return []

    return content.kept("opening records", opening)
