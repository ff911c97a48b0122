"""Options that several commands share. Those of the settings are made from their one declaration."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click
import msgspec
from msgspec.structs import replace

from harem.base import tables
from harem.base.errors import InputError
from harem.base.files import PIPE
from harem.settings.declared import ABOUT, SCHEMES, Settings, dashed, gather, is_early

F = TypeVar("F", bound=Callable[..., Any])
READING = [
    name
    for name in ABOUT
    if is_early(name) and not name.startswith("run_") and name not in ("contest", "place", "recover")
]
SCORING = [name for name in ABOUT if name != "by"]
"""For the commands that print no breakdown."""
_FILTER_HELP = "A scenario file, or the name of one, such as papers; options override it."


def _if_any(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...] | None:
    """An option that is not given must not override a scenario file."""
    return values or None


def settings_options(names: Iterable[str] = SCORING, filter: bool = True) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for name in reversed(list(names)):
            about, flag = ABOUT[name], f"--{dashed(name)}"
            if about.repeatable:
                option = click.option(flag, metavar=about.value, multiple=True, callback=_if_any, help=about.help)
                function = option(function)
            elif about.value:
                metavar = about.value if isinstance(about.value, str) else "|".join(about.value)
                function = click.option(flag, metavar=metavar, help=about.help)(function)
            else:
                flag += "/--absolute" if name == "relative" else ""
                function = click.option(flag, is_flag=True, default=None, help=about.help)(function)
        if filter:
            function = click.option("--filter", metavar="NAME|FILE", help=_FILTER_HELP)(function)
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


# How make hands over the settings: scenario notation is also shell syntax.
from_make = click.option("--settings", envvar="HAREM_SETTINGS", hidden=True, default="{}")


def with_inherited(settings: str, filter: str | None = None, **given: Any) -> Settings:
    """The settings that make has handed over, overridden by those given directly."""
    try:
        inherited = msgspec.json.decode(settings, type=Settings)
    except msgspec.MsgspecError as error:
        raise InputError(f"HAREM_SETTINGS does not hold settings: {error}") from None
    own = gather(filter, **given)
    return replace(inherited, **own.given(), lines=own.lines or inherited.lines)
