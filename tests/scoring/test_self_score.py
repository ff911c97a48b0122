"""A gold scores exactly 1 against itself, and the rules that see to it credit nothing else."""

import itertools
import random

import pytest
from helpers import counts, imperfect, scored

WORDS = ["Rui", "Faro", "de", "a", "10", "$", "%", '"', "-", "€"]
LABELS = ["PESSOA/INDIVIDUAL", "PESSOA/CARGO", "LOCAL", "LOCAL/VIRTUAL+OBRA/ARTE", "TEMPO/TEMPO_CALEND/DATA"]
TYPES = ["ident", "inclui", "sede_de", "autor_de"]


def awkward_gold(chance):
    """Symbols, stop words, nests, twins and omitted regions, with morphology, time and relations."""
    ids = itertools.count()

    def entity(text):
        attributes = [f"ID=e{next(ids)}", f"MORF={chance.choice(['M,S', 'F,S'])}"]
        if chance.random() < 0.5:
            attributes.append(f"COREL=e{chance.randrange(8)} TIPOREL={chance.choice(TYPES)}")
        if chance.random() < 0.3:
            attributes.append(f"TEMPO_REF={chance.choice(['ABSOLUTO', 'TEXTUAL'])}")
        return f"[{chance.choice(['', '', ' '])}{text}:{chance.choice(LABELS)} {' '.join(attributes)}]"

    def marked(words, depth=0):
        cut = chance.randint(1, len(words))
        head = marked(words[:cut], depth + 1) if depth < 1 and chance.random() < 0.2 else " ".join(words[:cut])
        head = entity(head) if chance.random() < 0.7 else head
        return f"{head} {marked(words[cut:], depth)}" if words[cut:] else head

    def stretch():
        words = chance.choices(WORDS, k=chance.randint(1, 3))
        kind = chance.random()
        if kind < 0.4:
            alt = "{" + "|".join(marked(words) for _ in range(chance.randint(2, 3))) + "}"
            return entity(alt) if kind < 0.05 else alt
        if kind < 0.5:
            return entity(f"{chance.choice(WORDS)} ~{marked(words)}~")
        return f"~{marked(words)}~" if kind < 0.55 else marked(words)

    return "Era [Ana:PESSOA+OBRA] " + " ".join(stretch() for _ in range(4))


@pytest.mark.parametrize("alt", ["best", "weighted", "relaxed"])
@pytest.mark.parametrize("contest", ["harem1", "harem2", "exact"])
def test_any_gold_scores_one_against_itself(contest, alt):
    for seed in range(60):
        chance = random.Random(seed)
        gold = awkward_gold(chance)
        settings = {
            "partial": chance.choice(["all", "one", "none"]),
            "categories": chance.choice([None, "PESSOA:OBRA"]),
        }
        assert imperfect(scored(gold, gold, contest, alt=alt, **settings)) == {}, (gold, settings)


@pytest.mark.parametrize(
    ("run", "right"),
    [
        ("custa [$:VALOR] % hoje", 1),
        ("custa[ $ :VALOR]% hoje", 1),
        ("custa $ [%:VALOR] hoje", 0),
        ("custa [$ %:VALOR] hoje", 0),
        ("[custa $:VALOR] % hoje", 0),
        ("custa [muito:VALOR] $ % hoje", 0),
    ],
)
def test_an_entity_with_no_word_matches_only_the_same_symbols(run, right):
    assert counts(scored("custa [$:VALOR] % hoje", run), "identification") == (right, 1, 1)


def test_readings_that_mark_different_symbols_stay_apart():
    result = scored("a {[$:VALOR] %|$ [%:VALOR]} b", "a $ [%:VALOR] b", "harem2")
    assert counts(result, "identification") == (0.5, 1, 0.5)


def test_a_gold_entity_that_reaches_into_an_omitted_region_can_be_found():
    gold = "em [Vila ~Real~:LOCAL] hoje"
    assert counts(scored(gold, "em [Vila Real:LOCAL] hoje")) == (1, 1, 1)
    assert counts(scored(gold, "em Vila [Real hoje:LOCAL]")) == (0, 1, 0)


TWINS = "{[Sé:LOCAL ID=a COREL=c TIPOREL=incluido] [Braga:LOCAL ID=c]|[Sé:LOCAL ID=b] Braga}"


def test_the_relations_of_every_reading_count_for_a_run_that_repeats_them():
    assert counts(scored(TWINS, TWINS, "harem2"), "relations") == (2, 2, 2)


def test_a_plain_run_entity_still_stands_for_the_last_reading():
    run = "[Sé:LOCAL ID=a COREL=c TIPOREL=incluido] [Braga:LOCAL ID=c]"
    assert counts(scored(TWINS, run, "harem2"), "relations") == (0, 0, 2)


def test_twins_with_labels_that_the_gold_lacks_are_a_hedge():
    gold = "{[Sé:LOCAL] [Braga:LOCAL]|[Sé:OBRA] Braga}"
    assert counts(scored(gold, gold.replace("OBRA", "PESSOA"))) == (1.5, 2, 2)
