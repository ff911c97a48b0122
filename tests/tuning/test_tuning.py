"""The chunk tuner, its page, and voting."""

import random
import re
import subprocess
from contextlib import contextmanager

import pytest
from helpers import BIN, columns, counts, entities
from nltk import BigramTagger, UnigramTagger

import harem
from harem.base import limits
from harem.tuning import wordnet
from harem.tuning.chunkers import KINDS, Chunker
from harem.tuning.data import Chunked
from harem.tuning.macro_file import MacroFile
from harem.tuning.macros import Macro, Work
from harem.tuning.server import application
from harem.tuning.session import Session
from harem.tuning.tuner import Tuner

PHRASES = [
    "the/DT/B-NP dog/NN/I-NP",
    "a/DT/B-NP big/JJ/I-NP cat/NN/I-NP",
    "Rui/NNP/B-NP",
    "the/DT/B-NP house/NN/I-NP door/NN/I-NP",
]


def text(seed, count):
    """`yesterday` is a noun that begins a chunk of its own."""
    chance = random.Random(seed)
    parts = PHRASES, ["saw/VBD/B-VP", "liked/VBD/B-VP"], PHRASES, ["", "yesterday/NN/B-NP"], ["././O"]
    return columns(*(" ".join(map(chance.choice, parts)) for _ in range(count)), separator=" ")


@pytest.fixture
def sets(file):
    return file("train.txt", text(1, 80)), file("test.txt", text(2, 30))


@pytest.fixture
def session(sets, tmp_path):
    return Session(
        Tuner(*(Chunked(each, only=["NP"]) for each in sets), None, "english"),
        Work(),
        tmp_path / "m.toml",
        tmp_path / "out",
    )


def test_the_search_finds_the_split_and_the_export_reproduces_it(run_harem, sets, tmp_path):
    found = run_harem(
        "tune", sets[0], "--test", sets[1], "--chunk", "NP", "--splits", 5, "--json", "--out", tmp_path / "out"
    ).json
    assert [(each["match"], each["tag"]) for each in found["splits"]] == [("yesterday", "NN")]
    assert found["test"]["bigram"]["before"] < found["test"]["bigram"]["after"] == 1
    assert (tmp_path / "out/test.txt").read_text() == sets[1].read_text().replace(
        "yesterday NN", "yesterday NN-yesterday"
    )
    assert (
        run_harem(
            "tune", sets[0], "--test", sets[1], "--chunk", "NP", "--macros", tmp_path / "out/macros.toml", "--json"
        ).json["test"]
        == found["test"]
    )
    assert "is an input" in run_harem("tune", sets[0], "--out", tmp_path, status=2).err


def test_the_search_never_looks_at_the_test_set(run_harem, sets, file):
    other = file("other.txt", columns("x/DT/O y/NN/B-NP"))
    first, second = (
        run_harem("tune", sets[0], "--test", test, "--splits", 5, "--json").json["splits"] for test in (sets[1], other)
    )
    assert first == second


@pytest.mark.parametrize(("kind", "peer"), [("unigram", UnigramTagger), ("bigram", BigramTagger)])
def test_the_ngram_chunkers_are_nltks(file, kind, peer):
    chance = random.Random(1)
    made = [
        columns(
            *(
                " ".join(f"w/{chance.choice('ABCDEFGHIJ')}/{chance.choice(['O', 'B-NP', 'I-NP'])}" for _ in range(6))
                for _ in range(12)
            )
        )
        for _ in "ab"
    ]
    train, test = (Chunked(file(str(n), each)) for n, each in enumerate(made))
    pairs = list(zip(train.features.strings(), train.labels.strings(), strict=True))
    tagger, features = peer([pairs[n : n + 6] for n in range(0, 72, 6)]), test.features.strings()
    theirs = [tag or "O" for n in range(0, 72, 6) for _, tag in tagger.tag(features[n : n + 6])]
    assert Chunker(kind).tagged(train, train.features, test, test.features) == theirs


@pytest.mark.parametrize("kind", KINDS[2:])
def test_stronger_chunkers_learn_every_scheme_and_vote(run_harem, sets, file, kind):
    macros = file("m.toml", '[[macro]]\nname = "Y"\nBy = "Word"\nmatch = "Yesterday"')
    chunkers = [f"--chunker={kind}:{scheme}" for scheme in ("IOB1", "IOB2:pos", "IOE1", "IOE2", "o+c:pos")]
    figures = run_harem("tune", sets[0], "--test", sets[1], "--macros", macros, *chunkers, "--json").json["test"]
    assert (len(figures), figures["vote"]["after"], figures[f"{kind}:O+C:pos"]["after"]) == (8, 1, 1)


@pytest.mark.parametrize(
    ("macro", "words"),
    [
        (("stem", "likes"), {"liked"}),
        (("regex", "d.*"), {"dog", "door"}),
        (("tag", "jj NNP"), {"big", "Rui"}),
        (("word", "THE a"), {"the", "a"}),
        (("regex", ".*a.*", "NN"), {"cat", "yesterday"}),
    ],
)
def test_macros_match(session, macro, words):
    train = session.tuner.train
    assert {train.corpus.words[n] for n in train.pair_word[session.tuner.splitter.pairs(Macro("M", *macro))]} == words


def test_wordnet_gives_synsets_or_a_clear_message(session, run_harem, sets, tmp_path):
    assert "wordnet-base" in session.suggestions("synset")["message"]
    assert "not a folder of WordNet" in run_harem("tune", sets[0], "--wordnet", tmp_path, status=2).err
    if not (found := wordnet.find(None)):
        pytest.skip("WordNet is not installed")
    assert {"dog.n.01", "carnivore.n.01", "entity.n.01"} < found.synsets("Dogs", "NNS")
    assert "mouse.n.01" in found.synsets("mice", "NNS")


def test_feedback_equals_a_full_recomputation(session, sets, file):
    session.change(Work(macros=[Macro("Y", "word", "yesterday big")]), session.revision)
    exported = Chunked(file("again.txt", session.tuner.exports(session.now.work)["train.txt"]), only=["NP"])
    sentences = [
        [
            (tag, label)
            for tag, label in zip(exported.features.strings()[a:b], exported.labels.strings()[a:b], strict=True)
        ]
        for a, b in zip(exported.bounds[:-1], exported.bounds[1:], strict=True)
    ]
    taggers = [BigramTagger([each for n, each in enumerate(sentences) if n % 5 != fold]) for fold in range(5)]
    run = [
        [label or "O" for _, label in taggers[n % 5].tag([tag for tag, _ in each])] for n, each in enumerate(sentences)
    ]
    assert (
        session.state()["f"]
        == harem.score_tags([[label for _, label in each] for each in sentences], run).measures["category"].f
        != session.baseline
    )


def test_bad_macros_and_rules_get_messages_and_lose_no_work(session, monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.05)
    session.tuner.train.corpus.words[0] = "a" * 60 + "!"
    work = Work(
        rules=["NP: <DT>(", "<QQ>", "NP: <DT>?<JJ>*<NN.*>+"],
        macros=[Macro("A", "regex", "("), Macro("B", "regex", r"((?:a|aa)+)+(b|$)\1x"), Macro('C"', "word", "dog")],
    )
    session.change(work, session.revision)
    notes = session.state()["notes"]
    assert (
        "not a regular expression" in notes[0]["error"],
        "was stopped" in notes[1]["error"],
        notes[2]["tokens"] > 0,
    ) == (True, True, True)
    assert list(session.now.grammar()["faults"]) == work.rules[:2]
    assert MacroFile(session.path).known.work == work


def test_patterns_and_the_sentence_tester(session):
    rows = {row["rule"]: row["always"] for row in session.now.patterns()["rows"]}
    assert (rows["NP: <NNP>"], rows["NP: <DT><NN>"]) == (True, False)
    fired = session.now.sentence("Rui saw a big Zebra/NN")["fired"]
    assert [(each["first"], each["stop"], each["rule"]) for each in fired] == [
        (0, 1, "NP: <NNP>"),
        (2, 5, "NP: <DT><JJ><NN>"),
    ]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example:8765"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(session, headers):
    client, address = application(session).test_client(), "http://127.0.0.1:8765"
    assert client.post("/api/undo", json={}, base_url=address).status_code == 200
    assert client.post("/api/undo", json={}, base_url=address, headers=headers).status_code == 403
    assert client.get("/api/state", base_url=address, headers=headers).status_code == 403
    assert client.post("/api/undo", data="{}", base_url=address).status_code == 403


def test_split_undo_restart_and_export_in_the_browser(page, sets, tmp_path):
    from playwright.sync_api import expect

    @contextmanager
    def served():
        command = [BIN / "harem", "tune", sets[0], "--test", sets[1], "--chunk", "NP", "--serve", "--port", "0"]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0])
                expect(f).not_to_have_text("…")
                yield
            finally:
                server.kill()

    f = page.locator("#f")
    with served():
        before = f.inner_text()
        page.get_by_label("Show tag NN", exact=True).click()
        page.get_by_label("Split yesterday by word").click()
        expect(f).to_have_text("100.00")
        page.get_by_role("button", name="Undo").click()
        expect(f).to_have_text(before)
        page.get_by_role("link", name="Suggestions").click()
        page.get_by_label("Add NN-yesterday", exact=True).click()
        expect(f).to_have_text("100.00")
    with served():
        expect(f).to_have_text("100.00")
        macros = tmp_path / "train.macros.toml"
        macros.write_text(macros.read_text().replace("NN-yesterday", "DAY"))
        page.get_by_role("link", name="Tags").click()
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(page.get_by_label("Show tag DAY")).to_be_visible()
        page.get_by_role("link", name="Export").click()
        page.get_by_role("button", name="Export and score").click()
        expect(page.get_by_role("status")).to_contain_text("100.00")
    assert "yesterday DAY B-NP" in (tmp_path / "tuned/test.txt").read_text()
    assert all(each.startswith("http://127.0.0.1:") for each in page.requests)


def test_runs_in_any_scheme_or_format_vote(run_harem, file, tmp_path):
    runs = [
        file("a", columns("Rui/B-X Vaz/I-X viu/B-X Faro/B-X hoje/O")),
        file("b", columns("Rui/I-X Vaz/E-X viu/O Faro/E-Y hoje/O")),
        file("c", "<X>Rui</X> Vaz viu <Y>Faro</Y> <X>hoje</X>."),
    ]
    run_harem("vote", *runs, "-o", tmp_path / "voted")
    assert entities(harem.read(tmp_path / "voted")) == [[("RuiVaz", (("X",),)), ("Faro", (("Y",),))]]
    assert counts(harem.evaluate(runs[0], file("same", run_harem("vote", runs[0], runs[1]).out))) == (3, 3, 3)
