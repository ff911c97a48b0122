"""The command that writes a corpus in another format."""

from typing import Any

import click
from msgspec.structs import replace

from harem.cli.options import READING, output_option, scheme_option, settings_options
from harem.cli.printing import note, report_losses
from harem.cli.progress import working
from harem.formats import reading
from harem.formats.dialect import Target
from harem.formats.writing import format_for, write_documents
from harem.scoring import summary
from harem.scoring.narrowing import in_scenario
from harem.settings.declared import gather

commands = click.Group()


@commands.command()
@click.argument("input")
@output_option
@click.option(
    "--to", metavar="FORMAT", help="harem2 (XML), harem1 (SGML), columns, brat or json. [default: by -o's extension]"
)
@click.option("--from", "gold_format", metavar="FORMAT", help="The format of INPUT. [default: from its content]")
@scheme_option
@click.option("--no-ids", is_flag=True, help="Leave the documents' IDs out of columns and JSON.")
@settings_options(["categories", "flatten", *(name for name in READING if name not in ("scheme", "gold_format"))])
def convert(input: str, output: str, to: str | None, written_scheme: str, no_ids: bool, **options: Any) -> None:
    """Write INPUT in another format, and say what that cannot hold."""
    format, settings = format_for(to, output), gather(**options)
    with working("Converting"):
        collection = in_scenario(reading.read_gold(input, settings), settings)
        documents = [replace(document, id="") if no_ids else document for document in collection.documents()]
        losses = write_documents(documents, output, Target(format, written_scheme, collection.source.tokenised))
    report_losses(format, losses)
    if collection.anomalies:
        note("\n".join(summary.anomaly_lines(collection.anomalies)))
