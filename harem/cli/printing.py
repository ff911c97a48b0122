"""What commands print."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import click
import msgspec

from harem.base import tables
from harem.base.editable import write_editable
from harem.base.files import PIPE, write
from harem.base.tables import Table, as_text
from harem.base.wording import plain, plain_lines
from harem.model.documents import Anomaly
from harem.model.source import Account, TagAccount, account_lines
from harem.scoring import summary


def json_of(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def print_json(value: object) -> None:
    write(PIPE, json_of(value))


def write_csv(path: str, table: tables.Table) -> None:
    text = tables.as_csv(table) + "\n"
    if path == PIPE:
        write(path, text)
    else:
        write_editable(Path(path).parent, {Path(path).name: text})


def print_tables(shown: Iterable[tables.Table], format: str = "text") -> None:
    click.echo(tables.render(shown, format))


def note(message: str) -> None:
    """A remark that must stay out of the output proper."""
    click.echo(plain_lines(message), err=True)


def say_what_was_read(accounts: Mapping[str, Account | TagAccount], aside: bool = False) -> None:
    """Above the output; or `aside`, where that is meant for another program."""
    if accounts:
        click.echo("\n".join(account_lines(accounts)) + "\n", err=aside)


def report_losses(format: str, losses: Mapping[str, int]) -> None:
    if losses:
        note(
            "\n".join(
                [f"The format {format} cannot hold:", *(f"  {count:>7,}  {what}" for what, count in losses.items())]
            )
        )


def print_anomalies(anomalies: list[Anomaly], limit: int) -> None:
    if not anomalies:
        click.echo("No anomalies.")
        return
    # The rarest kinds first: the one misspelt label must not hide behind a thousand repeated IDs.
    counts = Counter((anomaly.kind, anomaly.file) for anomaly in anomalies)
    shown: Counter[object] = Counter()
    for anomaly in sorted(anomalies, key=lambda each: (counts[each.kind, each.file], each.kind, each.file)):
        shown[anomaly.kind, anomaly.file] += 1
        if not limit or shown[anomaly.kind, anomaly.file] <= limit:
            click.echo(plain(f"{summary.place_of(anomaly)}  {anomaly.kind}: {anomaly.message}"))
    table = summary.anomaly_counts(anomalies)
    cut = limit and max(counts.values()) > limit
    hint = f"The first {limit} of each kind are listed; --limit 0 lists all." if cut else ""
    click.echo("\n" + as_text(Table(table.title, table.columns[:3], [row[:3] for row in table.rows], hint)))
