"""Read relations, expand gold and run apart, and judge those between the entities that both sides have."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Bools, Ints, counts_in_sorted, ints, marked, numbered, per_value
from harem.base.errors import InputError
from harem.base.names import fold
from harem.model.collection import Entities
from harem.model.documents import categories_of, relation_lists
from harem.scoring.alignment import CORRECT, Alignment, Node
from harem.scoring.closure import NONE, Closure
from harem.scoring.relation_table import GOLD, MISSING, RIGHT, SPURIOUS, UNSCORED, RelationTable

Stated = tuple[Node, str, Node]


class _Fault(NamedTuple):
    row: int
    """Of the entity that carries the relation."""
    kind: str
    message: str


def relations(alignment: Alignment) -> Alignment:
    anomalies = list(alignment.anomalies)
    nodes: dict[Node, int] = {}
    sides = []
    for side, entities in alignment.sides():
        closure = Closure(alignment.header.contest.relations)
        faults: list[_Fault] = []
        documents = alignment.texts.document_at(entities.start).tolist()
        reader = _Reader(entities, faults)
        for _, rows in groupby(range(len(entities)), key=documents.__getitem__):
            stated = list(reader.stated(list(rows)))
            try:
                closure.add_document(
                    (nodes.setdefault(source, len(nodes)), type, nodes.setdefault(target, len(nodes)))
                    for source, type, target in stated
                )
            except InputError as error:
                file = alignment.header.gold.name if side == "gold" else alignment.header.run.name
                first_source, _, _ = stated[0]
                raise InputError(error.cause, file, int(entities.line[first_source.entity])) from None
        sides.append(closure.expanded())
        for fault in faults:
            anomalies += alignment.anomalies_at(side, ints([fault.row]), fault.kind, [fault.message])
    table = RelationTable.of_sides(sides[0], sides[1], list(nodes))
    return alignment.after("relations", relations=_judged(alignment, table), anomalies=anomalies)


def _categories(entities: Entities) -> list[tuple[str, ...]]:
    """The categories of each entity's nodes; none if the scenario has removed it."""
    of_labels = [categories_of(labels) or ("",) for labels in entities.labels]
    rows = zip(entities.scored.tolist(), entities.kept.tolist(), strict=True)
    return [of_labels[scored] if kept else () for scored, kept in rows]


class _Reader:
    """Reads the relations that one side's entities carry, and notes those that are faulty."""

    def __init__(self, entities: Entities, faults: list[_Fault]) -> None:
        self.entities, self.faults = entities, faults
        self.details = [entities.details[number] for number in entities.detail.tolist()]
        self.categories = _categories(entities)
        self.row_of_id: dict[str, int] = {}

    def stated(self, rows: list[int]) -> Iterator[Stated]:
        """Those of the entities of one document."""
        self.row_of_id = {id: row for row in rows for id in self.details[row].id.split()}
        for row in rows:
            targets, types = relation_lists(self.details[row].attributes)
            if len(targets) != len(types):
                message = f"COREL lists {len(targets)} and TIPOREL {len(types)}; the surplus is dropped"
                self.faults.append(_Fault(row, "uneven-relations", message))
            for target_id, type in zip(targets, types, strict=False):
                if relation := self._relation(row, target_id, type):
                    yield relation

    def _relation(self, row: int, target_id: str, type: str) -> Stated | None:
        source_category = target_category = ""
        parts = type.split("**")
        if len(parts) == 4:
            source_category, type, target_id, target_category = parts
        elif len(parts) > 1:
            self._broken(row, f"{type} is neither a type nor SOURCE**type**ID**TARGET")
            return None
        if target_id not in self.row_of_id:
            self._broken(row, f"a relation points to {target_id}, which is no scored entity of this document")
            return None
        source = self._node(row, source_category, carrier=row)
        if source is None:
            return None
        target = self._node(self.row_of_id[target_id], target_category, carrier=row)
        if target is None:
            return None
        if source == target:
            if len(self.details[row].id.split()) < 2:  # merged readings may well point at each other
                self._broken(row, f"{target_id} is related to itself")
            return None
        return source, fold(type), target

    def _node(self, row: int, category: str, carrier: int) -> Node | None:
        """The entity's node of this category, or its first if none is named."""
        if category and fold(category) not in map(fold, categories_of(self.entities.labels[self.entities.label[row]])):
            self._broken(carrier, f"a relation names {self.details[row].id} as {category}, which it is not")
            return None
        for scored in self.categories[row]:
            if not category or fold(scored) == fold(category):
                return Node(row, scored)
        return None

    def _broken(self, row: int, message: str) -> None:
        self.faults.append(_Fault(row, "broken-relation", message))


def _shared_nodes(alignment: Alignment) -> tuple[dict[Node, int], dict[Node, int]]:
    """The gold's and the run's nodes that the other side has too, each with the gold entity that it stands for."""
    links = alignment.links
    rows = np.flatnonzero((links.verdict == CORRECT) & (links.weight > 0))
    partners = dict(zip(links.run[rows].tolist(), links.gold[rows].tolist(), strict=True))  # the last reading's
    gold_nodes, run_nodes = {}, {}
    of_gold, of_run = _categories(alignment.gold), _categories(alignment.run)
    for run_row, gold_row in partners.items():
        gold_categories = of_gold[gold_row]
        for category in of_run[run_row]:
            if category in gold_categories or not category:
                gold_nodes[Node(gold_row, category or gold_categories[0])] = gold_row
                run_nodes[Node(run_row, category)] = gold_row
    return gold_nodes, run_nodes


def _judged(alignment: Alignment, table: RelationTable) -> RelationTable:
    """With verdicts on those between shared nodes, of a type that the scenario asks for."""
    rules = alignment.header.contest.relations
    wanted = rules.sets.get(alignment.header.rules.relations)
    asked = per_value(lambda type: wanted is None or type in wanted, table.types, table.type)
    compared, names = numbered(map(rules.compared, table.types))
    stands_for = np.array([ints(side.get(node, NONE) for node in table.nodes) for side in _shared_nodes(alignment)])
    source, target = stands_for[table.side, table.source], stands_for[table.side, table.target]
    rows = np.flatnonzero(asked & (source != NONE) & (target != NONE))
    keys = (source[rows] * len(alignment.gold) + target[rows]) * len(names) + compared[table.type[rows]]
    in_gold = table.side[rows] == GOLD
    verdict = np.full(len(table), UNSCORED, np.int8)
    verdict[rows[in_gold]] = np.where(_matched(keys[in_gold], keys[~in_gold]), RIGHT, MISSING)
    verdict[rows[~in_gold]] = np.where(_matched(keys[~in_gold], keys[in_gold]), RIGHT, SPURIOUS)
    return replace(table, verdict=verdict)


def _matched(keys: Ints, others: Ints) -> Bools:
    """Whether each key finds an equal among the others that no earlier one has used.

    >>> _matched(ints([5, 3, 5]), ints([5, 4])).tolist()
    [True, False, False]
    """
    order = np.argsort(keys, kind="stable")
    in_order = keys[order]
    earlier = np.arange(len(keys)) - np.searchsorted(in_order, in_order)
    return marked(order[earlier < counts_in_sorted(np.sort(others), in_order)], len(keys))
