"""Commands that show what a file holds."""

from collections import Counter
from typing import Any

import click

from harem import envelope, summary
from harem.cli.options import json_option, limit_option, settings_options
from harem.cli.printing import print_json
from harem.model import Anomaly
from harem.result import Result
from harem.tables import Table, as_text
from harem.wording import counted, plain


def _print_anomalies(anomalies: list[Anomaly], limit: int) -> None:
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


@click.command()
@click.argument("file")
@click.option("--document", multiple=True, metavar="ID", help="Only this document. Repeatable.")
@click.option(
    "--verdict", multiple=True, metavar="NAME", help="Only this verdict, or this kind of anomaly. Repeatable."
)
@click.option("--category", multiple=True, metavar="NAME", help="Only entities of this category. Repeatable.")
@click.option("--text", metavar="WORDS", help="Only entities whose text has these words.")
@click.option("--anomalies", "only_anomalies", is_flag=True, help="The anomalies alone.")
@click.option(
    "--relations", "only_relations", is_flag=True, help="The relations alone, inferred ones with their chains."
)
@limit_option(50, "items")
def inspect(file: str, only_anomalies: bool, only_relations: bool, limit: int, **wanted: Any) -> None:
    """Show a stage file, or scores.json: links in context, relations, anomalies and counts."""
    data = envelope.read(file)
    if envelope.holds_scores(data):
        result = Result.from_json(data, file)
        if only_anomalies:
            _print_anomalies(
                [each for each in result.anomalies if not wanted["document"] or each.document in wanted["document"]],
                limit,
            )
        else:
            click.echo(summary.as_text(result))
        return
    from harem.inspection import Inspection, Wanted

    inspection = Inspection(envelope.unwrap(file, data=data), Wanted(**wanted))
    if only_anomalies:
        _print_anomalies(inspection.anomalies(), limit)
    else:
        click.echo("\n".join(map(plain, inspection.lines(limit, only_relations))))


@click.command()
@click.argument("file")
@click.option(
    "--gold", metavar="FILE", help="Check it as a run of this gold: for changed text and missing documents too."
)
@click.option("--strict", is_flag=True, help="Exit with status 1 if there is any anomaly.")
@limit_option(10, "anomalies of each kind")
@json_option
@settings_options()
def check(file: str, gold: str | None, strict: bool, limit: int, as_json: bool, **options: Any) -> int:
    """Read a gold or a run, and list what is unexpected in it."""
    from harem.settings import gather
    from harem.validation import validate

    found = validate(file, gold, gather(**options))
    if as_json:
        print_json(found)
    else:
        sizes = [counted(found.documents, "document"), counted(found.entities, "entity", "entities")]
        sizes += [
            counted(size, noun) for size, noun in ((found.alts, "ALT"), (found.omitted, "omitted region")) if size
        ]
        click.echo(plain(f"{found.name}: {found.format}, {', '.join(sizes)}"))
        click.echo(plain(", ".join(f"{name} {count:,}" for name, count in found.categories.items())) + "\n")
        _print_anomalies(found.anomalies, limit)
    return int(strict and bool(found.anomalies))
