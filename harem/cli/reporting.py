"""The last stage as a program: drawing the reports."""

from pathlib import Path

import click

from harem.base.errors import InputError
from harem.base.files import PIPE, PathLike
from harem.cli.catalogue import SUMMARIES
from harem.cli.progress import working
from harem.cli.turns import taking_turn, turn_option
from harem.report import drawer_for, individual, write_report
from harem.scoring.alignment import Alignment
from harem.scoring.header import STAGES, Header
from harem.scoring.result import Result
from harem.scoring.scores import unversioned
from harem.scoring.stagefile import envelope
from harem.scoring.stagefile.reading import decode
from harem.scoring.stages.score import score
from harem.workspace.jobs import REPORTS

commands = click.Group()


@commands.command(help=f"{SUMMARIES['report']}\n\nINPUT is what harem-choose wrote, or the scores.json beside that.")
@click.argument("input", default=PIPE)
@click.option(
    "-o",
    "--output",
    multiple=True,
    metavar="PATH",
    help="An .html or .pdf file, or a folder for both. Repeatable. [default: beside INPUT]",
)
@turn_option
def report(input: str, output: list[str], in_turn: bool) -> None:
    targets = output or [PIPE if input == PIPE else str(Path(input).parent)]
    paths = [path for target in targets for path in _files_for(target)]
    with taking_turn(in_turn, lambda: list(map(drawer_for, paths))):
        _draw(input, paths)


def _draw(input: str, paths: list[PathLike]) -> None:
    data = envelope.read(input)
    if envelope.holds_scores(data):
        result = Result.from_json(data, input)
        opened = envelope.unwrap(Path(input).with_name(STAGES["choose"]), "choose")
        if not _made_from(result, opened.header):
            raise InputError(f"these scores were not made from the {STAGES['choose']} beside them", input)
    else:
        result, opened = None, envelope.unwrap(input, "choose", data)
    with working("Drawing"):
        alignment = decode(opened)
        assert isinstance(alignment, Alignment)
        page = individual.page(alignment, result or score(alignment))
        write_report(page, *paths)


def _made_from(result: Result, header: Header) -> bool:
    return (
        unversioned(result.signature) == unversioned(header.signature()) and result.run_checksum == header.run.checksum
    )


def _files_for(target: str) -> list[PathLike]:
    if target == PIPE or Path(target).suffix.lower() in (".html", ".htm", ".pdf"):
        return [target]
    return [Path(target, name) for name in REPORTS]
