"""One message with file, line and cause; status 2; nothing half written."""

import gzip
import os
import signal
import subprocess
import time

import pytest
from helpers import BIN, GOLD, GOOD, ROOT, xml

from harem.base import limits

SGML = "<DOC>\n<DOCID>sample-01</DOCID>\n<TEXTO>\n{}\n</TEXTO>\n</DOC>\n"
LAUGHS = '<?xml version="1.0"?>\n<!DOCTYPE r [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>\n<r><DOC DOCID="d">&b;</DOC></r>'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: the file is empty"),
        ("Just some prose, with nothing marked in it at all.", "line 1: no annotation in a known format"),
        (b"PK\3\4\0\0\xff", "this is a zip archive"),
        (SGML.format("<PESSOA>Rui"), "line 4: <PESSOA> is never closed"),
        (SGML.format("Rui</PESSOA>"), "line 4: </PESSOA> closes nothing"),
        (SGML.format('<PESSOA TIPO="X>Rui</PESSOA>'), "line 4: the tag <PESSOA …> is malformed"),
        (SGML.format("<ALT><ALT>a|b</ALT>|c</ALT>"), "line 4: an ALT inside another"),
        (SGML.format("Rui")[:-7], "line 1: the file ends inside this document"),
        (xml("a\n<EM>b"), "line 3: malformed XML"),
        (LAUGHS, "line 2: entity declarations are not supported"),
        (xml("<EM>" * 300 + "x" + "</EM>" * 300), "line 2: entities are nested deeper than the limit"),
        ("<a>" * 300 + "x" + "</a>" * 300, "nested deeper than the limit"),
        ("a O\nb O\nc\nd O\ne O\n", "line 3: “c” has 1 column"),
        ("a\tO\nb\t\nc\tO\nd\tO\n", "line 2: column 2 is empty"),
        ('{"text": "a"}\n{"text": }\n', "line 2: malformed JSON"),
        ('{"text": "a", "spans": [[0, 5, "A"]]}', "line 1: the entity from 0 to 5 does not lie in the text"),
        ('{"text": "a", "mentions": [{"start": 0}]}', "--json-keys names other keys (in the key mentions)"),
        ('{"tokens": ["a"], "ner_tags": [3]}', "line 1: the tags are numbers"),
        ('[{"a":' + "[" * 100_000 + "]", "nested too deeply"),
        (gzip.compress(b"a O\n" * 100, mtime=0)[:-12], "the gzip file is damaged"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_bad_run_is_refused(run_harem, file, tmp_path, content, message):
    run = file("run.txt", content)
    outcome = run_harem("evaluate", GOLD, run, "--out", tmp_path / "out", status=2)
    assert outcome.err.startswith(f"harem: {run}")
    assert message in outcome.err
    assert (outcome.err.count("\n"), outcome.out, (tmp_path / "out").exists()) == (1, "", False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--categories", "PESOA"], "the known ones are: ABSTRACCAO, ACONTECIMENTO"),
        (["--categories", "PESSOA(RUA)"], "unknown type of PESSOA"),
        (["--categories", "PESSOA(*"], "')' is missing"),
        (["--categories", "PESSOA::LOCAL"], "a category is missing"),
        (["--genre", "Poesia"], "Entrevista, Expositivo"),
        (["--variety", "AO"], "the known ones are: BR, PT"),
        (["--alt", "worst"], "best, weighted, relaxed"),
        (["--contest", "harem3"], "exact, harem1, harem2, mini-harem"),
        (["--contest", "harem2", "--weights", "1,2"], "four numbers"),
        (["--no-penalties"], "belongs to Second HAREM"),
        (["--filter", "nowhere.toml"], "nowhere.toml: cannot be read"),
        (["--run-format", "docx"], "unknown format"),
    ],
)
def test_a_bad_setting_is_refused(run_harem, options, message):
    assert message in run_harem("evaluate", GOLD, GOOD, *options, status=2).err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('# x\ncategory = "A"', "line 2: unknown setting 'category'; the nearest is 'categories'"),
        ("\nalt = best", "line 2: not valid TOML"),
        ('\n\ngenre = "Poesia"', "line 3: unknown genre"),
    ],
)
def test_a_bad_scenario_file_is_refused(run_harem, file, content, message):
    assert f"f.toml, {message}" in run_harem("evaluate", GOLD, GOOD, "--filter", file("f.toml", content), status=2).err


def test_a_folder_with_nothing_to_read_is_refused(run_harem, tmp_path):
    assert "the folder holds no file" in run_harem("evaluate", GOLD, tmp_path, status=2).err


def test_a_run_of_another_gold_is_told_which(run_harem, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert "it does match gold/sample-tracks.xml" in run_harem("evaluate", GOLD, "runs/sample-tracks.xml", status=2).err


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["large", "bomb"])
def test_input_past_the_limit_is_refused(run_harem, file, monkeypatch, pack):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    assert (
        "more than the limit of 1 MB" in run_harem("evaluate", GOLD, file("run", pack(b"a" * (2 << 20))), status=2).err
    )


def test_too_many_overlaps_are_refused(run_harem, file, monkeypatch):
    monkeypatch.setattr(limits, "OVERLAPS", 50)
    nest = file("nest", "x " + "<a>w " * 10 + "</a>" * 10)
    assert "overlap in more than the limit" in run_harem("evaluate", nest, nest, status=2).err


def test_no_input_makes_us_read_another_file(run_harem, file):
    dtd = file("names.dtd", '<!ENTITY secret "hunter2">')
    run = file("run.xml", f'<!DOCTYPE r SYSTEM "{dtd}">\n<r><DOC DOCID="d">&secret;</DOC></r>')
    assert "the entity &secret; is not defined" in run_harem("text", run, status=2).err


def test_a_runaway_regular_expression_is_stopped(run_harem, file, monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.05)
    assert (
        "was stopped"
        in run_harem("text", file("in", "a" * 60 + "!"), "--markup", r"((?:a|aa)+)+(b|$)\1x", status=2).err
    )


def test_an_input_is_never_overwritten(run_harem, file):
    path = file("in.xml", xml("[Rui:PESSOA]"))
    assert "is an input" in run_harem("convert", path, "-o", path, status=2).err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")
def test_a_full_disk_leaves_no_traceback():
    with open("/dev/full", "w") as full:
        done = subprocess.run([BIN / "harem", "evaluate", GOLD, GOOD], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "harem: No space left on device\n")


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(file, tmp_path):
    old = file("out/1.jsonl", "old")
    done = subprocess.run(
        ["sh", "-c", 'ulimit -f 4; exec "$@"', "-", BIN / "harem-extract", GOLD, GOOD, "-o", old],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (2, f"harem: {old}: cannot be written: File too large\n")
    assert (old.read_text(), os.listdir(tmp_path / "out")) == ("old", ["1.jsonl"])


@pytest.mark.parametrize("command", [["evaluate", GOLD, GOOD], ["extract", GOLD, GOOD], ["--help"]])
def test_a_closed_pipe_is_quiet(command):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([BIN / "harem", *command], stdout=writing, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_is_quiet_and_stops_the_tagger(tmp_path):
    command = f"echo $$ > {tmp_path}/new; mv {tmp_path}/new {tmp_path}/pid; exec sleep 60"
    process = subprocess.Popen(
        [BIN / "harem", "tag", GOLD, "--command", command, "-o", tmp_path / "run"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (tmp_path / "pid").exists() and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=30)[1].strip(), process.returncode, (tmp_path / "run").exists()) == (
        b"",
        130,
        False,
    )
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
