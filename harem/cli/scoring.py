"""The command that scores one run."""

from typing import Any

import click

from harem import api, summary
from harem.cli.hints import naming_other_golds
from harem.cli.options import format_option, json_option, settings_options
from harem.cli.printing import note, print_tables
from harem.cli.progress import working
from harem.files import PIPE, write
from harem.names import spelled


@click.command()
@click.argument("gold")
@click.argument("run", required=False)
@click.option("--by", multiple=True, metavar="genre|variety|category", help="The breakdowns to print. Repeatable.")
@click.option("--intervals", is_flag=True, help="Add 95% bootstrap intervals.")
@click.option("--out", metavar="DIR", help="Write the stage files and the reports there.")
@json_option
@format_option
@settings_options()
def evaluate(gold: str, run: str | None, by: list[str], as_json: bool, format: str, **options: Any) -> None:
    """Score RUN against GOLD. Each is a file, a folder, a gzip file, or - for standard input.

    With no RUN, GOLD is a column file whose last two columns are the gold and the run.
    """
    if format == "csv" and len(by) > 1:
        raise click.UsageError("A CSV file holds one table; give one --by.")
    with naming_other_golds(run), working("Scoring"):
        result = api.evaluate(gold, run, **options)
    by = [spelled(key, result.by, "breakdown") for key in by]
    if as_json:
        write(PIPE, result.json())
    elif format == "text":
        click.echo(summary.as_text(result, by))
    else:
        shown = summary.tables_of(result, by)
        print_tables(shown[bool(by) :][:1] if format == "csv" else shown, format)
        note("\n".join([*result.advice, *summary.anomaly_lines(result.anomalies), result.signature]))
