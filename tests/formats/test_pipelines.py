"""What training pipelines write, each file by the real library where there is one."""

import io
import json
import pickle
import zipfile

import datasets
import numpy as np
import openpyxl
import pandas as pd
import pytest
import spacy
from helpers import counts

import harem

NAMES = ["O", "B-PER", "I-PER", "B-LOC"]
TOKENS = [["Rui", "Vaz", "d'água", "Faro"], ["Ana", '"', "veio", "2024", ","]]
GOLD, RUN = [[1, 2, 0, 3], [1, 0, 0, 0, 0]], [[1, 2, 0, 0], [1, 0, 0, 0, 0]]
TAGS = [[NAMES[id] for id in each] for each in RUN]
TEXTS = [" ".join(each) for each in TOKENS]
SCORE = (2, 3, 2)


@pytest.fixture
def gold(file):
    sentences = (zip(words, ids, strict=True) for words, ids in zip(TOKENS, GOLD, strict=True))
    return file("gold.conll", "\n".join("".join(f"{word}\t{NAMES[id]}\n" for word, id in each) for each in sentences))


@pytest.fixture
def scored(gold, file):
    return lambda run, **settings: counts(harem.evaluate(gold, file("run", run), **settings))


def dataset(**columns):
    """With parts of speech and chunks, as CoNLL-2003's has."""
    labels = {"pos_tags": ["NN", "VB"], "chunk_tags": ["O", "B-NP"], "ner_tags": NAMES}
    features = {key: datasets.Sequence(datasets.ClassLabel(names=names)) for key, names in labels.items()}
    ones = [[1] * len(each) for each in TOKENS]
    data = datasets.Dataset.from_dict(
        {"id": ["0", "1"], "tokens": TOKENS, "pos_tags": ones, "chunk_tags": ones} | columns
    )
    return data.cast(datasets.Features({**data.features, **features}))


def test_parquet_and_a_dataset_have_their_own_names(gold, tmp_path):
    dataset(ner_tags=RUN).to_parquet(path := tmp_path / "run.parquet")
    for run in path, dataset(ner_tags=RUN), dataset(ner_tags=RUN).with_format("numpy"):
        assert counts(harem.evaluate(gold, run)) == SCORE
        assert counts(harem.evaluate(run, gold)) == (2, 2, 3)


def test_predictions_beside_a_dataset_s_own_labels_take_their_names(gold, tmp_path):
    both = dataset(ner_tags=GOLD, predictions=RUN)
    both.to_parquet(path := tmp_path / "both.parquet")
    for each in both, path:
        assert counts(harem.evaluate(gold, each)) == counts(harem.evaluate(each)) == SCORE


@pytest.mark.parametrize("export", ["to_json", "to_csv"])
def test_label_ids_need_names(gold, tmp_path, export):
    getattr(dataset(ner_tags=RUN), export)(path := tmp_path / "run")
    dataset(ner_tags=RUN).save_to_disk(tmp_path / "saved")
    assert counts(harem.evaluate(gold, path, names=tmp_path / "saved/dataset_info.json")) == SCORE
    assert counts(harem.evaluate(gold, path, names=NAMES)) == SCORE
    with pytest.raises(harem.InputError, match="--names"):
        harem.evaluate(gold, path)
    with pytest.raises(harem.InputError, match="ID 2 is not among the 2"):
        harem.evaluate(gold, path, names="O,B-PER")


@pytest.mark.parametrize(
    "names",
    [
        "\r\n".join(NAMES),
        "".join(f"{name}\t{id}\n" for id, name in reversed(list(enumerate(NAMES)))),
        json.dumps(NAMES),
        json.dumps({"model_type": "bert", "id2label": dict(reversed(list(enumerate(NAMES))))}),
        json.dumps({name: id for id, name in enumerate(NAMES)}),
    ],
)
@pytest.mark.parametrize("form", ["{}", "LABEL_{}"])
def test_names_in_a_file_serve_columns_too(scored, file, names, form):
    rows = (zip(words, ids, strict=True) for words, ids in zip(TOKENS, RUN, strict=True))
    run = "\n".join("".join(f"{word}\tNN\t{form.format(id)}\n" for word, id in each) for each in rows)
    assert scored(run, names=file("names", names)) == SCORE


def test_a_pipeline_s_numbered_labels_are_named_and_joined(scored):
    pieces = [[(0, 3, 1), (4, 7, 2)], [(0, 3, 1)]]
    spans = [[{"entity": f"LABEL_{id}", "start": a, "end": b} for a, b, id in each] for each in pieces]
    assert scored(json.dumps([{"text": t, "ner": s} for t, s in zip(TEXTS, spans, strict=True)]), names=NAMES) == SCORE


SPANS = [[(0, 7, "PER")], [(0, 3, "PER")]]
FRAMES = {
    "lists": {"tokens": TOKENS, "tags": TAGS},
    "arrays": {"tokens": list(map(np.array, TOKENS)), "tags": list(map(np.array, TAGS))},
    "numpy's strings": {"tokens": TOKENS, "tags": [list(np.array(each)) for each in TAGS]},
    "strings": {"sentence": TEXTS, "word_labels": list(map(",".join, TAGS))},
    "tuples": {"text": TEXTS, "entities": SPANS},
    "objects": {"text": TEXTS, "ents": [np.array([{"start": a, "end": b, "label": c}] * 1) for ((a, b, c),) in SPANS]},
}


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("separator", ",;\t")
def test_lists_in_the_cells_of_a_csv(scored, frame, separator):
    text = pd.DataFrame(FRAMES[frame]).to_csv(sep=separator)
    assert scored(text) == scored(f"Previsões{separator}\n\n{text}".encode("utf-8-sig")) == SCORE


def test_a_list_that_numpy_has_shortened_is_refused(scored):
    with pytest.raises(harem.InputError, match="shortened"):
        scored(pd.DataFrame({"tokens": [np.array(["a"] * 1001)], "tags": [np.array(["O"] * 1001)]}).to_csv())


def test_a_table_of_tokens_as_parquet_or_a_workbook(scored):
    rows = [(n, *row) for n in range(2) for row in zip(TOKENS[n], TAGS[n], strict=True)]
    frame = pd.DataFrame(rows, columns=["sentence_id", "word", "tag"])
    with pd.ExcelWriter(data := io.BytesIO(), engine="openpyxl") as book:
        pd.DataFrame({"note": ["made by", "checked on"], "value": ["Rui", "Monday"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Tags", startrow=2, startcol=1, index=False)
    assert scored(frame.to_parquet()) == scored(data.getvalue()) == SCORE
    for orient in "records", "columns", "index", "split", "table":
        assert scored(frame.to_json(orient=orient)) == SCORE
    frame = frame.rename(columns={"word": "words", "tag": "labels"})
    assert counts(harem.evaluate(frame, datasets.Dataset.from_pandas(frame))) == (2, 2, 2)


def test_sheets_are_layers(scored):
    book = openpyxl.Workbook()
    for sheet, label in (book.active, "LOC"), (book.create_sheet("bert"), "ORG"):
        sheet.append(["text", "tags"])
        for text, tags in zip(TEXTS, TAGS, strict=True):
            sheet.append([text, " ".join(tags).replace("PER", label)])
    book.save(data := io.BytesIO())
    with pytest.raises(harem.InputError, match="--run-column bert"):
        scored(data.getvalue())
    assert scored(data.getvalue(), run_column="bert") == (0, 3, 2)


@pytest.mark.parametrize(
    "run",
    [
        json.dumps(TAGS),
        json.dumps(RUN),
        json.dumps([[-100, *each, -100] for each in RUN]),
        json.dumps([list(zip(*each, strict=True)) for each in zip(TOKENS, TAGS, strict=True)]),
        "".join(json.dumps({"predictions": each}) + "\n" for each in TAGS),
        "".join(f"{each}\n" for each in TAGS),
        "".join(f"{each}\n" for each in RUN),
        "".join(" ".join(map(str, each)) + "\n" for each in RUN),
        "prediction\n" + "".join(f"{tag}\n" for each in TAGS for tag in each),
    ],
)
def test_predictions_that_are_tags_alone(scored, run):
    assert scored(run, names=NAMES) == SCORE


def test_tags_alone_need_a_gold_in_tokens(file):
    with pytest.raises(harem.InputError, match="gold that is in tokens"):
        harem.evaluate(file("gold", "<PER>Rui</PER> saiu"), file("run", "B-PER O\n"))


def test_parallel_lists_beside_the_text_and_of_unequal_lengths(scored):
    records = [
        {"text": text, "starts": [a], "ends": [b], "labels": [c]}
        for text, ((a, b, c),) in zip(TEXTS, SPANS, strict=True)
    ]
    assert scored(json.dumps(records)) == SCORE
    records[1]["labels"] *= 2
    with pytest.raises(harem.InputError, match="differ in length"):
        scored(json.dumps(records))


@pytest.mark.parametrize(
    ("keys", "entity"),
    [
        ("start=at.0,end=at.1,label=kind.name", lambda a, b, c: {"at": [a, b], "kind": {"name": c}}),
        ("start=Where.From,length=where.size,label=k", lambda a, b, c: {"where": {"from": a, "size": b - a}, "k": c}),
        ("start=2,end=1,label=0", lambda a, b, c: [c, b, a]),
    ],
)
def test_json_keys_take_paths_and_a_length(scored, keys, entity):
    records = [{"doc": {"body": t}, "out": {"items": [entity(*s)]}} for t, (s,) in zip(TEXTS, SPANS, strict=True)]
    assert scored(json.dumps(records), json_keys=f"text=doc.body,entities=out.items,{keys}") == SCORE


def test_all_the_missing_keys_are_named_at_once(scored):
    with pytest.raises(harem.InputError, match="--json-keys text=KEY,start=KEY,end=KEY,label=KEY"):
        scored(json.dumps({"body": "Rui Vaz", "mentions": [{"from": 0, "to": 7, "kind": "PER"}]}))


def test_dictionaries_docs_and_frames_in_python(gold):
    nlp = spacy.blank("pt")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": name} for name in ("Rui Vaz", "Ana")])
    records = [{"text": t, "entities": [(np.int64(a), b, c)]} for t, ((a, b, c),) in zip(TEXTS, SPANS, strict=True)]
    pairs = [(text, {"entities": spans}) for text, spans in zip(TEXTS, SPANS, strict=True)]
    for run in records, pairs, nlp.pipe(TEXTS), pd.DataFrame(FRAMES["arrays"]), TAGS:
        assert counts(harem.evaluate(gold, run)) == SCORE
    assert counts(harem.evaluate(list(nlp.pipe(TEXTS)), records)) == (2, 2, 2)
    with pytest.raises(harem.InputError, match="splits test; pass one"):
        harem.evaluate(gold, datasets.DatasetDict(test=dataset(ner_tags=RUN)))


def zipped(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, "x")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"%PDF-1.4\n%\xe2\xe3\n1 0 obj", "a PDF"),
        (zipped("word/document.xml"), "a Word document"),
        (zipped("gold.conll"), "a zip archive"),
        (spacy.blank("pt")("Rui saiu").to_bytes(), "a binary file"),
        (pickle.dumps(TAGS), "a Python pickle"),
        (pd.DataFrame(FRAMES["lists"]).to_parquet()[:100], "a Parquet file that is cut short"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "a Git LFS pointer"),
    ],
)
def test_a_foreign_file_is_refused_by_name(run_harem, gold, file, data, name):
    path = file("folder/other", data)
    for command in ("evaluate", gold, path), ("evaluate", path.parent, gold), ("audit", path):
        assert f"this is {name}" in run_harem(*command, status=2).err


@pytest.mark.parametrize("name", ["out.jsonl", "out.conll", "out.xml", "out.sgml"])
def test_written_documents_read_back(tmp_path, name):
    documents = [harem.Document(f"d{n}", TEXTS[n], [harem.Entity(0, 3, "PESSOA")]) for n in range(2)]
    harem.write(documents, tmp_path / name)
    assert counts(harem.evaluate(documents, tmp_path / name)) == (2, 2, 2)


def test_writing_says_what_is_lost(tmp_path):
    nested = [{"text": "Rio Tejo", "entities": [[0, 8, "LOC"], [4, 8, "LOC"]]}]
    with pytest.warns(UserWarning, match="columns cannot hold"):
        harem.write(nested, tmp_path / "out", to="columns", scheme="bilou")
    assert (tmp_path / "out").read_text().split() == ["Rio", "B-LOC", "Tejo", "L-LOC"]


def test_a_bare_list_of_entities_for_each_of_the_gold_s_texts(scored):
    results = [[{"entity_type": label, "start": a, "end": b, "score": 0.8}] for ((a, b, label),) in SPANS]
    assert scored(json.dumps(results)) == SCORE
    with pytest.raises(harem.InputError, match="one for each of the gold's"):
        scored(json.dumps([*results, []]))


@pytest.mark.parametrize("kind", [int, float])
def test_a_csv_of_tokens_with_label_ids(scored, kind):
    rows = [(n, word, kind(id)) for n in range(2) for word, id in zip(TOKENS[n], RUN[n], strict=True)]
    frame = pd.DataFrame(rows, columns=["sentence_id", "words", "labels"])
    assert scored(frame.to_csv(index=False), names=NAMES) == SCORE


def test_an_empty_column_of_a_sheet_keeps_its_number(scored):
    book = openpyxl.Workbook()
    for words, tags in zip(TOKENS, TAGS, strict=True):
        for word, tag in zip(words, tags, strict=True):
            book.active.append([word, None, tag, tag.replace("PER", "ORG")])
        book.active.append([])
    book.save(data := io.BytesIO())
    assert scored(data.getvalue(), run_column="3") == SCORE


def test_what_is_given_twice_is_refused(scored, file):
    with pytest.raises(harem.InputError, match="2 columns are headed 'tags'"):
        scored("text,tags,Tags\nRui Vaz,B-PER I-PER,O O\n")
    with pytest.raises(harem.InputError, match="ID 1 stands for both"):
        scored(json.dumps(RUN), names=file("names", "0 O\n1 B-PER\n1 B-LOC\n"))


def test_an_empty_frame_is_refused(gold):
    with pytest.raises(harem.InputError, match="must be a path"):
        harem.evaluate(gold, pd.DataFrame())


def test_a_repeated_sentence_is_not_taken_for_a_record_for_each_entity():
    gold, run = ([{"text": "Washington won", "entities": [[0, 10, each]]} for each in own] for own in ("PL", "PP"))
    assert counts(harem.evaluate(gold, run)) == (1, 2, 2)
