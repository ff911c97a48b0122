"""Real files, and real runs as people keep them, get their published figures with no option."""

import json
import random
import re
from itertools import permutations

import pytest
from helpers import counts

import harem

HIPE = {
    "team1_bundle4_ajmc_en_1": 0.819,
    "team1_bundle4_ajmc_en_2": 0.854,
    "team2_bundle1_ajmc_en_1": 0.850,
    "team2_bundle1_ajmc_en_2": 0.841,
    "neurbsl_bundle3_ajmc_en_1": 0.736,
}
UH_RITUAL = (355, 1079, 617)


def sentences(path):
    blocks = re.split(r"\n\s*\n", path.read_text().strip())
    return [[line.split() for line in block.split("\n") if not line.startswith("# ")] for block in blocks]


def as_columns(sentences):
    return "\n".join("".join("\t".join(row) + "\n" for row in sentence) for sentence in sentences)


def f(gold, run):
    return harem.evaluate(gold, run).measures["category"].f


@pytest.fixture
def wnut(data):
    """The gold's path, and each sentence's words, gold tags and uh_ritual's tags."""
    gold, run = (sentences(data / f"wnut17/{name}.conll") for name in ("gold", "uh_ritual"))
    sides = [(*zip(*ours, strict=True), [row[-1] for row in theirs]) for ours, theirs in zip(gold, run, strict=True)]
    return data / "wnut17/gold.conll", sides


@pytest.mark.parametrize("name", HIPE)
def test_hipe_submissions(data, name):
    assert f(data / "hipe2022/gold-en.tsv", data / f"hipe2022/{name}.tsv") == pytest.approx(HIPE[name], abs=0.001)


@pytest.mark.parametrize("gold_key", ["ner_tags", "labels", "zzz"])
@pytest.mark.parametrize("run_key", ["tags", "bert_large", "output", "pred"])
def test_a_run_with_the_gold_beside_it_under_any_key(wnut, file, gold_key, run_key):
    gold, sides = wnut
    records = [{"tokens": words, gold_key: ours, run_key: theirs} for words, ours, theirs in sides]
    assert counts(harem.evaluate(gold, file("run", "\n".join(map(json.dumps, records))))) == UH_RITUAL


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_run_with_the_gold_beside_it_in_any_order_of_columns(wnut, file, order):
    gold, sides = wnut
    run = as_columns(zip(*(sentence[place] for place in order), strict=True) for sentence in sides)
    assert counts(harem.evaluate(gold, file("run", run))) == UH_RITUAL


def test_a_shuffled_run_that_changed_its_tokens(data, file):
    run = sentences(data / "wnut17/mic-cis.conll")
    random.Random(1).shuffle(run)
    assert f(data / "wnut17/gold.conll", file("run", as_columns(run))) == pytest.approx(0.3706, abs=0.002)


def test_second_harem_against_its_sentences_sorted_by_length(data, file, run_harem):
    gold = file("gold", run_harem("convert", data / "harem2/CDSegundoHAREMReRelEM.xml", "--to", "columns").out)
    assert f(gold, file("run", as_columns(sorted(sentences(gold), key=len)))) > 0.999


def test_a_rewritten_entity_beside_a_lost_sentence_is_right_or_spurious(data, file):
    gold = sentences(data / "wnut17/gold.conll")
    opening = [n for n in range(5, len(gold) - 5) if gold[n][0][1] != "O"]
    for number in random.Random(1).sample(opening, 25):
        before, own, after = gold[number - 4 : number], gold[number], gold[number + 1 : number + 5]
        rest = next((at for at, (_, tag) in enumerate(own) if at and not tag.startswith("I-")), len(own))
        marked = [[word, tag[:2] + "MARK" if at < rest else "O"] for at, (word, tag) in enumerate(own)]
        run = [*before[:-1], [["Zorblat", "B-MARK"], *marked[rest:]], *after]
        paths = file("gold", as_columns([*before, marked, *after])), file("run", as_columns(run))
        result = harem.evaluate(*paths)
        others = sum(tag.startswith("B-") for sentence in (*before[:-1], *after) for _, tag in sentence)
        right = result.by["category"]["MARK"]["category"].run_score
        assert counts(result, "overlap")[0] == others + right, number
        assert "changed-text" in [anomaly.kind for anomaly in result.anomalies]


def test_a_shuffled_run_with_its_digits_changed_keeps_every_entity(data, file):
    run = [
        [[re.sub(r"\d", "0", row[0]), row[-1]] for row in each] for each in sentences(data / "wnut17/uh_ritual.conll")
    ]
    random.Random(1).shuffle(run)
    assert counts(harem.evaluate(data / "wnut17/gold.conll", file("run", as_columns(run)))) == UH_RITUAL


def with_both(sides):
    return as_columns(zip(*sentence, strict=True) for sentence in sides)


def test_the_gold_beside_a_shuffled_run_is_known_though_equal_sentences_swap(wnut, file):
    gold, sides = wnut
    sides[797], sides[802] = sides[802], sides[797]
    assert sides[797][0] == sides[802][0] and sides[797][1] != sides[802][1]
    assert harem.evaluate(gold, file("run", with_both(sides))).inputs["run"].entities == 617


def test_the_gold_beside_a_few_sentences_is_known(wnut, file):
    gold, sides = wnut
    for seed in range(12):
        run = file("run", with_both(random.Random(seed).sample(sides, 20)))
        assert harem.evaluate(gold, run, run_column="2").measures["category"].precision == 1
        assert harem.evaluate(gold, run).inputs["run"].layer == "column 3"


def test_the_gold_beside_sentences_with_marks_around_them_is_known(wnut, file):
    gold, sides = wnut
    marked = [(["-BOS-", *words], ["O", *ours], ["O", *theirs]) for words, ours, theirs in sides]
    run = with_both(sorted(marked, key=lambda sentence: len(sentence[0])))
    assert counts(harem.evaluate(gold, file("run", run))) == UH_RITUAL


def test_a_padded_last_batch_counts_once_and_two_epochs_are_refused(data, wnut, file):
    gold, _ = wnut
    run, other = (sentences(data / f"wnut17/{name}.conll") for name in ("uh_ritual", "gold"))
    assert counts(harem.evaluate(gold, file("run", as_columns(run + run[:25])))) == UH_RITUAL
    with pytest.raises(harem.InputError, match="1,287 sentences come twice"):
        harem.evaluate(gold, file("run", as_columns(run + other)))


@pytest.mark.parametrize("order", [lambda row: row[4], lambda row: row[2], lambda row: row[:2]])
def test_a_spreadsheet_sorted_by_another_column_is_refused(wnut, file, order):
    _, sides = wnut
    rows = [
        [str(sentence), str(token), *row]
        for sentence, columns in enumerate(sides)
        for token, row in enumerate(zip(*columns, strict=True))
    ]
    header = ["sentence_id", "token_id", "word", "gold", "pred"]
    assert counts(harem.evaluate(file("both", as_columns([[header, *rows]])))) == UH_RITUAL
    with pytest.raises(harem.InputError, match="sort them by sentence_id, then token_id"):
        harem.evaluate(file("both", as_columns([[header, *sorted(rows, key=order)]])))


def test_words_passed_for_tags_are_refused(wnut):
    words, gold, _ = zip(*wnut[1], strict=True)
    with pytest.raises(harem.InputError, match="holds words"):
        harem.score_tags(gold, words)
