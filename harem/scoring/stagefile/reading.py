"""From the lines of a stage file back to columns."""

from typing import Any, get_args

import msgspec
import numpy as np

from harem.base.arrays import Floats, Ints, group_maxima, ints, numbered, offsets
from harem.base.errors import InputError
from harem.model.collection import END, Collection, Detail, Entities, Head, Texts
from harem.model.documents import NO_ALT, Anomaly, Labels
from harem.scoring.alignment import OUTCOMES, VERDICTS, Alignment, Extraction, Links, Matches, Node, Relation
from harem.scoring.header import Header
from harem.scoring.stagefile.envelope import Envelope
from harem.scoring.stagefile.rows import (
    PRUNED,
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
    values_in,
)

_UNREADABLE = (msgspec.MsgspecError, UnicodeError, RecursionError)
_Kinds = dict[type, list[Any]]
"""A file's rows, by their class."""


def decode_rows(opened: Envelope) -> list[Row]:
    decoder = msgspec.json.Decoder(Row)
    try:
        return decoder.decode_lines(opened.body)
    except _UNREADABLE:
        # Find the line at fault. The header is line 1.
        for number, line in enumerate(opened.body.split(b"\n"), 2):
            try:
                decoder.decode(line)
            except _UNREADABLE as error:
                raise InputError(f"not a line of a stage file: {error}", opened.path, number) from None
        raise


def decode(opened: Envelope) -> Extraction | Alignment:
    kinds: _Kinds = {kind: [] for kind in get_args(Row)}
    for row in decode_rows(opened):
        kinds[type(row)].append(row)
    try:
        if opened.header.stage == "extract":
            return _extraction(kinds, opened)
        return _alignment(kinds, opened)
    except (
        msgspec.MsgspecError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        OverflowError,
    ):  # another program wrote it
        raise InputError("the lines of this stage file do not fit together", opened.path) from None


def _extraction(kinds: _Kinds, opened: Envelope) -> Extraction:
    header = opened.header
    gold, run = _sides(kinds)
    gold_texts, run_texts = _gold_texts(kinds[DocumentRow]), _run_texts(kinds[DocumentRow])
    return Extraction(
        header,
        Collection(header.gold, gold_texts, gold.entities(gold_texts, opened)),
        Collection(header.run, run_texts, run.entities(run_texts, opened)),
        _anomalies(kinds[AnomalyRow]),
    )


def _alignment(kinds: _Kinds, opened: Envelope) -> Alignment:
    gold, run = _sides(kinds)
    texts = _gold_texts(kinds[DocumentRow])
    return Alignment(
        opened.header,
        texts,
        gold.entities(texts, opened),
        run.entities(texts, opened),
        _links(kinds[LinkRow], gold, run, opened),
        _anomalies(kinds[AnomalyRow]),
        _matches(kinds[MatchRow], gold, run),
        _relations(kinds[RelationRow], gold, run),
    )


def _gold_texts(documents: list[DocumentRow]) -> Texts:
    heads = [
        Head(row.document, row.genres, row.variety, row.line, row.file, row.in_run, row.metadata) for row in documents
    ]
    texts = _end_to_end([row.text for row in documents], heads)
    texts.alts = _placed([row.alts for row in documents], texts.bounds, width=3)
    texts.omitted = _placed([row.omitted for row in documents], texts.bounds, width=2)
    return texts


def _run_texts(documents: list[DocumentRow]) -> Texts:
    heads = [Head(row.document, line=row.run_line) for row in documents]
    texts = _end_to_end([row.run_text for row in documents], heads)
    texts.alts = _placed([row.run_alts for row in documents], texts.bounds, width=3)
    return texts


def _end_to_end(texts: list[str], heads: list[Head]) -> Texts:
    return Texts("".join(text + END for text in texts), offsets([len(text) + len(END) for text in texts]), heads)


def _placed(by_document: list[list[Any]], bounds: Ints, width: int) -> Ints:
    """Each document's regions, with their starts and ends counted from the first document.

    >>> _placed([[(0, 2)], [(1, 3)]], ints([0, 10, 20]), width=2).tolist()
    [[0, 2], [11, 13]]
    """
    placed = []
    for regions, offset in zip(by_document, bounds[:-1].tolist(), strict=True):
        placed += [(start + offset, end + offset, *rest) for start, end, *rest in regions]
    return np.array(placed, np.int64).reshape(-1, width)


def _dense(rows: list[Sparse], names: list[str], usual: float) -> dict[str, Floats]:
    """A column for each name, with the usual value wherever a row leaves it out.

    >>> _dense([Sparse(b"{}"), Sparse(b'{"flat":0.5}')], ["flat"], usual=0)
    {'flat': array([0. , 0.5])}
    """
    numbers, distinct = _distinct_values(rows if names else [])
    return {name: np.array([values.get(name, usual) for values in distinct], float)[numbers] for name in names}


def _distinct_values(rows: list[Sparse]) -> tuple[Ints, list[dict[str, Any]]]:
    numbers, distinct = numbered(map(bytes, rows), len(rows))
    return numbers, list(map(values_in, distinct))


class _Side:
    """One side's entities in text order, gathered from lines that may each give the same one."""

    def __init__(self, is_gold: bool, given: list[Any], document_ids: list[str], numbers: dict[str, int]) -> None:
        """`given` has an entity for each line, `document_ids` the line's document, and `numbers` their order."""
        self.is_gold = is_gold
        self.document_numbers = numbers
        document = ints([numbers[id] for id in document_ids])
        number = ints([entity.number for entity in given])
        if not np.all((number >= 1) & (number <= len(given))):
            raise IndexError
        self.first_rows = offsets(group_maxima(document, number, len(numbers)))
        self.row_of_line = self.first_rows[document] + number - 1
        line_of_row = np.zeros(self.first_rows[-1], np.int64)
        line_of_row[self.row_of_line] = np.arange(len(given))
        self.rows: list[EntityRow] = [given[line] for line in line_of_row.tolist()]
        self.document = document[line_of_row]

    def row(self, document: str, mention: Mention) -> int:
        return int(self.first_rows[self.document_numbers[document]]) + mention.number - 1

    def entities(self, texts: Texts, opened: Envelope) -> Entities:
        rows, header = self.rows, opened.header
        offset = texts.bounds[self.document]
        alt = ints([row.alt for row in rows])
        if self.is_gold or header.stage == "extract":  # once aligned, the run has no ALTs of its own
            first_alt = np.searchsorted(texts.alts[:, 0], texts.bounds)[self.document]
            alt = np.where(alt == NO_ALT, NO_ALT, alt + first_alt)
        table, label, scored, joined = self._labels(header)
        entities = Entities(
            start=ints([row.start for row in rows]) + offset,
            end=ints([row.end for row in rows]) + offset,
            label=label,
            labels=table,
            line=ints([row.line for row in rows]),
            alt=alt,
            reading=ints([row.reading for row in rows]),
            detail=np.arange(len(rows)),
            details=[Detail(row.id, row.attributes, row.gaps, row.written) for row in rows],
            scored=scored,
            joined=joined,
        )
        if header.has_reached("align"):
            words = ints([number for row in rows for number in row.words or ()]).reshape(-1, 3)
            entities.first, entities.stop, entities.size = words.T
        if header.has_reached("filter"):
            entities.kept = np.array([not row.removed for row in rows], bool)
            entities.worth = _dense([row.worth for row in rows], opened.columns["worth"], usual=0.0)
            entities.share = _dense([row.share for row in rows], opened.columns["share"], usual=1.0)
            if self.is_gold:
                entities.outcome = {name: self._outcomes(name) for name in opened.columns["outcome"]}
        return entities

    def _labels(self, header: Header) -> tuple[list[Labels], Ints, Ints, Ints]:
        """One table of labels, and the columns `label`, `scored` and `joined`, which are empty before their stage."""
        written = [row.labels for row in self.rows]
        scored, joined = [], []
        if header.has_reached("filter"):
            scored = [row.labels if row.scored is None else row.scored for row in self.rows]
        if header.has_reached("choose") and self.is_gold:
            joined = [
                labels if row.joined is None else row.joined for row, labels in zip(self.rows, scored, strict=True)
            ]
        numbers, table = numbered(written + scored + joined)
        size = len(self.rows)
        return table, numbers[:size], numbers[size : 2 * size], numbers[2 * size :]

    def _outcomes(self, measure: str) -> Ints:
        numbers, distinct = _distinct_values([row.outcome for row in self.rows])
        return ints([OUTCOMES.index(values.get(measure, "")) for values in distinct])[numbers]


def _sides(kinds: _Kinds) -> tuple[_Side, _Side]:
    """On each side, the lines of links come first."""
    numbers = {row.document: number for number, row in enumerate(kinds[DocumentRow])}
    with_gold = kinds[LinkRow] + [row for row in kinds[LoneRow] if row.gold is not None]
    with_run = kinds[LinkRow] + [row for row in kinds[LoneRow] if row.run is not None]
    gold = _Side(True, [row.gold for row in with_gold], [row.document for row in with_gold], numbers)
    run = _Side(False, [row.run for row in with_run], [row.document for row in with_run], numbers)
    return gold, run


def _links(rows: list[LinkRow], gold: _Side, run: _Side, opened: Envelope) -> Links:
    links = Links(gold.row_of_line[: len(rows)], run.row_of_line[: len(rows)], ints([row.shared for row in rows]))
    if opened.header.has_reached("identify"):
        verdicts = {prefix + name: number for number, name in enumerate(VERDICTS) for prefix in ("", PRUNED)}
        links.verdict = ints([verdicts[row.verdict] for row in rows])
        links.weight = np.array([row.weight for row in rows], float)
        links.points = _dense([row.points for row in rows], opened.columns["points"], usual=0.0)
        links.typed = np.array([row.typed for row in rows], bool)
    return links.take(np.lexsort((links.run, links.gold)))


def _matches(rows: list[MatchRow], gold: _Side, run: _Side) -> Matches:
    pairs = [
        (gold.row(row.document, gold_member), run.row(row.document, run_member), number, row.alias)
        for number, row in enumerate(rows)
        for gold_member in row.gold
        for run_member in row.run
    ]
    return Matches(*np.array(pairs, np.int64).reshape(-1, 4).T)


def _relations(rows: list[RelationRow], gold: _Side, run: _Side) -> list[Relation]:
    relations = []
    for row in sorted(rows, key=lambda row: row.number):
        side = gold if row.side == "gold" else run
        source = Node(side.row(row.document, row.source), row.source.category)
        target = Node(side.row(row.document, row.target), row.target.category)
        premises = tuple(number - 1 for number in row.premises)
        relations.append(Relation(row.side, source, row.type, target, premises, row.verdict))
    return relations


def _anomalies(rows: list[AnomalyRow]) -> list[Anomaly]:
    return [row.anomaly() for row in rows]
