"""The command that writes a corpus in another format."""

from typing import Any

import click
from msgspec.structs import replace

from harem.base.wording import counted, plain
from harem.cli.options import READING, output_option, scheme_option, settings_options
from harem.cli.printing import note, report_losses
from harem.cli.progress import working
from harem.formats import reading
from harem.formats.dialect import Losses, Target
from harem.formats.splitting import numbered_throughout, shares_of, split
from harem.formats.writing import format_for, paths_of_parts, write_documents
from harem.model.collection import Collection
from harem.scoring import summary
from harem.scoring.narrowing import in_scenario
from harem.settings.declared import gather
from harem.text.units import unit_texts

commands = click.Group()
_SETTINGS = ["contest", "categories", "flatten", *(name for name in READING if name not in ("scheme", "gold_format"))]


@commands.command()
@click.argument("input")
@output_option
@click.option(
    "--to", metavar="FORMAT", help="harem2 (XML), harem1 (SGML), columns, brat or json. [default: by -o's extension]"
)
@click.option("--from", "gold_format", metavar="FORMAT", help="The format of INPUT. [default: from its content]")
@scheme_option
@click.option("--no-ids", is_flag=True, help="Leave the documents' IDs out of columns and JSON.")
@click.option("--types", is_flag=True, help="Keep types and subtypes in columns, as in B-PESSOA.CARGO.")
@click.option("--split", "proportions", metavar="TRAIN,DEV,TEST", help="Write parts in these proportions: 80,10,10.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Which random split to make. [default: 0]")
@settings_options(_SETTINGS)
def convert(
    input: str,
    output: str,
    to: str | None,
    written_scheme: str,
    no_ids: bool,
    types: bool,
    proportions: str | None,
    seed: int | None,
    **options: Any,
) -> None:
    """Write INPUT in another format, whole or split, and say what that format cannot hold."""
    if seed is not None and proportions is None:
        raise click.UsageError("--seed needs --split.")
    format, settings = format_for(to, output), gather(**options)
    shares = {} if proportions is None else shares_of(proportions)
    losses = Losses()
    with working("Converting"):
        collection = in_scenario(reading.read_gold(input, settings), settings)
        target = Target(format, written_scheme, collection.source.tokenised)
        parts = {output: collection}
        if shares:
            paths = paths_of_parts(shares, output, format)
            parts = {str(paths[name]): part for name, part in split(collection, shares, seed or 0).items()}
        for path, part in parts.items():
            documents = part.documents() if format in ("columns", "json") else numbered_throughout(part)
            documents = [replace(document, id="") if no_ids else document for document in documents]
            losses.update(write_documents(documents, path, target, types))
    if shares:
        click.echo("\n".join(plain(f"{path}: {_size_of(part)}") for path, part in parts.items()))
    report_losses(format, losses)
    if collection.anomalies:
        note("\n".join(summary.anomaly_lines(collection.anomalies)))


def _size_of(part: Collection) -> str:
    units = counted(len(unit_texts(part)), "document" if part.source.divided else "sentence")
    return f"{units}, {counted(len(part.entities), 'entity', 'entities')}"
