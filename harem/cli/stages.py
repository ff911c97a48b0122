"""Each stage between the first and the report as a program that reads one stage file and writes one."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import click
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.files import PIPE, write
from harem.cli.catalogue import SUMMARIES
from harem.cli.options import from_make, output_option, settings_options, with_inherited
from harem.cli.progress import working
from harem.cli.turns import taking_turn, turn_option
from harem.scoring.header import MAY_IDLE, STAGES, Header
from harem.scoring.stagefile import envelope
from harem.settings.contests import load_contest
from harem.settings.declared import ABOUT, Settings

_BEFORE = {name: before for before, name in pairwise(STAGES)}

commands = click.Group()


def _check_early(settings: Settings, header: Header, path: str) -> None:
    """A scenario file may hold settings that only the first stage can honour."""
    late = [key for key, value in settings.signed().items() if header.settings.get(key) != value]
    if settings.contest and load_contest(settings.contest).name != header.contest.name:
        late.insert(0, "contest")
    if late:
        raise InputError(
            f"this was extracted with another {late[0]}; give the scenario file to harem-extract too", path
        )


def _settings_of(stage: str) -> list[str]:
    """The filter takes those of the judges too, and the header carries them on."""
    if stage == "filter":
        return [name for name, about in ABOUT.items() if about.stage not in ("extract", "score")]
    return [name for name, about in ABOUT.items() if about.stage == stage]


def _engine() -> Callable[[str, envelope.Envelope, Settings], bytes]:
    from harem.scoring.stagefile.running import run_stage  # an idle stage is spared numpy

    return run_stage


def _output_of(name: str, input: str, settings: Settings) -> bytes:
    opened = envelope.unwrap(input, _BEFORE[name])
    header = opened.header
    if name == "filter":
        _check_early(settings, header, input)
    elif header.scenario:
        mine = Settings(**{key: value for key, value in settings.given().items() if key in _settings_of(name)})
        header = replace(header, scenario=header.rules.adjusted(mine, header.contest))
    if header.idles(name):
        return envelope.wrap(replace(header, stage=name), opened.body, opened.columns)
    with working("Working"):
        return _engine()(name, opened._replace(header=header), settings)


def _add_command(name: str, before: str) -> None:
    @commands.command(name, help=f"{SUMMARIES[name]}\n\nINPUT is what harem-{before} wrote, or - for standard input.")
    @click.argument("input", default=PIPE)
    @output_option
    @settings_options(_settings_of(name), filter=name in ("filter", "score"))
    @from_make
    @turn_option
    def stage(input: str, output: str, in_turn: bool, **options: Any) -> None:
        settings = with_inherited(**options)
        with taking_turn(in_turn, lambda: name in MAY_IDLE or _engine()):
            write(output, _output_of(name, input, settings))


for name, before in _BEFORE.items():
    _add_command(name, before)
