"""The commands, and how one is run. A command's code is loaded only when it runs."""

import os
import sys
from typing import Any

import click

from harem.base import version
from harem.base.errors import InputError
from harem.base.inputs import guarding_inputs
from harem.base.wording import plain_lines
from harem.cli.catalogue import SECTIONS, SUMMARIES

_HELP: dict[str, Any] = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


class _Harem(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(13), summary) for name, summary in group.items()])


def command(name: str) -> click.Command | None:
    """Only its own module is imported, so that a light command does not wait for numpy or for reports."""
    match name:
        case "evaluate" | "conlleval":
            from harem.cli.scoring import commands
        case "compare" | "diff" | "agree":
            from harem.cli.comparing import commands
        case "errors" | "check":
            from harem.cli.explaining import commands
        case "inspect":
            from harem.cli.inspecting import commands
        case "init" | "download" | "prepare":
            from harem.cli.workspace import commands
        case "convert":
            from harem.cli.converting import commands
        case "text" | "tag" | "draft-mapping":
            from harem.cli.tagging import commands
        case "watch" | "record" | "history":
            from harem.cli.watching import commands
        case "accuracy" | "audit" | "correct":
            from harem.cli.auditing import commands
        case "tune" | "vote":
            from harem.cli.tuning import commands
        case "extract":
            from harem.cli.extracting import commands
        case "report":
            from harem.cli.reporting import commands
        case _:
            from harem.cli.stages import commands
    return commands.commands.get(name)


@click.group(cls=_Harem, context_settings=_HELP)
@click.version_option(version.VERSION, prog_name="harem")
def harem() -> None:
    """Score named-entity recognisers and explain their errors. The gold always comes first."""


def run(arguments: list[str], program: str = "harem") -> int:
    """Run a command, and give its exit status: 1 for a failed quality gate, 2 for bad input."""
    stage = program.removeprefix("harem-")
    entry = (command(stage) if stage in SUMMARIES else None) or harem
    try:
        with guarding_inputs():
            status = entry.main(arguments, program if stage in SUMMARIES else "harem", standalone_mode=False, **_HELP)
        sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except click.ClickException as error:
        error.show()
        return 2
    except (click.Abort, KeyboardInterrupt):
        return 130
    except (BrokenPipeError, SystemExit):  # click has met the closed pipe itself, if it exits
        _discard_output()
        return 141
    except (InputError, OSError, MemoryError) as error:
        if isinstance(error, OSError):
            _discard_output()
            error = InputError(error.strerror or str(error), error.filename or "")
        message = plain_lines(str(error) or "not enough memory for this input")
        click.echo(f"harem: {message}", err=True)
        return 2


def _discard_output() -> None:
    """Python would try to flush it again on the way out, and complain."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
