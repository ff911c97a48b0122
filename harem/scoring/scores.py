"""Scores: of one measure, and of a whole evaluation."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType

from harem.model.documents import Anomaly
from harem.model.metadata import paths_named
from harem.model.source import Account

FORMAT, VERSION = "harem-scores", 1


def unversioned(signature: str) -> str:
    """What must agree for two scores to be comparable."""
    return signature.partition("|version:")[0]


def ratio(part: float, whole: float) -> float | None:
    """Undefined over zero. Rounded past any digit that matters, so that a perfect score is exactly 1."""
    return round(part / whole, 12) + 0.0 if whole > 0 else None


def f_fraction(run_score: Any, run_total: Any, gold_score: Any, gold_total: Any) -> tuple[Any, Any]:
    """The harmonic mean of precision and recall, as a numerator and a denominator: of numbers, or of arrays."""
    return 2 * run_score * gold_score, run_score * gold_total + gold_score * run_total


class Score(Struct):
    precision: float | None
    recall: float | None
    f: float | None
    run_score: float
    run_total: float
    gold_score: float
    gold_total: float
    over_generation: float | None = None
    under_generation: float | None = None
    combined_error: float | UnsetType | None = UNSET
    """Of identification."""
    over_specification: float | UnsetType | None = UNSET
    """Of gender, number and morphology."""
    outcomes: dict[str, float] | UnsetType = UNSET
    interval: dict[str, tuple[float, float] | None] | UnsetType = UNSET
    """The 95% bootstrap intervals of precision, recall and F, where they are asked for."""

    @classmethod
    def of(cls, run_score: float, run_total: float, gold_score: float, gold_total: float) -> "Score":
        f = ratio(*f_fraction(run_score, run_total, gold_score, gold_total))
        f = (f or 0.0) if run_total > 0 or gold_total > 0 else None
        precision, recall = ratio(run_score, run_total), ratio(gold_score, gold_total)
        return cls(
            precision, recall, f, round(run_score, 9), round(run_total, 9), round(gold_score, 9), round(gold_total, 9)
        )


class Average(Struct):
    precision: float | None
    recall: float | None
    f: float | None


Measures = dict[str, Score]
Breakdown = dict[str, Measures]
"""The measures of each genre, or category, or the like."""


class _Breakdowns(dict[str, Breakdown]):
    """A field answers to the last part of its path too."""

    def __missing__(self, name: str) -> Breakdown:
        found = paths_named(str(name), self)
        if len(found) != 1:
            known = ", ".join(found or self)
            raise KeyError(f"{name!r} is not one of {known}; a field with many values must be asked for with by=")
        return self[found[0]]


class Scores(Struct, kw_only=True):
    """What `scores.json` holds."""

    format: str = FORMAT
    version: int = VERSION
    gold: str
    run: str
    inputs: dict[str, Account] = {}
    """What was read of the gold and of the run."""
    run_checksum: str
    signature: str
    """Two results are comparable when this agrees, apart from the version."""
    lead: str
    """The measure that the contest ranks by."""
    measures: Measures
    macro: dict[str, Average]
    """The mean over the gold's categories, in which an undefined ratio counts as 0."""
    by: dict[str, Breakdown]
    """Breakdowns by genre, variety and category, those of the tracks and the mapping, and those by other fields."""
    fields: list[str] = []
    """The keys of `by` that are the documents' other fields."""
    asked: list[str] = []
    """The keys of `by` that the user wants shown."""
    advice: list[str]
    """Why the figures may be unfair to the run, and the option that would be fair."""
    anomalies: list[Anomaly]
    documents: dict[str, dict[str, tuple[float, float, float, float]]]
    """For each document and measure: the run's score and total, then the gold's."""

    def __post_init__(self) -> None:
        self.by = _Breakdowns(self.by)

    def divides_entities(self, key: str) -> bool:
        """Whether there is such a breakdown, and it is not of documents. A field may be called `tag`, say."""
        return key in self.by and key not in ("genre", "variety", *self.fields)
