"""Commands that tune a chunker's features and combine runs."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict, replace

from harem.base.errors import InputError
from harem.base.tables import Cell, Table, amount, change, percent
from harem.base.wording import excerpt
from harem.cli.options import READING, json_option, output_option, scheme_option, settings_options
from harem.cli.printing import note, print_json, print_tables, report_losses, say_what_was_read
from harem.cli.progress import progress, working
from harem.formats import reading
from harem.formats.dialect import Target
from harem.formats.writing import format_for, write_documents
from harem.scoring import summary
from harem.settings.declared import gather, listed
from harem.tuning.chunkers import Chunker
from harem.tuning.data import Chunked
from harem.tuning.macro_file import MacroFile
from harem.tuning.macros import Macro, Work
from harem.tuning.search import Search, Split
from harem.tuning.session import Session
from harem.tuning.tuner import Figures, Tuner
from harem.tuning.vote import voted
from harem.tuning.wordnet import find

_UNIGRAM_WEIGHTS = {"both": 0.5, "bigram": 0.0, "unigram": 1.0}
_TITLES = {"train": "F, cross-validated on the training set", "test": "F on the test set"}

commands = click.Group()


@commands.command()
@click.argument("train")
@click.option("--test", metavar="FILE", help="Used only for the final figures and the export.")
@click.option("--chunk", metavar="NAMES", help="Keep only these kinds of chunk, as in NP. [default: all]")
@click.option("--feature", metavar="NAME|N", help="The column to tune. [default: the first with tags]")
@click.option("--column", metavar="NAME|N", help="The column of chunk tags. [default: the last with tags]")
@settings_options(["encoding"], filter=False)
@click.option("--splits", type=click.IntRange(0), default=0, metavar="N", help="Search greedily for up to N splits.")
@click.option(
    "--for",
    "aim",
    type=click.Choice(list(_UNIGRAM_WEIGHTS)),
    default="both",
    help="The chunker whose F the search raises. [default: both]",
)
@click.option(
    "--macros",
    metavar="FILE",
    help="Start from these macros. With --serve, work is saved there. [default: TRAIN's name + .macros.toml]",
)
@click.option(
    "--chunker",
    "chunkers",
    multiple=True,
    metavar="KIND[:SCHEME][:pos]",
    help="Also test unigram, bigram, trigram or crf, on IOB1, IOB2, IOE1, IOE2 or O+C; :pos specialises the "
    "labels. Three or more also vote.",
)
@click.option(
    "--wordnet",
    metavar="DIR",
    envvar="WNSEARCHDIR",
    help="WordNet's database files, for splits by synset. The page also looks in /usr/share/wordnet.",
)
@click.option("--out", metavar="DIR", help="Export both sets, the macros and the chunkers' runs there.")
@click.option("--serve", is_flag=True, help="Tune in the browser.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, help="For --serve; 0 takes a free one. [default: 8765]"
)
@json_option
def tune(
    train: str,
    test: str | None,
    chunk: str | None,
    feature: str | None,
    column: str | None,
    encoding: str | None,
    splits: int,
    aim: str,
    macros: str | None,
    chunkers: list[str],
    wordnet: str | None,
    out: str | None,
    serve: bool,
    port: int,
    as_json: bool,
) -> None:
    """Improve a chunker by splitting the tags of TRAIN that hide different behaviour."""
    more = [Chunker.parse(each) for each in chunkers]
    if serve and (splits or more):
        raise click.UsageError("--splits and --chunker do not go with --serve.")
    if more and not test:
        raise click.UsageError("--chunker needs --test.")
    path = Path(macros or f"{Path(train).stem}.macros.toml")
    # The page makes its file if there is none; a search reads one only when it is named.
    resumes = path.exists() if serve else bool(macros)
    source = MacroFile(path) if resumes else None
    work = source.known.work if source else Work()
    train_set, test_set = _read_sets(train, test, feature, column, listed(chunk), encoding)
    tuner = Tuner(train_set, test_set, find(wordnet), work.language)
    if serve:
        _serve(tuner, work, path, Path(out or "tuned"), port)
        return

    tuner.splitter.check(work.macros, path)
    if out:
        tuner.check_export(Path(out))
    # The same command gives the same splits on every machine, so synsets take part only when asked for.
    found = _search(tuner, work.macros, splits, aim, synsets=bool(wordnet))
    work = replace(work, macros=[*work.macros, *(each.macro for each in found)])
    with progress("Testing") as advance:
        figures = {"train": tuner.cross_validated(work.macros), "test": tuner.final(work.macros, more, advance)}
    if out:
        tuner.export(work, Path(out), source)
    if as_json:
        print_json({"inputs": tuner.inputs, "splits": _with_gains(work.macros, found), **figures})
    else:
        say_what_was_read(tuner.inputs)
        tables = [_splits_table(found), *(_figures_table(_TITLES[name], figures[name]) for name in figures)]
        print_tables([table for table in tables if table.rows])


def _read_sets(
    train: str, test: str | None, feature: str | None, column: str | None, kinds: list[str], encoding: str | None
) -> tuple[Chunked, Chunked | None]:
    train_set = Chunked(train, feature, column, kinds, encoding)
    test_set = Chunked(test, feature, column, kinds, encoding) if test else None
    train_set.check(kinds)
    return train_set, test_set


def _search(tuner: Tuner, macros: list[Macro], count: int, aim: str, synsets: bool) -> list[Split]:
    if not count:
        return []
    with progress("Searching") as advance:
        return Search(tuner.splitter, tuner.ngrams, _UNIGRAM_WEIGHTS[aim], synsets).greedy(macros, count, advance)


def _with_gains(macros: list[Macro], found: list[Split]) -> list[dict[str, Any]]:
    """Only the macros that this search found have a gain."""
    gains = {split.macro: split.gain for split in found}
    return [asdict(macro) | {"gain": gains.get(macro)} for macro in macros]


def _splits_table(found: list[Split]) -> Table:
    rows: list[list[Cell]] = [
        [macro.name, macro.by, excerpt(macro.match, 50), macro.tag, amount(tokens), change(gain)]
        for macro, tokens, gain in found
    ]
    return Table("Splits, in the order found", ("Macro", "By", "Matches", "Within", "Tokens", "Gain"), rows)


def _figures_table(title: str, figures: dict[str, Figures]) -> Table:
    rows: list[list[Cell]] = [
        [name, percent(each.before), percent(each.after), change((each.after or 0) - (each.before or 0))]
        for name, each in figures.items()
    ]
    return Table(title, ("Chunker", "Before", "After", "Change"), rows)


def _serve(tuner: Tuner, work: Work, path: Path, out: Path, port: int) -> None:
    try:
        from harem.tuning.server import server_for
    except ImportError:
        raise InputError("--serve needs harem's extra `tune`; `make install` adds it") from None
    tuner.check_export(out)
    server = server_for(Session(tuner, work, path, out), port)
    say_what_was_read(tuner.inputs, aside=True)
    click.echo(
        f"Open http://127.0.0.1:{server.port}/ in your browser. Work is saved in {path}; Ctrl-C stops the server."
    )
    server.serve_forever()


@commands.command()
@click.argument("runs", nargs=-1, required=True)
@output_option
@click.option(
    "--to",
    metavar="FORMAT",
    help="harem2, harem1, columns, brat or json. [default: by -o's extension, or the first run's]",
)
@scheme_option
@settings_options((name for name in READING if name not in ("scheme", "gold_format", "metadata")), filter=False)
def vote(runs: list[str], output: str, to: str | None, written_scheme: str, **options: Any) -> None:
    """Combine RUNS, in any schemes and formats: an entity stays if most of them have it. The first breaks ties."""
    with working("Voting"):
        combined, anomalies = voted([reading.read_run(run, None, gather(**options)) for run in runs])
    own = combined.source.format
    format = format_for(to, output, own if own in ("columns", "harem1", "harem2") else "json")
    report_losses(
        format, write_documents(combined.documents(), output, Target(format, written_scheme, combined.source.tokenised))
    )
    if anomalies:
        note("\n".join(summary.anomaly_lines(anomalies)))
