"""Commands that keep and read a history."""

import time
from typing import Any

import click

from harem.base.errors import InputError
from harem.base.names import spelled
from harem.base.wording import plain
from harem.cli.options import format_option, json_option, settings_options
from harem.cli.printing import note, print_json, print_tables
from harem.cli.progress import progress, working
from harem.history.secrets import without_secrets
from harem.history.store import ERROR, Record, opened, timestamp
from harem.scoring.pipeline import evaluated
from harem.settings.declared import gather
from harem.watch import reports, status
from harem.watch.config import Floors, floors_of, read_config
from harem.watch.cycle import Watch
from harem.watch.mail import send
from harem.watch.verdict import Gate, record_run

_accept = click.option(
    "--accept", is_flag=True, help="Take this run as the new reference, whatever has dropped or changed."
)
_out = click.option("--out", metavar="DIR", help="Write watch.html, watch.md and junit.xml there.")

commands = click.Group()


@commands.command()
@click.argument("config_file", metavar="CONFIG.toml")
@_accept
@click.option("--since", metavar="REV", help="Fill the history from REV to the head, and name where a drop began.")
@click.option("--no-mail", is_flag=True, help="Send no e-mail this time.")
@json_option
def watch(config_file: str, accept: bool, since: str | None, no_mail: bool, as_json: bool) -> int:
    """Run one cycle: update, build, tag, score, record and report. Exits with 0 for OK and 1 for ERROR."""
    if accept and since:
        raise InputError("--accept takes one run; after --since, name the record with harem history FILE --accept N")
    config = read_config(config_file)
    with opened(config.path(config.history), create=True) as kept, progress("Tagging") as advance:
        watcher = Watch(config, kept, advance)
        records = watcher.since(since) if since else watcher.cycle(accept)
        found = status.standings(kept, records)
    reports.write_reports(found, config.path(config.reports))
    verdict = status.overall(found)
    if as_json:
        print_json({"status": verdict, "records": records})
    else:
        if since:
            click.echo("\n".join(plain(line) for line in status.bisected(records)) + "\n")
        click.echo(f"{reports.as_text(found)}\n\n{verdict}. Report: {config.path(config.reports) / 'watch.html'}")
    if config.mail and not no_mail and (verdict == ERROR or config.mail.when == "always"):
        try:
            send(found, config)
        except InputError as error:
            note(f"harem: {error}. The results are recorded.")
            return 1
    return int(verdict == ERROR)


@commands.command()
@click.argument("gold")
@click.argument("run")
@click.option("--history", "file", required=True, metavar="FILE", help="The history; it is created if need be.")
@click.option("--target", metavar="NAME", help="The curve that this run belongs to. [default: the gold's name]")
@click.option("--commit", default="", metavar="ID", help="The commit or version that made the run.")
@click.option(
    "--floor",
    "floors",
    multiple=True,
    metavar="[CATEGORY.]RATIO=N",
    help="As in f=0.8 or PESSOA.recall=0.7. Repeatable.",
)
@_accept
@_out
@json_option
@settings_options()
def record(
    gold: str,
    run: str,
    file: str,
    target: str | None,
    commit: str,
    floors: list[str],
    accept: bool,
    out: str | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Score a run made elsewhere, add it to a history, and judge it. Exits with 0 for OK and 1 for ERROR."""
    limits = _floors(floors)
    start = time.monotonic()
    with working("Scoring"):
        alignment, result = evaluated(gold, run, gather(**options))
    new = Record(
        time=timestamp(),
        target=target or result.gold,
        commit=without_secrets(commit) if "://" in commit else commit,
        run=result.run,
    )
    new.durations["evaluate"] = round(time.monotonic() - start, 3)
    with opened(file, create=True) as kept:
        # A curve that is named after the gold must not start afresh just because that file was renamed.
        record_run(kept, new, alignment, result, Gate(limits, accept, siblings=None if target else ()))
        found = status.standings(kept, [new])
    if out:
        reports.write_reports(found, out)
    if as_json:
        print_json({"status": new.status, "records": [new]})
    else:
        click.echo(reports.as_text(found))
    return int(new.status == ERROR)


def _floors(options: list[str]) -> Floors:
    written: dict[str, float | str] = {}
    for option in options:
        ratio, _, value = option.rpartition("=")
        try:
            written[ratio or "f"] = float(value)
        except ValueError:
            written[ratio or "f"] = value  # for floors_of to refuse
    return floors_of(written)


@commands.command()
@click.argument("file")
@click.option("--target", metavar="NAME", help="Only this target.")
@click.option("--accept", type=int, metavar="RECORD", help="Take that record as its target's new reference.")
@click.option("--csv", "as_csv", is_flag=True, help="The same as --format csv.")
@_out
@json_option
@format_option
def history(
    file: str, target: str | None, accept: int | None, as_csv: bool, out: str | None, as_json: bool, format: str
) -> None:
    """List the records of a history, oldest first."""
    with opened(file) as kept:
        if accept is not None:
            note(f"Record {accept} is now the reference for {kept.accept(accept).target}.")
        records = kept.records()
        if target:
            target = spelled(target, {each.target for each in records}, "target")
            records = [each for each in records if each.target == target]
        if out:
            reports.write_reports(status.standings(kept, records), out)
    if as_json:
        print_json({"records": records})
    else:
        format = "csv" if as_csv else format
        print_tables([status.history_table(records, whole=format == "csv")], format)
