"""The report on one run."""

from collections import Counter
from collections.abc import Sequence

from harem.base.tables import percent, shown
from harem.base.wording import Context, counted
from harem.explain import statistics
from harem.explain.occurrences import Described, Occurrence, Occurrences
from harem.model.documents import Anomaly
from harem.report import charts, tracks
from harem.report.documents import Viewer
from harem.report.page import Alert, Block, Listing, Matrix, Page, Section, Tile, Tiles, input_lines
from harem.scoring import summary
from harem.scoring.alignment import Alignment
from harem.scoring.result import Result
from harem.scoring.scores import Score

_MOST_ERRORS, _MOST_RIGHT, _MOST_ANOMALIES, _MATRIX = 15_000, 10_000, 5000, 40
OCCURRENCE_COLUMNS = ("Document", "Class", "Gold label", "Run label", "Context", "Extents")


def page(alignment: Alignment, result: Result) -> Page:
    result, found = statistics.with_intervals(result, alignment), Occurrences(alignment)
    viewer, header = Viewer(found), alignment.header
    alerts = [Alert(line) for line in result.advice] + anomaly_alerts(result.anomalies)
    sections = [
        Section("", [_headline(result), *alerts]),
        Section("Scores", _scores(result, alignment)),
        Section("Breakdowns", [block for key in summary.breakdowns(result) for block in _breakdown(result, key)]),
        Section("Errors", _errors(found)),
        Section("Occurrences", [_occurrences(found, viewer)]),
        *([tracks.time_section(alignment, result)] if result.divides_entities("time attribute") else []),
        *([tracks.relations_section(alignment, result)] if result.divides_entities("relation type") else []),
        Section("Documents", [viewer.block()]),
        Section("Anomalies", anomaly_blocks(result.anomalies)),
    ]
    scenario = "all categories" if header.rules.categories == "*" else header.rules.categories
    facts = [
        f"Gold {result.gold}",
        f"contest {header.contest.name}",
        scenario,
        *header.rules.genres,
        *header.rules.varieties,
        *header.rules.conditions(),
    ]
    subtitle = " · ".join([*facts, counted(len(result.documents), "document")] if header.gold.divided else facts)
    filled = [section for section in sections if section.blocks]
    return Page(result.run, subtitle, filled, result.signature, input_lines(result.inputs))


def _tile(label: str, score: Score, ratio: str) -> Tile:
    bounds = score.interval[ratio] if score.interval else None
    return Tile(label, percent(getattr(score, ratio)).text, f"95%: {summary.interval(bounds).text}" if bounds else "")


def _headline(result: Result) -> Tiles:
    scored, lead = summary.scored(result), result.lead
    tiles = [_tile(f"{lead.capitalize()} {name}", scored[lead], name.lower()) for name in ("F", "precision", "recall")]
    others = [name for name in ("identification", "morphology", "time", "relations") if name in scored and name != lead]
    return Tiles([*tiles, *(_tile(f"{name.capitalize()} F", scored[name], "f") for name in others)])


def anomaly_alerts(anomalies: Sequence[Anomaly]) -> list[Alert]:
    table = summary.anomaly_counts(anomalies)
    lines = [f"{shown(count)} × {kind}, first at {place}: {message}" for kind, count, place, message in table.rows[:6]]
    return [Alert(table.title, lines, link="Anomalies")] if anomalies else []


def anomaly_blocks(anomalies: Sequence[Anomaly]) -> list[Block]:
    if not anomalies:
        return []
    counts = Counter((each.kind, each.file) for each in anomalies)
    rarest = sorted(anomalies, key=lambda each: counts[each.kind, each.file])[:_MOST_ANOMALIES]
    rows: list[list[str | float]] = [
        [each.kind, each.file, each.line or "", each.document, each.message] for each in rarest
    ]
    columns = ("Kind", "File", "Line", "Document", "Message")
    return [
        Listing("anomalies", "The rarest kinds first", columns, rows, len(anomalies), ("Kind", "File"), on_paper=10)
    ]


def _scores(result: Result, alignment: Alignment) -> list[Block]:
    note = f"{statistics.METHOD} of the gold's {statistics.unit_name(alignment)}s, seed {statistics.SEED}."
    intervals = [table._replace(note=note) for table in summary.interval_tables(result)]
    return [
        summary.measures_table(result)._replace(title="Every measure, in percent"),
        *intervals,
        *summary.outcome_tables(result),
    ]


def _breakdown(result: Result, key: str) -> list[Block]:
    if key in ("time attribute", "relation type"):
        return []
    table, measure = summary.breakdown_table(result, key), summary.breakdown_measure(result, key)
    if key == "tag" and any(summary.one_sided(row[measure]) for row in result.by[key].values()):
        return [table]
    return [
        charts.score_bars(table.title, {name: row[measure] for name, row in result.by[key].items()}),
        table._replace(title=f"By {key}: the figures"),
    ]


def _errors(found: Occurrences) -> list[Block]:
    note = (
        "Each entity is in one cell: the extra parts of a split count as spurious, and those of a merge as "
        "missing. Shading is the share of the row. In a browser, a cell opens its occurrences."
    )
    matrix = Matrix("Confusion matrix of categories", found.confusion().within(_MATRIX), note, "occurrences")
    return [found.class_table(), matrix, *([found.most_frequent(20)] if found.errors() else [])]


def occurrence_row(each: Described) -> list[str | float | Context]:
    differ = each.run and each.run != (each.gold or each.context.text)
    extents = f"gold: {each.gold or '–'}\nrun: {each.run}" if differ else ""
    return [each.document, each.kind, each.gold_label, each.run_label, each.context, extents]


def _sampled(found: Occurrences) -> list[Occurrence]:
    """All, or the first of each cell of the matrix, so that no cell opens on nothing."""
    if len(found.all) <= _MOST_ERRORS:
        return found.all
    seen, turns = Counter[object](), []
    for each in found.all:
        seen[key := (each.kind, *found.cells(each)[:1])] += 1
        turns.append(seen[key])
    order = sorted(range(len(turns)), key=turns.__getitem__)
    right, wrong = ([n for n in order if (found.all[n].kind == "right") == wanted] for wanted in (True, False))
    return [found.all[n] for n in sorted(right[:_MOST_RIGHT] + wrong[:_MOST_ERRORS])]


def _occurrences(found: Occurrences, viewer: Viewer) -> Listing:
    chosen = _sampled(found)
    return Listing(
        "occurrences",
        "Right and wrong, in context",
        OCCURRENCE_COLUMNS,
        [occurrence_row(found.described(each)) for each in chosen],
        len(found.all),
        ("Class", "Gold label", "Run label"),
        [found.cells(each) for each in chosen],
        [viewer.place(found.span(each)[0]) for each in chosen],
        opens_on_errors=True,
    )
