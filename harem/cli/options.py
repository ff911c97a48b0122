"""Options that several commands share. Those of the settings are made from their one declaration."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import click
import msgspec

from harem import tables
from harem.errors import InputError, NothingInCommon
from harem.files import PIPE, write
from harem.settings import ABOUT, SCHEMES, dashed, is_early
from harem.wording import plain_lines

F = TypeVar("F", bound=Callable[..., Any])
READING = [
    name
    for name in ABOUT
    if is_early(name) and not name.startswith(("run_", "gold_column")) and name not in ("contest", "place", "recover")
]


def settings_options(names: Iterable[str] = ABOUT, filter: bool = True) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for name in reversed(list(names)):
            about, flag = ABOUT[name], f"--{dashed(name)}"
            if about.value:
                metavar = about.value if isinstance(about.value, str) else "|".join(about.value)
                function = click.option(flag, metavar=metavar, help=about.help)(function)
            else:
                flag += "/--absolute" if name == "relative" else ""
                function = click.option(flag, is_flag=True, default=None, help=about.help)(function)
        if filter:
            function = click.option("--filter", metavar="FILE", help="A scenario file; options override it.")(function)
        return function

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, with ratios as fractions.")
format_option = click.option(
    "--format", type=click.Choice(tables.FORMATS, case_sensitive=False), default="text", help="The form of the tables."
)
output_option = click.option(
    "-o", "--output", default=PIPE, metavar="FILE", help="Where to write. [default: standard output]"
)


scheme_option = click.option(
    "--scheme",
    "written_scheme",
    type=click.Choice(SCHEMES, case_sensitive=False),
    default="IOB2",
    metavar="|".join(SCHEMES),
    help="The tag scheme of the columns written. [default: IOB2]",
)


def limit_option(default: int, what: str) -> Callable[[F], F]:
    return click.option(
        "--limit",
        type=click.IntRange(0),
        default=default,
        help=f"Show this many {what}; 0 for all. [default: {default}]",
    )


def json_of(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def print_json(value: object) -> None:
    write(PIPE, json_of(value))


def write_csv(path: str, table: tables.Table) -> None:
    write(path, tables.as_csv(table) + "\n")


def print_tables(shown: Iterable[tables.Table], format: str = "text") -> None:
    click.echo(tables.render(shown, format))


def note(message: str) -> None:
    """A remark that must stay out of the output proper."""
    click.echo(plain_lines(message), err=True)


def report_losses(format: str, losses: Mapping[str, int]) -> None:
    if losses:
        note(
            "\n".join(
                [f"The format {format} cannot hold:", *(f"  {count:>7,}  {what}" for what, count in losses.items())]
            )
        )


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """A function to report `done` of `total` to. It draws a bar on a terminal, and nothing in a pipe."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def working(description: str) -> Iterator[None]:
    """A spinner on a terminal, once the work has taken long enough for anyone to wonder."""
    if not sys.stderr.isatty():
        yield
        return
    import threading

    done = threading.Event()

    def spin() -> None:
        if not done.wait(1.5):
            from rich.console import Console

            with Console(stderr=True).status(description):
                done.wait()

    thread = threading.Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@contextmanager
def naming_other_golds(run: str | None) -> Iterator[None]:
    """If a run does not fit its gold, say which collections in `gold/` it does fit."""
    try:
        yield
    except NothingInCommon as error:
        from pathlib import Path

        from harem.pipeline import aligned, extracted
        from harem.settings import Settings
        from harem.workspace import collections_in

        fitting = []
        for gold in collections_in(Path("gold")) if run and Path(run).exists() else ():
            try:
                aligned(extracted(gold, run, Settings()))
                fitting.append(f"{gold} (GOLD={gold.stem})")
            except InputError:
                continue
        raise InputError(
            error.cause + (f"; it does match {', '.join(fitting)}" if fitting else ""), error.file
        ) from None
