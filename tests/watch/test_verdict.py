"""When the gate fails, and what it blames."""

import json
import os
import re
import shutil
import subprocess
import textwrap

import pytest
from helpers import BIN, GOLD, GOOD, ROOT, WEAK
from projects import NAMES, PEOPLE, PLACES, commit_in

NO_PEOPLE, NOTHING = PLACES + "s,^Rui$,<X>&</X>,\n", "s,^Rui$,<X>&</X>,\n"


@pytest.fixture
def record(run_harem, file, tmp_path):
    """Record a run that finds the first so many of the gold's entities."""

    def write(name, right, size):
        rows = ({"id": n, "text": "Rui", "spans": [[0, 3, "P"]] * (n < right)} for n in range(size))
        return file(name, "".join(json.dumps(row) + "\n" for row in rows))

    def record(right, *more, status=0, size=40):
        gold, run = write("gold", size, size), write("run", right, size)
        return run_harem("record", gold, run, "--history", tmp_path / "h", *more, status=status).out

    return record


def test_each_score_is_blamed_where_it_moved(project, run_harem, tmp_path):
    run_harem("watch", config := project.config())
    project.commit("Harmless", NAMES)
    names = []
    for rules in NO_PEOPLE, NO_PEOPLE, NOTHING, NOTHING:
        names.append(project.commit("Change", rules))
        last = run_harem("watch", config, "--json", status=1).json["records"][0]
    blamed = {
        each["category"]: [each["began"], *each["further"]] for each in last["drops"] if each["ratio"] == "recall"
    }
    assert blamed == {"PER": [names[0]], "LOC": [names[2]], "": [names[0], names[2]]}
    assert f"{names[2]} | d0 | missing | LOC" in re.sub(" +", " ", (tmp_path / "reports/watch.md").read_text())
    assert f"{names[0]} | d0 | missing | PER" in re.sub(" +", " ", (tmp_path / "reports/watch.md").read_text())


@pytest.mark.parametrize(
    ("steps", "ending"),
    [
        ([(39, 0), (10, 1)], "began at v1"),
        ([(10, 1), (39, 0), (10, 1)], "began at v2"),
        ([(5, 1), (30, 1), (30, 1), (5, 1)], "began at v0, and fell further at v3"),
    ],
)
def test_noise_and_mended_falls_are_not_blamed(record, steps, ending):
    record(40)
    for number, (right, status) in enumerate(steps):
        printed = record(right, "--commit", f"v{number}", status=status)
    assert re.search("Overall recall .*", printed)[0].endswith(ending)


def test_runs_of_one_name_are_told_apart(record):
    record(40)
    assert "at run (record 1) to 25.00 (p < 0.001); it began at run (record 2)" in record(10, status=1)


def test_outside_git_a_record_goes_by_its_number(project, run_harem, file):
    file("names.sed", NAMES)
    run_harem("watch", config := project.config(repository=""))
    file("names.sed", PEOPLE)
    for _ in range(2):
        assert set(re.findall("began at (.*)", run_harem("watch", config, status=1).out)) == {"record 2"}


def test_each_state_of_uncommitted_edits_has_its_name(project, run_harem, file, tmp_path):
    config = shutil.copy(project.config(repository=""), tmp_path / "source")
    shutil.copy(tmp_path / "gold.txt", tmp_path / "source")
    run_harem("watch", config)
    head, names = commit_in(tmp_path / "source", "With the history and the reports"), []
    for rules, status in (NAMES, 0), (NAMES + "\n", 0), (PEOPLE, 1), (PEOPLE, 1):
        file("source/names.sed", rules)
        printed = run_harem("watch", config, status=status).out
        names.append(printed.split()[3])
    assert (names[0], len(set(names)), names[2]) == (head, 3, names[3])
    assert f"began at {names[2]}\n" in printed


def test_a_failed_build_hides_no_broken_entity_and_shares_the_blame(project, run_harem, tmp_path):
    run_harem("watch", config := project.config('build = "test -s names.sed"'))
    failed = project.commit("Break the build", "")
    run_harem("watch", config, status=1)
    culprit = project.commit("Mend it in part", PEOPLE)
    assert f"began at {culprit} or at {failed}, which could not be scored" in run_harem("watch", config, status=1).out
    project.commit("Break it again", "")
    printed = run_harem("watch", config, status=1).out
    for text in printed, *(path.read_text() for path in (tmp_path / "reports").iterdir()):
        assert f"Entities that broke since {project.first}, as last scored at {culprit}" in text
        assert "Braga" in text


@pytest.mark.parametrize(
    "change", [("gold.txt", "<LOC>Faro</LOC>", "<PER>Faro</PER>"), ("watch.toml", '"pt"', '"por"')]
)
def test_a_watch_with_nothing_comparable_fails_until_accepted(project, run_harem, tmp_path, change):
    run_harem("watch", config := project.config())
    name, old, new = change
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new, 1))
    for more in (), (), ("--since", "HEAD"):
        assert "no reference to compare with" in run_harem("watch", config, *more, status=1).out
    run_harem("watch", config, "--accept")
    run_harem("watch", config)


@pytest.mark.parametrize("renamed", [False, True])
def test_a_record_with_nothing_comparable_fails_until_accepted(run_harem, tmp_path, renamed):
    history = "--history", tmp_path / "h"
    run_harem("record", GOLD, GOOD, *history)
    changed = (shutil.copy(GOLD, tmp_path / "new.txt"), WEAK) if renamed else (GOLD, WEAK, "--genre", "Web")
    for _ in range(2):
        assert "--accept" in run_harem("record", *changed, *history, status=1).out
    run_harem("history", tmp_path / "h", "--accept", 3)
    run_harem("record", *changed, *history)


def test_a_first_score_and_an_added_target_pass(project, run_harem):
    run_harem("watch", project.config('build = "false"'), status=1)
    run_harem("watch", project.config())
    other = '[[target]]\nname = "other"\ngold = "gold.txt"\ncommand = "sed -E -f names.sed"'
    assert run_harem("watch", project.config(more=other)).out.count("OK:") == 2


def test_a_run_under_its_floor_is_still_compared_with(record):
    record(30, "--floor", "recall=0.9", status=1)
    assert "recall fell from 75.00" in record(10, status=1)


def test_a_collapse_needs_no_test(record):
    record(4, size=4)
    record(3, size=4)
    assert "too few units to test" in record(1, size=4, status=1)


def test_the_github_recipe_fails_without_its_cache(project, tmp_path):
    script = textwrap.dedent(re.search(r"run: \|\n((?: {10}.*\n)+)", (ROOT / "docs/watching.md").read_text())[1])

    def job(accept=""):
        variables = os.environ | {"ACCEPT": accept, "PATH": f"{BIN}:{os.environ['PATH']}"}
        return subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=variables, capture_output=True).returncode

    project.config('build = "false"')
    assert job("true") == 1
    project.config()
    assert [job(), job("true"), job()] == [1, 0, 0]
    project.history.unlink()
    assert [job(), job("false")] == [1, 1]
