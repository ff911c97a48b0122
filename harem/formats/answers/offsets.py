"""Answers that give offsets. They are believed only if they select the strings beside them: models count badly."""

from collections.abc import Sequence
from typing import Any

from harem.base.errors import InputError
from harem.formats.json.keys import WORD_KEYS, Keys, lowered, pick
from harem.formats.json.spans import as_object, has_offsets, settled_alone, standoff_of_text
from harem.formats.plausibility.edges import settle
from harem.formats.plausibility.standoff import Standoff
from harem.formats.tokenised.tagged_spans import join_pieces
from harem.model.documents import Document, Entity


def by_offsets(value: Any, text: str, keys: Keys) -> Document | Standoff | None:
    """Offsets with no strings beside them stay a `Standoff`, until the whole run has shown how they count."""
    if isinstance(value, dict) and has_offsets(lowered(value), keys):
        value = [value]
    elif isinstance(value, dict):
        record = lowered(value)
        lists = [record[key] for key in keys["entities"] if isinstance(record.get(key), list) and record[key]]
        if not lists or any(other != lists[0] for other in lists):
            return None
        text, value = pick(record, ("text",), str) or text, lists[0]
    if not isinstance(value, list) or not value or not has_offsets(as_object(value[0]), keys):
        return None
    # A transformers pipeline's `word` has its tokeniser's spelling.
    quoted = [None if "word" in item else pick(item, WORD_KEYS, str) for item in map(as_object, value)]
    try:
        standoff = standoff_of_text(value, text, keys)
        is_bare = not any(quoted) and not standoff.quotes
        document = standoff.document if is_bare else settled_alone(standoff)
    except InputError:
        return None
    for entity, words in zip(document.entities, quoted, strict=False):
        selected = text[entity.start : entity.end]
        if words and words.split() != selected.split():
            return None
        if entity.labels == ((selected,),):  # `["Ana", 0, 3]` has a name, where a label was expected
            return None
    if is_bare:
        return standoff
    return document if document.entities and not _stray(document) else None


def settle_together(standoffs: Sequence[Standoff]) -> None:
    """By one convention, as in a file: text by text, a tagger's real errors would look like conventions."""
    if not standoffs:
        return
    documents = [each.document for each in standoffs]
    anomalies = settle(standoffs, "", "run").anomalies
    join_pieces(documents)
    documents[0].faults = [*documents[0].faults, *((each.kind, each.message) for each in anomalies)]


def settled_answers(answers: Sequence[Document | Standoff]) -> list[Document]:
    """An answer whose offsets then lie outside its text is lost."""
    standoffs = [each for each in answers if isinstance(each, Standoff)]
    settle_together(standoffs)
    for document in (each.document for each in standoffs):
        if stray := _stray(document):
            cause = f"the offsets {stray.start} to {stray.end} select nothing in the text"
            document.entities, document.faults = [], [*document.faults, lost(cause)]
    return list(map(document_of, answers))


def document_of(answer: Document | Standoff) -> Document:
    return answer.document if isinstance(answer, Standoff) else answer


def lost(cause: str) -> tuple[str, str]:
    return "lost-answer", f"{cause}; all its entities count as missing"


def _stray(document: Document) -> Entity | None:
    return next((each for each in document.entities if not 0 <= each.start < each.end <= len(document.text)), None)
