"""Keep the tallies of each document, and sum them: overall, and by category and by the documents' fields."""

from typing import Any

import numpy as np

from harem.base.arrays import numbered
from harem.base.names import fold, spelled
from harem.scoring.advice import advice_on
from harem.scoring.alignment import Alignment, in_document_order
from harem.scoring.fields import GENRE, ID, OF_DOCUMENT, VARIETY, Fields
from harem.scoring.measures.registry import lead_of, measures_of, tallies
from harem.scoring.result import Result
from harem.scoring.scores import Average, Breakdown
from harem.scoring.stages.score_rows import category_rows, document_rows, scores_of, training_rows
from harem.scoring.tally import CORE, Tally, Units
from harem.settings.declared import DEFAULTS, Settings


def score(alignment: Alignment, settings: Settings = DEFAULTS) -> Result:
    header, heads = alignment.header, alignment.texts.heads
    measures = measures_of(header)
    by_document = tallies(alignment, measures, Units.starting_at(alignment.texts.bounds[:-1], alignment))
    fields = Fields(heads)
    by = {field: document_rows(by_document, fields.values(field)) for field in (GENRE, VARIETY)}
    by["category"] = category_rows(alignment)
    for measure in measures:
        by |= measure.breakdowns(alignment)
    if settings.train:
        by["training"] = training_rows(alignment, settings)
    with settings.checking("by"):
        of_fields, asked = _field_breakdowns(fields, settings.by or (), list(by))
    by |= {key: document_rows(by_document, fields.values(field)) for key, field in of_fields.items()}
    return Result(
        gold=header.gold.name,
        run=header.run.name,
        inputs=header.inputs(),
        run_checksum=header.run.checksum,
        signature=header.signature(),
        lead=lead_of(header).name,
        measures=scores_of(by_document),
        macro=_macro(by["category"]),
        by=by,
        fields=list(of_fields),
        asked=asked,
        advice=advice_on(alignment),
        anomalies=in_document_order(alignment.anomalies, alignment.texts),
        documents=dict(zip([head.id for head in heads], _rows_of(by_document), strict=True)),
    )


def _field_breakdowns(fields: Fields, wanted: tuple[str, ...], others: list[str]) -> tuple[dict[str, str], list[str]]:
    """The field behind each further breakdown, and the keys of the wanted ones, as the user named them."""
    taken = {fold(key): key for key in others}

    def key_of(field: str) -> str:
        return OF_DOCUMENT + field if fold(field) in taken else field

    found, asked = {key_of(field): field for field in fields.grouping()}, []
    for name in wanted:
        if fold(name) in taken:
            asked.append(taken[fold(name)])
            continue
        field = fields.find(name) or spelled(name, [*others, *map(key_of, [*fields.of_metadata, ID])], "breakdown")
        key = key_of(field) if fold(name) == fold(key_of(field)) else fold(name)
        found[key] = field
        asked.append(key)
    return found, list(dict.fromkeys(asked))


def _rows_of(by_document: dict[str, Tally]) -> list[dict[str, Any]]:
    """Each document's sums. Many small documents have few distinct ones, and share those."""
    table = np.hstack([tally.core() for tally in by_document.values()]).round(9)
    numbers, rows = numbered(np.ascontiguousarray(table).view(f"V{table.shape[1] * table.itemsize}").ravel().tolist())
    sums = np.frombuffer(b"".join(rows)).reshape(len(rows), len(by_document), len(CORE)).tolist()
    distinct = [dict(zip(by_document, map(tuple, own), strict=True)) for own in sums]
    return [distinct[number] for number in numbers.tolist()]


def _macro(categories: Breakdown) -> dict[str, Average]:
    """Over the categories that the gold has, for the measures that had something to measure."""
    rows = [row for row in categories.values() if row["category"].gold_total]
    averages = {}
    for measure in rows[0] if rows else ():
        scores = [row[measure] for row in rows]
        if any(score.gold_total for score in scores):
            averages[measure] = Average(
                _mean([score.precision for score in scores]),
                _mean([score.recall for score in scores]),
                _mean([score.f for score in scores]),
            )
    return averages


def _mean(ratios: list[float | None]) -> float:
    return round(sum(ratio or 0 for ratio in ratios) / len(ratios), 12)
