"""Relations and time."""

import random
import subprocess
import sys

import pytest
from helpers import CASES, GOLD, GOOD, TRACKS, counts, kinds, scored
from hypothesis import given, settings
from hypothesis import strategies as st

import harem
from harem.scoring.closure import NONE, Closure
from harem.scoring.measures.time import agreement
from harem.settings.contests import RelationRules, load_contest

RULES = load_contest("harem2").relations
RELATIONS = CASES / "relations-gold.xml", CASES / "relations-run.xml"


@pytest.mark.parametrize(
    ("relations", "expected"), [(None, (5, 14, 7)), ("basic", (4, 12, 6)), ("location", (4, 6, 4))]
)
def test_the_worked_example_of_relations(relations, expected):
    assert counts(harem.evaluate(*RELATIONS, relations=relations), "relations") == expected


def test_the_worked_example_of_time():
    result = harem.evaluate(CASES / "time-gold.xml", CASES / "time-run.xml")
    assert counts(result, "time") == pytest.approx((2 * 2.4875 + 2 / 3 + 7 / 8 + 4 / 5 + 1, 12.408333, 12.2625))
    assert result.by["time attribute"]["VAL_DELTA"]["time"].f == 1


def closure(stated, rules):
    """Each relation, in order, with those that it follows from."""
    found = Closure(rules)
    found.add_document(stated)
    source, type, target, premises, types = found.expanded()
    triples = list(zip(source.tolist(), [types[each] for each in type], target.tolist(), strict=True))
    assert len(set(triples)) == len(triples)
    return {triple: [triples[n] for n in own if n != NONE] for triple, own in zip(triples, premises, strict=True)}


def naive(stated):
    inverse = {
        "ident": "ident",
        "inclui": "incluido",
        "incluido": "inclui",
        "sede_de": "ocorre_em",
        "ocorre_em": "sede_de",
        "vinculo_inst": "vinculo_inst",
    }
    chains = {
        ("inclui", "inclui"): "inclui",
        ("incluido", "incluido"): "incluido",
        ("inclui", "sede_de"): "sede_de",
        ("sede_de", "inclui"): "sede_de",
    }
    found, size = {each for each in stated if each[0] != each[2]}, -1
    while size < (size := len(found)):
        new = {(b, inverse[r], a) for a, r, b in found if r in inverse}
        new |= {
            (a, s if r == "ident" else r if s == "ident" else chains.get((r, s)), d)
            for a, r, b in found
            for c, s, d in found
            if b == c
        }
        found |= {(a, r, b) for a, r, b in new if r and a != b}
    return found


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 5),
            st.sampled_from(["ident", "inclui", "incluido", "sede_de", "ocorre_em", "vinculo_inst", "outra"]),
            st.integers(0, 5),
        ),
        max_size=8,
    )
)
def test_the_closure_is_the_naive_fixed_point(stated):
    found = closure(stated, RULES)
    assert set(found) == naive(stated)
    order = list(found)
    for triple, premises in found.items():
        assert triple in (naive(premises) if premises else stated)
        assert all(order.index(premise) < order.index(triple) for premise in premises)


@pytest.mark.parametrize("seed", range(300))
def test_the_closure_is_the_fixed_point_of_a_users_own_rules(seed):
    chance = random.Random(seed)
    types = list("abcde")
    rules = RelationRules(
        symmetric=chance.sample(types, chance.randint(0, 2)),
        inverses=[tuple(chance.sample(types, 2)) for _ in range(chance.randint(0, 2))],
        identity=chance.choice(["", "a"]),
        transitive=chance.sample(types, chance.randint(0, 2)),
        chains=[tuple(chance.choices(types, k=3)) for _ in range(chance.randint(0, 3))],
    )
    inverse = {each: each for each in rules.symmetric} | dict(rules.inverses) | {b: a for a, b in rules.inverses}
    chains = rules.chains + [(each, each, each) for each in rules.transitive]
    chains += [chain for each in types if rules.identity for chain in (("a", each, each), (each, "a", each))]
    stated = [(a, chance.choice(types), b) for a, b in (chance.sample(range(7), 2) for _ in range(9))]
    expected, size = set(stated), -1
    while size < (size := len(expected)):
        expected |= {(b, inverse[r], a) for a, r, b in expected if r in inverse}
        paths = {(a, r, s, d) for a, r, b in expected for c, s, d in expected if b == c and a != d}
        expected |= {(a, result, d) for a, r, s, d in paths for *links, result in chains if links == [r, s]}
    found = closure(stated, rules)
    assert set(found) == expected
    assert {triple for triple, premises in found.items() if not premises} == set(stated)


def test_the_target_of_a_relation_matters():
    text = "[Rui:PESSOA ID=a COREL={} TIPOREL=autor_de] [Mar:OBRA ID=b] [Sol:OBRA ID=c]"
    assert counts(scored(text.format("b"), text.format("c"), "harem2"), "relations") == (0, 2, 2)


@pytest.mark.parametrize(
    ("attributes", "kind"),
    [
        ("COREL=z TIPOREL=ident", "broken-relation"),
        ("COREL=a TIPOREL=ident", "broken-relation"),
        ("COREL=b TIPOREL=OBRA**ident**b**OBRA", "broken-relation"),
        ("COREL=b TIPOREL=a**b", "broken-relation"),
        ("COREL=b TIPOREL=", "uneven-relations"),
    ],
)
def test_faulty_relations_are_anomalies(attributes, kind):
    result = scored(f"[Rui:PESSOA ID=a {attributes}] [Mar:OBRA ID=b]", "Rui Mar", "harem2", relations="all")
    assert (kinds(result), counts(result, "relations")) == ([kind], (0, 0, 0))


def test_brat_relations_follow_a_users_own_rules(file, tmp_path):
    for side, relations in ("gold", ["T1 Arg2:T2", "T2 Arg2:T3"]), ("run", ["T1 Arg2:T3"]):
        file(f"{side}/d.txt", "a b c")
        lines = [f"T{n + 1}\tX {2 * n} {2 * n + 1}\t{word}" for n, word in enumerate("abc")]
        file(f"{side}/d.ann", "\n".join([*lines, *(f"R{n}\tPartOf Arg1:{each}" for n, each in enumerate(relations))]))
    contest = file("own.toml", 'extends = "exact"\n[relations]\ntransitive = ["PartOf"]')
    assert [
        counts(harem.evaluate(tmp_path / "gold", tmp_path / "run", contest=each), "relations")
        for each in (None, contest)
    ] == [(0, 2, 1), (1, 3, 1)]


def test_inspect_shows_the_chain_of_an_inferred_relation(run_harem, tmp_path):
    run_harem("evaluate", *RELATIONS, "--out", tmp_path)
    printed = run_harem("inspect", tmp_path / "total/7-relations.jsonl", "--relations", "--verdict", "inferred").out
    assert (
        "“Portugal” (LOCAL) inclui “Braga” (LOCAL)\n    from “Portugal” (LOCAL) inclui “Minho” (LOCAL) "
        "(inferred)\n        from “Minho” (LOCAL) incluido “Portugal” (LOCAL) (stated)" in printed
    )


@pytest.mark.parametrize(
    ("gold", "run", "is_hour", "share"),
    [
        ("A1M0S1D0H0M0S0", "A0M12S0D7H0M0S0", False, 1),
        ("A0M0S0D1H0M0S0", "A0M0S0D2H0M0S0", False, 0),
        ("+19980500T0000E--LMA", "+199805--T----E--LMD", False, 1),
        ("+1998----T----EVELM-", "-1997----T----EINLM-", False, 5 / 8),
        ("+--------T1930E--LM-", "+20010101T1900E--LM-", True, 2 / 3),
        ("+99999999T9999E--LM-", "+1998----T----E--LM-", False, 0),
        ("+99999999T9999E--LM-", "+99999999T9999E--LM-", False, 1),
        ("", "", False, 1),
        ("", "+1998----T----E--LM-", False, 0),
        ("ONTEM", "ONTEM", False, 0),
    ],
)
def test_time_values(gold, run, is_hour, share):
    assert agreement("VAL_NORM", gold, run, is_hour) == share


def test_a_malformed_time_value_is_an_anomaly_however_the_labels_are_cut():
    text = "[ontem:TEMPO/TEMPO_CALEND/DATA VAL_NORM={}]"
    result = scored(text.format("+1998----T----E--LM-"), text.format("1998"), "harem2", categories="TEMPO")
    assert (kinds(result), counts(result, "time")) == (["bad-time-value"], (1, 2, 2))


def test_both_tracks_reach_compare_and_the_signature(run_harem):
    (scenario,) = run_harem(
        "compare", TRACKS[0], *TRACKS, "--measure", "relations", "--relations", "basic", "--time", "values", "--json"
    ).json["scenarios"]
    assert "time:values|relations:basic" in scenario["signature"]
    assert [scenario["ranking"][0]["measures"][name]["f"] for name in ("time", "relations")] == [1, 1]


def test_a_run_with_no_relations_loads_nothing_for_the_track():
    code = "import harem, sys; harem.evaluate(*sys.argv[1:]); print({'networkx', 'reportlab'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code, GOLD, GOOD]) == b"set()\n"
