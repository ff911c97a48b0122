"""Types in columns, and splitting a corpus."""

import json
from pathlib import Path

import pytest
from helpers import GOLD, columns, entities

import harem

FORMATS = ["harem1", "harem2", "columns", "brat", "json"]


@pytest.fixture
def parts(run_harem):
    """The paths that a split writes."""

    def split(*arguments):
        return [Path(line.rpartition(": ")[0]) for line in run_harem("convert", *arguments).out.splitlines()]

    return split


def all_entities(*paths):
    return sorted(entity for path in paths for own in entities(harem.read(path)) for entity in own)


@pytest.mark.parametrize("scheme", ["IOB2", "BILOU"])
@pytest.mark.parametrize("contest", ["harem1", "exact"])
def test_types_read_back(run_harem, tmp_path, scheme, contest):
    flat, typed, back = (tmp_path / name for name in ("flat.jsonl", "typed.conll", "back.jsonl"))
    run_harem("convert", GOLD, "--flatten", "-o", flat)
    assert "types" not in run_harem("convert", flat, "--types", "--scheme", scheme, "-o", typed).err
    assert "-PESSOA.INDIVIDUAL\n" in typed.read_text()
    for sides in (flat, typed), (typed, flat):
        result = harem.evaluate(*sides, contest=contest)
        assert result.measures[result.lead].f == 1
    run_harem("convert", typed, "--contest", "harem1", "-o", back)
    assert all_entities(back) == all_entities(flat)


def test_a_dot_divides_no_label_where_nothing_has_types(file):
    gold, run = (file(name, columns(f"Ana/B-PER.{name}")) for name in ("NAM", "NOM"))
    assert harem.evaluate(gold, run).measures["category"].f == 0


@pytest.mark.parametrize("format", FORMATS)
def test_a_split_by_document_loses_and_repeats_nothing(parts, run_harem, tmp_path, format):
    run_harem("convert", GOLD, "--to", format, "-o", tmp_path / "whole")
    paths = parts(GOLD, "--to", format, "--split", "60,20,20", "-o", tmp_path / "parts")
    assert [path.stem for path in paths] == ["train", "dev", "test"]
    assert sorted(each.id for path in paths for each in harem.read(path)) == sorted(e.id for e in harem.read(GOLD))
    assert all_entities(*paths) == all_entities(tmp_path / "whole")


@pytest.mark.parametrize("format", FORMATS)
def test_a_corpus_with_no_documents_is_split_by_sentence(parts, file, tmp_path, format):
    gold = file("gold.conll", columns(*(f"Ana{n}/B-PESSOA viu/O Faro{n}/B-LOCAL" for n in range(20))))
    paths = parts(gold, "--to", format, "--split", "0.7/0.1/0.2", "-o", tmp_path / "parts")
    assert [len(all_entities(path)) for path in paths] == [28, 4, 8]
    assert all_entities(*paths) == all_entities(gold)


@pytest.mark.parametrize("between", ["\n", " ", "\n\n"])
def test_no_entity_is_cut(run_harem, parts, file, tmp_path, between):
    gold = file("gold.txt", between.join(["Vi o <PER>Dr.", "Sá</PER>.", "Vi <LOC>Faro</LOC>."]) + "\n")
    assert all_entities(*parts(gold, "--split", "1,1", "-o", tmp_path / "a.jsonl")) == all_entities(gold)
    assert "2 sentences cannot" in run_harem("convert", gold, "--split", "1,1,1", "-o", "a.jsonl", status=2).err


def test_the_seed_decides_and_pieces_of_a_document_stay_together(parts, file, tmp_path):
    records = [{"id": n % 20, "text": f"Ana {n}", "spans": [[0, 3, "PER"]], "n": n} for n in range(40)]
    gold = file("gold.jsonl", "\n".join(map(json.dumps, records)))

    def tested(*seed):
        train, test = parts(gold, "--split", "80,0,20", *seed, "-o", tmp_path / "a.jsonl.gz")
        assert (train.name, test.name) == ("a-train.jsonl.gz", "a-test.jsonl.gz")
        return [int(each.metadata["n"]) for each in harem.read(test)]

    first = tested()
    assert first == tested("--seed", "0") != tested("--seed", "1")
    assert first[4:] == [n + 20 for n in first[:4]]


def test_documents_with_no_id_get_distinct_ones(parts, file, tmp_path):
    gold = file("gold.jsonl", '{"text": "Ana", "spans": [[0, 3, "PER"]]}\n' * 4)
    paths = parts(gold, "--split", "2,1,1", "--to", "brat", "-o", tmp_path / "parts")
    assert sorted(each.id for path in paths for each in harem.read(path)) == list("1234")


@pytest.mark.parametrize("proportions", ["80", "1,1,1,1", "a,b", "0,0", "90,-10,20", "nan,1", ""])
def test_bad_proportions(run_harem, tmp_path, proportions):
    assert "bad split" in run_harem("convert", GOLD, "--split", proportions, "-o", tmp_path / "a.xml", status=2).err


def test_a_split_never_replaces_its_input(run_harem, file, tmp_path):
    gold = file("test.conll", columns("Ana/B-PER", "Rui/B-PER"))
    run_harem("convert", gold, "--split", "1,1", "--to", "columns", "-o", tmp_path, status=2)
    assert list(tmp_path.iterdir()) == [gold]
