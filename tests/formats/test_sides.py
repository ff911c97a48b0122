"""Where one file holds both sides, what says which is which."""

import json

import pytest
from helpers import counts

import harem

ROWS = "Rui,B-PER,B-PER\nem,O,O\nFaro,O,B-LOC\n"


def test_manual_and_automatic_name_the_sides(file):
    assert counts(harem.evaluate(file("both", "Token,Automatic,Manual\n" + ROWS))) == (1, 2, 1)


@pytest.mark.parametrize("header", ["word,model,label", "word,output,tag"])
def test_a_model_s_column_before_the_labels_is_not_taken_for_the_gold(file, header):
    with pytest.raises(harem.InputError, match="which is the gold"):
        harem.evaluate(file("both", f"{header}\n{ROWS}"))


def test_spans_that_say_whose_they_are(file):
    spans = [(0, 3, "PER", "gold"), (7, 11, "LOC", "gold"), (0, 3, "PER", "model")]
    entities = [dict(zip(("start", "end", "label", "source"), span, strict=True)) for span in spans]
    both = file("both", json.dumps({"text": "Rui em Faro", "entities": entities}))
    assert counts(harem.evaluate(file("gold", "Rui B-PER\nem O\nFaro B-LOC\n"), both)) == (1, 2, 1)


def test_offsets_counted_after_spaces_were_collapsed(file):
    text = "Rui  vive\n\nem   Faro e  Tavira"
    gold = {"text": text, "entities": [[0, 3, "PER"], [16, 20, "LOC"], [24, 30, "LOC"]]}
    run = {"text": text, "entities": [[0, 3, "PER"], [12, 16, "LOC"], [19, 25, "LOC"]]}
    assert counts(harem.evaluate(file("gold", json.dumps(gold)), file("run", json.dumps(run)))) == (3, 3, 3)
