"""Argilla's records, nested or flattened, and Argilla 1's for token classification.

Each user's submitted responses are a layer, and so are the suggestions, which are never gold.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from typing import Any

from msgspec import Raw, Struct, field

from harem.base.errors import InputError
from harem.formats.dialect import Content, Dialect
from harem.formats.json.documents import id_of
from harem.formats.json.exports import added_layers, converted, describe
from harem.formats.json.keys import Fields, keys_for, lowered, pick
from harem.formats.json.passages import Passage, Span, collection_of, lies_on_words
from harem.formats.json.records import Record, decoded_values, opening_records, records
from harem.formats.layers.layer import Layer, Nature
from harem.formats.request import Request
from harem.model.collection import Collection

_TITLE = "Argilla"
_OWN_KEYS = {"id", "_server_id", "status", "fields", "responses", "suggestions", "vectors", "inserted_at", "updated_at"}
_OWN_KEYS |= {"text", "tokens", "annotation", "annotation_agent", "prediction", "prediction_agent", "metrics"}
_FLATTENED = (".responses", ".suggestion")
_SUBMITTED = ("submitted", "validated")
_SPANS = tuple[Span, ...]


class _Answer(Struct, gc=False):
    question: str
    user: str | None
    """None for a suggestion."""
    value: Any
    status: str | None = None
    scores: Any = None


class _Response(Struct, gc=False):
    value: Any = None
    user_id: str | int | None = None
    status: str | None = None


class _Suggestion(Struct, gc=False):
    value: Any = None
    score: Any = None


class _Nested(Struct, gc=False):
    responses: dict[str, tuple[_Response, ...] | None] | None = None
    suggestions: dict[str, _Suggestion | None] | None = None


class _SpanResponse(_Response, gc=False):
    value: tuple[Span, ...] | None = None


class _SpanSuggestion(_Suggestion, gc=False):
    value: tuple[Span, ...] | None = None


class _OfSpans(Struct, gc=False, forbid_unknown_fields=True):
    """A nested record whose questions are all about spans, and to which nothing was added."""

    fields: dict[str, str | None]
    id: str | int | None = None
    status: str | None = None
    responses: dict[str, tuple[_SpanResponse, ...]] = {}
    suggestions: dict[str, _SpanSuggestion] = {}
    metadata: dict[str, Any] = {}
    vectors: Raw = Raw()
    server_id: Raw = field(default=Raw(), name="_server_id")


Answers = list[tuple[_Answer, ...]]
"""Those of each record."""


def _recognises(content: Content, request: Request) -> bool:
    return any(
        (isinstance(fields.get("fields"), dict) and ("responses" in fields or "suggestions" in fields))
        or any(key.endswith(_FLATTENED) for key in fields)
        or ("tokens" in fields and ("annotation_agent" in fields or "prediction_agent" in fields))
        for fields in opening_records(content)
    )


def _decoded(content: Content) -> tuple[list[Record], Answers]:
    """The usual export is decoded by its shape, which is faster. Its records then lack their answers."""
    try:
        rows = decoded_values(content.text, _OfSpans)
    except InputError:
        found = content.once(records)
        return found, [tuple(_answers(record.fields, record.line)) for record in found]
    found = [
        Record(line, {"id": row.id, "status": row.status, "fields": row.fields, "metadata": row.metadata or None})
        for line, row in rows
    ]
    return found, [tuple(_nested_answers(row)) for _, row in rows]


def _nested_answers(record: _Nested | _OfSpans) -> Iterator[_Answer]:
    for question, responses in (record.responses or {}).items():
        for each in responses or ():
            yield _Answer(question, str(each.user_id or "unnamed"), each.value, each.status)
    for question, suggestion in (record.suggestions or {}).items():
        if suggestion:
            yield _Answer(question, None, suggestion.value, scores=suggestion.score)


def _answers(fields: Fields, line: int) -> Iterator[_Answer]:
    if "fields" in fields:
        yield from _nested_answers(converted(fields, _Nested, _TITLE, line))
    elif "annotation_agent" in fields or "prediction_agent" in fields:
        user = str(fields.get("annotation_agent") or "unnamed")
        yield _Answer("ner", user, _as_objects(fields.get("annotation")), pick(fields, ("status",), str))
        yield _Answer("ner", None, _as_objects(fields.get("prediction")))
    else:
        for key, value in fields.items():
            question, _, kind = key.rpartition(".")
            if question and kind == "suggestion":
                yield _Answer(question, None, value, scores=fields.get(f"{key}.score"))
            elif question and kind == "responses":
                columns = value or [], fields.get(f"{key}.users") or [], fields.get(f"{key}.status") or []
                lists = converted(columns, tuple[list[Any], list[Any], list[str | None]], _TITLE, line)
                for own, user, status in zip_longest(*lists):
                    yield _Answer(question, str(user or "unnamed"), own, status)


def _as_objects(spans: Any) -> Any:
    """Argilla 1 may write a span as a list."""
    if not isinstance(spans, list):
        return spans
    keys = "label", "start", "end", "score"
    return [dict(zip(keys, span, strict=False)) if isinstance(span, list) else span for span in spans]


def _is_span(item: Any) -> bool:
    return isinstance(item, Span) or (isinstance(item, dict) and "start" in item)


def _counting(found: list[Record], answers: Answers) -> tuple[list[str], Answers]:
    """The questions about spans, and the answers to them that count."""
    lists = [each for own in answers for each in own if isinstance(each.value, (list, tuple))]
    questions = {each.question for each in lists if each.value and _is_span(each.value[0])}
    questions = questions or {each.question for each in lists} - {each.question for each in lists if each.value}
    if not questions:
        raise InputError("no record has a response or a suggestion with spans", line=1)
    # The nested export leaves out a response's status. Its record's shows it, unless none has been on a server.
    statuses = [record.fields.get("status") for record in found]
    unfinished = ("pending", "discarded", "draft") if "completed" in statuses else ("discarded", "draft")

    def counts(answer: _Answer, status: Any) -> bool:
        if answer.question not in questions or answer.value is None:
            return False
        if answer.user is None:
            return True
        return answer.status.lower() in _SUBMITTED if answer.status else status not in unfinished

    kept = [
        tuple([each for each in own if counts(each, status)]) for own, status in zip(answers, statuses, strict=True)
    ]
    for record, own in zip(found, kept, strict=True):
        for answer in own:
            answer.value = _spans(answer, record.line)
    return sorted(questions), kept


def _spans(answer: _Answer, line: int) -> tuple[Span, ...]:
    spans = answer.value if isinstance(answer.value, tuple) else converted(answer.value, _SPANS, _TITLE, line)
    if isinstance(answer.scores, list) and len(answer.scores) == len(spans):
        for span, score in zip(spans, converted(answer.scores, list[float | None], _TITLE, line), strict=True):
            span.score = score
    return spans


def _text_key(texts: list[Fields], answers: Answers, request: Request) -> str:
    """The export does not say which field a question is about: it is the one in which most spans lie on words."""
    keys = keys_for(request.settings.json_keys)["text"]
    names = list(dict.fromkeys(key for fields in texts for key, value in fields.items() if isinstance(value, str)))
    if len(names) == 1 or (keys[0] in names and keys != keys_for(None)["text"]):
        return names[0] if len(names) == 1 else keys[0]
    placed = [(fields, span) for fields, own in zip(texts, answers, strict=True) for each in own for span in each.value]
    fits = {
        name: sum(lies_on_words(str(fields.get(name)), span.start, span.end) for fields, span in placed[:2000])
        for name in names
    }
    best = [name for name in names if fits[name] == max(fits.values())]
    if len(best := [name for name in best if name in keys] or best) != 1:
        raise InputError("nothing shows which field the spans are in; name it with --json-keys text=FIELD", line=1)
    return best[0]


def _is_added(key: str) -> bool:
    return key not in _OWN_KEYS and not any(kind in key for kind in _FLATTENED)


def _layers(content: Content, request: Request) -> list[Layer]:
    keys = keys_for(request.settings.json_keys)
    found, answers = _decoded(content)
    questions, answers = _counting(found, answers)
    texts = [
        lowered(record.fields["fields"])
        if isinstance(record.fields.get("fields"), dict)
        else {key: value for key, value in record.fields.items() if key == "text" or _is_added(key)}
        for record in found
    ]
    text_key = _text_key(texts, answers, request)
    added_keys = {key for key in {key for record in found for key in record.fields} if _is_added(key)} - {text_key}
    added_keys = {key for key in added_keys if any(record.fields.get(key) for record in found)}
    blank = [
        Passage(id_of(record.fields, keys), pick(own, (text_key,), str), None, record.line)
        for record, own in zip(found, texts, strict=True)
    ]
    others = []
    if added_keys:
        added = [
            Record(each.line, {key: own for key, own in each.fields.items() if key in added_keys}) for each in found
        ]
        describe(blank, added, request)
        others = added_layers(added, blank, request)
    layers = []
    for question in questions:
        own = (
            [tuple([each for each in all_of if each.question == question]) for all_of in answers]
            if questions[1:]
            else answers
        )
        layers += _layers_of_question(own, blank, request, f"{question}." if len(questions) > 1 else "", bool(others))
    return layers + others


def _layers_of_question(
    answers: Answers, blank: list[Passage], request: Request, prefix: str, has_others: bool
) -> list[Layer]:
    def layer(kind: str, name: str, is_by: Callable[[str | None], bool], **more: Any) -> Layer:
        return Layer(partial(_read, answers, is_by, blank, request), kind, prefix + name, **more)

    users = dict.fromkeys(each.user for own in answers for each in own)
    agree = not any(_differ([each for each in own if each.user]) for own in answers if len(own) > 1)
    nature = Nature.OTHER if agree else Nature.ENTITIES
    layers = [layer("user", user, partial(_is, user), nature=nature) for user in users if user]
    if agree:
        usual = not prefix and (request.role == "gold" or not (None in users or has_others))
        layers.append(layer("key", "responses", bool, usual=usual))
    if None in users:
        layers.append(layer("key", "suggestions", partial(_is, None), side="run"))
    return layers


def _is(user: str | None, other: str | None) -> bool:
    return user == other


def _differ(answers: list[_Answer]) -> bool:
    return len({frozenset((span.start, span.end, span.label) for span in each.value) for each in answers}) > 1


def _read(answers: Answers, is_by: Callable[[str | None], bool], blank: list[Passage], request: Request) -> Collection:
    passages = []
    for passage, own in zip(blank, answers, strict=True):
        if not (given := [each for each in own if is_by(each.user)]):
            continue
        if passage.text is None:
            raise InputError("this record lacks the field that the spans are in", line=passage.line)
        if len(given) > 1 and _differ(given):
            raise InputError("this record has several responses, and no user_id tells them apart", line=passage.line)
        passages.append(Passage(passage.id, passage.text, given[0].value, passage.line, facts=passage.facts))
    if not passages and any(answers):
        cause = "no response was submitted, and suggestions are never gold; to read them, add --column suggestions"
        raise InputError(cause, line=1)
    return collection_of(passages, request, skipped=len(blank) - len(passages))


ARGILLA = Dialect("argilla", _TITLE, _recognises, _layers, family="json")
