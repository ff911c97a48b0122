"""The benchmark corpus as training pipelines and annotation tools write it."""

import csv
import json

import openpyxl
import pyarrow
import pyarrow.parquet
from seqeval.metrics.sequence_labeling import get_entities


def _spans(words, tags):
    starts = [0]
    for word in words:
        starts.append(starts[-1] + len(word) + 1)
    return [{"start": starts[a], "end": starts[b + 1] - 1, "label": label} for label, a, b in get_entities(tags)]


def _json_lines(record):
    def write(path, words, tags):
        path.write_text("".join(json.dumps(record(*each)) + "\n" for each in zip(words, tags, strict=True)))
        return path

    return write


def _csv(header, row):
    def write(path, words, tags):
        with path.open("w", newline="") as file:
            rows = (row(number, *each) for number, each in enumerate(zip(words, tags, strict=True), 1))
            csv.writer(file).writerows([header, *rows])
        return path

    return write


def _parallel(words, tags):
    spans = _spans(words, tags)
    return {
        "text": " ".join(words),
        "entities": {key: [each[key] for each in spans] for key in ("start", "end", "label")},
    }


def _in_utf16(words, tags):
    as_long = ["x" * (len(word.encode("utf-16-le")) // 2) for word in words]
    return [list(span.values()) for span in _spans(as_long, tags)]


def _regions(words, tags):
    return [{"labels": [span.pop("label")], **span} for span in _spans(words, tags)]


def _task(words, tags):
    result = [{"type": "labels", "value": value} for value in _regions(words, tags)]
    return {"data": {"text": " ".join(words)}, "annotations": [{"result": result}]}


def parquet(path, words, tags):
    names = sorted({tag for sentence in tags for tag in sentence})
    features = {"ner_tags": {"feature": {"names": names, "_type": "ClassLabel"}, "_type": "List"}}
    columns = {"tokens": words, "ner_tags": [list(map(names.index, sentence)) for sentence in tags]}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pyarrow.parquet.write_table(pyarrow.table(columns, metadata=metadata), path)
    return path


def workbook(path, words, tags):
    """A sheet holds a million rows and a few more, so its sentences are numbered and not parted."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["sentence", "token", "tag"])
    for number, sentence in enumerate(zip(words, tags, strict=True), 1):
        for place, (word, tag) in enumerate(zip(*sentence, strict=True)):
            cell = openpyxl.cell.WriteOnlyCell(sheet, word)
            cell.data_type = "s"  # `=` is no formula
            sheet.append([None if place else number, cell, tag])
    book.save(path)
    return path


def tags_alone(path, words, tags):
    path.write_text("".join(" ".join(sentence) + "\n" for sentence in tags))
    return path


WRITERS = {
    "JSON tags": _json_lines(lambda words, tags: {"tokens": words, "ner_tags": tags}),
    "JSON spans": _json_lines(lambda words, tags: {"text": " ".join(words), "spans": _spans(words, tags)}),
    "parallel lists": _json_lines(_parallel),
    "GLiNER": _json_lines(
        lambda words, tags: {"tokenized_text": words, "ner": [[a, b, label] for label, a, b in get_entities(tags)]}
    ),
    "doccano": _json_lines(
        lambda words, tags: {"id": "", "text": " ".join(words), "label": _in_utf16(words, tags), "Comments": []}
    ),
    "Label Studio": _json_lines(_task),
    "Label Studio CSV": _csv(
        ["annotation_id", "annotator", "id", "label", "text"],
        lambda number, words, tags: [number, 1, number, json.dumps(_regions(words, tags)), " ".join(words)],
    ),
    "lists in cells": _csv(["tokens", "ner_tags"], lambda number, words, tags: [words, tags]),
    "a sentence to a row": _csv(["text", "tags"], lambda number, words, tags: [" ".join(words), " ".join(tags)]),
    "tags alone": tags_alone,
    "Parquet": parquet,
    "workbook": workbook,
}
