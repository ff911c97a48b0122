"""A result as tables, for the terminal, notebooks, papers and reports."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Protocol

from harem.base import tables
from harem.base.tables import Cell, Figure, Table, amount, percent
from harem.base.wording import counted, plain
from harem.model.documents import Anomaly
from harem.model.source import account_lines
from harem.scoring.scores import Score, Scores

RATIOS = ("Precision", "Recall", "F")
_OF_MAPPING = ("tag", "group")
"""The breakdowns under a label mapping, where the gold and the run each have a score of their own."""


class HasRatios(Protocol):
    @property
    def precision(self) -> float | None: ...
    @property
    def recall(self) -> float | None: ...
    @property
    def f(self) -> float | None: ...


def ratios(score: HasRatios) -> list[Cell]:
    return [percent(score.precision), percent(score.recall), percent(score.f)]


def scored(result: Scores) -> dict[str, Score]:
    """The measures that had something to measure."""
    return {name: score for name, score in result.measures.items() if score.f is not None or name == result.lead}


def measures_table(result: Scores) -> Table:
    rows = [
        [
            name,
            *ratios(score),
            percent(score.over_generation),
            percent(score.under_generation),
            amount(score.gold_total),
            amount(score.run_total),
        ]
        for name, score in scored(result).items()
    ]
    return Table("", ("Measure", *RATIOS, "Over-gen.", "Under-gen.", "Gold total", "Run total"), rows)


def interval(bounds: tuple[float, float] | None) -> Figure:
    if bounds is None:
        return Figure(None, "–")
    low, high = 100 * bounds[0], 100 * bounds[1]
    return Figure(f"{low:.2f} to {high:.2f}", f"{low:.1f}–{high:.1f}")


def interval_tables(result: Scores) -> list[Table]:
    rows: list[list[Cell]] = [
        [name, *map(interval, score.interval.values())] for name, score in scored(result).items() if score.interval
    ]
    return [Table("95% bootstrap intervals", ("Measure", *RATIOS), rows)] if rows else []


def outcome_tables(result: Scores) -> list[Table]:
    """Identification's verdicts, and the outcomes of the morphological measures."""
    scores = scored(result)
    errors = {name: score.combined_error for name, score in scores.items()}
    over_specification = {name: score.over_specification for name, score in scores.items()}
    return [
        *_outcome_table("Identification", scores, "Combined error", errors),
        *_outcome_table("Gender and number", scores, "Over-spec.", over_specification),
    ]


def _outcome_table(title: str, scores: dict[str, Score], heading: str, rates: Mapping[str, object]) -> list[Table]:
    """A table of the measures that have a rate for the last column, if any has."""
    columns: tuple[str, ...] = ()
    rows: list[list[Cell]] = []
    for name, rate in rates.items():
        outcomes = scores[name].outcomes
        if isinstance(rate, float) and isinstance(outcomes, dict):
            columns = columns or ("Measure", *map(str.capitalize, outcomes), heading)
            rows.append([name, *map(amount, outcomes.values()), percent(rate)])
    return [Table(title, columns, rows)] if rows else []


def breakdown_measure(result: Scores, key: str) -> str:
    """The measure that a breakdown shows: the lead, where its rows have it."""
    first_row = next(iter(result.by[key].values()), {})
    for name in (result.lead, "combined", *first_row):
        if name in first_row:
            return name
    return result.lead


def one_sided(score: Score) -> bool:
    """Under a mapping, a tag that only one side uses has a precision or a recall, and no F worth showing."""
    return not (score.gold_total and score.run_total)


def breakdown_table(result: Scores, key: str) -> Table:
    measure = breakdown_measure(result, key)
    # The totals of `combined` are points, and the table counts entities.
    counting_measure = "category" if measure == "combined" else measure
    columns = [key.capitalize(), *RATIOS, "Gold", "Run"]
    of_mapping = key in _OF_MAPPING and result.divides_entities(key)
    if of_mapping:
        columns += ["Gold right", "Run right"]
    rows = []
    for name, scores in result.by[key].items():
        precision, recall, f = ratios(scores[measure])
        counts = scores[counting_measure]
        amounts = [counts.gold_total, counts.run_total]
        if of_mapping:
            amounts += [counts.gold_score, counts.run_score]
            if one_sided(scores[measure]):
                f = percent(None)
        rows.append([name, precision, recall, f, *map(amount, amounts)])
    if key == "category" and measure == "category" and measure in result.macro:
        whole = result.measures[measure]
        totals = [amount(whole.gold_total), amount(whole.run_total)]
        rows.append(["micro average", *ratios(whole), *totals])
        rows.append(["macro average", *ratios(result.macro[measure]), *totals])
    return Table(f"By {key} ({measure})", tuple(columns), rows)


def breakdowns(result: Scores) -> list[str]:
    """Those that say something: not a lone genre, a repeat, nor categories that a mapping has overtaken."""
    keys = [key for key, rows in result.by.items() if result.divides_entities(key) and rows]
    if result.divides_entities("tag"):
        keys = [key for key in keys if key != "category"]
    for key, rows in result.by.items():
        is_repeat = key in result.fields and any(rows == result.by[other] for other in keys)
        if not result.divides_entities(key) and len(rows) > 1 and not is_repeat:
            keys.append(key)
    return keys


def place_of(anomaly: Anomaly) -> str:
    place = f"{anomaly.file}:{anomaly.line}" if anomaly.line else anomaly.file
    document = f"({anomaly.document})" if anomaly.document else ""
    return " ".join(filter(None, [place, document]))


def anomaly_counts(anomalies: Sequence[Anomaly]) -> Table:
    """Each kind of anomaly in each file, with its first case."""
    counts = Counter((anomaly.kind, anomaly.file) for anomaly in anomalies)
    firsts = {(anomaly.kind, anomaly.file): anomaly for anomaly in reversed(anomalies)}
    rows: list[list[Cell]] = []
    for (kind, file), count in counts.most_common():
        first = firsts[kind, file]
        rows.append([kind, amount(count), place_of(first), first.message])
    return Table(counted(len(anomalies), "anomaly", "anomalies"), ("Kind", "Count", "First at", "Message"), rows)


def anomaly_brief(anomalies: Sequence[Anomaly]) -> list[str]:
    """One line that names no file, if there are any."""
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(each.kind for each in anomalies).most_common())
    return [f"{counted(len(anomalies), 'anomaly', 'anomalies')} ({kinds})"] if anomalies else []


def anomaly_lines(anomalies: Sequence[Anomaly], most: int = 12) -> list[str]:
    if not anomalies:
        return []
    table = anomaly_counts(anomalies)
    lines = [f"{table.title}:"]
    for row in table.rows[:most]:
        kind, count, place, message = map(tables.shown, row)
        if count == "1":
            lines.append(f"  {kind} at {place}:")
        else:
            lines.append(f"  {count} × {kind}, first at {place}:")
        lines.append(f"      {message}")
    if len(table.rows) > most:
        lines.append(f"  and {len(table.rows) - most:,} more kinds or files")
    return lines


def tables_of(result: Scores, by: Iterable[str] = ()) -> list[Table]:
    keys = list(by) or result.asked or list(filter(result.divides_entities, breakdowns(result)))
    return [
        measures_table(result),
        *(breakdown_table(result, key) for key in keys if result.by[key]),
        *interval_tables(result),
    ]


def as_text(result: Scores, by: Iterable[str] = ()) -> str:
    first, *others = tables_of(result, by)
    notes = "\n".join(plain(f"Note: {advice}") for advice in result.advice)
    body = tables.render([first, *outcome_tables(result), *others])
    title = "\n".join([plain(f"{result.run} against {result.gold}"), *account_lines(result.inputs)])
    parts = [title, notes, body, "\n".join(anomaly_lines(result.anomalies)), plain(result.signature)]
    return "\n\n".join(filter(None, parts))


def as_html(result: Scores) -> str:
    notes = "".join(f"<p>{escape(line)}</p>" for line in (*account_lines(result.inputs), *result.advice))
    shown = tables_of(result)
    if result.anomalies:
        shown.append(anomaly_counts(result.anomalies))
    return notes + "".join(map(tables.as_html, shown)) + f"<p><code>{escape(result.signature)}</code></p>"
