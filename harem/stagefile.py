"""Stage files: JSON Lines that people, `grep` and `jq` can read, and that the next stage reads back whole."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any

import msgspec
import numpy as np
from msgspec import UNSET, Struct, UnsetType

from harem import envelope
from harem.alignment import OUTCOMES, VERDICTS, Alignment, Extraction, Links, Matches, Node, Relation
from harem.arrays import Ints, ints, marked, numbered, offsets
from harem.collection import END, Collection, Detail, Entities, Head, Texts
from harem.envelope import Envelope
from harem.errors import InputError
from harem.header import Header
from harem.model import NO_ALT, Anomaly, Labels, Span

Sparse = dict[str, float]
"""Zeros are left out."""


class Record(Struct, omit_defaults=True, tag_field="record", gc=False):
    pass


class EntityRow(Struct, omit_defaults=True, gc=False):
    number: int
    """Within its document and side, from 1."""
    text: str
    labels: Labels
    start: int
    end: int
    line: int = 0
    id: str = ""
    attributes: dict[str, Any] = {}
    gaps: tuple[Span, ...] = ()
    written: str = ""
    alt: int = NO_ALT
    reading: int = 0
    words: tuple[int, int, int] | None = None
    """The first, the one after the last, and how many."""
    removed: bool = False
    scored: Labels | None = None
    """Only where it differs from `labels`, as `joined` is only where it differs from this."""
    worth: Sparse = {}
    outcome: dict[str, str] = {}
    joined: Labels | None = None
    share: dict[str, float] = {}
    """Ones are left out."""


class DocumentRow(Record, tag="document"):
    document: str
    text: str
    genres: tuple[str, ...] = ()
    variety: str = ""
    line: int = 0
    file: str = ""
    in_run: bool = True
    alts: list[tuple[int, int, int]] = []
    omitted: list[Span] = []
    run_text: str = ""
    run_line: int = 0
    run_alts: list[tuple[int, int, int]] = []


class LinkRow(Record, tag="link"):
    document: str
    verdict: str = ""
    weight: float | UnsetType = UNSET
    gold: EntityRow | None = None
    run: EntityRow | None = None
    shared: int = 0
    points: Sparse = {}
    typed: bool = False


class LoneRow(Record, tag="entity"):
    document: str
    verdict: str = ""
    gold: EntityRow | None = None
    run: EntityRow | None = None


class Mention(Struct, array_like=True, gc=False):
    number: int
    text: str
    category: str = ""


class MatchRow(Record, tag="match"):
    document: str
    alias: int
    gold: list[Mention]
    run: list[Mention]


class RelationRow(Record, tag="relation"):
    document: str
    side: str
    number: int
    source: Mention
    type: str
    target: Mention
    origin: str
    premises: list[int] = []
    verdict: str = ""


class AnomalyRow(Record, tag="anomaly"):
    kind: str
    message: str
    file: str = ""
    line: int = 0
    document: str = ""


Row = DocumentRow | LinkRow | LoneRow | MatchRow | RelationRow | AnomalyRow
PRUNED, REMOVED = "pruned ", "removed"


def encode(data: Extraction | Alignment) -> bytes:
    rows = rows_of(data)
    names = {}
    if isinstance(data, Alignment):
        names = {"points": list(data.links.points), "worth": list(data.gold.worth)}
        names |= {"outcome": list(data.gold.outcome), "share": list(data.gold.share)}
    return envelope.wrap(data.header, msgspec.json.Encoder().encode_lines(rows), names)


def rows_of(data: Extraction | Alignment) -> list[Row]:
    """Document by document: itself, its links and unlinked entities in text order, then its anomalies."""
    texts = data.gold.texts if isinstance(data, Extraction) else data.texts
    documents = _document_rows(texts)
    if isinstance(data, Extraction):
        for row, run in zip(documents, _document_rows(data.run.texts), strict=True):
            row.run_text, row.run_line, row.run_alts = run.text, run.line, run.alts
        body: list[Any] = []
        for side, each in ("gold", data.gold), ("run", data.run):
            rows, owners = _entity_rows(each.texts, each.entities, data.header, side)
            body += [LoneRow(owner, **{side: row}) for owner, row in zip(owners, rows, strict=True)]  # type: ignore[arg-type]
    else:
        body = _aligned_rows(data)
    groups: dict[str, list[Row]] = {"": [], **{row.document: [row] for row in documents}}
    body += [AnomalyRow(*msgspec.structs.astuple(anomaly)) for anomaly in data.anomalies]
    for each in body:
        groups.get(each.document, groups[""]).append(each)
    return [row for group in groups.values() for row in group]


def _document_rows(texts: Texts) -> list[DocumentRow]:
    rows = [
        DocumentRow(head.id, text, *msgspec.structs.astuple(head)[1:])
        for head, text in zip(texts.heads, texts.each(), strict=True)
    ]
    for name in "alts", "omitted":
        spans = getattr(texts, name).copy()
        owners = texts.document_at(spans[:, 0])
        spans[:, :2] -= texts.bounds[owners, None]
        for owner, span in zip(owners.tolist(), spans.tolist(), strict=True):
            getattr(rows[owner], name).append(tuple(span))
    return rows


def _sparse(columns: dict[str, Any], usual: Any, size: int) -> Iterable[dict[str, Any]]:
    """A small dictionary for each row, built once for each distinct one."""
    if not columns:
        return repeat({}, size)
    numbers, rows = numbered(zip(*(values.tolist() for values in columns.values()), strict=True), size)
    table = [{name: value for name, value in zip(columns, row, strict=True) if value != usual} for row in rows]
    return map(table.__getitem__, numbers.tolist())


def _entity_rows(texts: Texts, entities: Entities, header: Header, side: str) -> tuple[list[EntityRow], list[str]]:
    """A row for each entity, and the ID of its document."""
    size, owner = len(entities), texts.document_at(entities.start)
    base, details = texts.bounds[owner], [entities.details[number] for number in entities.detail.tolist()]
    first_alt = np.searchsorted(texts.alts[:, 0], texts.bounds)[owner] * (side == "gold" or header.stage == "extract")

    def labels(column: Ints) -> list[Labels]:
        return [entities.labels[number] for number in column.tolist()]

    def changed(new: Ints, old: Ints) -> Iterable[Labels | None]:
        return (
            [a if a != b else None for a, b in zip(labels(new), labels(old), strict=True)] if len(new) else repeat(None)
        )

    columns = [
        (np.arange(size) - np.searchsorted(owner, owner) + 1).tolist(),
        [texts.text[a:b] for a, b in zip(entities.start.tolist(), entities.end.tolist(), strict=True)],
        labels(entities.label),
        (entities.start - base).tolist(),
        (entities.end - base).tolist(),
        entities.line.tolist(),
        *(list(zip(*map(msgspec.structs.astuple, details), strict=True)) or [()] * 4),
        np.where(entities.alt == NO_ALT, NO_ALT, entities.alt - first_alt).tolist(),
        entities.reading.tolist(),
    ]
    if header.after("align"):
        columns.append(zip(entities.first.tolist(), entities.stop.tolist(), entities.size.tolist(), strict=True))
    if header.after("filter"):
        outcome = {name: np.array(OUTCOMES)[values] for name, values in entities.outcome.items()}
        columns += [(~entities.kept).tolist(), changed(entities.scored, entities.label)]
        columns += [_sparse(entities.worth, 0, size), _sparse(outcome, "", size)]
        columns += [changed(entities.joined, entities.scored), _sparse(entities.share, 1, size)]
    return list(map(EntityRow, *columns)), [texts.heads[number].id for number in owner.tolist()]


def _aligned_rows(alignment: Alignment) -> list[Row]:
    header, links = alignment.header, alignment.links
    gold, gold_owners = _entity_rows(alignment.texts, alignment.gold, header, "gold")
    run, run_owners = _entity_rows(alignment.texts, alignment.run, header, "run")
    judged = header.after("identify")
    counts = links.weight > 0 if judged else np.ones(len(links), bool)
    names = [*(PRUNED + name for name in VERDICTS), *VERDICTS]
    rows: list[Row] = list(
        map(
            LinkRow,
            [gold_owners[row] for row in links.gold.tolist()],
            [names[n] for n in (links.verdict + len(VERDICTS) * counts).tolist()] if judged else repeat(""),
            links.weight.tolist() if judged else repeat(UNSET),
            [gold[row] for row in links.gold.tolist()],
            [run[row] for row in links.run.tolist()],
            links.shared.tolist(),
            _sparse(links.points, 0, len(links)),
            links.typed.tolist() or repeat(False),
        )
    )
    places = [alignment.gold.start[links.gold]]
    for side, own, owners, verdict in ("gold", gold, gold_owners, "missing"), ("run", run, run_owners, "spurious"):
        alone = np.flatnonzero(~marked(getattr(links, side)[counts], len(own)))
        places.append(getattr(alignment, side).start[alone])
        rows += [
            LoneRow(owners[n], REMOVED if own[n].removed else verdict * judged, **{side: own[n]})
            for n in alone.tolist()
        ]
    rows = [rows[n] for n in np.argsort(np.concatenate(places), kind="stable").tolist()]

    def mention(side: list[EntityRow], row: int, category: str = "") -> Mention:
        return Mention(side[row].number, side[row].text, category)

    members: dict[int, tuple[int, dict[int, None], dict[int, None]]] = {}
    for g, r, match, alias in zip(*(each.tolist() for each in msgspec.structs.astuple(alignment.matches)), strict=True):
        _, ours, theirs = members.setdefault(match, (alias, {}, {}))
        ours[g] = theirs[r] = None
    for alias, ours, theirs in members.values():
        mentions = [mention(gold, row) for row in ours], [mention(run, row) for row in theirs]
        rows.append(MatchRow(gold_owners[next(iter(ours))], alias, *mentions))
    for number, each in enumerate(alignment.relations):
        own, owners = (gold, gold_owners) if each.side == "gold" else (run, run_owners)
        source, target = (mention(own, node.entity, node.category) for node in (each.source, each.target))
        origin, premises = "inferred" if each.premises else "stated", [n + 1 for n in each.premises]
        owner = owners[each.source.entity]
        rows.append(
            RelationRow(owner, each.side, number + 1, source, each.type, target, origin, premises, each.verdict)
        )
    return rows


def decode_rows(opened: Envelope) -> list[Row]:
    decoder = msgspec.json.Decoder(Row)
    try:
        return decoder.decode_lines(opened.body)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        for number, line in enumerate(opened.body.split(b"\n"), 2):
            try:
                decoder.decode(line)
            except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
                raise InputError(f"not a line of a stage file: {error}", opened.path, number) from None
        raise


def decode(opened: Envelope) -> Extraction | Alignment:
    kinds: dict[type, list[Any]] = {kind: [] for kind in Row.__args__}
    for row in decode_rows(opened):
        kinds[type(row)].append(row)
    documents, header = kinds[DocumentRow], opened.header
    anomalies = [Anomaly(*msgspec.structs.astuple(row)) for row in kinds[AnomalyRow]]
    heads = [Head(row.document, row.genres, row.variety, row.line, row.file, row.in_run) for row in documents]
    texts = _texts(heads, *([getattr(row, name) for row in documents] for name in ("text", "alts", "omitted")))
    numbers = {head.id: number for number, head in enumerate(heads)}
    gold = _Side("gold", kinds, numbers)
    run = _Side("run", kinds, numbers)
    if header.stage == "extract":
        heads = [Head(row.document, line=row.run_line) for row in documents]
        theirs = _texts(heads, [row.run_text for row in documents], [row.run_alts for row in documents], [])
        sides = (
            Collection(header.gold, texts, gold.entities(texts, opened)),
            Collection(header.run, theirs, run.entities(theirs, opened)),
        )
        return Extraction(header, *sides, anomalies)

    rows = kinds[LinkRow]
    links = Links(gold.of_links, run.of_links, ints([row.shared for row in rows]))
    if header.after("identify"):
        verdicts = {prefix + name: number for number, name in enumerate(VERDICTS) for prefix in ("", PRUNED)}
        links.verdict = ints([verdicts[row.verdict] for row in rows])
        links.weight = np.array([row.weight for row in rows], float)
        links.points = _dense([row.points for row in rows], opened.columns["points"], 0.0)
        links.typed = np.array([row.typed for row in rows], bool)
    matches = [
        (gold.row(row.document, a.number), run.row(row.document, b.number), number, row.alias)
        for number, row in enumerate(kinds[MatchRow])
        for a in row.gold
        for b in row.run
    ]
    relations = [
        Relation(row.side, source, row.type, target, tuple(n - 1 for n in row.premises), row.verdict)
        for row in sorted(kinds[RelationRow], key=lambda row: row.number)
        for side in [gold if row.side == "gold" else run]
        for source, target in [
            [Node(side.row(row.document, end.number), end.category) for end in (row.source, row.target)]
        ]
    ]
    return Alignment(
        header,
        texts,
        gold.entities(texts, opened),
        run.entities(texts, opened),
        links.take(np.lexsort((links.run, links.gold))),
        anomalies,
        Matches(*np.array(matches, np.int64).reshape(-1, 4).T),
        relations,
    )


def _texts(heads: list[Head], texts: list[str], alts: list[list[Any]], omitted: list[list[Any]]) -> Texts:
    bounds = offsets([len(text) + 1 for text in texts])

    def placed(spans: list[list[Any]], width: int) -> Ints:
        rows = [(a + at, b + at, *rest) for own, at in zip(spans, bounds.tolist(), strict=False) for a, b, *rest in own]
        return np.array(rows, np.int64).reshape(-1, width)

    return Texts("".join(text + END for text in texts), bounds, heads, placed(alts, 3), placed(omitted, 2))


def _dense(rows: list[dict[str, Any]], names: list[str], usual: Any) -> dict[str, Any]:
    return {name: np.array([row.get(name, usual) for row in rows], type(usual)) for name in names}


class _Side:
    """One side's entities, gathered from the lines that mention them."""

    def __init__(self, side: str, kinds: dict[type, list[Any]], numbers: dict[str, int]) -> None:
        self.side, self.numbers = side, numbers
        lines = [*kinds[LinkRow], *(row for row in kinds[LoneRow] if getattr(row, side) is not None)]
        mentions: list[EntityRow] = [getattr(row, side) for row in lines]
        owner, number = ints([numbers[row.document] for row in lines]), ints([row.number for row in mentions])
        sizes = np.zeros(len(numbers), np.int64)
        np.maximum.at(sizes, owner, number)
        self.firsts = offsets(sizes)
        places = self.firsts[owner] + number - 1
        chosen = np.zeros(self.firsts[-1], np.int64)
        chosen[places] = np.arange(len(places))
        self.rows, self.owner = [mentions[n] for n in chosen.tolist()], owner[chosen]
        self.of_links = places[: len(kinds[LinkRow])]

    def row(self, document: str, number: int) -> int:
        return int(self.firsts[self.numbers[document]]) + number - 1

    def entities(self, texts: Texts, opened: Envelope) -> Entities:
        rows, header, base = self.rows, opened.header, texts.bounds[self.owner]
        columns = [[row.labels for row in rows]]
        if header.after("filter"):
            columns.append([row.labels if row.scored is None else row.scored for row in rows])
        if header.after("choose") and self.side == "gold":
            columns.append(
                [own if row.joined is None else row.joined for row, own in zip(rows, columns[1], strict=True)]
            )
        numbers, labels = numbered([each for column in columns for each in column])
        label, *later = numbers.reshape(len(columns), len(rows))
        alt = ints([row.alt for row in rows])
        if self.side == "gold" or header.stage == "extract":
            alt = np.where(alt == NO_ALT, NO_ALT, alt + np.searchsorted(texts.alts[:, 0], texts.bounds)[self.owner])
        entities = Entities(
            ints([row.start for row in rows]) + base,
            ints([row.end for row in rows]) + base,
            label,
            labels,
            ints([row.line for row in rows]),
            alt,
            ints([row.reading for row in rows]),
            np.arange(len(rows)),
            [Detail(row.id, row.attributes, row.gaps, row.written) for row in rows],
        )
        if header.after("align"):
            entities.first, entities.stop, entities.size = (
                ints([n for row in rows for n in row.words or ()]).reshape(-1, 3).T
            )
        if header.after("filter"):
            entities.kept = np.array([not row.removed for row in rows], bool)
            entities.scored, entities.joined = (*later, ints())[:2]
            entities.worth = _dense([row.worth for row in rows], opened.columns["worth"], 0.0)
            entities.share = _dense([row.share for row in rows], opened.columns["share"], 1.0)
            entities.outcome = {
                name: ints([OUTCOMES.index(row.outcome.get(name, "")) for row in rows])
                for name in (opened.columns["outcome"] if self.side == "gold" else ())
            }
        return entities
