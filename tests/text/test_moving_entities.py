"""Runs that change the text, or do not say which document is which."""

import json
import random

import pytest
from helpers import GOLD, GOOD, columns, counts, kinds, scored

import harem


@pytest.mark.parametrize(
    ("gold", "run"),
    [
        ("o [Banco do Brasil:LOCAL] caiu", "o [Banco de o Brasil:LOCAL] caiu"),
        ("caiu [neste século:TEMPO] sim", "caiu [em este século:TEMPO] sim"),
        ("foi à [A Bola:LOCAL] ontem", "foi a a [A Bola:LOCAL] ontem"),
        ("são [5 mil:VALOR] ao todo", "são [cinco mil:VALOR] ao todo"),
        ("viu os [Estados Unidos:LOCAL] de perto", "viu os [EUA:LOCAL] de perto"),
        ("Era uma vez. Faro dorme cedo. [Faro:LOCAL] acorda tarde.", "Era uma vez. [Faro:LOCAL] acorda tarde."),
        (
            "Isso passou. Uma frase se perdeu. [No século XVI:TEMPO] houve paz.",
            "Isso passou. [Em o século XVI:TEMPO] houve paz.",
        ),
        ("[Faro:LOCAL] é bela. Outra coisa.", "Faro é bela. [Faro:LOCAL] é bela. Outra coisa."),
        ("a [Rita Lobo:PESSOA] saiu do banco cedo", "a[RitaLobo:PESSOA]saiudeobancocedo"),
        ("我们在[北京:LOCAL]工作了很久", "我 们 在 [北 京:LOCAL] 工 作 很 久"),
    ],
)
def test_a_changed_text_does_not_change_the_score(gold, run):
    assert counts(scored(gold, run), "identification") == (1, 1, 1)


def test_an_entity_in_added_text_is_spurious():
    result = scored("Aqui [Faro:LOCAL] acorda sempre tarde", "Aqui [Faro:LOCAL] acorda sempre tarde diz [Rui:PESSOA]")
    assert (counts(result), kinds(result)) == ((1, 1, 2), ["changed-text"])


def test_an_unrelated_text_counts_as_missing_and_none_left_is_an_error():
    gold, other = ["[Rui:PESSOA] saiu cedo", "[Ana:PESSOA] veio de longe"], "[Weather:PESSOA] looks quite grim"
    result = scored(gold, [gold[0], other])
    assert (counts(result), kinds(result)) == ((1, 2, 1), ["different-text"])
    with pytest.raises(harem.InputError, match="no document in common"):
        scored(gold, [other, other])


def test_a_long_text_with_many_changes_is_aligned():
    chance = random.Random(1)
    words = [f"w{chance.randrange(3000)}" for _ in range(20_000)]
    gold = [f"[{word}:LOCAL]" if n % 10 == 0 else word for n, word in enumerate(words)]
    run = [chance.choice(["", "x", f"{word} y"]) if n % 10 == 5 else word for n, word in enumerate(gold)]
    assert counts(scored(" ".join(gold), " ".join(run))) == (2000, 2000, 2000)


def test_a_long_text_that_repeats_itself_is_aligned():
    chance = random.Random(1)
    words = [f"w{chance.randrange(3000)}" for _ in range(10_000)]
    gold = [f"[{word}:LOCAL]" if n % 10 == 0 else word for n, word in enumerate(words)]
    run = [chance.choice(["", "x", f"{word} y"]) if n % 100 == 5 else word for n, word in enumerate(gold)]
    assert counts(scored(" ".join(gold * 6), " ".join(run * 6))) == (6000, 6000, 6000)


def test_tokens_pair_by_position_so_a_misspelt_one_shifts_nothing(file):
    gold, run = columns("em/O Faro/B-L e/O Tavira/B-L hoje/O"), columns("em/O ??/B-L e/O e/B-L hoje/O")
    assert counts(harem.evaluate(file("g", gold), file("r", run))) == (2, 2, 2)


def test_sentences_in_another_order_are_found(file):
    sentences = ["Rui/B-P saiu/O ./O", "Viu/O Faro/B-L ./O", "Ana/B-P riu/O ./O"]
    assert counts(harem.evaluate(file("g", columns(*sentences)), file("r", columns(*sentences[::-1])))) == (3, 3, 3)


@pytest.mark.parametrize("joined", [False, True], ids=["documents", "one text"])
def test_documents_without_ids_are_found_among_others_in_any_order(joined):
    run = [
        *harem.read(GOOD),
        harem.Document("", "Este texto a mais fala de Marte e de mais nada.", [harem.Entity(26, 31, "LOCAL")]),
    ]
    random.Random(1).shuffle(run)
    whole = harem.Document("", "")
    for document in run:
        document.id, at = "", len(whole.text)
        whole.entities += [
            harem.Entity(each.start + at, each.end + at, each.labels, "", each.attributes) for each in document.entities
        ]
        whole.text += document.text.replace("\n", " ")
    result = harem.evaluate(GOLD, [whole] if joined else run)
    assert result.measures == harem.evaluate(GOLD, GOOD).measures
    assert "extra-text" in kinds(result)


def test_a_repeated_document_is_an_anomaly_and_the_first_counts(file):
    lines = [{"id": "a", "text": "Rui saiu", "spans": spans} for spans in ([[0, 3, "P"]], [])]
    result = harem.evaluate(file("g", json.dumps(lines[0])), file("r", json.dumps(lines)))
    assert (counts(result), kinds(result)) == ((1, 1, 1), ["repeated-document"])
