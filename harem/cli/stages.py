"""Each stage between the first and the report as a program that reads one stage file and writes one."""

from itertools import pairwise
from typing import Any

import click
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.files import PIPE, write
from harem.cli.catalogue import SUMMARIES
from harem.cli.options import from_make, output_option, settings_options, with_inherited
from harem.cli.progress import working
from harem.scoring.header import STAGES, Header
from harem.scoring.stagefile import envelope
from harem.settings.contests import load_contest
from harem.settings.declared import ABOUT, Settings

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


def _add_command(name: str, before: str) -> None:
    own = _settings_of(name)

    @commands.command(name, help=f"{SUMMARIES[name]}\n\nINPUT is what harem-{before} wrote, or - for standard input.")
    @click.argument("input", default=PIPE)
    @output_option
    @settings_options(own, filter=name in ("filter", "score"))
    @from_make
    def stage(input: str, output: str, **options: Any) -> None:
        settings = with_inherited(**options)
        opened = envelope.unwrap(input, before)
        header = opened.header
        if name == "filter":
            _check_early(settings, header, input)
        elif header.scenario:
            mine = Settings(**{key: value for key, value in settings.given().items() if key in own})
            header = replace(header, scenario=header.rules.adjusted(mine, header.contest))
        if header.idles(name):
            write(output, envelope.wrap(replace(header, stage=name), opened.body, opened.columns))
            return
        from harem.scoring.stagefile.running import run_stage  # an idle stage is spared numpy

        with working("Working"):
            data = run_stage(name, opened._replace(header=header), settings)
        write(output, data)


for before, name in pairwise(STAGES):
    _add_command(name, before)
