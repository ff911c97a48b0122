"""The programs, make, and the files between them."""

import hashlib
import http.server
import json
import os
import re
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from helpers import BIN, CASES, GOLD, GOOD, REWRITTEN, ROOT, TRACKS, WEAK

import harem
from harem.cli import catalogue, program
from harem.scoring.header import STAGES
from harem.settings.declared import ABOUT
from harem.workspace.download import Download, fetch
from harem.workspace.locking import locked

ALL = [*STAGES, "report"]


@pytest.fixture
def make(tmp_path, run_harem):
    run_harem("init", tmp_path)

    def make(*arguments, goal="evaluate", status=0):
        """What was printed, and the stages that ran."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
        done = subprocess.run(
            ["make", goal, f"BIN={BIN}/", *arguments], cwd=tmp_path, capture_output=True, text=True, env=environment
        )
        assert done.returncode == status, done.stderr
        return done.stdout or done.stderr, re.findall(r"^harem-(\w+)", done.stderr, re.M)

    return make


def test_make_reruns_only_what_has_changed(make, tmp_path):
    printed, stages = make("-j4")
    assert stages == ALL
    assert str(harem.evaluate(GOLD, GOOD)) in printed
    assert make() == (printed, [])
    printed, stages = make("CATEGORIES=PESSOA(*):LOCAL(GEOGRAFICO;VIRTUAL)", "GENRE=Web")
    assert stages == ALL[3:]
    assert "categories:LOCAL(GEOGRAFICO;VIRTUAL):PESSOA(*)|" in printed
    (tmp_path / "runs/sample-good.txt").touch()
    assert make()[1] == []


def test_make_never_shows_a_result_of_other_inputs(make, tmp_path, run_harem):
    def shows(run, *arguments, **settings):
        return (
            f"{100 * harem.evaluate(GOLD, run, **settings).measures['combined'].f:.2f}"
            in make(*arguments)[0].split("combined")[1].split("\n")[0]
        )

    own = tmp_path / "filters/own.toml"
    own.write_text('genre = "Web"')
    assert shows(GOOD, "FILTER=own", genre="Web")
    own.write_text('variety = "BR"')
    os.utime(own, (0, 0))
    assert shows(GOOD, "FILTER=own", variety="BR")
    os.utime(shutil.copy(WEAK, tmp_path / "runs/sample-good.txt"), (0, 0))
    assert shows(WEAK, "FILTER=own", variety="BR")
    (elsewhere := tmp_path / "it's $elsewhere").mkdir()
    assert shows(REWRITTEN, f"RUN={shutil.copy(REWRITTEN, elsewhere / 'sample-good.txt')}")
    run_harem("evaluate", GOLD, GOOD, "--out", tmp_path / "reports/sample/sample-good")
    assert shows(REWRITTEN, f"RUN={elsewhere / 'sample-good.txt'}")


def test_a_changed_mapping_reruns_no_alignment(make, tmp_path):
    for name in "LOCAL", "PESSOA":
        (tmp_path / "m.toml").write_text(f'[[ignore]]\ntags = ["{name}"]')
        printed, stages = make("OPTIONS=--mapping m.toml")
    assert stages == ALL[3:]
    assert "LOCAL" in printed.split("By tag")[1]


def test_make_names_what_it_has_and_compares(make):
    assert "which holds: sample-good, sample-rewritten" in make("RUN=nothing", status=2)[0]
    assert "scenario selective" in make("FILTER=total selective", goal="compare")[0]


@pytest.mark.parametrize(
    ("gold", "run", "early", "late"),
    [
        (GOLD, REWRITTEN, [], []),
        (
            GOLD,
            WEAK,
            [],
            ["--categories", "LOCAL:PESSOA(*)", "--variety", "BR", "--alt", "relaxed", "--partial", "one"],
        ),
        (GOLD, GOLD, ["--contest", "exact"], ["--flatten"]),
        (*TRACKS, [], []),
        (CASES / "mapping-gold.jsonl", CASES / "mapping-run.jsonl", [], ["--mapping", CASES / "mapping.toml"]),
    ],
)
def test_the_chain_and_one_process_write_identical_files(run_harem, tmp_path, gold, run, early, late):
    run_harem("evaluate", gold, run, *early, *late, "--out", tmp_path / "one")
    inputs = [gold, run]
    for stage, name in STAGES.items():
        run_harem(stage, *inputs, *{"extract": early, "filter": late}.get(stage, []), "-o", tmp_path / name)
        inputs = [tmp_path / name]
        assert inputs[0].read_bytes() == next((tmp_path / "one").rglob(name)).read_bytes()
        assert str(ROOT) not in inputs[0].read_text()
        assert run.name in run_harem("inspect", inputs[0]).out
    assert inputs[0].read_text() == run_harem("evaluate", gold, run, *early, *late, "--json").out


def test_the_real_data_gives_identical_files_too(data, make, run_harem, tmp_path):
    gold, run = data / "harem2/CDSegundoHAREMReRelEM.xml", data / "harem2/local-grammar-5.xml"
    make(f"GOLD={gold}", f"RUN={run}")
    run_harem("evaluate", gold, run, "--out", tmp_path / "one")
    for name in STAGES.values():
        assert (
            next((tmp_path / "one").rglob(name)).read_bytes() == next((tmp_path / "reports").rglob(name)).read_bytes()
        )


def test_the_programs_in_bin_work_in_a_pipe():
    chain = " | ".join(f"{ROOT}/bin/harem-{stage} -" for stage in list(STAGES)[1:]).replace(
        "choose -", "choose - --relative"
    )
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    printed = subprocess.check_output(f"{ROOT}/bin/harem-extract {GOLD} {WEAK} | {chain}", shell=True, env=environment)
    assert printed == harem.evaluate(GOLD, WEAK, relative=True).json()


@pytest.fixture
def stages(run_harem, tmp_path):
    run_harem("evaluate", GOLD, REWRITTEN, "--out", tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:-40], "cut short"),
        (lambda data: data[: data.rindex(b"\n", 0, -1) + 1], "cut short"),
        (lambda data: data[:50], "line 1: not a stage file"),
        (lambda data: b"", "it is empty"),
        (lambda data: data.replace(b'"start":', b'"start":9', 1), "has changed since"),
        (lambda data: data.replace(b'"version":1', b'"version":2', 1), "needs a newer harem"),
    ],
)
def test_a_damaged_stage_file_is_refused(run_harem, stages, file, change, message):
    damaged = file("damaged", change((stages / "2-aligned.jsonl").read_bytes()))
    assert message in run_harem("identify", damaged, "-o", stages / "new", status=2).err
    assert not (stages / "new").exists()


def test_a_file_from_the_wrong_stage_is_refused(run_harem, stages):
    assert "the one from harem-identify is needed" in run_harem("filter", stages / "2-aligned.jsonl", status=2).err


def test_inspect_filters_and_counts(run_harem, stages):
    path = stages / "total/4-filtered.jsonl"
    missing = sum(json.loads(line).get("verdict") == "missing" for line in path.read_text().splitlines())
    assert f"\n{missing} missing\n" in run_harem("inspect", path, "--verdict", "missing").out
    printed = run_harem("inspect", path, "--document", "sample-01", "--category", "pessoa", "--text", "QUINTELA").out
    assert ("A vereadora ⟦Marta Quintela⟧ disse" in printed, printed.count("⟦")) == (True, 1)
    assert re.search(r"changed-text +19", run_harem("inspect", path, "--anomalies").out)


def test_check_is_a_gate_only_when_strict(run_harem):
    assert "No anomalies" in run_harem("check", GOLD, "--strict").out
    run_harem("check", REWRITTEN, "--gold", GOLD)
    run_harem("check", REWRITTEN, "--gold", GOLD, "--strict", status=1)


@pytest.mark.parametrize("path", sorted((ROOT / "filters").glob("*.toml")), ids=lambda path: path.stem)
def test_every_scenario_file_works(path):
    assert 0.8 < harem.evaluate(GOLD, GOOD, filter=path).measures["identification"].f <= 1


def test_options_keys_and_keywords_are_the_same_settings(run_harem, file):
    assert set(ABOUT) < {parameter.name for parameter in program.command("evaluate").params}
    by_file = harem.evaluate(
        GOLD,
        WEAK,
        filter=file("f.toml", 'Genre = ["web", "Entrevista"]\r\nrelative = true\r\nalt = "best"'),
        alt="relaxed",
    )
    assert (
        by_file.json().decode()
        == run_harem(
            "evaluate", GOLD, WEAK, "--genre", "Web,Entrevista", "--relative", "--alt", "relaxed", "--json"
        ).out
    )


@pytest.mark.parametrize("name", catalogue.SUMMARIES)
def test_every_command_has_help(run_harem, name):
    assert run_harem(name, "--help").out.startswith(f"Usage: harem {name}")


@pytest.fixture
def mirror(tmp_path):
    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

    (tmp_path / "served").mkdir()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_downloads_are_checked_and_replace_nothing(mirror, file, tmp_path):
    wanted = (Download("a.xml", mirror, "A.xml", hashlib.sha256(b"right").hexdigest()),)
    with pytest.raises(harem.InputError, match=rf"save {mirror}/A.xml\s+as .*gold/a.xml \(it cannot be reached"):
        fetch(tmp_path / "gold", wanted=wanted)
    file("served/A.xml", "wrong")
    with pytest.raises(harem.InputError, match="wrong checksum"):
        fetch(tmp_path / "gold", wanted=wanted)
    file("served/A.xml", "right")
    assert fetch(tmp_path / "gold", wanted=wanted)[0].read_text() == "right"
    mine = file("gold/a.xml", "mine")
    with pytest.raises(harem.InputError, match="was left as it is"):
        fetch(tmp_path / "gold", wanted=wanted)
    assert mine.read_text() == "mine"


def test_make_gold_fetches_the_real_collections(data, mirror, make, tmp_path):
    for path in *data.glob("harem?/C*"), *data.glob("harem2/col*"):
        shutil.copy(path, tmp_path / "served")
    make(f"HAREM_MIRROR={mirror}", goal="gold")
    assert "variety:pt_BR" in make("GOLD=harem2", f"RUN={data}/harem2/generated.xml", "FILTER=variety-br")[0]


def test_runs_of_one_name_have_their_own_folders_and_may_overlap(make, tmp_path, file, run_harem):
    runs = {"a/pred.txt": GOOD, "b/pred.txt": WEAK, "c/b/pred.txt": REWRITTEN}
    for name, source in runs.items():
        file(name, source.read_bytes())
    with ThreadPoolExecutor(4) as pool:
        printed = list(pool.map(lambda name: make(f"RUN={name}")[0], [*runs, "a/pred.txt"]))
    for name, own in zip([*runs, "a/pred.txt"], printed, strict=True):
        assert run_harem("evaluate", GOLD, tmp_path / name).out in own
        assert make(f"RUN=./{name}")[1] == []
    assert len(list(tmp_path.glob("reports/sample/pred*/total/report.html"))) == 3


def test_calls_that_read_one_run_differently_take_turns(make, file):
    file("both.txt", "Rui B-PER O\nem O O\nFaro B-LOC B-LOC\n")
    with ThreadPoolExecutor(2) as pool:
        calls = [["GOLD=both.txt", "RUN=both.txt", f"OPTIONS=--gold-column 2 --run-column {n}"] for n in (2, 3)]
        same, other = pool.map(lambda arguments: make(*arguments)[0], calls)
    assert "66.67" in other and "66.67" not in same


def test_make_goes_on_from_a_missing_file_and_says_once_why_a_stage_failed(make, tmp_path, file):
    make()
    (tmp_path / "reports/sample/sample-good/total/8-mapped.jsonl").unlink()
    assert make()[1] == ["map", "choose", "score", "report"]
    file("runs/sample-good.txt", "<DOC>")
    printed, _ = make(status=2)
    assert printed.count("harem: ") == 1 and not list(tmp_path.glob("reports/*/*/total/scores.json"))


def test_a_comparison_does_not_write_into_one_that_is_under_way(make, tmp_path):
    with locked(tmp_path / "reports/sample/comparison"):
        make(goal="compare")
    assert [path.parent.name for path in tmp_path.glob("reports/sample/*/comparison.html")] == ["comparison-2"]
