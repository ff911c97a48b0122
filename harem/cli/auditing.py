"""Commands that score word tags, audit a corpus and correct it."""

from pathlib import Path
from typing import Any

import click

from harem.audit import report as audit_report
from harem.audit.correction import audited_column, corrections, read_suspects
from harem.audit.cross_validation import Plan, audited, suspect_table
from harem.audit.entity_tags import EntityTags, Notation, mark_entities
from harem.audit.external import External
from harem.audit.lexicon import Lexicon
from harem.audit.mending import applied
from harem.audit.regrouping import regroup, tokenisation
from harem.audit.rules import by_rules, read_rules
from harem.base.files import PIPE, write
from harem.base.shell import Command
from harem.base.wording import counted
from harem.cli.options import READING, format_option, json_option, limit_option, settings_options
from harem.cli.printing import note, print_json, print_tables, say_what_was_read
from harem.cli.progress import progress, working
from harem.formats.copy import Copy
from harem.formats.tagged import Tagged
from harem.history.secrets import without_secrets
from harem.history.store import OVERALL, Evidence, Record, opened, timestamp
from harem.scoring import summary
from harem.scoring.accuracy import word_accuracy
from harem.settings.declared import gather

_column = click.option(
    "--column", metavar="NAME|N", help="The tag column. [default: the dialect's, else the last with tags]"
)

commands = click.Group()


@commands.command()
@click.argument("gold")
@click.argument("run")
@_column
@click.option("--gold-column", metavar="NAME|N", help="The gold's alone.")
@click.option("--run-column", metavar="NAME|N", help="The run's alone.")
@settings_options(("encoding", "gold_encoding", "run_encoding"), filter=False)
@limit_option(20, "kinds of tokenisation difference")
@json_option
@format_option
def accuracy(gold: str, run: str, limit: int, as_json: bool, format: str, **options: Any) -> None:
    """Score the word tags of RUN against GOLD, both column files, however each cuts its tokens."""
    settings = gather(**options)
    with working("Aligning"):
        gold_words = Tagged(gold, settings, role="gold")
        found = word_accuracy(gold_words, Tagged(run, settings, role="run", gold=gold_words))
    if as_json:
        print_json(found)
    else:
        # Any other format is for a program, which expects only tables.
        say_what_was_read(found.inputs, aside=format != "text")
        print_tables(found.tables(limit), format)
        if found.anomalies:
            note("\n".join(["", *summary.anomaly_lines(found.anomalies)]))


@commands.command()
@click.argument("corpus")
@click.argument("more", nargs=-1, metavar="")
@_column
@click.option("--folds", type=click.IntRange(2, 1000), default=10, help="[default: 10]")
@click.option(
    "--lexicon", multiple=True, metavar="FILE...", help="A full-form dictionary: the form first, the tag last."
)
@click.option("--constrain", is_flag=True, help="Hold the tagger to the dictionary's tags.")
@click.option("--train-command", metavar="CMD", help="Trains your tagger on {train}, into {model}.")
@click.option("--tag-command", metavar="CMD", help="Tags {input} or standard input with {model}, a token to a line.")
@click.option(
    "--timeout", type=click.FloatRange(0), default=3600, metavar="SECONDS", help="For each command. [default: 3600]"
)
@click.option("--out", metavar="DIR", help="Write the report, suspects.tsv and any proposed additions there.")
@click.option("--history", metavar="FILE", help="Record the accuracy in a history.")
@click.option("--target", metavar="NAME", help="Its curve in the history. [default: the corpus's name]")
@limit_option(15, "rows of each list")
@json_option
@settings_options((name for name in READING if name not in ("column", "metadata")), filter=False)
def audit(
    corpus: str,
    more: list[str],
    folds: int,
    lexicon: list[str],
    constrain: bool,
    train_command: str | None,
    tag_command: str | None,
    timeout: float,
    out: str | None,
    history: str | None,
    target: str | None,
    limit: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Cross-validate a tagger on CORPUS, and rank the places where the corpus is probably wrong."""
    if (more or constrain) and not lexicon:
        raise click.UsageError(
            "--constrain needs --lexicon."
            if constrain
            else "One corpus at a time; a dictionary's files follow --lexicon."
        )
    if bool(train_command) != bool(tag_command):
        raise click.UsageError("--train-command and --tag-command go together.")
    dictionary = Lexicon([*lexicon, *more]) if lexicon else None
    external = (
        External(Command(train_command, timeout), Command(tag_command, timeout))
        if train_command and tag_command
        else None
    )
    with progress("Folds") as advance:
        found, rows = audited(corpus, gather(**options), Plan(folds, dictionary, constrain, external, advance))
    if out:
        for path in audit_report.write_audit(found, rows, dictionary, Path(out)):
            note(f"Wrote {path}")
    if history:
        column = options["gold_column"] or options["column"] or "default"
        signature = f"audit|tagger:{without_secrets(tag_command or found.tagger)}|folds:{folds}|column:{column}"
        record = Record(
            time=timestamp(), target=target or f"audit of {found.corpus}", signature=signature, measure="accuracy"
        )
        record.scores = {OVERALL: {"accuracy": found.accuracy}}
        with opened(history, create=True) as kept, kept.writing():
            kept.add(record, Evidence())
    if as_json:
        print_json(found)
        return
    say_what_was_read(found.inputs)
    lists = [suspect_table(title, suspects, limit) for title, suspects in found.lists().items()]
    print_tables(
        [
            found.accuracy_table(),
            found.error_table(limit),
            *lists,
            *(found.lexicon.tables(limit) if found.lexicon else []),
        ]
    )
    for line in audit_report.warnings(found):
        note(f"\n{line}")


@commands.command()
@click.argument("corpus")
@click.argument("sheet", required=False, metavar="[SUSPECTS.tsv]")
@click.option("-o", "--output", default=PIPE, metavar="FILE", help="The corrected copy. [default: standard output]")
@_column
@click.option("--encoding", metavar="NAME", help="The corpus's, which the copy keeps. [default: from its content]")
@click.option(
    "--accept-all",
    is_flag=True,
    help="Take the suggestion of every row with no correction. Delete the wrong ones first.",
)
@click.option("--rules", metavar="FILE", help="A sheet with the columns word, tag and new, for the whole corpus.")
@click.option("--map", "table", metavar="FILE", help="A table from one tag set to another, in the same columns.")
@click.option("--reverse", is_flag=True, help="Undo the table given with --map.")
@click.option("--retokenise", metavar="FILE", help="Regroup the tokens as this file has them, one to a line.")
def correct(
    corpus: str,
    sheet: str | None,
    output: str,
    column: str | None,
    encoding: str | None,
    accept_all: bool,
    rules: str | None,
    table: str | None,
    reverse: bool,
    retokenise: str | None,
) -> None:
    """Write a copy of CORPUS with corrections, then rules, then a table of tags, then another tokenisation applied."""
    if not (sheet or rules or table or retokenise) or (reverse and not table):
        raise click.UsageError(
            "--reverse needs --map." if reverse else "Give a sheet of suspects, --rules, --map or --retokenise."
        )
    suspects = read_suspects(sheet, encoding) if sheet else [[]]
    source = Tagged(corpus, gather(column=column or audited_column(suspects[0]), encoding=encoding))
    tags, remarks = source.tag_of_each_token(), []
    if sheet:
        changes = corrections(source, suspects, sheet, accept_all)
        tags = applied(source, tags, changes)
        if not changes.particular:
            remarks.append("the sheet's column correction is blank")
        if unseen := _unseen(source, tags):
            remarks.append(f"tags that the corpus did not have: {' '.join(unseen)}")
    if rules:
        changes, idle = by_rules(source, read_rules(rules, source), tags)
        tags = applied(source, tags, changes)
        if idle:
            remarks.append(f"{counted(len(idle), 'rule')} matched nothing, the first on line {idle[0].line}")
            remarks.append("a rule has one token and its tag as the corpus writes it")
    if table:
        tags = applied(source, tags, by_rules(source, read_rules(table, source, reverse), tags)[0], translating=True)
    if mark_entities(tags) and (faults := source.line[EntityTags(source, tags).faults]).size:
        entities = counted(len(faults), "entity", "entities")
        remarks.append(f"{entities} left ill-formed as in the corpus, the first on line {faults[0]}")
    copy = Copy(source)
    done = [f"{counted(copy.retag(tags), 'tag')} changed"]
    if retokenise:
        groups, left = regroup(copy, tokenisation(retokenise, encoding), tags)
        done.append(f"{counted(groups, 'group')} of tokens regrouped")
        if left:
            done.append(f"{left:,} left as they were, since an entity begins or ends inside")
    write(output, copy.data())
    say_what_was_read({"corpus": source.account}, aside=True)
    note("; ".join(done + remarks))


def _unseen(corpus: Tagged, tags: list[str]) -> list[str]:
    """New tags, which may be slips of the hand. Another letter on a known label is none."""
    unseen = set(tags) - set(corpus.tags)
    if unseen and mark_entities(old := corpus.tag_of_each_token()):
        notation = Notation(old)
        labels = {"", *(tag.label for tag in notation.read_all(corpus.tags))}
        unseen = {tag for tag in unseen if notation.read(tag).label not in labels}
    return sorted(unseen)
