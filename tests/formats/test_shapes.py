"""Files and folders whose shape hides a second annotation, or spreads one over several records."""

import json

import pytest
from helpers import counts

import harem
from harem import InputError

TEXT = "Ana met Rui in Faro."
ALL = [[0, 3, "PER"], [8, 11, "PER"], [15, 19, "LOC"]]
ONE = ALL[:1]
MARKED = "<PER>Ana</PER> met <PER>Rui</PER> in <LOC>Faro</LOC>."
ANN = ["T1\tPER 0 3\tAna\n", "T2\tPER 8 11\tRui\n", "T3\tLOC 15 19\tFaro\n"]


def lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


def record(entities=ALL, **more):
    return {"id": 1, "text": TEXT, "entities": entities, **more}


def objects(spans):
    return [{"start": start, "end": end, "label": label} for start, end, label in spans]


def task(controls, **more):
    regions = [
        {"from_name": control, "value": {"start": start, "end": end, "labels": [label]}}
        for control, spans in controls.items()
        for start, end, label in spans
    ]
    return {"id": 1, "data": {"text": TEXT}, "annotations": [{"result": regions}], **more}


GOLD = lines(record())


@pytest.fixture
def score(tmp_path):
    """A side is the text of a file, or those of a folder by name."""

    def scored(gold, run, **settings):
        for side, given in ("gold", gold), ("run", run):
            for name, text in given.items() if isinstance(given, dict) else [("", given)]:
                path = tmp_path / side / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
        return counts(harem.evaluate(tmp_path / "gold", tmp_path / "run", **settings))

    return scored


TOKENS = zip(["Ana", "met", "Rui", "in", "Faro", "."], ["B-PER", "O", "B-PER", "O", "B-LOC", "O"], strict=True)
BESIDE_THE_GOLD = {
    "files": {"gold.jsonl": GOLD, "predictions.jsonl": lines(record(ONE))},
    "files with other names": {"a.jsonl": GOLD, "bert.jsonl": lines(record(ONE))},
    "folders": {"a/1.xml": MARKED, "b/1.xml": "<PER>Ana</PER> met Rui in Faro."},
    "rows": lines(record(source="gold"), record(ONE, source="model")),
    "flagged rows": lines(record(is_gold=True), record(ONE, is_gold=False)),
    "Label Studio": lines(task({"label": ALL}, pred_entities=objects(ONE))),
    "Label Studio, any key": lines(task({"label": ALL}, bert=objects(ONE))),
    "spaCy": lines({"text": TEXT, "ents": objects(ALL), "spans": {"sc": objects(ONE)}}),
    "attribute": MARKED.replace("<PER>Ana", '<PER pred="PER">Ana'),
    "any attribute": MARKED.replace("<PER>Ana", '<PER bert="PER">Ana'),
    "tokens": lines(
        {"tokens": [{"text": word, "label": tag, "pred": tag if word == "Ana" else "O"} for word, tag in TOKENS]}
    ),
}


@pytest.mark.parametrize("shape", BESIDE_THE_GOLD)
def test_a_run_is_not_scored_by_the_gold_beside_it(score, shape):
    assert score(GOLD, BESIDE_THE_GOLD[shape]) == (1, 3, 1)


@pytest.mark.parametrize("blank", [[], None, ""])
def test_a_blank_key_beside_the_gold_may_be_the_run(score, blank):
    run = lines(record(bert=blank))
    with pytest.raises(InputError, match="bert"):
        score(GOLD, run)
    assert score(run, run) == (3, 3, 3)
    assert score(GOLD, lines(record(ONE, bert=blank))) == (1, 3, 1)


def test_spacys_other_facts_about_tokens_are_no_layers(score):
    tokens = [{"id": 0, "start": 0, "end": 3, "tag": "", "morph": ""}, {"id": 1, "start": 4, "end": 7, "morph": "A=B"}]
    gold = lines({"text": TEXT, "ents": objects(ALL), "tokens": tokens})
    assert score(gold, GOLD) == (3, 3, 3)


def doccano(user, spans):
    return [{"label": label, "start_offset": start, "end_offset": end, "user": user} for start, end, label in spans]


TWO_ANNOTATORS = {
    "files": {"ana.jsonl": GOLD, "bob.jsonl": lines(record(ONE))},
    "brat": {"ana/d.txt": TEXT, "ana/d.ann": "".join(ANN), "bob/d.txt": TEXT, "bob/d.ann": ANN[0]},
    "doccano": lines({"id": 1, "text": TEXT, "annotations": doccano("ana", ALL) + doccano("bob", ONE)}),
    "controls": lines(task({"ana": ALL, "bob": ONE})),
}


@pytest.mark.parametrize("shape", TWO_ANNOTATORS)
def test_each_annotator_of_a_gold_is_a_layer(score, shape):
    with pytest.raises(InputError, match="--gold-column bob"):
        score(TWO_ANNOTATORS[shape], GOLD)
    assert score(TWO_ANNOTATORS[shape], GOLD, gold_column="bob") == (1, 1, 3)


def test_files_that_share_a_text_by_chance_are_one_collection(score):
    texts = [MARKED, MARKED, *(f"<PER>Eva</PER> is {age}." for age in range(3))]
    folder = {f"{number}.xml": text for number, text in enumerate(texts)}
    assert score(folder, folder) == (9, 9, 9)


WHOLE = {
    "a record for each entity": lines(*(record([each]) for each in ALL)),
    "the same with no text": lines(*({"id": 1, "entities": [each]} for each in ALL)),
    "entities by ID": lines({"1": ALL}),
    "records by ID": lines({"1": {"text": TEXT, "entities": ALL}}),
    "pandas": lines({"text": {"0": TEXT}, "entities": {"0": ALL}}),
    "Datasets": lines({"text": [TEXT], "entities": [ALL]}),
    "beside a configuration": {"config.json": '{"lr": 0.1}', "out.jsonl": GOLD},
    "brat with .txt.ann": {"1.txt": TEXT, "1.txt.ann": "".join(ANN)},
    "wrapped twice": f'<corpus><article id="1"><content>{MARKED}</content></article></corpus>',
    "TEI": f"<TEI><teiHeader><title>On <name>Faro</name></title></teiHeader><text><p>{MARKED}</p></text></TEI>",
}


@pytest.mark.parametrize("shape", WHOLE)
def test_a_perfect_run_is_read_whole(score, shape):
    assert score(GOLD, WHOLE[shape]) == (3, 3, 3)


@pytest.mark.parametrize("root", ["<tweets>{}</tweets>", "{}"])
def test_elements_that_wrap_records_are_documents(score, root):
    tweets = root.format('<tweet id="1">{}</tweet>\n<tweet id="2">{}</tweet>')
    gold = tweets.format(MARKED, "<PER>Eva</PER>")
    assert score(gold, tweets.format(TEXT, "Eva")) == (0, 4, 0)
    assert score(gold, lines({"id": 2, "entities": ONE})) == (1, 4, 1)


def test_a_text_may_be_all_entities(score):
    marked = "<doc><PER>Ana</PER> <PER>Rui</PER></doc>"
    assert score(marked, marked) == (2, 2, 2)


SOUND, TWICE = (lines(record([[0, 3, "PER"]], text=f"Ana em {city}")) for city in ("São Paulo", "SÃ£o Paulo"))


@pytest.mark.parametrize(
    ("gold", "run", "settings", "message"),
    [
        ({"1.txt": TEXT, "1.a1": "".join(ANN)}, GOLD, {}, "into one .ann"),
        (SOUND, TWICE, {}, "run's text was encoded as UTF-8 twice"),
        (TWICE, SOUND, {}, "gold's text was encoded as UTF-8 twice"),
        ("Ana\tB-PER\n\nRui\tB-PER\n", lines({"id": 0, "entities": ONE}), {}, "no ID '0'.*numbered from 1"),
        (GOLD, lines({"text": TEXT}), {"run_column": "pred"}, "there is no key 'pred'"),
        (GOLD, lines(record(output="Ana: PER")), {}, "--run-format answers"),
        (GOLD, json.dumps([objects(ALL)] * 5), {}, "does not say which text"),
    ],
)
def test_a_refusal_names_its_cause(score, gold, run, settings, message):
    with pytest.raises(InputError, match=message):
        score(gold, run, **settings)


def test_two_sides_that_are_garbled_alike_are_scored(score):
    assert score(TWICE, TWICE) == (1, 1, 1)


def test_a_long_list_of_layers_is_cut_short(score):
    run = lines({"text": TEXT, **{f"model{number}": [[0, 3, f"L{number}"]] for number in range(40)}})
    with pytest.raises(InputError, match=r"and 28 more$"):
        score(GOLD, run)
