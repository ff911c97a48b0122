"""The report on a history: as HTML, Markdown, JUnit XML and plain text."""

from pathlib import Path

from harem.base import tables
from harem.base.files import PathLike, write
from harem.base.tables import markdown, percent
from harem.base.wording import Context, counted, log_tail, plain, plain_lines, ratio_title
from harem.history.store import OVERALL, Record
from harem.report import charts
from harem.report.html import as_html
from harem.report.page import Alert, Block, Listing, Log, Page, Section
from harem.watch.status import Standing, headline, moves, moves_table, overall, passed, reasons, size_of_move

_SPARKS = "▁▂▃▄▅▆▇█"


def write_reports(found: list[Standing], folder: PathLike) -> None:
    write(Path(folder, "watch.html"), as_page(found))
    write(Path(folder, "watch.md"), as_markdown(found))
    write(Path(folder, "junit.xml"), as_junit(found))


def as_text(found: list[Standing], broken: int = 10) -> str:
    parts = []
    for each in found:
        first, *rest = [f"  {line}" for line in each.reasons()] or [""]
        lines = [headline(each.last), first, *log_tail(each.last.log), *rest]  # a log belongs to the first reason
        parts.append("\n".join(map(plain, filter(None, lines))))
        if each.evidence.broken and (each.scored.drops or each.scored.floors):
            parts.append(tables.as_text(each.broken_table(broken)))
    return "\n\n".join(parts)


def _curves(series: list[Record], category: str) -> Block:
    largest = {b.id for _, b in sorted(moves(series), key=lambda pair: -size_of_move(*pair))[:6]}
    moments = [
        charts.Moment(
            Path(each.name).stem if each.name == each.run else each.name.replace("+changes.", "+"),
            each.scores.get(category, {}),
            each.id in largest,
            not passed(each),
        )
        for each in series
    ]
    span = f"{counted(len(series), 'record')}, {series[0].time[:10]} to {series[-1].time[:10]}."
    return charts.curves(
        f"{category or 'Overall'} ({series[-1].measure})",
        moments,
        span if category else f"{span} {series[-1].series.replace('|', ' | ')}",
    )


def _blocks(standing: Standing) -> list[Block]:
    last, evidence = standing.last, standing.evidence
    blocks: list[Block] = [Log("The end of its log", plain_lines(last.log))] if last.log else []
    for number, series in enumerate(standing.series()[:10]):
        if number > 0:
            blocks.append("An earlier gold or other settings, whose scores are not comparable with those above:")
        blocks.append(_curves(series, OVERALL))
        if moves(series):
            blocks.append(moves_table(series))
        dropped = dict.fromkeys(
            drop.category for each in reversed(series) for drop in each.drops if drop.category and not number
        )
        blocks += [_curves(series, category) for category in list(dropped)[:4]]
    if evidence.broken:
        rows: list[list[str | Context]] = [
            [each.at, each.document, each.kind, each.gold_label, each.run_label, Context(*each.context)]
            for each in evidence.broken
        ]
        columns = ("Broke at", "Document", "Class", "Gold label", "Run label", "Context")
        blocks.append(
            Listing(
                last.target,
                standing.broken_title(),
                columns,
                rows,
                evidence.broken_count,
                ("Broke at", "Class", "Gold label"),
            )
        )
    facts = [f"{count:,} × {kind}" for kind, count in last.anomalies.items()]
    steps = [f"{name} {seconds:.1f} s" for name, seconds in last.durations.items()]
    return blocks + [
        f"{title}: {', '.join(own)}." for title, own in (("Anomalies", facts), ("Durations", steps)) if own
    ]


def as_page(found: list[Standing]) -> str:
    alerts = [Alert(headline(each.last), each.reasons(), "good" if passed(each.last) else "bad") for each in found]
    sections = [Section("", alerts), *(Section(each.last.target, _blocks(each)) for each in found)]
    subtitle = (
        f"{counted(len(found), 'target')}, last recorded {max((each.last.time for each in found), default='never')}"
    )
    return as_html(Page(overall(found), subtitle, sections))


def _sparkline(values: list[float]) -> str:
    values = values if len(values) <= 40 else [values[round(n * (len(values) - 1) / 39)] for n in range(40)]
    low, span = min(values), max(max(values) - min(values), 0.01)
    return "".join(_SPARKS[round((value - low) / span * (len(_SPARKS) - 1))] for value in values)


def as_markdown(found: list[Standing]) -> str:
    parts = [f"# {overall(found)}"]
    for each in found:
        parts += [
            f"## {markdown(headline(each.last))}",
            "\n".join(f"- {markdown(line)}" for line in each.reasons()),
        ]
        if each.last.log:
            parts += ["The end of its log:", "\n".join(log_tail(each.last.log))]
        for series in each.series()[:1]:
            values = {
                name: [record.scores[OVERALL][name] or 0 for record in series] for name in series[-1].scores[OVERALL]
            }
            rows: list[list[tables.Cell]] = [
                [ratio_title(name), percent(own[0]), _sparkline(own), percent(own[-1])] for name, own in values.items()
            ]
            shown = [tables.Table("", ("Ratio", "First", counted(len(series), "record"), "Last"), rows)]
            if moves(series):
                shown.append(moves_table(series))
            if each.evidence.broken:
                shown.append(each.broken_table(20))
            parts.append(tables.render(shown, "markdown"))
    return "\n\n".join(filter(None, parts)) + "\n"


def as_junit(found: list[Standing]) -> bytes:
    from lxml import etree

    errors = sum(bool(each.last.failure) for each in found)
    failures = sum(not passed(each.last) for each in found) - errors
    suite = etree.Element("testsuite", name="harem", tests=str(len(found)), failures=str(failures), errors=str(errors))
    for each in found:
        last = each.last
        case = etree.SubElement(
            suite, "testcase", classname="harem", name=plain(last.target), time=f"{sum(last.durations.values()):.3f}"
        )
        if passed(last):
            etree.SubElement(case, "system-out").text = as_text([each])
        else:
            etree.SubElement(
                case, "error" if last.failure else "failure", message=plain(reasons(last)[0])
            ).text = as_text([each], 50)
    root = etree.Element("testsuites")
    root.append(suite)
    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True))
