"""What commands print."""

from collections.abc import Iterable, Mapping

import click
import msgspec

from harem import tables
from harem.files import PIPE, write
from harem.wording import plain_lines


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
