"""Pairing loses nothing: sentences in any order, documents in parts or under other IDs, and lost sentences."""

import json
import random

import pytest
from helpers import columns, counts, kinds

import harem

SENTENCES = [
    "Rui/B-PER Lobo/I-PER vive/O em/O Faro/B-LOC desde/O ontem/O ./O",
    "Sim/O ./O",
    "A/O Câmara/B-ORG não/O recebeu/O ninguém/O ./O",
    "Tavira/B-LOC",
    "Depois/O choveu/O muito/O sobre/O a/O serra/O ,/O disse/O Inês/B-PER",
    "Sim/O ./O",
    "Quelmo/B-ORG Labs/I-ORG abriu/O uma/O loja/O nova/O ./O",
]
ALL = (6, 6, 6)


def document(id, *sentences, between=" "):
    text, spans = "", []
    for sentence in sentences:
        for token in sentence.split():
            word, tag = token.split("/")
            if tag.startswith("B-"):
                spans.append([len(text), 0, tag[2:]])
            if tag != "O":
                spans[-1][1] = len(text) + len(word)
            text += word + " "
        text = text[:-1] + between
    return {"id": id, "text": text.strip(), "entities": spans}


def records(*documents):
    return "".join(json.dumps(each) + "\n" for each in documents)


@pytest.fixture
def score(file):
    return lambda gold, run: harem.evaluate(file("gold", gold), file("run", run))


GOLDS = {
    "sentences": columns(*SENTENCES),
    "documents": "# newdoc id = a\n" + columns(*SENTENCES[:3]) + "\n# newdoc id = b\n" + columns(*SENTENCES[3:]),
    "running text": records(document("a", *SENTENCES[:3]), document("b", *SENTENCES[3:])),
    "one text": records(document("a", *SENTENCES)),
}


@pytest.mark.parametrize("gold", GOLDS)
@pytest.mark.parametrize("change", ["", "typo", "lower"])
def test_sentences_come_in_any_order(score, gold, change):
    for seed in range(12):
        run = random.Random(seed).sample(SENTENCES, len(SENTENCES))
        if change == "typo":
            run = [sentence.replace("vive", "vivia").replace("loja", "lloja") for sentence in run]
        if change == "lower":
            run = [sentence.replace("Depois", "depois").replace("Faro", "faro") for sentence in run]
        assert counts(score(GOLDS[gold], columns(*run))) == ALL, seed


@pytest.mark.parametrize("gold", ["documents", "running text"])
@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5, 6], [6, 2, 4, 1, 0, 5, 3]])
def test_records_that_share_an_id_make_up_its_document(score, gold, order):
    result = score(GOLDS[gold], records(*(document("ab"[n >= 3], SENTENCES[n]) for n in order)))
    assert counts(result) == ALL
    assert "repeated-document" not in kinds(result)


def test_sentences_numbered_like_the_gold_s_documents_are_paired_by_text(score):
    gold = records(document(0, *SENTENCES[:3]), document(1, *SENTENCES[3:]))
    assert counts(score(gold, records(*(document(n, each) for n, each in enumerate(SENTENCES))))) == ALL


def test_a_document_under_an_unknown_id_is_found_by_its_text(score):
    result = score(GOLDS["running text"], records(document("a", *SENTENCES[:3]), document("b.txt", *SENTENCES[3:])))
    assert (counts(result), kinds(result)) == (ALL, ["different-ids"])


def test_another_document_of_the_same_pattern_does_not_stand_in_for_a_missing_one(score):
    first = document("a", SENTENCES[0])
    gold = records(first, document("b", "Ana/B-PER mora/O em/O Braga/B-LOC"))
    result = score(gold, records(first, document("z", "Teodoro/B-PER mora/O em/O Setúbal/B-LOC")))
    assert (counts(result), kinds(result)) == ((2, 4, 2), ["missing-document"])


@pytest.mark.parametrize("form", ["{word}{n}", "{word}_NN", "pt:{word}"])
def test_tokens_pair_by_position_whatever_was_added_to_each(score, form):
    tokens = [token.split("/") for sentence in SENTENCES for token in sentence.split()]
    run = " ".join(form.format(word=word, n=n) + "/" + tag for n, (word, tag) in enumerate(tokens))
    assert counts(score(GOLDS["documents"], columns(run))) == ALL


def test_a_lost_token_and_an_added_one_do_not_pass_for_the_same_tokens(score):
    run = [*SENTENCES]
    run[2] = run[2].replace("A/O ", "")
    run[3] = "Tavira/B-LOC !/O"
    assert counts(score(GOLDS["sentences"], columns(*run))) == ALL


@pytest.mark.parametrize("words", ["Zorblat/B-X", "N./B-X", "the/B-X Grand/I-X Thing/I-X"])
@pytest.mark.parametrize(
    ("sentence", "entity", "lost"), [(6, "Quelmo/B-ORG Labs/I-ORG", [4, 5]), (4, "Inês/B-PER", [5, 6])]
)
def test_a_rewritten_entity_beside_a_lost_sentence_keeps_its_place(score, words, sentence, entity, lost):
    tail = ["Nada/O mais/O houve/O ./O"]
    run = [*SENTENCES, *tail]
    run[sentence] = run[sentence].replace(entity, words.replace("X", entity[-3:]))
    run = [each for number, each in enumerate(run) if number not in lost]
    assert counts(score(columns(*SENTENCES, *tail), columns(*run))) == (5, 6, 5)


def test_with_no_lines_to_go_by_such_an_entity_is_spurious(score):
    run = [*SENTENCES[:4], SENTENCES[6].replace("Quelmo/B-ORG Labs/I-ORG", "Zorblat/B-ORG")]
    result = score(GOLDS["one text"], records(document("a", *run)))
    assert (counts(result, "overlap"), kinds(result)) == ((4, 6, 5), ["changed-text"])


@pytest.mark.parametrize("form", ["{}_NN", "pt:{}"])
def test_what_was_added_to_each_token_does_not_hide_the_order(score, form):
    run = [
        " ".join(form.format(word) + "/" + tag for word, tag in (each.split("/") for each in sentence.split()))
        for sentence in SENTENCES
    ]
    assert counts(score(GOLDS["sentences"], columns(*run[:0:-1]))) == (4, 6, 4)


def test_windows_that_overlap_are_refused(score):
    with pytest.raises(harem.InputError, match="windows that overlap"):
        score(GOLDS["one text"], records(document("a", *SENTENCES[:4]), document("a", *SENTENCES[2:])))


def test_a_run_that_holds_every_document_twice_is_refused_unless_both_agree(score):
    documents = [document(n, SENTENCES[n]) for n in (0, 2, 4, 6)]
    gold = records(*documents)
    assert counts(score(gold, gold + gold)) == (5, 5, 5)
    with pytest.raises(harem.InputError, match="4 documents come twice"):
        score(gold, gold + records(*(each | {"entities": []} for each in documents)))


@pytest.mark.parametrize("marks", [("<START>", "<END>"), ("BOS", "EOS")])
def test_marks_around_each_sentence_do_not_hide_the_order(score, marks):
    run = [f"{marks[0]}/O {sentence} {marks[1]}/O" for sentence in reversed(SENTENCES)]
    assert counts(score(GOLDS["sentences"], columns(*run))) == ALL


@pytest.mark.parametrize("gold", GOLDS)
@pytest.mark.parametrize("form", ["^^/O {} $$/O", "{} -EOL-/O", "<|im|>/O {} <|im|>/O"])
def test_any_marks_around_shuffled_sentences_are_passed_over(score, gold, form):
    for seed in range(6):
        run = [form.format(each) for each in random.Random(seed).sample(SENTENCES, len(SENTENCES))]
        assert counts(score(GOLDS[gold], columns(*run))) == ALL, seed


@pytest.mark.parametrize(
    ("lost", "words", "right"),
    [("Yo/O ./O", "Faros/B-LOC", 3), ("Olá/O Zé/B-LOC ./O", "the/B-LOC Grand/I-LOC Thing/I-LOC", 2)],
)
def test_a_rewritten_entity_takes_in_nothing_of_a_short_lost_sentence(score, lost, words, right):
    gold = records(document("a", SENTENCES[2], "Vive/O em/O Faro/B-LOC", lost, SENTENCES[6]))
    result = score(gold, records(document("a", SENTENCES[2], f"Vive/O em/O {words}", SENTENCES[6])))
    assert (counts(result)[0], counts(result, "overlap")[0]) == (right, right)


def test_a_record_for_each_entity_needs_no_id(score):
    whole = [document("", sentence) for sentence in SENTENCES]
    flat = [{"text": each["text"], "entities": [span]} for each in whole for span in each["entities"]]
    assert (
        counts(score(GOLDS["sentences"], records(*flat))) == counts(score(records(*flat), columns(*SENTENCES))) == ALL
    )
