"""The specification, rule by rule."""

import pytest
from helpers import CASES, GOLD, WEAK, counts, kinds, scored
from pytest import approx

import harem

EXAMPLE = CASES / "harem1-gold.txt", CASES / "harem1-run.txt"


@pytest.mark.parametrize(
    ("measure", "expected"),
    {
        "identification": (4 + 6 / 14, 6, 7),
        "category": (3 + 6 / 14, 6, 7),
        "flat": (2 + 3 / 14, 6, 7),
        "type": (2 + 3 / 14, 4, 5),
        "combined": (11 / 6 + 3 / 14 * 7 / 4 + 3 / 14 + 11 / 6 + 1, 10.8, 12.6),
        "gender": (2.5, 5, 7),
        "number": (4.5, 5, 7),
        "morphology": (2.5, 5, 7),
    }.items(),
)
def test_the_worked_example(measure, expected):
    assert counts(harem.evaluate(*EXAMPLE), measure) == approx(expected)


def test_outcomes_and_error_rates_of_the_worked_example():
    measures = harem.evaluate(*EXAMPLE).measures
    found, gender = measures["identification"], measures["gender"]
    assert found.outcomes == {"correct": 4, "excess": 0, "shortage": 2, "missing": 1, "spurious": 1}
    assert (found.combined_error, found.over_generation, found.under_generation) == approx((25 / 56, 1 / 7, 1 / 6))
    assert gender.outcomes == {
        "correct": 2,
        "partially correct": 1,
        "wrong": 1,
        "missing": 0,
        "overspecified": 1,
        "spurious": 1,
    }
    assert (gender.over_generation, gender.over_specification, gender.under_generation) == approx((1 / 7, 1 / 7, 0))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"relative": True}, (4 + 6 / 14, 5, 6)),
        ({"partial": "none"}, (4, 6, 7)),
        ({"partial": "one"}, (4 + 3 / 14, 6, 7)),
    ],
)
def test_relative_and_partial_settings(settings, expected):
    assert counts(harem.evaluate(*EXAMPLE, **settings), "identification") == approx(expected)


@pytest.mark.parametrize(
    ("gold", "run", "score"),
    [
        ("[Banco de:LOCAL] Portugal", "Banco [de Portugal:LOCAL]", 0),  # only a stop word is shared
        ("em [De:LOCAL] Rui", "em [De:LOCAL] Rui", 1),
        ("o [Banco de Portugal:LOCAL]", "[o Banco de:LOCAL] Portugal", 1 / 4),
        ('em "[Faro:LOCAL]".', 'em ["Faro".:LOCAL]', 1),
        ("em [Lisboa:LOCAL]", "em [Lis:LOCAL]boa", 1 / 4),
        ("a [?!:LOCAL] b", "a [?!:LOCAL] b", 1),
        ("[Rio Douro:LOCAL] sul", "[[[Rio:LOCAL] Douro:LOCAL] sul:LOCAL]", 1),  # a correct link excludes the others
        ("[aa bb cc dd:LOCAL]", "[[[aa:LOCAL] bb:LOCAL] cc:LOCAL] dd", 1 / 2),  # partial weights stop at a half
    ],
)
def test_links_and_their_weights(gold, run, score):
    assert counts(scored(gold, run), "identification")[0] == approx(score)


def test_a_run_entity_over_several_gold_ones_counts_once():
    assert counts(scored("[Rui:PESSOA] [Ana:PESSOA]", "[Rui Ana:PESSOA]"), "identification") == (0.5, 2, 1)


def test_partial_one_takes_the_leftmost_on_a_tie():
    assert counts(scored("[Rui Ana:PESSOA]", "[Rui:PESSOA] [Ana:LOCAL]", partial="one"))[0] == 0.25
    assert counts(scored("[Rui Ana:PESSOA]", "[Rui:LOCAL] [Ana:PESSOA]", partial="one"))[0] == 0


def test_omitted_regions_drop_what_lies_in_or_links_to_them():
    assert counts(scored("[Rui:PESSOA] ~see [Java:OBRA] now~ fim", "[Rui:PESSOA] see Java [now fim:LOCAL]")) == (
        1,
        1,
        1,
    )


def test_hedging_divides_earnings():
    assert counts(scored("[Faro:LOCAL]", "[Faro:LOCAL+PESSOA+OBRA+COISA]"))[0] == 0.25
    assert counts(scored("[Faro:LOCAL+OBRA]", "[Faro:LOCAL+PESSOA]"))[0] == 1


@pytest.mark.parametrize(
    ("run", "settings", "value"),
    [
        ("LOCAL/HUMANO/PAIS", {}, 1 + 0.9 + 0.5 * 3 / 4 + 0.25 * 5 / 6),
        ("LOCAL/HUMANO/RUA", {}, 1 + 0.9 + 0.5 * 3 / 4 - 0.25 / 6),
        ("LOCAL/FISICO/ILHA", {}, 1 + 0.9 - 0.5 / 4),
        ("PESSOA/CARGO", {}, 0.9),
        ("PESSOA/CARGO", {"no_penalties": True}, 1),
        ("LOCAL/HUMANO", {"weights": "2,1,1,0"}, 2 + 0.9 + 3 / 4),
        ("LOCAL/HUMANO/PAIS", {"categories": "LOCAL(HUMANO;FISICO):PESSOA"}, 1 + 1 / 2 + 0.5 / 2),
        ("", {}, 1),
    ],
)
def test_second_harems_combined_value(run, settings, value):
    assert counts(scored("[Peru:LOCAL/HUMANO/PAIS]", f"[Peru:{run}]", "harem2", **settings), "combined")[0] == approx(
        value
    )


ALT = "a {[Liga do Sul:ORGANIZACAO]|[Liga:ORGANIZACAO] do [Sul:LOCAL]} caiu"


@pytest.mark.parametrize(
    ("alt", "run", "expected"),
    [
        ("best", "a [Liga do Sul:ORGANIZACAO] caiu", (1, 1, 1)),
        ("best", "a [Liga:ORGANIZACAO] do Sul caiu", (1, 2, 1)),
        ("best", "a Liga do Sul caiu", (0, 1, 0)),
        ("best", ALT, (2, 2, 2)),
        ("weighted", "a [Liga do Sul:ORGANIZACAO] caiu", (0.5, 1.5, 0.5)),
        ("weighted", "a [Liga do:ORGANIZACAO] Sul caiu", (0, 1.5, 1)),
        ("weighted", ALT, (1.5, 1.5, 1.5)),
        ("relaxed", "a [Liga:ORGANIZACAO] [do Sul:LOCAL] [caiu:LOCAL]", (1, 2, 2)),
        ("relaxed", "a Liga do Sul caiu", (0, 2, 0)),
    ],
)
def test_alt_settings(alt, run, expected):
    assert counts(scored(ALT, run, "harem2", alt=alt), "identification") == approx(expected)


def test_the_best_reading_may_have_no_entity():
    assert counts(scored("a {[Liga:ORGANIZACAO]|Liga} caiu", "a Liga caiu")) == (0, 0, 0)


def test_weighted_readings_of_equal_extents_merge_their_labels():
    assert counts(scored("{[Faro:LOCAL]|[Faro:ORGANIZACAO]} x", "[Faro:ORGANIZACAO] x", "harem2")) == (1, 1, 1)


def test_each_task_picks_its_own_reading():
    result = scored("{[Rui Vaz:PESSOA]|[Rui:LOCAL] Vaz}", "[Rui:PESSOA] Vaz")
    assert (counts(result, "identification")[0], counts(result)[0]) == (1, 0.25)


def test_a_scenario_removes_entities_and_leaves_their_partners():
    gold, run = "[Rui:PESSOA] [Faro:LOCAL] [Ana:PESSOA] [x1:]", "[Rui:LOCAL] [Faro:PESSOA] [Ana:] [x1:]"
    assert counts(scored(gold, run, categories="pessoa"), "identification") == (2, 3, 3)
    assert counts(scored(gold, run, categories="PESSOA", entered="LOCAL"), "identification") == (0, 3, 1)


def test_a_label_outside_the_inventory_is_cut_back_with_an_anomaly():
    result = scored("[Faro:LOCAL/GEOGRAFICO]", "[Faro:LOCAL/GEOGRAFIKO]")
    assert (counts(result)[0], counts(result, "flat")[0]) == (1, 0)
    assert "the nearest is LOCAL/GEOGRAFICO" in result.anomalies[0].message


def test_morphology_leaves_out_gold_without_it_and_what_links_only_to_that():
    result = scored(
        "[Rui:PESSOA MORF=M,S] [1998:TEMPO] [Ana:PESSOA MORF=F,S]",
        "[Rui:PESSOA MORF=?,S] [1998:TEMPO MORF=M,S] [Ana:PESSOA]",
    )
    assert (counts(result, "gender"), counts(result, "number")) == ((0, 2, 1), (1, 2, 1))
    assert result.measures["gender"].outcomes["missing"] == 2


def test_documents_that_the_run_lacks_are_missing_unless_narrowed(file):
    gold, run = ["[Rui:PESSOA] saiu", "[Ana:PESSOA] veio"], ["[Rui:PESSOA] saiu"]
    result = scored(gold, run)
    assert (counts(result), kinds(result)) == ((1, 2, 1), ["missing-document"])
    assert "--documents run" in result.advice[0]
    assert counts(scored(gold, run, documents="run")) == (1, 1, 1)
    assert counts(scored(gold, run, documents=file("ids", "d2\n"))) == (0, 1, 0)


def test_a_run_without_types_or_some_categories_is_told_the_fair_option():
    gold, run = "[Rui:PESSOA/INDIVIDUAL] em [Faro:LOCAL/GEOGRAFICO]", "[Rui:PESSOA] em Faro"
    assert scored(gold, run).advice == [
        "The run has no types and never uses LOCAL. To score only what it attempts: --categories PESSOA"
    ]
    assert scored(gold, run, categories="PESSOA").measures["combined"].f == 1


@pytest.mark.parametrize(
    "settings", [{}, {"partial": "one", "relative": True}, {"alt": "weighted"}, {"alt": "relaxed"}]
)
def test_each_row_of_a_breakdown_equals_its_filter(settings):
    by = harem.evaluate(GOLD, WEAK, **settings).by
    for key, setting in ("genre", "genre"), ("variety", "variety"), ("category", "categories"):
        for name, row in by[key].items():
            assert (
                harem.evaluate(GOLD, WEAK, **settings, **{setting: name + "(*)" * (key == "category")}).measures == row
            )


def test_the_signature_changes_with_what_changes_the_score_and_not_with_spelling():
    def signature(**settings):
        return harem.evaluate(GOLD, WEAK, **settings).signature

    assert signature(categories="local:Pessoa(*)", genre="jornalistico") == signature(
        categories="PESSOA(*) : LOCAL", genre="Jornalístico"
    )
    changes = [
        {},
        {"alt": "weighted"},
        {"partial": "one"},
        {"relative": True},
        {"genre": "Web"},
        {"variety": "BR"},
        {"flatten": True},
        {"contest": "exact"},
    ]
    assert len({signature(**each) for each in changes}) == len(changes)


def test_an_inventory_file_replaces_the_contests(file):
    conf = file("harem.conf", "#comment\r\nC:LOCAL\r\nT:HUMANO\r\nS:PAIS\r\nC:PESSOA\r\nR:ident;ident\r\n")
    result = scored("[Peru:LOCAL/HUMANO/PAIS]", "[Peru:LOCAL/HUMANO/PAIS]", "harem2", inventory=conf)
    assert counts(result, "combined")[0] == 1 + 1 / 2 + 0.5 / 2 + 0.25 / 2


def test_seen_and_unseen_entities_are_scored_apart(file):
    train = file("train.conll", "RUI\tB-PESSOA\nsaiu\tO\n")
    by = scored("[Rui:PESSOA] e [Ana:PESSOA]", "[Rui:PESSOA] e Ana", train=train).by["training"]
    assert (by["seen"]["category"].recall, by["unseen"]["category"].recall) == (1, 0)
