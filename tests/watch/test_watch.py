"""Watching a tagger: real git repositories, a real mail server, real processes."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest
from helpers import BIN, GOLD, GOOD, ROOT, WEAK
from projects import NAMES, PASSWORD, TAGGER


def test_a_commit_that_breaks_a_category_is_named_in_the_mail(project, smtp, run_harem, file, tmp_path):
    config = project.config(more=smtp.settings + 'ca-file = "ca.pem"')
    run_harem("watch", config)
    broken = project.commit("Tidy the places", NAMES.split("\n")[0])
    unsaved = file("source/names.sed", "work in progress")
    run_harem("watch", config, status=1)
    assert [each["Subject"] for each in smtp] == [
        f"[harem] OK: pt at {project.first}",
        f"[harem] ERROR: pt at {broken}",
    ]
    body = smtp[1].get_body(("plain",)).get_content()
    assert all(
        part in body for part in (f"{broken} (Tidy the places)", "LOC recall fell from 100.00", "⟦Braga⟧", "⟦Faro⟧")
    )
    assert "PER" not in body
    assert unsaved.read_text() == "work in progress"
    assert (tmp_path / "reports/watch.md").read_text().startswith("# ERROR")
    assert "LOC" in ElementTree.parse(tmp_path / "reports/junit.xml").find(".//failure").get("message")
    run_harem("watch", config, status=1)
    run_harem("watch", config, "--accept")
    run_harem("watch", config)


def test_an_unverified_server_gets_no_mail_and_no_result_is_lost(project, smtp, run_harem):
    assert "CERTIFICATE_VERIFY_FAILED" in run_harem("watch", project.config(more=smtp.settings), status=1).err
    assert (smtp, [each["status"] for each in run_harem("history", project.history, "--json").json["records"]]) == (
        [],
        ["OK"],
    )


def test_a_failing_build_keeps_its_log_but_never_the_password(project, smtp, run_harem, tmp_path):
    outcome = run_harem("watch", project.config('build = "echo no compiler, $HAREM_SMTP_PASSWORD.; exit 3"'), status=1)
    assert "the build failed: it exited with status 3\n    no compiler, ." in outcome.out
    assert run_harem("history", project.history, "--json").json["records"][0]["log"] == "no compiler, ."
    assert not any(PASSWORD.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_hanging_tagger_does_not_stop_the_other_targets(project, run_harem):
    other = f'timeout = 0.3\n[[target]]\nname = "other"\ngold = "gold.txt"\ncommand = "{TAGGER}"\nfloor.LOC.f = 0.9'
    first, second = run_harem("watch", project.config(command="sleep 60", more=other), "--json", status=1).json[
        "records"
    ]
    assert ("time limit" in first["failure"], second["status"], second["scores"][""]["f"]) == (True, "OK", 1)


def test_a_tagger_that_finds_nothing_in_the_reference_text_fails(project, run_harem):
    assert "no entity in the reference text" in run_harem("watch", project.config(command="cat"), status=1).out


def test_since_names_the_commit_where_a_drop_began(project, run_harem):
    project.commit("Harmless", NAMES + "\n")
    culprit = project.commit("Drop the people", NAMES.split("\n")[1] + "\ns,^Rui$,<X>&</X>,")
    project.commit("Later", NAMES.split("\n")[1] + "\ns,^Rui$,<X>&</X>,\n")
    for _ in range(2):
        lines = run_harem("watch", project.config(), "--since", "HEAD~3", status=1).out.splitlines()
        assert [line.rpartition("began at ")[2] for line in lines if line.startswith("pt: a drop in PER")] == [
            f"{culprit} (Drop the people)"
        ]
    assert len(run_harem("history", project.history, "--csv").out.splitlines()) == 1 + 4
    assert project.git("worktree", "list").count("\n") == 0


def test_two_cycles_at_once_lose_nothing(project, run_harem):
    config = project.config()
    cycles = [subprocess.Popen([BIN / "harem", "watch", config], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [each.wait() for each in cycles] == [0, 0]
    assert [each["status"] for each in run_harem("history", project.history, "--json").json["records"]] == ["OK", "OK"]


def test_a_kill_during_the_write_corrupts_nothing(run_harem, tmp_path):
    arguments = ["record", GOLD, GOOD, "--history", tmp_path / "h"]
    run_harem(*arguments)
    code = """
import os, sys
from harem.cli import program
from harem.history.store import History
add = History.add
def killed(self, record, evidence):
    self._connection.execute("PRAGMA cache_size = 1")  # so that the half-made change reaches the file
    evidence.error_sites = list(range(200_000))
    add(self, record, evidence)
    os.kill(os.getpid(), 9)
History.add = killed
program.run(sys.argv[1:])
"""
    assert subprocess.run([sys.executable, "-c", code, *arguments]).returncode == -9
    assert (tmp_path / "h-journal").exists()
    run_harem(*arguments)
    assert [each["id"] for each in run_harem("history", tmp_path / "h", "--json").json["records"]] == [1, 2]
    assert sqlite3.connect(tmp_path / "h").execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_slow_decay_is_caught(run_harem, file, tmp_path):
    def run(right):
        return file(
            "run",
            "".join(
                json.dumps({"id": n, "text": "Rui", "spans": [[0, 3, "P"]] * (n < right)}) + "\n" for n in range(40)
            ),
        )

    gold = shutil.copy(run(40), tmp_path / "gold")
    for right in 30, 40, 37, 34:
        run_harem("record", gold, run(right), "--history", tmp_path / "h", "--commit", f"v{right}")
    printed = run_harem("record", gold, run(31), "--history", tmp_path / "h", status=1).out
    assert "Overall recall has decayed from 100.00 at v40 to 77.50" in printed
    assert "it began at v37" in printed
    run_harem("history", tmp_path / "h", "--accept", 5)
    run_harem("record", gold, run(31), "--history", tmp_path / "h")


def test_other_signatures_are_never_joined_and_a_floor_cannot_be_accepted(run_harem, tmp_path):
    run_harem("record", GOLD, GOOD, "--history", tmp_path / "h")
    assert (
        "begins a new curve"
        in run_harem(
            "record", GOLD, WEAK, "--history", tmp_path / "h", "--genre", "Web", "--out", tmp_path, "--accept"
        ).out
    )
    assert (tmp_path / "watch.html").read_text().count("<svg") == 2
    assert (
        "under the floor of 90.00"
        in run_harem("record", GOLD, GOOD, "--history", tmp_path / "h", "--floor", "f=0.9", "--accept", status=1).out
    )


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 2", "needs a newer harem"), ("PRAGMA application_id = 0", "not a harem history")],
)
def test_a_database_that_is_not_ours_is_left_alone(run_harem, tmp_path, statement, message):
    run_harem("record", GOLD, GOOD, "--history", tmp_path / "h")
    sqlite3.connect(tmp_path / "h", isolation_level=None).execute(statement)
    before = (tmp_path / "h").read_bytes()
    assert message in run_harem("record", GOLD, GOOD, "--history", tmp_path / "h", status=2).err
    assert (tmp_path / "h").read_bytes() == before


def test_the_example_project_notices_the_loss_of_its_places(run_harem, tmp_path):
    run_harem("init", tmp_path)
    example = shutil.copytree(ROOT / "examples/gazetteer", tmp_path / "examples/gazetteer")
    run_harem("watch", example / "watch.toml")
    names = (example / "gazetteer.tsv").read_text().splitlines(keepends=True)
    (example / "gazetteer.tsv").write_text("".join(line for line in names if "LOCAL" not in line))
    assert "LOCAL recall fell" in run_harem("watch", example / "watch.toml", status=1).out


def test_a_collapse_is_an_error_though_the_gold_has_few_documents(file, run_harem, tmp_path):
    document = "-DOCSTART- O\n\n" + "".join(f"Ana{n} B-PER\nsaiu O\n\n" for n in range(20))
    gold, run = file("gold", document * 2), file("run", document.replace("B-PER", "O") * 2)
    run_harem("record", gold, gold, "--history", tmp_path / "h")
    assert "recall" in run_harem("record", gold, run, "--history", tmp_path / "h", status=1).out


def test_mail_with_accents_travels_in_seven_bits(project, smtp, run_harem):
    settings = smtp.settings.replace("a@example.org", "João <a@ação.example>") + 'ca-file = "ca.pem"'
    config = project.config(more=settings)
    config.write_text(config.read_text().replace('"pt"', '"português"'))
    run_harem("watch", config)
    project.commit("Sem localizações", NAMES.split("\n")[0])
    run_harem("watch", config, status=1)
    assert "português" in smtp[1]["Subject"]
    assert smtp[1]["From"] == "João <a@xn--ao-siap.example>"
    assert all("Sem localizações" in part.get_content() for part in smtp[1].iter_parts())


def _slow_watch(project, tmp_path, source, command, disposition):
    """A watch under way, and the id of the process that it waits for."""
    slow, file = f"echo $$ >> {tmp_path}/pid; sleep 2; exec {TAGGER}", tmp_path / "pid"
    config = project.config(source.format(slow), command.format(slow), "all-at-once = true")

    def set_signals():
        for number in signal.SIGHUP, signal.SIGQUIT:
            signal.signal(number, disposition)

    watch = subprocess.Popen([BIN / "harem", "watch", config], stdout=subprocess.DEVNULL, preexec_fn=set_signals)
    while watch.poll() is None and not (file.exists() and file.read_text()):
        time.sleep(0.02)
    return watch, int(file.read_text())


@pytest.mark.parametrize(
    ("number", "source", "command"),
    [(signal.SIGHUP, "", "{}"), (signal.SIGHUP, 'build = "{}"', TAGGER), (signal.SIGQUIT, "", "{}")],
)
def test_a_hang_up_stops_the_tagger_or_the_build(project, tmp_path, number, source, command):
    watch, child = _slow_watch(project, tmp_path, source, command, signal.SIG_DFL)
    watch.send_signal(number)
    assert watch.wait() == 130
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_under_nohup_the_cycle_goes_on(project, tmp_path):
    watch, _ = _slow_watch(project, tmp_path, 'build = "{}"', TAGGER, signal.SIG_IGN)
    watch.send_signal(signal.SIGHUP)
    assert watch.wait() == 0
