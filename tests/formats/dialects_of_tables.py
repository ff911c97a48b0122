"""Writers for the property tests, as in `dialects.py`: tables, each written by a real library."""

import csv
import io
import json
from itertools import chain

import openpyxl
import pyarrow
import pyarrow.parquet
from formats.dialects import lines, text_of

KEYS = ("ner_tags", "output", "other")


def _columns(documents, layers):
    sentences = list(chain.from_iterable(documents))
    tags = {key: [each.tags(name) for each in sentences] for key, name in zip(KEYS, layers, strict=False)}
    return {"tokens": [each.words for each in sentences], **tags}


def _as_csv(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


def parquet(documents, layers, style):
    pyarrow.parquet.write_table(pyarrow.table(_columns(documents, layers)), data := io.BytesIO())
    return data.getvalue()


def lists_in_cells(documents, layers, style):
    columns = _columns(documents, layers)
    return _as_csv([list(columns), *zip(*columns.values(), strict=True)])


def a_sentence_to_a_row(documents, layers, style):
    columns = _columns(documents, layers)
    rows = (map(" ".join, row) for row in zip(*columns.values(), strict=True))
    return _as_csv([["sentence", *list(columns)[1:]], *rows], delimiter=";")


def workbook(documents, layers, style):
    book, columns = openpyxl.Workbook(), _columns(documents, layers)
    book.active.append(["word", *list(columns)[1:]])
    for sentence in zip(*columns.values(), strict=True):
        for word, *tags in zip(*sentence, strict=True):
            book.active.append([int(word) if word.isdigit() else word, *tags])
        book.active.append([])
    book.save(data := io.BytesIO())
    return data.getvalue()


def token_records(documents, layers, style):
    columns = _columns(documents, layers)
    return lines(
        {"sentence_id": number, **dict(zip(columns, row, strict=True))}
        for number, sentence in enumerate(zip(*columns.values(), strict=True))
        for row in zip(*sentence, strict=True)
    )


def parallel_lists(documents, layers, style):
    def packed(spans):
        return {key: [span[key] for span in spans] for key in spans[0]}

    keys = ("entities", "found", "other")
    return lines(
        {"text": text_of(each)}
        | {key: packed(style.spans(each, name)) for key, name in zip(keys, layers, strict=False)}
        for each in documents
    )


def label_studio_csv(documents, layers, style):
    """Its decoy is a task that nobody has done."""
    rows = [["annotation_id", "annotator", "id", "label", "text"]]
    for number, each in enumerate(documents):
        spans = [{"labels": [span.pop("label")], **span} for span in style.spans(each, layers[0])]
        rows.append([number + 1, 1, f"task-{number}", json.dumps(spans), text_of(each)])
    return _as_csv(rows + [["", "", "task-x", "", "Ainda por fazer"]] * len(layers[1:]))


FREE = [parquet, lists_in_cells, a_sentence_to_a_row, workbook, token_records, parallel_lists]
WRITERS = {writer.__name__: writer for writer in [*FREE, label_studio_csv]}
