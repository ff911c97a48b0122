"""Commands that list what is wrong: a run's errors, and a file's anomalies."""

from typing import Any

import click

from harem.base.files import PIPE
from harem.base.names import spelled
from harem.base.wording import counted, plain
from harem.cli.hints import naming_other_golds
from harem.cli.options import format_option, json_option, limit_option, settings_options
from harem.cli.printing import note, print_anomalies, print_json, print_tables, say_what_was_read, write_csv
from harem.cli.progress import working
from harem.explain.occurrences import CLASSES, Occurrences
from harem.scoring import summary
from harem.scoring.pipeline import evaluated
from harem.scoring.validation import validate
from harem.settings.declared import gather

commands = click.Group()


@commands.command()
@click.argument("gold")
@click.argument("run", required=False)
@click.option("--csv", "csv_file", metavar="FILE", help="Write every occurrence, right or wrong, as CSV; - prints it.")
@click.option("--class", "kinds", multiple=True, metavar="NAME", help="List the occurrences of one class. Repeatable.")
@limit_option(15, "errors")
@json_option
@format_option
@settings_options()
def errors(
    gold: str,
    run: str | None,
    csv_file: str | None,
    kinds: list[str],
    limit: int,
    as_json: bool,
    format: str,
    **options: Any,
) -> None:
    """Sort the errors of RUN into classes, with a confusion matrix and the most frequent ones.

    The classes are right, wrong label, boundary, both, split, merge, missing and spurious.
    """
    kinds = [spelled(kind.replace("-", " ").replace("_", " "), CLASSES, "class") for kind in kinds]
    settings = gather(**options)
    with naming_other_golds(run), working("Scoring"):
        alignment, result = evaluated(gold, run, settings)
        found = Occurrences(alignment)
    chosen = [each for each in found.all if not kinds or each.kind in kinds]
    if csv_file:
        write_csv(csv_file, found.export(chosen))
    if as_json:
        rows = [found.described(each) for each in chosen if kinds or each.kind != "right"]
        print_json(
            {
                "inputs": result.inputs,
                "signature": result.signature,
                "classes": found.counts(),
                "confusion": found.confusion().nested(),
                "occurrences": rows,
            }
        )
    elif csv_file != PIPE:
        shown = (
            [found.listed(chosen, limit)]
            if kinds
            else [found.class_table(), found.confusion().table(), found.most_frequent(limit)]
        )
        say_what_was_read(result.inputs, aside=format != "text")
        print_tables(shown, format)
    if result.advice or result.anomalies:
        note("\n".join(["", *result.advice, *summary.anomaly_lines(result.anomalies)]))


@commands.command()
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
    found = validate(file, gold, gather(**options))
    if as_json:
        print_json(found)
    else:
        say_what_was_read(found.inputs)
        regions = (found.alts, "ALT"), (found.omitted, "omitted region")
        if sizes := [counted(size, noun) for size, noun in regions if size]:
            click.echo(", ".join(sizes))
        click.echo(plain(", ".join(f"{name} {count:,}" for name, count in found.categories.items())) + "\n")
        print_anomalies(found.anomalies, limit)
    return int(strict and bool(found.anomalies))
