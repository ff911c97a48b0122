"""The first stage as a program."""

from typing import Any

import click

from harem.base.files import write
from harem.cli.catalogue import SUMMARIES
from harem.cli.hints import naming_other_golds
from harem.cli.options import from_make, output_option, settings_options, with_inherited
from harem.cli.progress import working
from harem.cli.turns import taking_turn, turn_option
from harem.scoring.pipeline import extracted
from harem.scoring.stagefile.writing import encode
from harem.settings.declared import ABOUT, is_early

commands = click.Group()


@commands.command(help=SUMMARIES["extract"])
@click.argument("gold")
@click.argument("run", required=False)
@output_option
@settings_options(name for name in ABOUT if is_early(name))
@from_make
@turn_option
def extract(gold: str, run: str | None, output: str, in_turn: bool, **options: Any) -> None:
    settings = with_inherited(**options)
    with taking_turn(in_turn):
        with naming_other_golds(run), working("Reading"):
            data = encode(extracted(gold, run, settings))
        write(output, data)
