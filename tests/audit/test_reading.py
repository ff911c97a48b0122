"""Rules in any encoding, and dictionaries as they are published."""

import pytest

from harem.audit.lexicon import Lexicon

TEXT = "On\tPRON\nmieszka\tVERB\nw\tADP\n{}\tNOUN\n"
RULES = "word,tag,new\n{},NOUN,PROPN\n"
WORDS = [("cp1252", "São"), ("cp1250", "Plzeň"), ("iso8859-2", "Łódź"), ("cp850", "São"), ("mac-roman", "Évora")]


@pytest.mark.parametrize(("encoding", "word"), [*WORDS, ("cp1251", "Москва")])
@pytest.mark.parametrize("same", [True, False])
def test_accented_rules_match_in_the_named_encoding(run_harem, file, tmp_path, encoding, word, same):
    path = file("c", TEXT.format(word).encode(encoding))
    rules = file("r", RULES.format(word.lower()).encode(encoding if same else "utf-8"))
    run_harem("correct", path, "--rules", rules, "--encoding", encoding, "-o", tmp_path / "new")
    assert (tmp_path / "new").read_bytes() == path.read_bytes().replace(b"NOUN", b"PROPN")


@pytest.mark.parametrize(("encoding", "word"), WORDS[1:])
def test_a_misdecoded_corpus_is_refused_with_the_remedy(run_harem, file, encoding, word):
    path, rules = file("c", TEXT.format(word).encode(encoding)), file("r", RULES.format(word))
    assert "--encoding" in run_harem("correct", path, "--rules", rules, status=2).err


def test_a_garbled_corpus_or_sheet_is_refused_with_the_cause(run_harem, file):
    twice, rules = file("c", TEXT.format("SÃ£o")), file("r", RULES.format("São"))
    assert (
        "has “SÃ£o”: the corpus's accents were garbled" in run_harem("correct", twice, "--rules", rules, status=2).err
    )
    sound, rules = file("c", TEXT.format("Plzeň")), file("r", RULES.format("Plzeň").encode("cp1250"))
    assert "save it as UTF-8" in run_harem("correct", sound, "--rules", rules, status=2).err


def test_a_rule_for_an_absent_word_is_only_counted(run_harem, file):
    path, rules = file("c", TEXT.format("avó").encode("cp1252")), file("r", RULES.format("avô"))
    assert (
        "0 tags changed; 1 rule matched nothing"
        in run_harem("correct", path, "--rules", rules, "-o", path.parent / "n").err
    )


@pytest.mark.parametrize("comment", [" #more\tmany\t\tDET", "\t# a note", "# now\tnow\t\tADJ", "#"])
def test_comments_in_a_dictionary(file, comment):
    lines = ["#\t#\t\tSYM", comment, "£\t£\t\t#", "run\trun\t\tV # or N", "go\tgo\t\tV\t# rare", "C #\tC #\t\tN"]
    entries = Lexicon([file("d", "\n".join(lines))]).entries
    assert {form: list(tags) for form, tags in entries.items()} == {
        "#": ["SYM"],
        "£": ["#"],
        "run": ["V"],
        "go": ["V"],
        "C #": ["N"],
    }


def test_limas_dictionary_is_read(data):
    assert "DET" in Lexicon([data / "lima/lexicon-en/tanc.dic"]).tags_of("the")
    assert not [form for form in Lexicon([data / "lima/lexicon-en"]).entries if "#" in form]
