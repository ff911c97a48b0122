"""The relations of both sides as columns, since a few stated ones expand to very many."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct

from harem.base.arrays import Ints, T, ints, numbered
from harem.scoring.alignment import Node, Relation
from harem.scoring.closure import NONE, Expanded

SIDES = ("gold", "run")
GOLD = 0
VERDICTS = ("", "correct", "missing", "spurious")
UNSCORED, RIGHT, MISSING, SPURIOUS = range(4)


class RelationTable(Struct):
    """Going through it gives each row as a `Relation`."""

    side: Ints
    source: Ints
    """A place in `nodes`, like `target`."""
    type: Ints
    target: Ints
    premises: Ints
    """Two rows for each, or `NONE`."""
    verdict: Ints
    nodes: list[Node]
    types: list[str]

    def __len__(self) -> int:
        return len(self.side)

    def __iter__(self) -> Iterator[Relation]:
        def values(table: Sequence[T], column: Ints) -> Iterator[T]:
            return map(table.__getitem__, column.tolist())

        pairs = zip(*self.premises.T.tolist(), strict=True)
        premises = (pair if NONE not in pair else tuple(row for row in pair if row != NONE) for pair in pairs)
        return map(
            Relation,
            values(SIDES, self.side),
            values(self.nodes, self.source),
            values(self.types, self.type),
            values(self.nodes, self.target),
            premises,
            values(VERDICTS, self.verdict),
        )

    @classmethod
    def of_sides(cls, gold: Expanded, run: Expanded, nodes: list[Node]) -> "RelationTable":
        """The gold's and then the run's, with no verdicts yet."""
        sizes = len(gold.source), len(run.source)
        return cls(
            side=np.repeat(np.arange(len(SIDES), dtype=np.int8), sizes),
            source=np.append(gold.source, run.source),
            type=np.append(gold.type, run.type + len(gold.types)),
            target=np.append(gold.target, run.target),
            premises=np.vstack([gold.premises, np.where(run.premises == NONE, NONE, run.premises + sizes[GOLD])]),
            verdict=np.full(sum(sizes), UNSCORED, np.int8),
            nodes=nodes,
            types=gold.types + run.types,
        )

    @classmethod
    def of(cls, relations: Iterable[Relation]) -> "RelationTable":
        if isinstance(relations, RelationTable):
            return relations
        rows = list(relations)
        ends, nodes = numbered(node for each in rows for node in (each.source, each.target))
        type, types = numbered(each.type for each in rows)
        side = ints(SIDES.index(each.side) for each in rows)
        premises = ints(row for each in rows for row in (*each.premises, NONE, NONE)[:2]).reshape(-1, 2)
        verdict = ints(VERDICTS.index(each.verdict) for each in rows)
        return cls(side, ends[::2], type, ends[1::2], premises, verdict, nodes, types)
