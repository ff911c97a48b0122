"""Commands that set up a workspace, and the step of `make` that always runs."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from harem.base.errors import InputError
from harem.base.files import write
from harem.base.folders import files_in
from harem.cli.options import settings_options
from harem.settings.declared import ABOUT, Settings, gather
from harem.settings.scenario_files import scenario_file
from harem.workspace import jobs
from harem.workspace.download import fetch
from harem.workspace.locking import first_unlocked, locked

commands = click.Group()


@commands.command()
@click.argument("folder", default=".")
def init(folder: str) -> None:
    """Put the Makefile, the scenario files and the sample collection in FOLDER. No file is replaced."""
    template = jobs.PACKAGE / "template"  # a clone has the files at its root instead
    source = template if template.is_dir() else jobs.PACKAGE.parent
    wanted = [
        source / "Makefile",
        *files_in(source / "filters"),
        *source.glob("gold/sample*"),
        *source.glob("runs/sample*"),
    ]
    for file in wanted:
        target = Path(folder, file.relative_to(source))
        if not target.exists():
            write(target, file.read_bytes())
        elif target.read_bytes() != file.read_bytes():
            click.echo(f"Kept your {target}.")
    programs = str(
        Path(sys.argv[0]).resolve().parent if Path(sys.argv[0]).stem == "harem" else Path(sys.executable).parent
    )
    write(
        Path(folder, ".harem.mk"),
        f"# Where harem's programs are.\nBIN := {programs.replace('$', '$$').replace('#', chr(92) + '#')}/\n",
    )
    click.echo(f"Next: cd {shlex.quote(folder)} && make evaluate")


@commands.command()
@click.argument("folder", default="gold")
@click.option("--mirror", metavar="URL", envvar="HAREM_MIRROR", help="Fetch the files from this folder instead.")
def download(folder: str, mirror: str | None) -> None:
    """Fetch Linguateca's golden collections into FOLDER, and check their checksums."""
    for path in fetch(Path(folder), mirror):
        click.echo(path)


@click.command()
@settings_options(ABOUT, filter=False)
def _options(**given: Any) -> dict[str, Any]:
    return {name: value for name, value in given.items() if value is not None}


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"{text!r} cannot be split into words: {error}") from None


@commands.command(hidden=True)
@click.argument("goal", type=click.Choice(["evaluate", "compare"]))
@click.argument("command", nargs=-1)
def prepare(goal: str, command: list[str]) -> None:
    """Turn make's variables into shell text for its next step; or become COMMAND, with its folder locked."""

    def variable(name: str) -> str:
        return os.environ.get(f"HAREM_{name}", "").strip()

    gold = jobs.find(variable("GOLD") or "sample", "gold")
    given = {name: value for name in ("categories", "genre", "variety", "where") if (value := variable(name.upper()))}
    if goal == "compare":
        names = _words(variable("RUNS") or variable("RUN")) or ["sample-good", "sample-rewritten", "sample-weak"]
        arguments = [*(f"--{name}={value}" for name, value in given.items()), *_words(variable("OPTIONS"))]
        arguments += [f"--filter={scenario_file(name)}" for name in _words(variable("FILTER"))]
        paths = [str(gold), *(str(jobs.find(name, "runs")) for name in names)]
        with first_unlocked(jobs.folder_of(gold) / "comparison") as folder:
            arguments += [f"--out={folder}", "--", *paths]
            if command:
                os.execvp(command[0], [*command, *arguments])
        click.echo("set -- " + shlex.join(arguments))
        return
    run = jobs.find(variable("RUN") or ("sample-tracks" if gold.stem == "sample-tracks" else "sample-good"), "runs")
    filter = Path(scenario_file(variable("FILTER"))) if variable("FILTER") else None
    if variable("BY"):
        given["by"] = variable("BY")
    settings = gather(filter, **given | _options.main(_words(variable("OPTIONS")), "OPTIONS", standalone_mode=False))
    folder = jobs.claimed_folder(gold, run)
    with locked(folder):
        exported = _exported(gold, run, jobs.prepare(folder, gold, run, settings, filter), settings)
        if command:
            os.execvpe(command[0], command, os.environ | exported)
    click.echo("export " + " ".join(f"{name}={shlex.quote(value)}" for name, value in exported.items()))


def _exported(gold: Path, run: Path, job: jobs.Job, settings: Settings) -> dict[str, str]:
    values = {
        "GOLD_PATH": gold,
        "RUN_PATH": run,
        "FOLDER": job.folder,
        "SCENARIO": job.scenario,
        "SETTINGS": msgspec.json.encode(settings).decode(),
    }
    return {f"HAREM_{name}": str(value) for name, value in values.items()}
