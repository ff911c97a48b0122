"""Word tags: accuracy, the audit, dictionaries and corrections."""

import csv
import itertools
import random
import sys
import tracemalloc

import numpy as np
import pytest
from helpers import columns, xml

from harem.analysers.learning.transitions import Dense, Sparse
from harem.analysers.learning.trigram import Spelling, Trigram

SUBJECTS = ["the/D dog/N", "a/D cat/N", "the/D old/A run/N", "they/P", "a/D walk/N"]
VERBS = ["run/V", "walk/V", "see/V the/D cat/N", "like/V a/D run/N", "walk/V the/D dog/N"]


def sentences(count=120):
    chance = random.Random(1)
    return [f"{chance.choice(SUBJECTS)} {chance.choice(VERBS)} ./S" for _ in range(count)]


@pytest.fixture
def corpus(file):
    """Line 2 has a wrong tag, and one that its word does take."""
    return file("corpus.txt", columns("they/P run/N ./S", *sentences()))


def test_accuracy_across_tokenisations(run_harem, file):
    words = [
        "1\tIl\t_\tPRON",
        "2\tvient\t_\tVERB",
        "3-4\tdu\t_\t_",
        "3\tde\t_\tADP",
        "4\tle\t_\tDET",
        "5\tNew York\t_\tPROPN",
        "6\tici\t_\tADV",
        "7\tvite\t_\tADV",
    ]
    gold = file("g.conllu", "".join(line + "\t_" * 6 + "\n" for line in words))
    found = run_harem(
        "accuracy", gold, file("r", columns("Il/PRON vient/AUX du/ADP New/PROPN York/PROPN ici/ADV vite/ADV")), "--json"
    ).json
    assert (found["correct"], found["comparable"], found["gold_tokens"], found["comparable_accuracy"]) == (
        3,
        4,
        7,
        0.75,
    )
    assert [list(each.values()) for each in found["differences"]] == [
        ["merged", 4, "de + le", "du"],
        ["split", 6, "New York", "New + York"],
    ]


def test_viterbi_finds_the_best_path():
    chance = np.random.default_rng(1)
    tagger = Trigram(
        Spelling(list("abcd")), chance.integers(0, 4, 200), chance.integers(0, 3, 200), np.arange(0, 201, 5), 3
    )
    words, bounds = chance.integers(0, 4, 13), np.array([0, 1, 6, 8, 13])
    best, emission = tagger.tagged(words, bounds), tagger.emission(np.arange(4))
    for a, b in itertools.pairwise(bounds):

        def likelihood(tags, own=words[a:b]):
            path = [3, 3, *tags, 3]
            return (
                sum(tagger.transitions.of(*np.array(path[n : n + 3])) for n in range(len(tags) + 1))
                + emission[own, list(tags)].sum()
            )

        assert likelihood(best[a:b]) == pytest.approx(max(map(likelihood, itertools.product(range(3), repeat=b - a))))


def test_sparse_transitions_are_chances_and_agree_with_the_full_table():
    sparse = Sparse(*np.random.default_rng(1).integers(0, 9, (3, 150)), 10)
    dense, (first, second) = Dense(sparse, 10), np.divmod(np.arange(100), 10)
    assert np.exp(sparse.with_each(2, first, second)).sum(1) == pytest.approx(1, abs=1e-5)
    for gap in range(3):
        assert sparse.with_each(gap, first, second) == pytest.approx(dense.with_each(gap, first, second), abs=1e-5)


def test_many_tags_need_no_table_of_every_trigram():
    word, tag = np.random.default_rng(1).integers(0, 399, (2, 5000))
    bounds = np.arange(0, 5001, 20)
    tracemalloc.start()
    Trigram(Spelling([f"w{n}" for n in range(399)]), word, tag, bounds, 399).reviewed(word, bounds, tag)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400**3


def test_unknown_words_are_guessed_from_their_spelling(run_harem, file):
    chance = random.Random(1)
    words = [f"{''.join(chance.choices('bcdfg', k=7))}{chance.choice(['ly/R', 'ness/N', 'ed/V'])}" for _ in range(600)]
    unknown = run_harem("audit", file("c", columns(" ".join(words), *words[:10])), "--json").json["unknown"]
    assert unknown["tokens"] > 500
    assert unknown["accuracy"] > 0.98


def test_a_planted_error_is_the_first_suspect_and_can_be_corrected(run_harem, corpus, tmp_path):
    found = run_harem("audit", corpus, "--json", "--out", tmp_path / "out", "--history", tmp_path / "h").json
    assert [(each["line"], each["tag"], each["suggestion"]) for each in found["suspects"]] == [(2, "N", "V")]
    sheet = tmp_path / "out/suspects.tsv"
    assert run_harem("correct", corpus, sheet).out == corpus.read_text()
    rows = list(csv.reader(sheet.read_text("utf-8-sig").splitlines(), delimiter="\t"))
    rows[1][rows[0].index("correction")] = "V"
    with sheet.open("w", encoding="cp1252", newline="") as saved:  # as a spreadsheet in Portugal saves it
        csv.writer(saved, delimiter=";").writerows(rows)
    fixed = run_harem("correct", corpus, sheet).out
    assert fixed == corpus.read_text().replace("run\tN", "run\tV", 1)

    corpus.write_text(fixed)
    assert (
        "line 2: line 2 of the corpus has “run” as V, not “run” as N"
        in run_harem("correct", corpus, sheet, "-o", tmp_path / "new", status=2).err
    )
    assert not (tmp_path / "new").exists()
    run_harem("audit", corpus, "--out", tmp_path / "out", "--history", tmp_path / "h")
    assert ";V;" in sheet.read_text()
    assert [
        each["scores"][""]["accuracy"]
        for each in run_harem("history", tmp_path / "h", "--json", "--out", tmp_path).json["records"]
    ] == [found["accuracy"], 1]


def test_the_audits_report_opens_suspects_from_the_heat_map(run_harem, corpus, tmp_path, page):
    run_harem("audit", corpus, "--out", tmp_path)
    page.goto((tmp_path / "audit.html").as_uri())
    page.locator('button[data-gold="N"][data-run="V"]').click()
    assert page.locator("#probable-annotation-errors mark").all_inner_texts() == ["run"]


def test_the_users_own_tagger_is_cross_validated(run_harem, corpus, file):
    script = file(
        "t.py",
        "import sys\nknown = dict(l.split() for l in open(sys.argv[1]) if l.strip())\nfor l in sys.stdin: "
        "print(l.strip() and l.strip() + '\\t' + known[l.strip()].replace('S', 'X'))",
    )
    found = run_harem(
        "audit",
        corpus,
        "--folds",
        2,
        "--train-command",
        "cp {train} {model}",
        "--tag-command",
        f"{sys.executable} {script} {{model}}",
        "--json",
    ).json
    assert found["confusion"]["S"] == {"X": 121}
    assert "fold 1" in run_harem("audit", corpus, "--train-command", "true", "--tag-command", "echo a N", status=2).err


def test_a_dictionary_is_held_against_the_corpus(run_harem, corpus, file, tmp_path):
    entries = ["the/D", "a/D", "a/N", "dog/N", "cat/N", "old/A", "they/P", "walk/N", "walk/V", "see/V", "./S"]
    one, other = (
        file("1.dic", "".join(f"{word}\t{word}\t\t{tag}\n" for word, tag in (each.split("/") for each in entries))),
        file("2.dic", "run\trun\t\tV # not a noun\n"),
    )
    found = run_harem("audit", corpus, "--lexicon", one, other, "--constrain", "--json", "--out", tmp_path / "out").json
    assert [
        [(each["token"], each["tag"]) for each in found["lexicon"][key]] for key in ("missing", "missing_tag", "unused")
    ] == [[("like", "V")], [("run", "N")], [("a", "N")]]
    assert found["frequent_errors"][0] | {"count": 0} == {"token": "run", "tag": "N", "predicted": "V", "count": 0}
    assert (tmp_path / "out/additions.dic").read_text() == "like\tlike\t\tV\nrun\trun\t\tN\n"


@pytest.mark.parametrize("form", ["xml", "columns"])
def test_entities_labelled_differently_in_like_contexts(run_harem, file, form):
    texts = [f"Vive em [Faro:LOCAL] desde {n}.\n" for n in range(10)] + [
        "Vive em [Faro:PESSOA] desde cedo.\n",
        "Mora em Faro agora. Tem faro e Faro não.\n",
    ]
    path = file("c.xml", xml("".join(texts)))
    path = path if form == "xml" else file("c.conll", run_harem("convert", path, "--to", "columns").out)
    found = run_harem("audit", path, "--json").json["entities"]
    assert [(each["tag"], each["suggestion"]) for each in found] == [("PESSOA", "LOCAL"), ("O", "LOCAL")]
    assert all("Faro" in path.read_text().splitlines()[each["line"] - 1] for each in found)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ["\t", "  ", ";"])
def test_rules_change_nothing_else(run_harem, file, tmp_path, encoding, separator):
    text = "# c'è\r\nDès|N|O\r\ndès|N|O \r\n\r\nN|N|O\r\nsão|V|O".replace("|", separator)
    run_harem(
        "correct",
        file("c", text.encode(encoding)),
        "--column",
        2,
        "--rules",
        file("r.tsv", "word\ttag\tnew\ndès\tN\tP\n"),
        "-o",
        tmp_path / "new",
    )
    assert (tmp_path / "new").read_bytes() == text.replace(f"ès{separator}N", f"ès{separator}P").encode(encoding)


def test_a_table_of_tags_with_specialisations_is_reversible(run_harem, corpus, file):
    table = file("t.csv", "word,tag,new\n,N,NOUN\n,V,N\nthe,D,THE\n")
    mapped = run_harem("correct", corpus, "--map", table).out
    assert {"the\tTHE", "a\tD", "dog\tNOUN", "see\tN"} < set(mapped.splitlines())
    assert run_harem("correct", file("m", mapped), "--map", table, "--reverse").out == corpus.read_text()
    assert (
        "cannot be undone"
        in run_harem("correct", corpus, "--map", file("t.csv", "tag,new\nN,X\nV,X\n"), "--reverse", status=2).err
    )


def test_a_corpus_is_regrouped_into_another_tokenisation(run_harem, file):
    corpus = file("c", columns("lors/ADV de/P la/D New/NP York/NP visite/N porte-clé/N ici/ADV"))
    other = file("o", "lors de\tP\nla\tX\nNew York\tX\nvisite\tX\nporte\tV\n-\tS\nclé\tN\nici\tX\n")
    assert (
        run_harem("correct", corpus, "--retokenise", other).out
        == "lors de\tP\nla\tD\nNew York\tNP\nvisite\tN\nporte\tV\n-\tS\nclé\tN\nici\tADV\n"
    )
