"""An entity is one row of the sheet, is corrected whole, and stays well formed in every scheme."""

import csv

import numpy as np
import pytest
from helpers import columns
from hypothesis import given
from hypothesis import strategies as st

from harem.model.schemes import Decoder, encode
from harem.settings.declared import SCHEMES

LABELS = ["PER", "LOC", "ORG"]
every_scheme = pytest.mark.parametrize("scheme", SCHEMES)


def sentence(text, scheme):
    """`Rio_de_Janeiro/LOC` is an entity."""
    words, entities = [], []
    for part in text.split():
        name, _, label = part.partition("/")
        if label:
            entities.append((len(words), len(words) + name.count("_") + 1, LABELS.index(label)))
        words += name.split("_")
    tags = encode(*np.array(entities, int).reshape(-1, 3).T, LABELS, len(words), np.array([0]), scheme)
    return "".join(f"{word}\t{tag}\n" for word, tag in zip(words, tags, strict=True)) + "\n"


def corpus(first, scheme):
    usual = ["Vive no Rio_de_Janeiro/LOC desde ontem", "Viu Rui/PER Ana_Vaz/PER e Eva/PER em Faro/LOC hoje"]
    return "".join(sentence(text, scheme) for text in [first, *usual * 15])


def rows_of(sheet):
    return list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines(), delimiter="\t"))


@every_scheme
@pytest.mark.parametrize(
    "wrong", ["Rio_de_Janeiro/PER", "Rio de Janeiro", "Rio_de/LOC Janeiro", "Rio/PER de_Janeiro/LOC"]
)
def test_a_wrong_entity_is_one_row_and_is_corrected_whole(run_harem, file, tmp_path, scheme, wrong):
    path = file("c", corpus(f"Vive no {wrong} desde ontem", scheme))
    run_harem("audit", path, "--out", tmp_path)
    found = [(row["line"], row["token"], row["suggestion"]) for row in rows_of(tmp_path / "suspects.tsv")]
    assert found == [("3", "Rio de Janeiro", "LOC")]
    corrected = run_harem("correct", path, tmp_path / "suspects.tsv", "--accept-all").out
    assert corrected == corpus("Vive no Rio_de_Janeiro/LOC desde ontem", scheme)


def test_the_whole_entity_comes_before_a_part_that_is_a_name_too(run_harem, file, tmp_path):
    others = sentence("Vive no Rio/LOC há anos", "IOB2") * 3
    path = file("c", corpus("Vive no Rio/PER de_Janeiro/PER desde ontem", "IOB2") + others)
    run_harem("audit", path, "--out", tmp_path)
    assert [row["token"] for row in rows_of(tmp_path / "suspects.tsv") if row["line"] == "3"] == ["Rio de Janeiro"]


@every_scheme
@pytest.mark.parametrize(
    ("correction", "right"),
    [
        ("LOC", "Rio_de_Janeiro/LOC"),
        ("B-ORG", "Rio_de_Janeiro/ORG"),
        ("O", "Rio de Janeiro"),
        ("B-ORG O B-PER", "Rio/ORG de Janeiro/PER"),
    ],
)
def test_a_correction_is_a_label_or_a_tag_for_each_token(run_harem, file, scheme, correction, right):
    path = file("c", corpus("Faro/LOC Rio_de_Janeiro/PER Faro/LOC", scheme))
    sheet = file("s.csv", f"line,token,tag,correction\n2,Rio de Janeiro,PER,{correction}\n")
    assert run_harem("correct", path, sheet).out == corpus(f"Faro/LOC {right} Faro/LOC", scheme)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Rio de Janeiro,PER,B-LOC O", "has 2 tags for 3 tokens"),
        ("Rio de,PER,LOC", "has “Rio de” as B-PER I-PER"),
        ("Rio de Janeiro,ORG,LOC", "has “Rio de Janeiro” as PER"),
    ],
)
def test_a_row_that_does_not_fit_its_entity_is_refused(run_harem, file, row, cause):
    path, sheet = file("c", corpus("Rio_de_Janeiro/PER", "IOB2")), file("s.csv", f"line,token,tag,correction\n1,{row}")
    assert cause in run_harem("correct", path, sheet, status=2).err


@every_scheme
@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_label_on_one_token_goes_to_its_entity(run_harem, file, scheme, line):
    text, right = (corpus(f"Sé_da_Guarda/{label} caiu", scheme) for label in ("PER", "LOC"))
    word, tag = text.splitlines()[line - 1].split("\t")
    change = f"{word},{tag},{tag.replace('PER', 'LOC')}"
    sheet, rules = (
        file("s", f"version,line,token,tag,correction\n1,{line},{change}"),
        file("r", f"word,tag,new\n{change}"),
    )
    path = file("c", text)
    assert run_harem("correct", path, sheet).out == run_harem("correct", path, "--rules", rules).out == right
    assert run_harem("correct", path, "--map", rules).out == right
    assert run_harem("correct", file("m", right), "--map", rules, "--reverse").out == text


@every_scheme
@given(
    changes=st.dictionaries(
        st.sampled_from(["Viu", "Rui", "Ana", "Vaz", "e", "Eva", "Rio", "de", "Janeiro", "hoje"]),
        st.sampled_from(["O", "LOC", *(f"{letter}-{label}" for letter in "BIESLUM" for label in LABELS[:2])]),
        min_size=1,
    )
)
def test_no_rules_leave_ill_formed_tags(run_harem, file, scheme, changes):
    rules = file("r", "word,tag,new\n" + "".join(f"{word},,{new}\n" for word, new in changes.items()))
    text = run_harem("correct", file("c", corpus("Sim", scheme)), "--rules", rules).out
    for lines in text.split("\n\n")[1:3]:
        tags = [line.split("\t")[1] for line in lines.splitlines()]
        read = Decoder("", False, scheme=scheme).decode(np.arange(len(tags)), tags, np.array([0]), lambda each: each)
        names = [labels[0][0] for labels in read.labels]
        assert tags == encode(read.first, read.stop, read.label, names, len(tags), np.array([0]), scheme)


@every_scheme
def test_entities_that_touch_stay_two_when_their_labels_merge(run_harem, file, scheme):
    table = file("t", "tag,new\n" + "".join(f"{letter}-ORG,{letter}-LOC\n" for letter in "BIESLUM"))
    merged = run_harem("correct", file("c", corpus("Sé_Velha/ORG Faro/LOC", scheme)), "--map", table).out
    assert merged == corpus("Sé_Velha/LOC Faro/LOC", scheme)


def test_a_table_may_change_the_scheme(run_harem, file):
    table = file("t", "tag,new\n" + "".join(f"S-{name},B-{name}\nE-{name},I-{name}\n" for name in LABELS))
    assert run_harem("correct", file("c", corpus("Sim", "IOBES")), "--map", table).out == corpus("Sim", "IOB2")


@pytest.mark.parametrize("form", ["{0}_{1}", "{1}-{0}", "{0}-{1} name", "{1}"])
def test_a_corpus_keeps_its_spelling_of_tags(run_harem, file, form):
    def text(label):
        tags = [form.format(letter, name) for letter, name in (("B", label), ("I", label), ("B", "LOC"))]
        return "no\tO\nVila\t{}\nReal\t{}\ne\tO\nFaro\t{}\n".format(*tags)

    old, new = (name + " name" * ("name" in form) for name in ("PER", "LOC"))
    sheet = file("s", f"line,token,tag,correction\n2,Vila Real,{old},{new}")
    assert run_harem("correct", file("c", text("PER")), sheet).out == text("LOC")


def test_an_ill_formed_entity_is_on_the_sheet_and_is_not_mended_unasked(run_harem, file, tmp_path):
    path = file("c", columns("em/O Faro/I-LOC hoje/O") + "\n" + corpus("Sim", "IOB2"))
    run_harem("audit", path, "--out", tmp_path)
    assert [(row["tag"], row["suggestion"]) for row in rows_of(tmp_path / "suspects.tsv")] == [("I-LOC", "LOC")]
    table = file("t", "tag,new\nB-LOC,B-GPE\nI-LOC,I-GPE\n")
    mapped = run_harem("correct", path, "--map", table)
    assert mapped.out == path.read_text().replace("LOC", "GPE")
    assert "1 entity left ill-formed as in the corpus, the first on line 2" in mapped.err
