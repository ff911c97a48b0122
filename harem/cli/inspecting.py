"""The command that shows a stage file."""

from typing import Any

import click

from harem.base.wording import plain
from harem.cli.options import limit_option
from harem.cli.printing import print_anomalies
from harem.cli.turns import turn_option, wait_for_turn
from harem.scoring import summary
from harem.scoring.result import Result
from harem.scoring.stagefile import envelope

commands = click.Group()


@commands.command()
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
@turn_option
def inspect(file: str, only_anomalies: bool, only_relations: bool, limit: int, in_turn: bool, **wanted: Any) -> None:
    """Show a stage file, or scores.json: links in context, relations, anomalies and counts."""
    if in_turn:
        wait_for_turn()
    data = envelope.read(file)
    if envelope.holds_scores(data):
        result = Result.from_json(data, file)
        if only_anomalies:
            print_anomalies(
                [each for each in result.anomalies if not wanted["document"] or each.document in wanted["document"]],
                limit,
            )
        else:
            click.echo(summary.as_text(result))
        return
    from harem.scoring.stagefile.inspection import Inspection, Wanted  # it needs numpy, and scores do not

    inspection = Inspection(envelope.unwrap(file, data=data), Wanted(**wanted))
    if only_anomalies:
        print_anomalies(inspection.anomalies(), limit)
    else:
        click.echo("\n".join(map(plain, inspection.lines(limit, only_relations))))
