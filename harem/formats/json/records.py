"""The records of a JSON file or of JSON Lines, each with its line."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import msgspec

from harem.base.errors import InputError
from harem.formats.columns.signs import ends_in_tags
from harem.formats.dialect import OPENING, Content
from harem.formats.json.keys import Fields, lowered
from harem.formats.json.shapes import records_within
from harem.model.schemes import TAG

_OPENING_RECORDS = 300_000
"""Characters."""
_BETWEEN = re.compile(r"[\s,]*")


class Record(msgspec.Struct, gc=False):
    line: int
    fields: Fields
    """With its keys in lower case."""

    def __iter__(self) -> Iterator[Any]:
        return iter((self.line, self.fields))


def is_json(text: str) -> bool:
    return bool(
        re.match(r'\s*(?:\[\s*(\[\s*)*(?:[{"\]]|(?:-?\d+,\s*)+-?\d+\s*\])|\{\s*["}])', text[:OPENING])
    ) and not ends_in_tags(text, 0.9)


def decoded_values(text: str, kind: Any = Any) -> list[tuple[int, Any]]:
    """The values at the top, each with its line. A list there gives its items, unless more values follow it.

    A dialect may give the `kind` of each, as a struct: that is much faster, since what it lacks is never built.
    """
    return list(_values(text, kind))


def _values(text: str, kind: Any) -> Iterable[tuple[int, Any]]:
    try:
        return _strictly(text.encode(errors="surrogatepass"), kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        pass
    # Python's own parser takes NaN and stray commas, and says better what is wrong.
    found = list(_leniently(text))
    return found if kind is Any else [(line, _converted(value, kind, line)) for line, value in found]


def _strictly(data: bytes, kind: Any) -> Iterable[tuple[int, Any]]:
    decoder = msgspec.json.Decoder(kind)
    # Nearly always one to a line, and then no line need be sought.
    if data.startswith(b"{") and (size := data.count(b"\n{") + 1) == data.count(b"\n") + (not data.endswith(b"\n")):
        with suppress(msgspec.ValidationError):
            values = decoder.decode_lines(data)
            if len(values) == size:
                return enumerate(values, 1)
    lines, values = [], []
    for line, raw in _raw_values(data):
        try:
            values.append(decoder.decode(raw))
        except msgspec.ValidationError as error:
            raise InputError(str(error), line=line) from None
        lines.append(line)
    return zip(lines, values, strict=True)


def _converted(value: Any, kind: Any, line: int) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(str(error), line=line) from None


def _raw_values(data: bytes) -> Iterator[tuple[int, msgspec.Raw]]:
    found, at = msgspec.json.Decoder(msgspec.Raw).decode_lines(data), 0
    if len(found) == 1 and memoryview(found[0])[0] == ord("["):
        found, at = msgspec.json.decode(data, type=list[msgspec.Raw]), data.index(b"[") + 1
    line, counted_to = 1, 0
    for raw in found:
        start = data.index(memoryview(raw)[0], at)
        line += data.count(b"\n", counted_to, start)
        counted_to, at = start, start + len(raw)
        yield line, raw


def _leniently(text: str) -> Iterator[tuple[int, Any]]:
    opener = re.match(r"\s*\[", text)
    if not opener:
        return _values_between(text, 0, len(text))
    if not text.rstrip().endswith("]"):
        raise InputError("malformed JSON: the list is never closed", line=text.count("\n") + 1)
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
    values = iter(_values(text, Any))
    opening = list(islice(values, 2))
    if len(opening) == 1 and isinstance(opening[0][1], dict):
        line, whole = opening[0]
        opening = [(line, value) for value in records_within(whole)] or opening
    if not opening:
        raise InputError("the file holds no document", line=1)
    return [
        Record(line, lowered(value)) if type(value) is dict else _record(line, value)
        for line, value in chain(opening, values)
    ]


def _record(line: int, value: Any) -> Record:
    if isinstance(value, list) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], dict):
        return Record(line, {**lowered(value[1]), "text": value[0]})  # spaCy's training pairs
    if isinstance(value, list) and value and all(type(item) in (str, int) for item in value):
        return Record(line, {"tags": value})
    if isinstance(value, list) and value and all(_is_tagged_word(item) for item in value):
        return Record(line, {"tokens": [word for word, _ in value], "tags": [tag for _, tag in value]})
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return Record(line, {"entities": value})
    if not isinstance(value, dict):
        raise InputError("expected a JSON object with a text and its entities, or tokens and their tags", line=line)
    return Record(line, lowered(value))


def _is_tagged_word(item: Any) -> bool:
    match item:
        case [str(), str(tag)]:
            return bool(TAG.fullmatch(tag))
    return False


def _opening(content: Content) -> list[Record]:
    """Of a long file only the start is parsed, since its dialect may have a quicker way with the rest."""
    text = content.text
    if len(text) > _OPENING_RECORDS and re.match(r"\s*(?:\[\s*\{|\{.*\}\s*\n\s*\{)", text):
        first, found = text.index("{"), []
        with suppress(InputError):  # the record that is cut short
            for each in _values_between(text[:_OPENING_RECORDS], first, _OPENING_RECORDS):
                found.append(each)
        if found:
            return [_record(line, value) for line, value in found[:200]]
    return content.once(records)[:200]


def opening_records(content: Content) -> list[Fields]:
    """For the dialects' signs: the first records, or none if the text is not sound JSON."""

    def opening() -> list[Fields]:
        try:
            return [record.fields for record in _opening(content)] if content.once(is_json) else []
        except InputError:
            return []

    return content.kept("opening records", opening)
