"""Commands that score one run."""

from typing import Any

import click

from harem import api
from harem.base.files import PIPE, read_text, write
from harem.base.wording import plain
from harem.cli.hints import naming_other_golds
from harem.cli.options import format_option, json_option, settings_options
from harem.cli.printing import note, print_tables, say_what_was_read
from harem.cli.progress import working
from harem.scoring import summary
from harem.scoring.conlleval import report
from harem.settings.declared import ABOUT

commands = click.Group()


@commands.command()
@click.argument("gold")
@click.argument("run", required=False)
@click.option("--intervals", is_flag=True, help="Add 95% bootstrap intervals.")
@click.option("--out", metavar="DIR", help="Write the stage files and the reports there.")
@json_option
@format_option
@settings_options(ABOUT)
def evaluate(gold: str, run: str | None, as_json: bool, format: str, **options: Any) -> None:
    """Score RUN against GOLD. Each is a file, a folder, a gzip file, or - for standard input.

    With no RUN, GOLD is a column file whose last two columns are the gold and the run.
    """
    with naming_other_golds(run), working("Scoring"):
        result = api.evaluate(gold, run, **options)
    if format == "csv" and len(result.asked) > 1:
        raise click.UsageError("A CSV file holds one table; give one --by.")
    if as_json:
        write(PIPE, result.json())
    elif format == "text":
        click.echo(summary.as_text(result))
    else:
        shown = summary.tables_of(result)
        if format == "csv":  # the breakdown that is asked for, or else the measures
            shown = shown[1:2] if result.asked else shown[:1]
        say_what_was_read(result.inputs, aside=format != "text")
        print_tables(shown, format)
        note("\n".join([*result.advice, *summary.anomaly_lines(result.anomalies), result.signature]))


@commands.command()
@click.argument("file", default=PIPE)
@click.option("-l", "latex", is_flag=True, help="Print the rows of a LaTeX table.")
@click.option("-r", "raw", is_flag=True, help="Tags have no prefix, and each token is a chunk by itself.")
@click.option(
    "-d", "delimiter", default=" ", metavar="DELIMITER", help="What separates the columns; a regular expression."
)
@click.option("-o", "outside", default="O", metavar="TAG", help="With -r, the tag for a token outside every chunk.")
def conlleval(file: str, latex: bool, raw: bool, delimiter: str, outside: str) -> None:
    """Print conlleval's report for FILE or standard input, whose last two columns are the gold and the run."""
    lines, bare = report(read_text(file), "stdin" if file == PIPE else file, delimiter, raw, outside, latex)
    click.echo("\n".join(map(plain, lines)))
    if bare:
        note(f"As in conlleval, a tag with no hyphen ({', '.join(bare[:5])}) has no label; see -r, or harem evaluate.")
