"""A stage file as a person reads it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import UNSET

from harem.base.errors import InputError
from harem.base.names import fold, spelled
from harem.base.wording import Context, counted, excerpt
from harem.model.documents import NO_ALT, Anomaly, show_labels
from harem.scoring.stagefile.envelope import Envelope
from harem.scoring.stagefile.reading import decode_rows
from harem.scoring.stagefile.rows import (
    AnomalyRow,
    DocumentRow,
    EntityRow,
    LinkRow,
    LoneRow,
    MatchRow,
    Mention,
    RelationRow,
    Row,
    values_in,
)
from harem.scoring.summary import anomaly_lines

_VERDICTS = (
    "correct",
    "excess",
    "shortage",
    "missing",
    "spurious",
    "pruned",
    "removed",
    "matched",
    "stated",
    "inferred",
)
_CONTEXT = 30
"""The characters shown on each side of an entity."""
_LONGEST_ENTITY = 80
_DEEPEST_INDENT = 12
_DEEPEST_PREMISE = 100


class Wanted(NamedTuple):
    document: Sequence[str] = ()
    verdict: Sequence[str] = ()
    category: Sequence[str] = ()
    text: str | None = None


class Inspection:
    def __init__(self, opened: Envelope, wanted: Wanted) -> None:
        self.header = opened.header
        self.rows = decode_rows(opened)
        self.documents = {row.document: row for row in self.rows if isinstance(row, DocumentRow)}
        self.relations = {row.number: row for row in self.rows if isinstance(row, RelationRow)}
        kinds = sorted({row.kind for row in self.rows if isinstance(row, AnomalyRow)})
        self.ids = {
            name if name in self.documents else spelled(name, self.documents, "document") for name in wanted.document
        }
        self.verdicts = {spelled(name, [*_VERDICTS, *kinds], "verdict") for name in wanted.verdict}
        if not self.header.has_reached("identify") and self.verdicts - {*kinds, "linked"}:
            raise InputError("verdicts begin with harem-identify; inspect its file, or a later one", opened.path)
        known = sorted({name for row in self.rows for name in _categories(row)}) if wanted.category else []
        self.categories = {fold(spelled(name, known, "category")) for name in wanted.category}
        self.text = " ".join(fold(wanted.text or "").split())

    def anomalies(self) -> list[Anomaly]:
        return [row.anomaly() for row in self.rows if isinstance(row, AnomalyRow) and self._wanted(row)]

    def _in_wanted_document(self, row: Row) -> bool:
        return not self.ids or row.document in self.ids

    def _wanted(self, row: Row) -> bool:
        if not self._in_wanted_document(row):
            return False
        if self.verdicts and self.verdicts.isdisjoint(_verdict(row).split()):
            return False
        if isinstance(row, AnomalyRow):
            return self.text in fold(row.message)
        if self.categories and self.categories.isdisjoint(map(fold, _categories(row))):
            return False
        return not self.text or any(self.text in " ".join(fold(each.text).split()) for each in _mentions(row))

    def lines(self, limit: int, only_relations: bool) -> Iterator[str]:
        kinds = RelationRow if only_relations else LinkRow | LoneRow | MatchRow | RelationRow
        rows = [row for row in self.rows if isinstance(row, kinds) and self._wanted(row)]
        header = self.header
        yield (
            f"harem-{header.stage}: {header.run.name} against {header.gold.name}, "
            f"{counted(len(self.documents), 'document')}"
        )
        if header.scenario:
            yield header.signature()
        for row in rows[: limit or None]:
            yield ""
            yield from self._described(row)
        yield ""
        if limit and len(rows) > limit:
            yield f"The first {limit:,} of {len(rows):,} are shown; --limit 0 shows all."
        counts = Counter(map(_verdict, rows))
        yield ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common()) or "Nothing matches."
        anomalies = [row for row in self.rows if isinstance(row, AnomalyRow) and self._in_wanted_document(row)]
        yield from anomaly_lines([row.anomaly() for row in anomalies])

    def _described(self, row: Row) -> Iterator[str]:
        title = f"{row.document}  {_verdict(row)}"
        if isinstance(row, RelationRow):
            yield f"{title}  {_relation(row)}"
            yield from self._chain(row, 1, set())
        elif isinstance(row, MatchRow):
            yield f"{title} by alias {row.alias}" if row.alias else f"{title} by name and extent"
            yield "    gold  " + " + ".join(member.text for member in row.gold)
            yield "    run   " + " + ".join(member.text for member in row.run)
        elif isinstance(row, LinkRow | LoneRow):
            if isinstance(row, LinkRow) and row.weight is not UNSET and 0 < row.weight < 1:
                title += f" {row.weight:.2f}"
            yield f"{title}  {self._context(row)}"
            if row.gold:
                yield f"    gold  {_entity(row.gold, 'gold')}"
            if row.run:
                yield f"    run   {_entity(row.run, 'run')}"
            if isinstance(row, LinkRow) and (points := values_in(row.points)):
                yield "    earns " + ", ".join(f"{name} {value:.3g}" for name, value in points.items())

    def _context(self, row: LinkRow | LoneRow) -> Context:
        document = self.documents[row.document]
        text = document.run_text if self.header.stage == "extract" and row.run else document.text
        entities = [entity for entity in (row.gold, row.run) if entity]
        start, end = min(entity.start for entity in entities), max(entity.end for entity in entities)
        return Context.of(text, start, end, _CONTEXT)

    def _chain(self, row: RelationRow, depth: int, explained: set[int]) -> Iterator[str]:
        """The relations that an inferred one follows from, down to stated ones."""
        for premise in (self.relations[number] for number in row.premises):
            yield f"{'    ' * min(depth, _DEEPEST_INDENT)}from {_relation(premise)} ({premise.origin})"
            if premise.number not in explained and depth < _DEEPEST_PREMISE:
                explained.add(premise.number)
                yield from self._chain(premise, depth + 1, explained)


def _verdict(row: Row) -> str:
    match row:
        case RelationRow():
            return f"{row.verdict} {row.origin} {row.side} relation".strip()
        case LinkRow():
            return row.verdict or "linked"
        case LoneRow():
            return row.verdict or ("gold entity" if row.gold else "run entity")
        case AnomalyRow():
            return row.kind
    return "matched"


def _mentions(row: Row) -> list[EntityRow | Mention]:
    match row:
        case RelationRow():
            return [row.source, row.target]
        case MatchRow():
            return [*row.gold, *row.run]
        case LinkRow() | LoneRow():
            return [entity for entity in (row.gold, row.run) if entity]
    return []


def _categories(row: Row) -> list[str]:
    names = []
    for each in _mentions(row):
        if isinstance(each, Mention):
            names.append(each.category)
        else:
            names += [label[0] for label in each.labels]
    return [name for name in names if name]


def _relation(row: RelationRow) -> str:
    return f"{_node(row.source)} {row.type} {_node(row.target)}"


def _node(mention: Mention) -> str:
    text = f"“{excerpt(mention.text)}”"
    return f"{text} ({mention.category})" if mention.category else text


def _entity(entity: EntityRow, side: str) -> str:
    facts = [
        f"“{excerpt(entity.written or entity.text, _LONGEST_ENTITY)}”",
        show_labels(entity.labels) or "no category",
    ]
    if entity.scored is not None and not entity.removed:
        facts.append(f"scored as {show_labels(entity.scored) or 'no category'}")
    facts += [
        f"{name} {outcome}"
        for name, outcome in values_in(entity.outcome).items()
        if outcome != "correct" and name != "morphology"
    ]
    if entity.alt != NO_ALT and side == "gold":
        facts.append(f"reading {entity.reading + 1} of ALT {entity.alt + 1}")
    if (shares := values_in(entity.share)) and not entity.removed:
        facts.append("counts " + ", ".join(f"{share:.2g} in {task}" for task, share in shares.items()))
    if entity.line:
        facts.append(f"line {entity.line}")
    return "  ".join(facts)
