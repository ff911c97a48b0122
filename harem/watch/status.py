"""Where each target stands, in words and tables that every form of the report shares."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from harem.base.tables import Cell, Figure, Table, change, percent
from harem.base.wording import Context, counted, excerpt, ratio_title
from harem.explain.statistics import LEVEL, RATIOS, show_p
from harem.history.store import ERROR, OK, OVERALL, Drop, Evidence, History, Record
from harem.watch.blame import distinct_names
from harem.watch.verdict import label

_NOTICEABLE, _MOST_MOVES = 0.0005, 25


def passed(record: Record) -> bool:
    """A drop or a new curve can be accepted afterwards; a failed step or a floor cannot."""
    return record.status == OK or (record.accepted and not record.floors)


def status_of(record: Record) -> str:
    return OK if passed(record) else ERROR


def commit_of(record: Record, name: str = "") -> str:
    name = name or record.name
    return f"{name} ({excerpt(record.subject, 60)})" if record.subject else name


def reasons(record: Record) -> list[str]:
    lines = [record.failure] if record.failure else []
    lines += record.floors
    if record.uncompared and record.accepted:
        lines.append(f"This begins a new curve, as {record.uncompared}.")
    elif record.uncompared:
        lines.append(
            f"There is no reference to compare with: {record.uncompared}. If these scores are right, run again with "
            f"--accept, or run harem history FILE --accept {record.id}."
        )
    lines += [_told(drop) + (", and is accepted" if record.accepted else "") for drop in record.drops]
    return lines + record.notes


def _told(drop: Drop) -> str:
    p = show_p(drop.p)
    proof = "too few units to test, but the loss is plain"
    if drop.p < LEVEL:
        proof = f"p {p if '<' in p else '= ' + p}"
    further = f", and fell further at {_some(drop.further)}" if drop.further else ""
    return (
        f"{label(drop.category, drop.ratio)} {'has decayed' if drop.slow else 'fell'} from {percent(drop.old).text} "
        f"at {drop.reference} to {percent(drop.new).text} ({proof}); it began {_beginning(drop)}{further}"
    )


def _beginning(drop: Drop) -> str:
    if drop.skipped:
        untried = f"{counted(drop.skipped, 'commit')} that no cycle has scored"
        return f"between {drop.after} and {drop.began}, with {untried} (--since {drop.after} finds which)"
    return f"at {drop.began}{_doubt(drop)}"


def _doubt(drop: Drop) -> str:
    return f" or at {_some(drop.unscored)}, which could not be scored" if drop.unscored else ""


def _some(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3:,} more"


def headline(record: Record) -> str:
    scores = record.scores.get(OVERALL, {})
    figures = ", ".join(f"{ratio_title(name)} {percent(value).text}" for name, value in scores.items())
    line = f"{status_of(record)}: {record.target} at {commit_of(record)}"
    return f"{line}: {figures}" if figures else line


class Standing(NamedTuple):
    """One target's records, oldest first, and the evidence of the last that has scores."""

    records: list[Record]
    evidence: Evidence

    @property
    def last(self) -> Record:
        return self.records[-1]

    @property
    def scored(self) -> Record:
        """The last record that has scores, if any has."""
        return next((each for each in reversed(self.records) if each.scores), self.last)

    def reasons(self) -> list[str]:
        """A failed step does not hide what was wrong before it."""
        if self.scored is self.last or passed(self.scored):
            return reasons(self.last)
        return [
            *reasons(self.last),
            f"The last scores, at {commit_of(self.scored)}, failed too:",
            *reasons(self.scored),
        ]

    def broken_title(self) -> str:
        since = f" since {self.evidence.broken_since}" if self.evidence.broken_since else ""
        until = "" if self.scored is self.last else f", as last scored at {self.scored.name}"
        return f"Entities that broke{since}{until}"

    def series(self) -> list[list[Record]]:
        """The scored records of each signature; the one in use last comes first."""
        groups: dict[str, list[Record]] = {}
        for record in reversed(self.records):
            if record.scores:
                groups.setdefault(record.series, []).append(record)
        return [records[::-1] for records in groups.values()]

    def broken_table(self, limit: int) -> Table:
        rows = [
            [
                each.at,
                each.document,
                each.kind,
                each.gold_label,
                each.run_label,
                str(Context(*each.context).narrowed(25)),
            ]
            for each in self.evidence.broken[:limit]
        ]
        note = f"The first {len(rows):,}." if self.evidence.broken_count > len(rows) else ""
        return Table(
            f"{self.broken_title()}: {self.evidence.broken_count:,}",
            ("Broke at", "Document", "Class", "Gold", "Run", "Context"),
            rows,
            note,
        )


def standings(history: History, latest: Iterable[Record]) -> list[Standing]:
    """For the targets of some records, each up to its last among them. Those in error come first."""
    found = []
    for last in {record.target: record for record in latest}.values():
        records = history.records(last.target)
        place = [each.id for each in records].index(last.id)
        standing = Standing(records[: place + 1], Evidence())
        found.append(standing._replace(evidence=history.evidence(standing.scored)))
    return sorted(found, key=lambda each: passed(each.last))


def bisected(records: list[Record]) -> list[str]:
    """A line for each past commit, then for each commit at which a drop began."""
    commits = {(each.target, each.name): commit_of(each) for each in records}
    places: dict[tuple[str, str], dict[str, None]] = {}
    for record in records:
        for drop in record.drops:
            steps = [("began", drop.began, _doubt(drop)), *(("grew", name, "") for name in drop.further)]
            for verb, name, doubt in steps:
                place = f"{verb} at {commits.get((record.target, name), name)}{doubt}"
                places.setdefault((record.target, place), {})[label(drop.category, drop.ratio)] = None
    drops = [f"{target}: a drop in {', '.join(what)} {place}" for (target, place), what in places.items()]
    return [*map(headline, records), "", *(drops or ["No significant drop."])]


def overall(found: list[Standing]) -> str:
    return OK if all(passed(each.last) for each in found) else ERROR


def moves(series: list[Record]) -> list[tuple[Record, Record]]:
    """The records at which an overall ratio moved, or a drop was first flagged, each with the one before."""
    return [(a, b) for a, b in pairwise(series) if size_of_move(a, b) >= _NOTICEABLE or (b.drops and not a.drops)]


def size_of_move(a: Record, b: Record) -> float:
    return max(abs((b.scores[OVERALL][name] or 0) - (a.scores[OVERALL].get(name) or 0)) for name in b.scores[OVERALL])


def moves_table(series: list[Record]) -> Table:
    moved, names = moves(series), list(series[-1].scores[OVERALL])
    distinct = distinct_names(series)
    rows: list[list[Cell]] = [
        [
            commit_of(b, distinct[b.id]),
            b.time[:10],
            _verdict(b),
            percent(b.scores[OVERALL][names[-1]]),
            *(change((b.scores[OVERALL][name] or 0) - (a.scores[OVERALL][name] or 0)) for name in names),
        ]
        for a, b in moved[::-1][:_MOST_MOVES]
    ]
    titles = list(map(ratio_title, names))
    note = f"The last {_MOST_MOVES} of {len(moved):,}." if len(moved) > _MOST_MOVES else ""
    return Table(
        "Where it moved",
        ("Commit or run", "Date", "Verdict", titles[-1].capitalize(), *(f"Δ {name}" for name in titles)),
        rows,
        note,
    )


def _verdict(record: Record) -> str:
    return f"{record.status}, accepted" if record.accepted else record.status


def history_table(records: list[Record], whole: bool = False) -> Table:
    """With `whole`, for CSV: full commits and signatures."""
    curves = {
        series: number for number, series in enumerate(dict.fromkeys(each.series for each in records if each.scores), 1)
    }
    rows: list[list[Cell]] = []
    for each in records:
        scores = each.scores.get(OVERALL, {})
        figures = [percent(scores.get(name, scores.get("accuracy"))) for name in RATIOS]
        uncompared = ["no reference"] if each.uncompared else []
        why = each.failure or "; ".join(
            [*each.floors, *uncompared, *dict.fromkeys(drop.category or "overall" for drop in each.drops)]
        )
        curve = each.signature if whole else str(curves.get(each.series, ""))
        name = each.commit or each.run if whole else each.name
        rows.append(
            [
                Figure(each.id, str(each.id)),
                each.time,
                each.target,
                name,
                _verdict(each),
                *figures,
                curve,
                why if whole else excerpt(why, 50),
            ]
        )
    columns = (
        "Record",
        "Time",
        "Target",
        "Commit or run",
        "Verdict",
        "Precision",
        "Recall",
        "F",
        "Signature" if whole else "Curve",
        "Cause",
    )
    note = "Only records of one curve are comparable." if len(curves) > 1 else ""
    return Table("", columns, rows, note)
