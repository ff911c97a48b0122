"""CLUENER: for each label, the words that have it, and their offsets with inclusive ends."""

from typing import Any

from harem.formats.dialect import Content, Dialect
from harem.formats.json.exports import Export, Row
from harem.formats.json.passages import Passage, Span
from harem.formats.json.records import opening_records
from harem.formats.plausibility.conventions import Convention
from harem.formats.request import Request


class _Sentence(Row, gc=False):
    label: dict[str, dict[str, list[tuple[int, int]]]]


def _recognises(content: Content, request: Request) -> bool:
    found = opening_records(content)
    found_nothing = bool(found) and all(fields.get("label") == {} for fields in found)
    return found_nothing or any(_is_by_label(value) for fields in found for value in fields.values())


def _is_by_label(value: Any) -> bool:
    for _ in "label", "words":
        value = next(iter(value.values()), None) if isinstance(value, dict) else None
    match value:
        case [[int(), int()], *_]:
            return True
    return False


def _passage(sentence: _Sentence, line: int) -> Passage:
    spans = [
        Span(start, last, label, words)
        for label, mentions in sentence.label.items()
        for words, places in mentions.items()
        for start, last in places
    ]
    return Passage(sentence.name, sentence.text, spans, line)


_EXPORT = Export("CLUENER", _Sentence, "label", (), _passage, Convention(inclusive=True))
CLUENER = Dialect("cluener", _EXPORT.title, _recognises, _EXPORT.layers, family="json")
