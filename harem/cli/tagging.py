"""Commands for running a tagger and reconciling its labels."""

from pathlib import Path
from typing import Any

import click
import msgspec

from harem.base.errors import InputError
from harem.base.files import PIPE, write
from harem.base.folders import write_folder
from harem.base.inputs import note_input, refuse_inputs
from harem.base.names import file_names
from harem.base.shell import Command
from harem.base.wording import counted
from harem.cli.options import READING, output_option, settings_options
from harem.cli.printing import note, report_losses
from harem.cli.progress import progress, working
from harem.explain.drafting import drafted_mapping
from harem.formats import reading
from harem.formats.answers.responses import EMPTY
from harem.formats.dialect import Target
from harem.formats.writing import format_for, write_documents
from harem.model.documents import Anomaly
from harem.scoring import summary
from harem.scoring.pipeline import aligned, extracted
from harem.settings.declared import ABOUT, gather, is_early
from harem.tagging.command import Finished, raw_text, tag_at_once, tag_each
from harem.text.units import unit_texts

_EARLY = [name for name in ABOUT if is_early(name)]

commands = click.Group()


@commands.command()
@click.argument("gold")
@output_option
@click.option("--out", metavar="DIR", help="Write a file for each document instead, named by its ID.")
@click.option("--json", "as_json", is_flag=True, help='Write a line {"id": …, "text": …} for each document.')
@settings_options(READING)
def text(gold: str, output: str, out: str | None, as_json: bool, **options: Any) -> None:
    """Write the text of GOLD, with no markup or metadata. A gold with no documents is taken sentence by sentence."""
    settings = gather(**options)
    collection = reading.read_gold(gold, settings)
    texts = unit_texts(collection)
    if out:
        write_folder(
            out, {f"{name}.txt": own for name, own in zip(file_names(list(texts)), texts.values(), strict=True)}
        )
    elif as_json:
        write(output, msgspec.json.Encoder().encode_lines({"id": id, "text": own} for id, own in texts.items()))
    else:
        write(output, raw_text(collection))


@commands.command()
@click.argument("gold")
@click.option(
    "--command",
    "line",
    required=True,
    metavar="CMD",
    help="Reads text on standard input, or from {input}; prints its tagging, or writes it to {output}.",
)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="RUN",
    help="The run to write: JSON Lines, unless its extension names another format.",
)
@click.option(
    "--all-at-once", is_flag=True, help="Call it once, with the whole text, rather than once for each document."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0),
    default=600,
    metavar="SECONDS",
    help="For each call; 0 for none. [default: 600]",
)
@click.option("--jobs", "-j", type=click.IntRange(1, 256), default=1, metavar="N", help="How many calls run at once.")
@click.option("--resume/--fresh", help="Keep the documents that a failed try had finished. [default: fresh]")
@settings_options(name for name in _EARLY if name not in ("contest", "metadata"))
def tag(
    gold: str, line: str, output: str, all_at_once: bool, timeout: float, jobs: int, resume: bool, **options: Any
) -> None:
    """Feed the text of GOLD to your tagger, and save what comes back, in whatever format, as a run."""
    if Path(output).is_dir():
        raise InputError("this is a folder, and the run is one file", output)
    settings, command = gather(**options), Command(line, timeout)
    collection = reading.read_gold(gold, settings)
    for path in command.named_files():
        note_input(Path(path).stat())
    refuse_inputs(output)
    partial = None if output == PIPE else Path(output).with_name(f".{Path(output).name}.partial")
    if resume and (all_at_once or not partial):
        raise click.UsageError("--resume needs a file for -o, and one call for each document.")
    finished = Finished(partial, command, settings, resume)
    if resume:
        texts = unit_texts(collection)
        kept = len(texts) - len(finished.waiting(texts))
        note(f"Resuming: {kept:,} of {len(texts):,} texts are kept from the last try.")
    if all_at_once:
        with working("Tagging"):
            documents = tag_at_once(collection, command, settings)
    else:
        with progress("Tagging") as advance:
            documents = tag_each(collection, command, settings, jobs, finished, advance)
    lost = [message for each in documents for kind, message in each.faults if kind == "lost-answer"]
    if len(lost) == len(documents) and not lost[0].startswith(EMPTY):
        if partial:
            partial.unlink(missing_ok=True)
        raise InputError(f"none of the tagger's output is in a known format: {lost[0].partition(';')[0]}")
    format = format_for(None, output, "json")
    report_losses(format, write_documents(documents, output, Target(format)))
    if partial:
        partial.unlink(missing_ok=True)
    anomalies = [
        Anomaly(kind, message, Path(output).name, 0, each.id) for each in documents for kind, message in each.faults
    ]
    entities = counted(sum(len(each.entities) for each in documents), "entity", "entities")
    note("\n".join([f"{output}: {entities} in {counted(len(documents), 'text')}", *summary.anomaly_lines(anomalies)]))


@commands.command("draft-mapping")
@click.argument("gold")
@click.argument("run")
@output_option
@settings_options(_EARLY)
def draft_mapping(gold: str, run: str, output: str, **options: Any) -> None:
    """Draft a mapping from the labels of RUN to those of GOLD, for you to edit and pass to --mapping."""
    if output != PIPE and Path(output).is_file():
        raise InputError("already exists, and may hold your edits; remove it, or write to another file", output)
    write(output, drafted_mapping(aligned(extracted(gold, run, gather(**options)))))
