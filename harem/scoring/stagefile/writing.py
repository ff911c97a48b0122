"""From columns to the lines of a stage file."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import UNSET

from harem.base.arrays import Bools, Ints, marked, numbered
from harem.model.collection import Entities, Texts
from harem.model.documents import NO_ALT, Labels
from harem.scoring.alignment import OUTCOMES, VERDICTS, Alignment, Extraction, Matches, Relation
from harem.scoring.header import Header
from harem.scoring.stagefile import envelope
from harem.scoring.stagefile.rows import (
    EMPTY,
    PRUNED,
    REMOVED,
    AnomalyRow,
    DocumentRow,
    EntityRow,
    LinkRow,
    LoneRow,
    MatchRow,
    Mention,
    RelationRow,
    Row,
    Sparse,
)

_QUOTED_CHARACTERS, _SHORTEST_QUOTATION = 100_000_000, 50


class _Side(NamedTuple):
    """A row for each of one side's entities, and the ID of its document."""

    rows: list[EntityRow]
    documents: list[str]

    def mention(self, row: int, category: str = "") -> Mention:
        return Mention(self.rows[row].number, self.rows[row].text, category)


def encode(data: Extraction | Alignment) -> bytes:
    if isinstance(data, Extraction):
        documents, contents = _extracted_rows(data)
        columns = {}
    else:
        documents, contents = _document_rows(data.texts), _aligned_rows(data)
        columns = {
            "points": list(data.links.points),
            "worth": list(data.gold.worth),
            "outcome": list(data.gold.outcome),
            "share": list(data.gold.share),
        }
    contents += [AnomalyRow(*msgspec.structs.astuple(anomaly)) for anomaly in data.anomalies]
    body = msgspec.json.Encoder().encode_lines(_by_document(documents, contents))
    return envelope.wrap(data.header, body, columns)


def _by_document(documents: list[DocumentRow], contents: list[Row]) -> list[Row]:
    """The rows of no document, then each document followed by its own."""
    of_none: list[Row] = []
    groups: dict[str, list[Row]] = {row.document: [row] for row in documents}
    for row in contents:
        groups.get(row.document, of_none).append(row)
    return of_none + [row for group in groups.values() for row in group]


def _document_rows(texts: Texts) -> list[DocumentRow]:
    rows = [
        DocumentRow(head.id, text, head.genres, head.variety, head.line, head.file, head.in_run, head.metadata)
        for head, text in zip(texts.heads, texts.each(), strict=True)
    ]
    for document, (start, end, readings) in _within_documents(texts, texts.alts):
        rows[document].alts.append((start, end, readings))
    for document, (start, end) in _within_documents(texts, texts.omitted):
        rows[document].omitted.append((start, end))
    return rows


def _within_documents(texts: Texts, regions: Ints) -> Iterable[tuple[int, list[int]]]:
    """Each region's document, and the region with its start and end counted from there."""
    documents = texts.document_at(regions[:, 0])
    regions = regions.copy()
    regions[:, :2] -= texts.bounds[documents, None]
    return zip(documents.tolist(), regions.tolist(), strict=True)


def _extracted_rows(extraction: Extraction) -> tuple[list[DocumentRow], list[Row]]:
    """Before they are aligned, each side has its own text and ALTs, and every entity stands alone."""
    documents = _document_rows(extraction.gold.texts)
    for row, in_run in zip(documents, _document_rows(extraction.run.texts), strict=True):
        row.run_text = in_run.text
        row.run_line = in_run.line
        row.run_alts = in_run.alts
    gold = _side(extraction.gold.texts, extraction.gold.entities, extraction.header, owns_alts=True)
    run = _side(extraction.run.texts, extraction.run.entities, extraction.header, owns_alts=True)
    contents: list[Row] = []
    contents += [LoneRow(document, gold=row) for row, document in zip(gold.rows, gold.documents, strict=True)]
    contents += [LoneRow(document, run=row) for row, document in zip(run.rows, run.documents, strict=True)]
    return documents, contents


def _aligned_rows(alignment: Alignment) -> list[Row]:
    gold = _side(alignment.texts, alignment.gold, alignment.header, owns_alts=True)
    run = _side(alignment.texts, alignment.run, alignment.header, owns_alts=False)
    _shorten_texts(gold.rows + run.rows, len(alignment.links))
    return [
        *_links_and_lone_entities(alignment, gold, run),
        *_match_rows(alignment.matches, gold, run),
        *_relation_rows(alignment.relations, gold, run),
    ]


def _shorten_texts(rows: list[EntityRow], links: int) -> None:
    """Each link quotes its entities, which is too much where there are millions."""
    longest = max(_QUOTED_CHARACTERS // max(links, 1), _SHORTEST_QUOTATION)
    for row in rows:
        if len(row.text) > longest:
            row.text = row.text[:longest] + "…"


def _side(texts: Texts, entities: Entities, header: Header, owns_alts: bool) -> _Side:
    """Rows are made from columns, for speed. With `owns_alts`, the entities' ALTs are those of the texts."""
    documents = texts.document_at(entities.start)
    columns = _extracted_columns(texts, entities, documents, owns_alts)
    if header.has_reached("align"):
        words = zip(entities.first.tolist(), entities.stop.tolist(), entities.size.tolist(), strict=True)
        columns.append(words)
    if header.has_reached("filter"):
        columns += _judged_columns(entities)
    return _Side(list(map(EntityRow, *columns)), [texts.heads[number].id for number in documents.tolist()])


def _extracted_columns(texts: Texts, entities: Entities, documents: Ints, owns_alts: bool) -> list[Iterable[Any]]:
    """The fields of `EntityRow` from `number` to `reading`. All count from the start of the document."""
    first_row = np.searchsorted(documents, documents)
    offset = texts.bounds[documents]
    alt = entities.alt
    if owns_alts:
        first_alt = np.searchsorted(texts.alts[:, 0], texts.bounds)[documents]
        alt = np.where(alt == NO_ALT, NO_ALT, alt - first_alt)
    details = [entities.details[number] for number in entities.detail.tolist()]
    return [
        (np.arange(len(entities)) - first_row + 1).tolist(),
        [texts.text[start:end] for start, end in zip(entities.start.tolist(), entities.end.tolist(), strict=True)],
        _labels(entities, entities.label),
        (entities.start - offset).tolist(),
        (entities.end - offset).tolist(),
        entities.line.tolist(),
        [detail.id for detail in details],
        [detail.attributes for detail in details],
        [detail.gaps for detail in details],
        [detail.written for detail in details],
        alt.tolist(),
        entities.reading.tolist(),
    ]


def _judged_columns(entities: Entities) -> list[Iterable[Any]]:
    """The fields of `EntityRow` from `removed` to `share`."""
    outcomes = {name: np.array(OUTCOMES)[numbers] for name, numbers in entities.outcome.items()}
    return [
        (~entities.kept).tolist(),
        _labels_where_changed(entities, entities.scored, entities.label),
        _sparse(entities.worth, 0, len(entities)),
        _sparse(outcomes, "", len(entities)),
        _labels_where_changed(entities, entities.joined, entities.scored),
        _sparse(entities.share, 1, len(entities)),
    ]


def _labels(entities: Entities, column: Ints) -> list[Labels]:
    return [entities.labels[number] for number in column.tolist()]


def _labels_where_changed(entities: Entities, column: Ints, earlier: Ints) -> Iterable[Labels | None]:
    if not len(column):  # its stage is still to come
        return repeat(None)
    pairs = zip(_labels(entities, column), _labels(entities, earlier), strict=True)
    return [new if new != old else None for new, old in pairs]


def _sparse(columns: dict[str, Any], usual: Any, size: int) -> Iterable[Sparse]:
    """For each row, its values that are not the usual one.

    >>> list(map(bytes, _sparse({"flat": np.array([0, 1]), "type": np.array([0, 0])}, usual=0, size=2)))
    [b'{}', b'{"flat":1}']
    """
    if not columns:
        return repeat(EMPTY, size)
    numbers, rows = numbered(zip(*(values.tolist() for values in columns.values()), strict=True), size)
    table = [{name: value for name, value in zip(columns, row, strict=True) if value != usual} for row in rows]
    encoded = [msgspec.Raw(msgspec.json.encode(values)) if values else EMPTY for values in table]
    return [encoded[number] for number in numbers.tolist()]


def _links_and_lone_entities(alignment: Alignment, gold: _Side, run: _Side) -> list[Row]:
    """In text order. An entity whose links are all pruned has a row of its own as well."""
    links = alignment.links
    if alignment.header.has_reached("identify"):
        counted = links.weight > 0
        missing, spurious = "missing", "spurious"
    else:
        counted = np.ones(len(links), bool)
        missing = spurious = ""
    lone_gold = np.flatnonzero(~marked(links.gold[counted], len(gold.rows)))
    lone_run = np.flatnonzero(~marked(links.run[counted], len(run.rows)))
    rows = _link_rows(alignment, gold, run, counted)
    for row in lone_gold.tolist():
        entity = gold.rows[row]
        rows.append(LoneRow(gold.documents[row], REMOVED if entity.removed else missing, gold=entity))
    for row in lone_run.tolist():
        entity = run.rows[row]
        rows.append(LoneRow(run.documents[row], REMOVED if entity.removed else spurious, run=entity))
    starts = [alignment.gold.start[links.gold], alignment.gold.start[lone_gold], alignment.run.start[lone_run]]
    return [rows[place] for place in np.argsort(np.concatenate(starts), kind="stable").tolist()]


def _link_rows(alignment: Alignment, gold: _Side, run: _Side, counted: Bools) -> list[Row]:
    links = alignment.links
    verdicts: Iterable[str] = repeat("")
    weights: Iterable[Any] = repeat(UNSET)
    if alignment.header.has_reached("identify"):
        verdicts = [
            VERDICTS[verdict] if counts else PRUNED + VERDICTS[verdict]
            for verdict, counts in zip(links.verdict.tolist(), counted.tolist(), strict=True)
        ]
        weights = links.weight.tolist()
    columns = [  # the fields of `LinkRow`
        [gold.documents[row] for row in links.gold.tolist()],
        verdicts,
        weights,
        [gold.rows[row] for row in links.gold.tolist()],
        [run.rows[row] for row in links.run.tolist()],
        links.shared.tolist(),
        _sparse(links.points, 0, len(links)),
        links.typed.tolist() or repeat(False),
    ]
    return list(map(LinkRow, *columns))


def _match_rows(matches: Matches, gold: _Side, run: _Side) -> Iterator[MatchRow]:
    gold_rows, run_rows, aliases = matches.gold.tolist(), matches.run.tolist(), matches.alias.tolist()
    pairs_of_match: dict[int, list[int]] = {}
    for pair, match in enumerate(matches.match.tolist()):
        pairs_of_match.setdefault(match, []).append(pair)
    for pairs in pairs_of_match.values():
        gold_members = dict.fromkeys([gold_rows[pair] for pair in pairs])
        run_members = dict.fromkeys([run_rows[pair] for pair in pairs])
        yield MatchRow(
            document=gold.documents[gold_rows[pairs[0]]],
            alias=aliases[pairs[0]],
            gold=[gold.mention(row) for row in gold_members],
            run=[run.mention(row) for row in run_members],
        )


def _relation_rows(relations: Iterable[Relation], gold: _Side, run: _Side) -> Iterator[RelationRow]:
    for number, relation in enumerate(relations, 1):
        side = gold if relation.side == "gold" else run
        yield RelationRow(
            document=side.documents[relation.source.entity],
            side=relation.side,
            number=number,
            source=side.mention(relation.source.entity, relation.source.category),
            type=relation.type,
            target=side.mention(relation.target.entity, relation.target.category),
            origin="inferred" if relation.premises else "stated",
            premises=[place + 1 for place in relation.premises],
            verdict=relation.verdict,
        )
