"""Label Studio's JSON export.

A task's gold is its annotation marked `ground_truth`, or else its only one. Cancelled annotations do not count, and a
task with none is left out. Predictions are never gold.
"""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from harem.base.errors import InputError
from harem.formats.dialect import Content, Dialect
from harem.formats.json.documents import Records, by_spans
from harem.formats.json.keys import Fields, Keys, keys_for, lowered, pick
from harem.formats.json.layers import layers_of
from harem.formats.json.records import Record, decoded_values, opening_records, records
from harem.formats.layers.layer import NOTHING, Layer, Nature
from harem.formats.request import Request
from harem.model.collection import Collection

_LABELS = ("labels", "hypertextlabels", "paragraphlabels", "taxonomy")
_OWN_KEYS = {"data", "annotations", "completions", "predictions", "drafts", "comments", "comment_authors", "updated_by"}


class _Region(Struct, gc=False):
    id: str | int | None = None
    from_name: str = ""
    to_name: str = ""
    score: float | None = None
    value: dict[str, Any] = {}

    @property
    def is_labelled(self) -> bool:
        """A taxonomy may only say more of another control's region."""
        return "start" in self.value and not self.value.keys().isdisjoint(_LABELS[:-1])


class _Work(Struct, gc=False):
    """An annotation or a prediction."""

    result: tuple[_Region, ...] = ()
    was_cancelled: bool | None = False
    skipped: bool | None = False
    ground_truth: bool | None = False
    completed_by: int | float | str | dict[str, Any] | None = None
    model_version: str | int | None = None

    @property
    def annotator(self) -> str:
        who = self.completed_by
        return str(who.get("email") or who.get("id") if isinstance(who, dict) else who or "unnamed")


class _Task(Struct, gc=False):
    data: dict[str, Any]
    id: int | float | str | None = None
    meta: dict[str, Any] | None = None
    annotations: tuple[_Work, ...] = ()
    completions: tuple[_Work, ...] = ()
    """What older releases call annotations."""
    predictions: tuple[_Work | int | float, ...] = ()

    def done(self) -> list[_Work]:
        return [work for work in self.annotations + self.completions if not (work.was_cancelled or work.skipped)]

    def golds(self) -> list[_Work]:
        """More than one, if annotators disagree and nobody has settled it."""
        if len(done := self.done()) < 2:
            return done
        works = [work for work in done if work.ground_truth] or done
        marks = {
            frozenset(repr([span["start"], span["end"], span["labels"]]) for span in _spans(work)): work
            for work in works
        }
        return list(marks.values())


Tasks = list[tuple[int, _Task]]
WorksOf = Callable[[_Task], list[_Work]]


def _recognises(content: Content, request: Request) -> bool:
    return any(
        isinstance(fields.get("data"), dict)
        and pick(fields, ("annotations", "predictions", "completions"), list) is not None
        for fields in opening_records(content)
    )


def _tasks(content: Content) -> Tasks:
    with suppress(InputError):  # the quick way takes no null, and no list of tasks under a key
        return decoded_values(content.text, _Task)
    tasks = []
    for line, fields in content.once(records):
        try:
            tasks.append(
                (line, msgspec.convert({key: value for key, value in fields.items() if value is not None}, _Task))
            )
        except msgspec.ValidationError as error:
            raise InputError(f"not a task of Label Studio: {error}", line=line) from None
    return tasks


def _layers(content: Content, request: Request) -> list[Layer]:
    tasks = _tasks(content)

    def layers(kind: str, name: str, works_of: WorksOf, **more: Any) -> list[Layer]:
        """One for each control of labels, since a project may mark parts of speech beside its entities."""
        whole = Layer(partial(_read, tasks, works_of, request), kind, name, **more)
        regions = (region for _, task in tasks for work in works_of(task) for region in work.result)
        controls = dict.fromkeys(region.from_name for region in regions if region.is_labelled)
        if len(controls) < 2:
            return [whole]
        return [
            dataclasses.replace(
                whole,
                read=partial(_read, tasks, partial(_of_control, control, works_of), request),
                kind="control" if kind == "key" else kind,
                name=control if kind == "key" else f"{name}.{control}",
                usual=False,
            )
            for control in controls
        ]

    def by(annotator: str, task: _Task) -> list[_Work]:
        return [work for work in task.done() if work.annotator == annotator]

    def predicted(model: str, task: _Task) -> list[_Work]:
        return [work for work in task.predictions if isinstance(work, _Work) and _model(work) == model]

    models = dict.fromkeys(_model(work) for _, task in tasks for work in task.predictions if isinstance(work, _Work))
    predictions = [each for model in models for each in layers("model", model, partial(predicted, model), side="run")]
    if len(predictions) == 1:
        predictions[0].aliases = ("predictions",)
    if not predictions and any(task.predictions for _, task in tasks):
        predictions = [Layer(_only_ids, "key", "predictions", nature=Nature.UNCLEAR, side="run")]
    settled = all(len(task.golds()) <= 1 for _, task in tasks)
    annotators = dict.fromkeys(work.annotator for _, task in tasks for work in task.done())
    nature = Nature.OTHER if settled else Nature.ENTITIES
    annotations = [each for name in annotators for each in layers("annotator", name, partial(by, name), nature=nature)]
    added = _added_layers(content, tasks, request)
    if settled:
        usual = request.role == "gold" or not (predictions or added)
        annotations += layers("key", "annotations", _Task.golds, usual=usual)
    return annotations + predictions + added


def _of_control(control: str, works_of: WorksOf, task: _Task) -> list[_Work]:
    """Without the regions that other controls have labelled."""
    works = []
    for work in works_of(task):
        own = {region.id for region in work.result if region.from_name == control}
        kept = [
            region
            for region in work.result
            if region.from_name == control or (region.id in own and not region.is_labelled)
        ]
        works.append(msgspec.structs.replace(work, result=tuple(kept)))
    return works


def _added_layers(content: Content, tasks: Tasks, request: Request) -> list[Layer]:
    """Those of keys that someone has added to the tasks, or to their data."""
    found, keys = [], keys_for(request.settings.json_keys)
    if not _has_added_keys(content, tasks):
        return []
    for (line, fields), (_, task) in zip(content.once(records), tasks, strict=True):
        added = {key: value for key, value in (lowered(task.data) | fields).items() if key not in _OWN_KEYS}
        added = {key: value for key, value in added.items() if isinstance(value, list | dict)}
        spans = [span for work in task.done()[:1] for span in _spans(work)]
        found.append(Record(line, added | {"id": task.id, "text": _text(task, spans, keys)}))
    layers = layers_of(Records(found, request))
    return [layer for layer in layers if layer.nature is not Nature.OTHER and layer.kind != NOTHING]


def _has_added_keys(content: Content, tasks: Tasks) -> bool:
    """Whether any holds a list or an object; found without building what the tasks hold."""
    if any(type(value) in (list, dict) for _, task in tasks for value in task.data.values()):
        return True
    values = (
        bytes(fields[key])
        for _, fields in decoded_values(content.text, dict[str, msgspec.Raw])
        for key in fields.keys() - _OWN_KEYS
    )
    return any(value.startswith((b"[", b"{")) and value != b"{}" for value in values)


def _model(work: _Work) -> str:
    return str(work.model_version or "unnamed")


def _only_ids() -> Collection:
    raise InputError("the export holds only the IDs of its predictions; export them whole, or give a run", line=1)


def _read(tasks: Tasks, works_of: WorksOf, request: Request) -> Collection:
    found, keys = [], keys_for(request.settings.json_keys)
    for line, task in tasks:
        works = works_of(task)
        if len(works) > 1 and len({repr(_spans(work)) for work in works}) > 1:
            raise InputError(
                f"task {task.id} has several annotations by one author; mark one as ground_truth", line=line
            )
        if works:
            if len({region.to_name for region in works[0].result if "start" in region.value}) > 1:
                raise InputError(f"task {task.id} has entities in several texts, and harem reads one", line=line)
            spans = _spans(works[0])
            fields = lowered(task.data) | {"id": task.id, "text": _text(task, spans, keys), "spans": spans}
            found.append(Record(line, fields | {"meta": task.meta} if task.meta else fields))
    if not found and any(task.predictions for _, task in tasks):
        cause = (
            "no task has an annotation, and predictions are never gold; to read them, name their model with --column"
        )
        raise InputError(cause, line=1)
    return by_spans(Records(found, request, len(tasks) - len(found)), lambda fields: fields["spans"])


def _text(task: _Task, spans: list[Fields], keys: Keys) -> str | None:
    """Under a usual key, or else the only string that has what the spans quote."""
    data = lowered(task.data)
    if (text := pick(data, (*keys["text"], "ner"), str)) is not None:
        return text
    strings = [value for value in data.values() if isinstance(value, str)]
    fitting = [text for text in strings if all(str(span.get("text") or "") in text for span in spans)]
    return fitting[0] if len(fitting) == 1 else None


def _spans(work: _Work) -> list[Fields]:
    """The labelled regions. Whatever else was said of one, such as a choice, is its attribute."""
    if not work.result:
        return []
    regions = [region for region in work.result if "start" in region.value]
    spans: dict[object, Fields] = {}
    for region in sorted(regions, key=lambda region: "labels" not in region.value):
        value = region.value
        key = (region.id, repr(value["start"]), repr(value.get("end")))
        labels = pick(value, _LABELS, list)
        if key in spans and "labels" not in value:
            said = next(
                (each for name, each in value.items() if name not in ("start", "end", "text")), value.get("text")
            )
            spans[key].setdefault("attributes", {})[region.from_name] = (
                said[0] if isinstance(said, list) and len(said) == 1 else said
            )
        elif labels is not None:
            span = {
                "start": value["start"],
                "end": value.get("end"),
                "text": pick(value, ("text",), str),
                "labels": labels,
            }
            if region.score is not None:
                span["attributes"] = {"score": region.score}
            spans[key if key not in spans else len(spans)] = span
    return list(spans.values())


LABEL_STUDIO = Dialect("label-studio", "Label Studio", _recognises, _layers, family="json")
