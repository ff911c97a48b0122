"""A file or a folder of a language model's answers, read one at a time so that a bad one never stops the rest."""

import re
from functools import partial
from typing import Any, NamedTuple

from harem.base.encoding import decoded
from harem.base.errors import InputError
from harem.base.garbled import sound_text
from harem.formats.answers.offsets import document_of, settled_answers
from harem.formats.answers.subjects import Subjects
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.filenames import folder_checksum, stem
from harem.formats.json import records
from harem.formats.json.keys import KEYS, keys_for, lowered, pick
from harem.formats.json.records import Record, is_json
from harem.formats.json.spans import has_offsets
from harem.formats.layers.layer import Layer, Nature
from harem.formats.layers.likeness import likeness
from harem.formats.layers.names import says_predictions, side_of
from harem.formats.request import Request
from harem.formats.taking import Offer
from harem.model.collection import Collection, categories_in
from harem.model.documents import Anomaly
from harem.model.source import Account, Source

_USUAL_KEYS = ("response", "completion")
_QUESTION = re.compile(r"prompt|input|instruction|messages|system|example|request|reasoning|thinking")
_SAMPLE = 20
"""Values, by which to tell whether a key holds answers."""


class Answer(NamedTuple):
    id: str
    response: Any
    file: str = ""
    line: int = 1
    text: str = ""
    """The text that the record says was tagged."""


def folder_of_answers(contents: dict[str, bytes], request: Request) -> Offer:
    answers, encodings = [], set()
    for name, data in contents.items():
        if b"\0" in data and not request.encoding:  # a model may print a NUL
            found = decoded(data)
        else:
            found = sound_text(data, request.encoding, f"{request.path}/{name}", request.option("encoding"))
        answers.append(Answer(stem(name), found.text, name))
        encodings.add(found.title)
    layer = Layer(partial(_collection, answers, request, []))
    return Offer(ANSWERS.name, ANSWERS.title, [layer], folder_checksum(contents), " and ".join(sorted(encodings)))


def layers(content: Content, request: Request) -> list[Layer]:
    """One for each key that holds answers: a record may keep the gold, or another model's answer, beside its own."""
    keys = keys_for(request.settings.json_keys)
    # In a batch's output, `id` is the service's own, and `custom_id` the one that it was given.
    id_keys = ("custom_id", *keys["id"]) if keys["id"] == KEYS["id"] else keys["id"]
    named, anomalies = [], []
    for record in content.once(_records):
        id = pick(record.fields, id_keys, str | int)
        text = pick(record.fields, keys["text"], str) or ""
        if id is not None or text.strip():
            named.append(("" if id is None else str(id).strip(), text, record))
        else:
            message = 'this line is not {"id": …, "response": …}'
            anomalies.append(Anomaly("lost-answer", message, request.name, record.line))

    def under(*own: str) -> list[Answer]:
        return [Answer(id, pick(fields, own), "", line, text) for id, text, (line, fields) in named]

    def layer(key: str, answers: list[Answer]) -> Layer:
        return Layer(partial(_collection, answers, request, anomalies), "key", key)

    present = dict.fromkeys(key for *_, record in named for key, value in record.fields.items() if value is not None)
    usual = [key for key in _USUAL_KEYS if key in present] or ["response"]
    if any(all(record.fields.get(key) is not None for key in _USUAL_KEYS) for *_, record in named):
        found = [layer(key, under(key)) for key in usual]
    else:
        found = [layer(usual[0], under(*usual))]
    for key in present:
        if key in (*_USUAL_KEYS, "custom_id", *keys["id"], *keys["text"]):
            continue
        if key == request.column.lower() or (not _QUESTION.search(key) and _holds_answers(under(key), request)):
            found.append(_beside_the_response(layer(key, under(key)), request))
    if any(each.side == "run" for each in found) and found[0].name == "response":
        found[0].side = "run"  # neither name outweighs the other
    return found if len(found) > 1 else [Layer(found[0].read)]


def _beside_the_response(layer: Layer, request: Request) -> Layer:
    if says_predictions(layer.name):
        layer.side = "run"
    elif side_of(layer.name) == "gold" or (request.gold and likeness(request.gold, layer.collection).is_copy):
        layer.nature = Nature.OTHER
    return layer


def _holds_answers(answers: list[Answer], request: Request) -> bool:
    """Whether some of its values give entities with the gold's labels."""
    full = [each for each in answers if isinstance(each.response, str | list | dict) and each.response not in ("", [])]
    try:
        sample = _collection(full[:: len(full) // _SAMPLE + 1], request, [])
    except InputError:
        return False
    return bool(categories_in(sample) & request.gold_labels())


def _records(text: str) -> list[Record]:
    """A line that is no sound object has no fields."""
    try:
        values = records.decoded_values(text)
    except InputError:
        values = [(number, _loaded(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return [Record(line, lowered(value) if isinstance(value, dict) else {}) for line, value in values]


def _loaded(line: str) -> Any:
    try:
        return records.decoded_values(line)[0][1]
    except (InputError, IndexError):
        return None


def _collection(answers: list[Answer], request: Request, anomalies: list[Anomaly]) -> Collection:
    from harem.formats.answers.responses import understood

    if request.gold is None:
        raise InputError("a language model's answers can only be read as a run, against their gold")
    subjects, labels, readings = Subjects(request), request.gold_labels(), []
    for answer in answers:
        own_text = "" if answer.text == answer.response else answer.text
        if (text := subjects.text_of(answer.id, own_text)) is not None:
            readings.append(understood(answer.response, text, request.settings, labels))
            document = document_of(readings[-1])
            document.id, document.line, document.file = answer.id, answer.line, answer.file
            for entity in document.entities:
                entity.line = answer.line
    documents = settled_answers(readings)
    subjects.refuse_shifted_ids(documents)
    if not documents:
        example = next(iter(request.gold_texts()), "")
        raise InputError(f"no answer has the ID of a document of the gold, such as {example!r}", line=1)
    account = Account(skipped=len(answers) - len(documents) + len(anomalies))
    return Collection.of(documents, Source(request.name, account=account), anomalies)


def recognises(content: Content, request: Request) -> bool:
    has_response = re.search(r'"(?:response|completion)"\s*:', content.text[:OPENING], re.I)
    if request.role != "run" or not has_response or not content.once(is_json):
        return False
    return not request.column or _names_answers(content.once(_records), request)


def _names_answers(found: list[Record], request: Request) -> bool:
    """Whether the key that the user names holds answers. Tags and offsets are for the JSON reader."""
    key = request.column.lower()
    value = next((record.fields[key] for record in found if record.fields.get(key)), None)
    if key in _USUAL_KEYS or isinstance(value, str | dict):
        return True
    if not isinstance(value, list):
        return False
    if isinstance(value[0], dict):
        return not has_offsets(lowered(value[0]), keys_for(request.settings.json_keys))
    return isinstance(value[0], list) and all(isinstance(each, str) for each in value[0])


ANSWERS = Dialect("answers", "a model's answers", recognises, layers)
