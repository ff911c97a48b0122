"""Each stage as a program that reads one file and writes one."""

from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from harem import envelope
from harem.cli.hints import naming_other_golds
from harem.cli.options import output_option, settings_options
from harem.cli.program import SUMMARIES
from harem.cli.progress import working
from harem.errors import InputError
from harem.files import PIPE, refuse_overwriting, write
from harem.header import STAGES, Header
from harem.settings import ABOUT, Settings, gather, is_early
from harem.stages import apply, idle

# How make hands over the settings: scenario notation is also shell syntax.
_from_make = click.option("--settings", envvar="HAREM_SETTINGS", hidden=True, default="{}")


def _gathered(settings: str, filter: str | None = None, **given: Any) -> Settings:
    try:
        inherited = msgspec.json.decode(settings, type=Settings)
    except msgspec.MsgspecError as error:
        raise InputError(f"HAREM_SETTINGS does not hold settings: {error}") from None
    own = gather(filter, **given)
    return replace(inherited, **own.given(), lines=own.lines or inherited.lines)


@click.command(help=SUMMARIES["extract"])
@click.argument("gold")
@click.argument("run", required=False)
@output_option
@settings_options(name for name in ABOUT if is_early(name))
@_from_make
def extract(gold: str, run: str | None, output: str, **options: Any) -> None:
    from harem import formats, stagefile
    from harem.stages.extract import extract

    settings = _gathered(**options)
    refuse_overwriting(output, gold, run, *settings.paths())
    with naming_other_golds(run), working("Reading"):
        data = stagefile.encode(extract(*formats.read_pair(gold, run, settings), settings))
    write(output, data)


def _check_early(settings: Settings, header: Header, path: str) -> None:
    """A scenario file may hold settings that only the first stage can honour."""
    from harem.contests import load_contest

    contest = load_contest(settings.contest).name if settings.contest else header.contest.name
    late = [key for key, value in settings.signed().items() if header.settings.get(key) != value]
    if late := ["contest"] * (contest != header.contest.name) + late:
        raise InputError(
            f"this was extracted with another {late[0]}; give the scenario file to harem-extract too", path
        )


def _stage(name: str) -> click.Command:
    before = list(STAGES)[list(STAGES).index(name) - 1]
    own = [
        setting
        for setting, about in ABOUT.items()
        if about.stage == name or (name == "filter" and about.stage not in ("extract", "score"))
    ]

    @click.command(name, help=f"{SUMMARIES[name]}\n\nINPUT is what harem-{before} wrote, or - for standard input.")
    @click.argument("input", default=PIPE)
    @output_option
    @settings_options(own, filter=name in ("filter", "score"))
    @_from_make
    def stage(input: str, output: str, **options: Any) -> None:
        settings = _gathered(**options)
        refuse_overwriting(output, input, *settings.paths())
        opened = envelope.unwrap(input, before)
        header = opened.header
        if name == "filter":
            _check_early(settings, header, input)
        elif header.scenario:
            mine = Settings(**{key: value for key, value in settings.given().items() if key in own})
            header = replace(header, scenario=header.rules.adjusted(mine, header.contest))
        if idle(name, header):
            write(output, envelope.wrap(replace(header, stage=name), opened.body, opened.columns))
            return
        from harem import stagefile

        with working("Working"):
            done = apply(name, stagefile.decode(opened._replace(header=header)), settings)
            data = done.json() if name == "score" else stagefile.encode(done)
        write(output, data)

    return stage


align, identify, filter, semantics, morphology, relations, map, choose, score = (
    _stage(name) for name in list(STAGES)[1:]
)


@click.command(help=f"{SUMMARIES['report']}\n\nINPUT is what harem-choose wrote, or the scores.json beside that.")
@click.argument("input", default=PIPE)
@click.option(
    "-o",
    "--output",
    multiple=True,
    metavar="PATH",
    help="An .html or .pdf file, or a folder for both. Repeatable. [default: beside INPUT]",
)
def report(input: str, output: list[str]) -> None:
    from harem import stagefile
    from harem.alignment import Alignment
    from harem.report import individual, write_report
    from harem.result import Result, unversioned
    from harem.workspace import REPORTS

    data = envelope.read(input)
    result = Result.from_json(data, input) if envelope.holds_scores(data) else None
    path = str(Path(input).with_name(STAGES["choose"])) if result else input
    with working("Drawing"):
        alignment = stagefile.decode(envelope.unwrap(path, "choose", None if result else data))
        assert isinstance(alignment, Alignment)
        if result and (unversioned(result.signature), result.run_checksum) != (
            unversioned(alignment.header.signature()),
            alignment.header.run.checksum,
        ):
            raise InputError(f"these scores were not made from the {STAGES['choose']} beside them", input)
        targets = output or [PIPE if input == PIPE else str(Path(input).parent)]
        paths = [
            each
            for target in targets
            for each in (
                [target]
                if target == PIPE or Path(target).suffix.lower() in (".html", ".htm", ".pdf")
                else [Path(target, name) for name in REPORTS]
            )
        ]
        write_report(individual.page(alignment, result or apply("score", alignment, Settings())), *paths)
