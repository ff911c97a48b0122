"""Commands that set runs, or annotations, side by side."""

from pathlib import Path
from typing import Any

import click

from harem.base.errors import InputError
from harem.base.files import PIPE, write
from harem.base.names import spelled
from harem.base.tables import Table
from harem.cli.options import READING, format_option, json_option, limit_option, settings_options
from harem.cli.printing import json_of, note, print_json, print_tables, say_what_was_read, write_csv
from harem.cli.progress import progress, working
from harem.explain.agreement import agreement
from harem.explain.comparison import Comparison, Entry, campaign, named
from harem.explain.difference import difference
from harem.report import comparative, write_report
from harem.settings.declared import ABOUT, gather

commands = click.Group()


@commands.command()
@click.argument("gold")
@click.argument("runs", nargs=-1, required=True)
@click.option("--filter", "filters", multiple=True, metavar="NAME|FILE", help="A scenario. Several make a campaign.")
@click.option("--entered", multiple=True, metavar="[RUN=]SCENARIO", help="What a run entered for. Repeatable.")
@click.option("--measure", metavar="NAME", help="Rank by this measure. [default: the contest's lead]")
@click.option("--anonymous", is_flag=True, help="Call the runs 'run 1', 'run 2'… in the order given.")
@click.option("--out", metavar="DIR", help="Write comparison.html, .pdf and .json there.")
@limit_option(10, "entities that every run gets wrong")
@json_option
@format_option
@settings_options((name for name in ABOUT if name not in ("entered", "train", "by")), filter=False)
def compare(
    gold: str,
    runs: list[str],
    filters: list[str],
    entered: list[str],
    measure: str | None,
    anonymous: bool,
    out: str | None,
    limit: int,
    as_json: bool,
    format: str,
    **options: Any,
) -> None:
    """Rank RUNS on GOLD, with intervals, groups that do not differ significantly, and F by category."""
    entries = _entries(runs, entered, anonymous)
    scenarios = {name: gather(str(path), **options) for name, path, _ in named(filters)} or {"": gather(**options)}
    with progress("Scoring") as advance:
        comparisons = campaign(gold, entries, scenarios, measure, advance)
    if out:
        write(Path(out, "comparison.json"), json_of({"scenarios": comparisons}))
        write_report(comparative.page(comparisons), Path(out, "comparison.html"), Path(out, "comparison.pdf"))
    if as_json:
        print_json({"scenarios": comparisons})
        return
    say_what_was_read(comparisons[0].accounts(), aside=format != "text")
    print_tables(_comparison_tables(comparisons, format, limit), format)
    lines = list(dict.fromkeys(line for each in comparisons for line in (*each.warnings(), each.signature)))
    if format == "csv":  # which has no room for the tables' notes
        lines[:0] = dict.fromkeys(each.on_groups() for each in comparisons)
    if out:
        lines.append(f"Report: {Path(out, 'comparison.html')}")
    note("\n".join(["", *lines]))


def _entries(runs: list[str], entered: list[str], anonymous: bool) -> list[Entry]:
    """The runs, each with the scenario that --entered gives it by name, or else gives to all."""
    entries = named(runs)
    known = {key: entry.name for entry in entries for key in (str(entry.run), Path(str(entry.run)).name, entry.name)}
    for_all = None
    by_name = {}
    for each in entered:
        name, _, scenario = each.rpartition("=")
        if name:
            by_name[known[spelled(name, known, "run in --entered,")]] = scenario
        else:
            for_all = scenario
    return [
        Entry(f"run {number}" if anonymous else entry.name, entry.run, by_name.get(entry.name, for_all))
        for number, entry in enumerate(entries, 1)
    ]


def _comparison_tables(comparisons: list[Comparison], format: str, limit: int) -> list[Table]:
    if format == "csv":  # a CSV file holds one table
        rows = [[each.scenario, *row] for each in comparisons for row in each.ranking_table().rows]
        return [Table("", ("Scenario", *comparisons[0].ranking_table().columns), rows)]
    tables = [table for each in comparisons for table in (each.ranking_table(), each.category_table())]
    if format == "text" and len(comparisons) == 1:
        tables.append(comparisons[0].common_table(limit))
    return tables


@commands.command()
@click.argument("gold")
@click.argument("old")
@click.argument("new")
@limit_option(20, "entities of each list")
@json_option
@format_option
@settings_options()
def diff(gold: str, old: str, new: str, limit: int, as_json: bool, format: str, **options: Any) -> None:
    """Show the entities that NEW fixed and broke against OLD, the change in each score, and its p-value."""
    with working("Scoring"):
        found = difference(gold, old, new, gather(**options))
    if as_json:
        print_json(found)
    else:
        say_what_was_read(found.inputs, aside=format != "text")
        print_tables(found.tables(limit), format)
        note("\n".join(["", *found.warnings, found.signature]))


@commands.command()
@click.argument("a")
@click.argument("b")
@click.option("--csv", "csv_file", metavar="FILE", help="Write all the disagreements, with a column for decisions.")
@limit_option(20, "disagreements")
@json_option
@format_option
@settings_options(
    ["contest", "categories", "genre", "variety", "where", "inventory", *READING, "run_column", "run_encoding"]
)
def agree(a: str, b: str, csv_file: str | None, limit: int, as_json: bool, format: str, **options: Any) -> None:
    """Compare two annotations of the same documents: F by category, kappa, and where they differ."""
    if a == b == PIPE:
        raise InputError("A and B cannot both come from standard input")
    settings = gather(**options)
    with working("Comparing"):
        found = agreement(a, b, settings)
    if csv_file:
        write_csv(csv_file, found.to_adjudicate(decision=True))
    if as_json:
        print_json(found)
    elif csv_file != PIPE:
        say_what_was_read(found.inputs, aside=format != "text")
        print_tables([found.table(), found.to_adjudicate(limit)], format)
        if found.warnings:
            note("\n".join(["", *found.warnings]))
