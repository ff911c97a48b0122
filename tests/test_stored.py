"""Files that each released format version wrote still open, whole."""

import shutil

import pytest
from helpers import CASES, ROOT

from harem.scoring.header import STAGES
from harem.scoring.stagefile import envelope
from harem.scoring.stagefile.reading import decode
from harem.scoring.stagefile.running import one_stage
from harem.settings.declared import DEFAULTS

RELATIONS_F = 10 / 21


@pytest.fixture(params=sorted((ROOT / "tests/stored").iterdir()), ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


@pytest.mark.parametrize("stage", list(STAGES)[:-1])
def test_the_pipeline_goes_on_from_a_stage_file(stored, stage):
    data = decode(envelope.unwrap(stored / STAGES[stage], stage))
    for name in list(STAGES)[list(STAGES).index(stage) + 1 :]:
        data = one_stage(name, data, DEFAULTS)
    assert data.measures["relations"].f == pytest.approx(RELATIONS_F)


def test_scores_print_and_make_a_report(stored, run_harem):
    assert f"{100 * RELATIONS_F:.2f}" in run_harem("inspect", stored / "scores.json").out
    run_harem("report", stored / "scores.json", "-o", stored / "report.html")
    assert f"{100 * RELATIONS_F:.2f}" in (stored / "report.html").read_text()


def test_a_history_lists_its_records_and_takes_more(stored, run_harem):
    history, gold = stored / "history.sqlite", CASES / "harem1-gold.txt"
    run_harem("record", gold, gold, "--history", history, "--commit", "third")
    records = run_harem("history", history, "--json").json["records"]
    assert [(each["commit"], round(each["scores"][""]["f"], 4)) for each in records] == [
        ("first", 1),
        ("second", 0.4492),
        ("third", 1),
    ]


def test_macros_one_stage(stored, run_harem):
    corpus = stored / "corpus.txt"
    figures = run_harem("tune", corpus, "--test", corpus, "--macros", stored / "macros.toml", "--json").json
    assert figures["test"]["unigram"] == {"before": 0.4375, "after": 1}


def test_a_sheet_of_suspects_applies(stored, run_harem):
    corpus = stored / "corpus.txt"
    corrected = run_harem("correct", corpus, stored / "suspects.tsv", "--column", "2", "--accept-all").out
    assert corrected == corpus.read_text().replace("the NN", "the DT")
