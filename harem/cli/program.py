"""The commands, and how one is run. A command's code is loaded only when it runs."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from harem import __version__

# For each command, its module and what `harem --help` says of it.
_COMMANDS = {
    "Score": {
        "evaluate": ("scoring", "Score a run against a gold."),
        "compare": ("comparing", "Rank several runs, with intervals and significance."),
        "conlleval": ("conlleval", "Read conlleval's input and print its report."),
        "accuracy": ("auditing", "Score word tags, across tokenisations."),
    },
    "Explain": {
        "errors": ("explaining", "List a run's errors, by class and in context."),
        "diff": ("comparing", "Show what a new run fixed and what it broke."),
        "agree": ("comparing", "Measure how far two annotations agree."),
        "inspect": ("inspecting", "Show a stage file to a person."),
        "check": ("inspecting", "Validate a gold or a run."),
    },
    "Prepare": {
        "init": ("workspace", "Lay out a workspace for make."),
        "download": ("workspace", "Fetch the HAREM golden collections."),
        "convert": ("converting", "Write a corpus in another format."),
        "text": ("tagging", "Write a gold's raw text."),
        "tag": ("tagging", "Run your tagger over a gold's text."),
        "draft-mapping": ("tagging", "Draft a label mapping from the links."),
    },
    "Watch": {
        "watch": ("watching", "Build, tag, score, record and warn."),
        "record": ("watching", "Add a run to a history, and judge it."),
        "history": ("watching", "List or draw a history."),
    },
    "Improve a corpus": {
        "audit": ("auditing", "Find probable annotation errors."),
        "correct": ("auditing", "Apply corrections to a copy of a corpus."),
        "tune": ("tuning", "Split a chunker's features, by hand or by search."),
        "vote": ("tuning", "Combine runs by majority."),
    },
    "Stages (also installed as harem-STAGE)": {
        "extract": ("stages", "Read gold and run; keep the documents that have a key."),
        "align": ("stages", "Move the run's entities onto the gold's text; link them."),
        "identify": ("stages", "Give every link its verdict and weight."),
        "filter": ("stages", "Check labels, apply a scenario, prune links."),
        "semantics": ("stages", "Judge labels and time attributes."),
        "morphology": ("stages", "Judge gender and number."),
        "relations": ("stages", "Expand and judge relations."),
        "map": ("stages", "Match through a label mapping."),
        "choose": ("stages", "Settle each ALT, for every task."),
        "score": ("stages", "Tally each document, and sum."),
        "report": ("stages", "Draw the HTML and PDF reports."),
    },
}
SUMMARIES = {name: summary for group in _COMMANDS.values() for name, (_, summary) in group.items()}
_MODULES = {name: module for group in _COMMANDS.values() for name, (module, _) in group.items()} | {
    "prepare": "workspace"
}
_HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


class _Harem(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command(cmd_name) if cmd_name in _MODULES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in _COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(13), summary) for name, (_, summary) in group.items()])


def command(name: str) -> click.Command:
    if _MODULES[name] in ("scoring", "explaining", "comparing", "converting", "tagging"):
        # Loaded from deep in our own imports, it has CPython map and unmap a piece of its stack hundreds of times.
        import_module("numpy")
    found: click.Command = getattr(import_module(f"harem.cli.{_MODULES[name]}"), name.replace("-", "_"))
    return found


@click.group(cls=_Harem, context_settings=_HELP)
@click.version_option(__version__, prog_name="harem")
def harem() -> None:
    """Score named-entity recognisers and explain their errors. The gold always comes first."""


def run(arguments: list[str], program: str = "harem") -> int:
    """Run a command, and give its exit status: 1 for a failed quality gate, 2 for bad input."""
    from harem.errors import InputError

    stage = program.removeprefix("harem-")
    entry: Any = command(stage) if stage in SUMMARIES else harem
    try:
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
        from harem.wording import plain_lines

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
