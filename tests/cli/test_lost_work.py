"""No command writes over a file that it has read, or over one that somebody has edited."""

import os
import subprocess

import pytest
from helpers import BIN, GOLD, GOOD, WEAK


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def refused(run_harem, tmp_path):
    def run(*arguments):
        before = snapshot(tmp_path)
        message = run_harem(*arguments, status=2).err
        assert snapshot(tmp_path) == before
        return message

    return run


@pytest.mark.parametrize("command", ["agree", "errors"])
@pytest.mark.parametrize("name", ["sheet.csv", "sheet.csv.gz"])
def test_a_sheet_is_replaced_only_until_it_is_edited(run_harem, refused, tmp_path, command, name):
    sheet = tmp_path / name
    run_harem(command, GOLD, GOOD, "--csv", sheet)
    first = sheet.read_bytes()
    run_harem(command, GOLD, WEAK, "--csv", sheet)
    assert sheet.read_bytes() != first
    sheet.write_bytes(sheet.read_bytes()[:-1] + b"A\n")
    assert "may hold your edits" in refused(command, GOLD, WEAK, "--csv", sheet)


def test_a_sheet_from_elsewhere_is_kept_and_an_empty_file_is_not(run_harem, refused, file):
    assert "may hold your edits" in refused("agree", GOLD, GOOD, "--csv", file("old.csv", "Document;Decision\n1;A\n"))
    run_harem("agree", GOLD, GOOD, "--csv", empty := file("new.csv", ""))
    assert "Decision" in empty.read_text()


def test_brat_s_files_are_replaced_only_until_they_are_edited(run_harem, refused, tmp_path):
    run_harem("convert", GOOD, "--to", "brat", "-o", tmp_path / "b")
    run_harem("convert", WEAK, "--to", "brat", "-o", tmp_path / "b")
    max((tmp_path / "b").glob("*.ann")).write_text("")
    assert "may hold your edits" in refused("convert", GOOD, "--to", "brat", "-o", tmp_path / "b")


def test_the_text_beside_a_brat_file_is_an_input(refused, file):
    text, marks = file("b/d.txt", "Rui saiu"), file("b/d.ann", "T1\tPER 0 3\tRui\n")
    assert "is an input" in refused("convert", marks, "--to", "columns", "-o", text)
    assert "is an input" in refused("convert", text.parent, "--to", "brat", "-o", text.parent)
    assert "is an input" in refused("text", marks, "-o", text)
    assert "is an input" in refused("tag", marks, "--command", "cat", "-o", text)


def test_metadata_found_without_an_option_is_an_input(refused, file):
    source = GOLD.with_name("sample-tracks.xml")
    gold = file(source.name, source.read_bytes())
    metadata = file("sample-tracks-meta.csv", GOLD.with_name("sample-tracks-meta.csv").read_bytes())
    assert "is an input" in refused("errors", gold, gold, "--csv", metadata)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_any_name(refused, file, tmp_path, link):
    link(gold := file("gold.txt", GOLD.read_bytes()), tmp_path / "other.jsonl")
    assert "is an input" in refused("convert", gold, "-o", tmp_path / "other.jsonl")


def test_a_file_on_standard_input_is_an_input(file):
    gold = file("gold.conll", "Rui B-PER\nsaiu O\n")
    with gold.open() as stdin:
        done = subprocess.run([BIN / "harem", "convert", "-", "-o", gold], stdin=stdin, capture_output=True, text=True)
    assert (done.returncode, gold.read_text()) == (2, "Rui B-PER\nsaiu O\n")


def test_an_audit_keeps_the_dictionary_that_it_read_and_a_sheet_with_rows_deleted(run_harem, file, tmp_path):
    corpus = file("corpus.conll", "o DET\ngato NOUN\n\n" * 20 + "o DET\ngato VERB\n")
    out, words = tmp_path / "out", file("words.dic", "o\tDET\n")
    run_harem("audit", corpus, "--lexicon", words, "--out", out)
    (out / "additions.dic").write_text("gato\tNOUN\n")
    (out / "suspects.tsv").write_text(header := (out / "suspects.tsv").read_text().partition("\n")[0])
    run_harem("audit", corpus, "--lexicon", words, out / "additions.dic", "--out", out)
    assert ((out / "additions.dic").read_text(), (out / "suspects.tsv").read_text()) == ("gato\tNOUN\n", header)
    assert (out / "additions-2.dic").exists() and (out / "suspects-2.tsv").exists()


def test_no_command_replaces_an_edited_sheet_or_a_history(run_harem, refused, tmp_path):
    run_harem("agree", GOLD, GOOD, "--csv", sheet := tmp_path / "sheet.csv")
    sheet.write_text("mine")
    run_harem("record", GOLD, GOOD, "--history", history := tmp_path / "history.sqlite")
    assert "may hold your edits" in refused("convert", GOLD, "--to", "json", "-o", sheet)
    assert "is a database" in refused("text", GOLD, "-o", history)


def test_our_own_writing_over_a_sheet_is_no_edit(run_harem, tmp_path):
    run_harem("errors", GOLD, GOOD, "--csv", path := tmp_path / "out.csv")
    for run in GOOD, WEAK:
        run_harem("convert", run, "--to", "columns", "-o", path)
    assert "B-PESSOA" in path.read_text()
