"""The audit of a tagged corpus: cross-validate a tagger, and see where it and the corpus disagree."""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from harem.analysers.learning.trigram import Spelling, Trigram
from harem.audit.consistency import Suspect, inconsistent_entities
from harem.audit.entity_suspects import entity_suspects
from harem.audit.entity_tags import EntityTags, mark_entities
from harem.audit.external import External
from harem.audit.lexicon import Coverage, Lexicon
from harem.audit.suspects import ranked
from harem.base.arrays import Bools, Floats, Ints, ints
from harem.base.files import PathLike, read_bytes, unix_lines
from harem.base.garbled import sound_text
from harem.base.tables import Cell, Figure, Table, amount, percent
from harem.formats import reading
from harem.formats.columns.writing import written
from harem.formats.dialect import Losses, Target
from harem.formats.file import read_data
from harem.formats.registry import DIALECTS, format_of
from harem.formats.request import Request
from harem.formats.tagged import Tagged
from harem.model.source import Account, TagAccount
from harem.scoring.confusion import Confusion
from harem.scoring.scores import ratio
from harem.settings.declared import Settings

MOST_SUSPECTS = 20_000
_COLUMN_FORMATS = {"", *(dialect.name for dialect in DIALECTS if dialect.format == "columns")}


class TokenError(Struct):
    token: str
    tag: str
    predicted: str
    count: int


class Share(Struct):
    tokens: int
    accuracy: float | None


class Audit(Struct):
    inputs: dict[str, Account | TagAccount]
    corpus: str
    column: str
    """The name or number of the one that was audited; empty if the corpus is not a column file."""
    tagger: str
    folds: int
    tokens: int
    accuracy: float | None
    known: Share
    unknown: Share
    """Words that the fold's training data lacks."""
    confusion: dict[str, dict[str, int]]
    frequent_errors: list[TokenError]
    suspects: list[Suspect]
    """Of tokens, in a column file; of entities otherwise."""
    entities: list[Suspect]
    lexicon: Coverage | None

    @property
    def subject(self) -> str:
        return f"{self.corpus}, column {self.column}" if self.column else self.corpus

    def accuracy_table(self) -> Table:
        shares = {"all": Share(self.tokens, self.accuracy), "known": self.known, "unknown": self.unknown}
        rows: list[list[Cell]] = [[name, amount(own.tokens), percent(own.accuracy)] for name, own in shares.items()]
        return Table(f"{self.subject}: {self.folds} folds of {self.tagger}", ("Words", "Tokens", "Accuracy"), rows)

    def matrix(self) -> Confusion:
        counts = Counter({(tag, other): count for tag, row in self.confusion.items() for other, count in row.items()})
        return Confusion.of(counts, "Corpus \\ tagger")

    def error_table(self, limit: int) -> Table:
        rows: list[list[Cell]] = [
            [amount(each.count), each.token, each.tag, each.predicted] for each in self.frequent_errors[: limit or None]
        ]
        return Table("Most frequent errors, by token", ("Count", "Token", "Corpus", "Tagger"), rows)

    def lists(self) -> dict[str, list[Suspect]]:
        """The suspects under their titles."""
        of_tokens = {} if self.suspects is self.entities else {"Probable annotation errors": self.suspects}
        return of_tokens | (
            {"Entities labelled differently in like contexts": self.entities} if self.entities or not of_tokens else {}
        )


def suspect_table(title: str, suspects: list[Suspect], limit: int) -> Table:
    rows: list[list[Cell]] = [
        [
            Figure(each.line, str(each.line)),
            each.tag,
            each.suggestion,
            Figure(each.score, f"{each.score:.1f}"),
            str(each.context.narrowed(35)),
        ]
        for each in suspects[: limit or None]
    ]
    return Table(f"{title}: {len(suspects):,}", ("Line", "Tag", "Suggested", "Score", "Context"), rows)


class Plan(NamedTuple):
    folds: int = 10
    lexicon: Lexicon | None = None
    constrained: bool = False
    """Whether the tagger is held to the dictionary's tags."""
    external: External | None = None
    advance: Callable[[int, int], None] = lambda done, total: None


class _Validated(NamedTuple):
    predicted: Ints
    names: list[str]
    """The corpus's tags, then any that only the user's tagger gives."""
    suggestion: Ints
    margin: Floats
    known: Bools


def cross_validated(corpus: Tagged, plan: Plan) -> _Validated:
    size, spelling, fold = len(corpus), Spelling(corpus.words), corpus.fold_of_tokens(plan.folds)
    allowed = plan.lexicon.allowed(corpus) if plan.lexicon and plan.constrained else None
    predicted, suggestion, margin, known = (
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size),
        np.zeros(size, bool),
    )
    names = {name: place for place, name in enumerate(corpus.tags)}
    for number in range(plan.folds):
        training, testing = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
        tagger = Trigram(
            spelling, corpus.word[training], corpus.tag[training], corpus.part(training), len(corpus.tags), allowed
        )
        given, theirs, rivals = corpus.tag[testing], None, None
        if plan.external:  # it gives no margin, so ours weighs its suggestions
            theirs = ints(
                names.setdefault(name, len(names)) for name in plan.external.tags(corpus, training, testing, number + 1)
            )
            rivals = np.where(theirs < len(corpus.tags), theirs, given)
        ours, suggestion[testing], margin[testing] = tagger.reviewed(
            corpus.word[testing], corpus.part(testing), given, rivals
        )
        predicted[testing] = ours if theirs is None else theirs
        known[testing] = tagger.frequency[corpus.word[testing]] > 0
        plan.advance(number + 1, plan.folds)
    return _Validated(predicted, list(names), suggestion, margin, known)


def audited(path: PathLike, settings: Settings, plan: Plan) -> tuple[Audit, list[Suspect]]:
    """The audit, and the rows of its sheet: whole entities, where the corpus has entities."""
    data = None if os.path.isdir(path) else read_bytes(path)
    if data is not None and _is_columns(data, path, settings):
        corpus = Tagged(path, settings, data)
        done = cross_validated(corpus, plan)
        found = _audit_of(corpus, plan, done)
        if not mark_entities(tags := corpus.tag_of_each_token()):
            return found, found.suspects
        found.entities, rows = entity_suspects(EntityTags(corpus, tags), *_proposal(corpus, done))
        return found, rows[:MOST_SUSPECTS]
    collection = (
        reading.read_gold(path, settings)
        if data is None
        else read_data(data, Request(Path(path).name, settings, "gold", path=path))
    )
    tokens = written(collection.documents(), Target("columns", tokenised=collection.source.tokenised), Losses())
    corpus = Tagged(path, data=tokens.encode(), needs_tags=False)
    found = _audit_of(corpus, plan, cross_validated(corpus, plan))
    found.inputs, found.column = {"corpus": collection.source.account or Account()}, ""
    found.suspects = found.entities = inconsistent_entities(collection)
    return found, found.suspects


def _proposal(corpus: Tagged, done: _Validated) -> tuple[list[str], Floats]:
    """For each token, the tagger's tag and, if it is a suspect, its score."""
    tokens, ranking = ranked(corpus, done.suggestion, done.margin)
    scores = np.zeros(len(corpus))
    scores[tokens] = ranking
    # The likeliest sequence keeps entities whole, which suggestions for single tokens do not.
    proposed = np.where(done.predicted < len(corpus.tags), done.predicted, corpus.tag)
    proposed = np.where((scores > 0) & (proposed == corpus.tag), done.suggestion, proposed)
    return [corpus.tags[number] for number in proposed.tolist()], scores


def _is_columns(data: bytes, path: PathLike, settings: Settings) -> bool:
    text = sound_text(data, settings.gold_encoding or settings.encoding or "", path, "--encoding").text
    return (settings.gold_format or format_of(unix_lines(text), settings)).lower() in _COLUMN_FORMATS


def _audit_of(corpus: Tagged, plan: Plan, done: _Validated) -> Audit:
    right, width = done.predicted == corpus.tag, len(done.names)
    cells = np.bincount(corpus.tag * width + done.predicted).tolist()
    confusion = Counter(
        {(done.names[cell // width], done.names[cell % width]): count for cell, count in enumerate(cells) if count}
    )
    errors = Counter(
        zip(*(column[~right].tolist() for column in (corpus.word, corpus.tag, done.predicted)), strict=True)
    )
    tokens, scores = (column[:MOST_SUSPECTS].tolist() for column in ranked(corpus, done.suggestion, done.margin))
    suspects = [
        Suspect(
            corpus.name,
            int(corpus.line[n]),
            corpus.words[corpus.word[n]],
            corpus.tags[corpus.tag[n]],
            corpus.tags[done.suggestion[n]],
            round(score, 2),
            corpus.context(n),
        )
        for n, score in zip(tokens, scores, strict=True)
    ]
    whole, known, unknown = (
        Share(len(own), ratio(int(own.sum()), len(own))) for own in (right, right[done.known], right[~done.known])
    )
    if plan.external:
        tagger_name = "your tagger"
    elif plan.constrained:
        tagger_name = "the trigram tagger, held to the dictionary"
    else:
        tagger_name = "the trigram tagger"
    return Audit(
        {"corpus": corpus.account},
        corpus.name,
        corpus.layer.name,
        tagger_name,
        plan.folds,
        len(corpus),
        whole.accuracy,
        known,
        unknown,
        Confusion.of(confusion, "").nested(),
        [
            TokenError(corpus.words[word], done.names[tag], done.names[other], count)
            for (word, tag, other), count in errors.most_common(500)
        ],
        suspects,
        [],
        plan.lexicon.coverage(corpus) if plan.lexicon else None,
    )
