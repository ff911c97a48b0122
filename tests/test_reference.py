"""The reference figures, and what is known of the real data."""

import csv
import json
import os
import random
import shlex
from collections import Counter
from pathlib import Path

import pytest
from helpers import ROOT, counts, entities, imperfect, kinds

import harem

REFERENCE = Path(os.environ.get("HAREM_REFERENCE", "")).resolve()
MINI, SECOND = "harem1/CDPrimeiroHAREMMiniHAREM.xml", "harem2/CDSegundoHAREMReRelEM.xml"


def expected():
    calls = {}
    if os.environ.get("HAREM_REFERENCE"):
        for row in csv.DictReader((REFERENCE / "cases/expected.tsv").read_text().splitlines(), delimiter="\t"):
            calls.setdefault((row["gold"], row["run"], row["options"]), []).append(row)
    return [
        pytest.param(*call, rows, id=f"{rows[0]['area']} {Path(call[1]).name} {call[2]}")
        for call, rows in calls.items()
    ]


@pytest.mark.parametrize(("gold", "run", "options", "rows"), expected())
def test_reference_figures_hold(gold, run, options, rows, run_harem, monkeypatch):
    monkeypatch.chdir(REFERENCE)
    measures = run_harem("evaluate", gold, run, *shlex.split(options), "--json").json["measures"]
    for row in rows:
        for ratio in "precision", "recall", "f":
            assert measures[row["measure"]][ratio] == pytest.approx(float(row[ratio]), abs=float(row["tolerance"]))


GOLDS = [
    "harem1/ColeccaoDouradaHAREM.txt",
    "harem1/CDPrimeiroHAREMprimeiroevento.xml",
    "harem1/bertimbau-MiniHAREM-selective.json",
    MINI,
    SECOND,
    "harem2/CDSegundoHAREM_TEMPO.xml",
    "conll2000/test.txt",
    "wnut17/gold.conll",
    "hipe2022/gold-en.tsv",
    "muc/ieer-APW_19980424",
    "muc/indonesian-gold.txt",
    "brat/NCBI-disease",
]


@pytest.mark.parametrize("format", [None, "harem1", "harem2", "columns", "brat", "json"])
@pytest.mark.parametrize("name", GOLDS)
def test_each_gold_scores_one_against_itself_in_each_format(data, run_harem, tmp_path, name, format):
    gold = tmp_path / "gold" if format else data / name
    if format:
        run_harem("convert", data / name, "--to", format, "-o", gold)
    assert imperfect(harem.evaluate(gold, gold)) == {}


@pytest.mark.parametrize("alt", ["best", "weighted", "relaxed"])
@pytest.mark.parametrize("contest", ["harem1", "harem2", "exact"])
@pytest.mark.parametrize("name", ["harem1/ColeccaoDouradaHAREM.txt", MINI, SECOND])
def test_each_gold_with_alts_scores_one_against_itself_under_any_rules(data, name, contest, alt):
    assert imperfect(harem.evaluate(data / name, data / name, contest=contest, alt=alt)) == {}


@pytest.mark.parametrize(
    ("gold", "run"), [("harem1/ColeccaoDouradaHAREM.txt", "harem1/generated{}.txt"), (SECOND, "harem2/generated{}.xml")]
)
def test_rewritten_runs_score_exactly_as_the_plain_ones(data, gold, run):
    plain, rewritten = (harem.evaluate(data / gold, data / run.format(each)) for each in ("", "-rewritten"))
    assert plain.measures == rewritten.measures


def test_check_finds_the_typo_in_mini_harem(data, run_harem):
    assert (
        "LOCAL/ADMINISTATIVO is not in the inventory (the nearest is LOCAL/ADMINISTRATIVO)"
        in run_harem("check", data / MINI).out
    )


def test_check_finds_the_repeated_ids_and_changed_text_of_a_real_run(data, run_harem):
    found = run_harem("check", data / "harem2/local-grammar-5.xml", "--gold", data / SECOND, "--json").json
    found = Counter(anomaly["kind"] for anomaly in found["anomalies"])
    assert (found["repeated-id"], found["changed-text"], found["unknown-label"]) == (2396, 129, 0)


def test_metadata_beside_the_gold_is_found(data):
    assert set(harem.evaluate(data / SECOND, data / "harem2/generated.xml").by["variety"]) == {"pt_BR", "pt_PT"}


def test_conlleval_prints_its_published_report(data, run_harem):
    assert run_harem("conlleval", data / "conll2000/output.txt").out == (data / "conll2000/result.txt").read_text()


@pytest.mark.parametrize("divider", ["-DOCSTART-\tO\n\n", ""], ids=["with documents", "as one stream"])
def test_shuffled_columns_without_ids_score_as_the_xml_does(data, run_harem, file, divider):
    text = run_harem("convert", data / "harem2/generated.xml", "--to", "columns", "--no-ids").out
    parts = [part.strip("\n") + "\n\n" for part in text.split("-DOCSTART-\tO\n\n")[1:]]
    random.Random(1).shuffle(parts)
    runs = file("run.conll", "".join(divider + part for part in parts)), data / "harem2/generated.xml"
    shuffled, original = (harem.evaluate(data / SECOND, run).measures["identification"].f for run in runs)
    assert shuffled == pytest.approx(original, abs=0.005)


def test_the_papers_scenario_gives_bertimbaus_gold(data):
    result = harem.evaluate(
        data / MINI, data / "harem1/bertimbau-MiniHAREM-selective.json", filter=ROOT / "filters/papers.toml"
    )
    assert result.measures["category"].f >= 0.995
    assert result.measures["category"].gold_total == 3018
    assert counts(harem.evaluate(data / MINI, data / MINI, filter=ROOT / "filters/papers-total.toml"))[1] == 3642


def test_muc_and_brat_corpora_read_and_score(data):
    tags = [(data / f"muc/indonesian-{side}.txt").read_text("latin-1").count("<ENAMEX") for side in ("gold", "run")]
    right, *totals = counts(harem.evaluate(data / "muc/indonesian-gold.txt", data / "muc/indonesian-run.txt"))
    assert totals == tags
    assert 0.4 * tags[0] < right < tags[0]
    assert counts(harem.evaluate(*[data / "muc/ieer-APW_19980424"] * 2)) == (668, 668, 668)
    lines = sum(line.startswith("T") for path in data.glob("brat/*/*.ann") for line in path.read_text().splitlines())
    assert counts(harem.evaluate(*[data / "brat/NCBI-disease"] * 2)) == (lines, lines, lines)


@pytest.mark.parametrize("format", ["harem1", "harem2", "json"])
@pytest.mark.parametrize(
    "name", ["harem1/ColeccaoDouradaHAREM.txt", SECOND, "muc/ieer-APW_19980424", "wnut17/gold.conll"]
)
def test_real_corpora_read_back_whole(data, run_harem, tmp_path, name, format):
    run_harem("convert", data / name, "--to", format, "-o", tmp_path / "out")
    assert list(map(sorted, entities(harem.read(tmp_path / "out")))) == list(
        map(sorted, entities(harem.read(data / name)))
    )


def perfect_answers(data, file, answer):
    lines = []
    for document in harem.read(data / MINI):
        own = [(entity, document.text[entity.start : entity.end]) for entity in document.entities if not entity.reading]
        lines.append(json.dumps({"id": document.id, "response": answer(document.text, own)}) + "\n")
    return file("answers.jsonl", "".join(lines))


def tagged(text, own):
    for entity, words in reversed(own):
        text = f"{text[: entity.start]}<{entity.labels[0][0]}>{words}</{entity.labels[0][0]}>{text[entity.end :]}"
    return f"Claro! Aqui está o texto anotado:\n```xml\n{text}\n```\nEspero ter ajudado."


def in_order(text, own):
    return json.dumps([{"text": words, "label": entity.labels[0][0]} for entity, words in own])


def each_once(text, own):
    return in_order(text, list({words: (entity, words) for entity, words in own}.values()))


@pytest.mark.parametrize(
    ("answer", "place", "least"), [(tagged, None, 0.99), (in_order, None, 0.99), (each_once, "all", 0.97)]
)
def test_perfect_answers_score_nearly_one(data, file, answer, place, least):
    result = harem.evaluate(data / MINI, perfect_answers(data, file, answer), place=place)
    assert result.measures["identification"].f >= least
    assert "lost-answer" not in kinds(result)


def test_the_local_grammars_real_history(data, run_harem, tmp_path):
    def record(number, *more, status=0):
        run = data / f"harem2/local-grammar-{number}.xml"
        return run_harem("record", data / SECOND, run, "--history", tmp_path / "h", "--json", *more, status=status).json

    record(1)
    record(2)
    drops = {
        (each["category"], each["ratio"]): (round(each["old"], 2), round(each["new"], 2))
        for each in record(3, status=1)["records"][0]["drops"]
    }
    assert drops["VALOR", "f"] == (0.50, 0.06)
    assert ("", "recall") in drops
    assert ("", "f") not in drops
    record(3, "--accept")
    assert [record(4)["status"], record(5)["status"]] == ["OK", "OK"]


def test_the_chunkers_reproduce_the_papers_baselines_and_gain_from_splits(data, run_harem):
    sets = data / "conll2000/train.txt", "--test", data / "conll2000/test.txt"
    test = run_harem("tune", *sets, "--chunk", "NP", "--splits", 20, "--json").json["test"]
    assert [round(test[name]["before"], 3) for name in ("unigram", "bigram")] == [0.832, 0.845]
    assert test["unigram"]["after"] >= 0.844
    assert test["bigram"]["after"] >= 0.865
