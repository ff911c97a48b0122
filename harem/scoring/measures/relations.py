"""`relations`: the verdicts of the relations stage, counted."""

import numpy as np

from harem.base.arrays import Ints, group_sums, ints, numbered
from harem.scoring.alignment import Alignment
from harem.scoring.measures.measure import SEMANTICS, Measure
from harem.scoring.relation_table import GOLD, RIGHT, SIDES, UNSCORED, RelationTable
from harem.scoring.scores import Breakdown
from harem.scoring.tally import Counted, Tally


def _counted(table: RelationTable, unit: Ints, size: int) -> Tally:
    """The sums in each of `size` units, given that of each relation."""
    sums = {}
    for number, side in enumerate(SIDES):
        rows = np.flatnonzero((table.side == number) & (table.verdict != UNSCORED))
        right = table.verdict[rows] == RIGHT
        sums[f"{side}_score"] = group_sums(unit[rows], right, size)
        sums[f"{side}_idle"] = group_sums(unit[rows], ~right, size)
        sums[f"{side}_total"] = sums[f"{side}_count"] = sums[f"{side}_score"] + sums[f"{side}_idle"]
    return Tally(sums)


def _tally(measure: Measure, counted: Counted) -> Tally:
    """A relation is in the unit of its source."""
    table, units = RelationTable.of(counted.alignment.relations), counted.units
    if units is None:
        return _counted(table, np.zeros(len(table), int), 1)
    entity = ints(node.entity for node in table.nodes)[table.source]
    unit = np.append(units.gold, units.run)[np.where(table.side == GOLD, entity, len(units.gold) + entity)]
    return _counted(table, unit, units.size)


def _by_type(alignment: Alignment) -> dict[str, Breakdown]:
    table = RelationTable.of(alignment.relations)
    compared, names = numbered(map(alignment.header.contest.relations.compared, table.types))
    tally = _counted(table, compared[table.type], len(names))
    scored = np.flatnonzero(tally.sums["gold_total"] + tally.sums["run_total"]).tolist()
    rows = {names[type]: {"relations": tally.score(ints([type]))} for type in sorted(scored, key=names.__getitem__)}
    return {"relation type": rows}


# Relations earn the points and make the totals; links and entities do not.
RELATIONS = Measure(
    name="relations",
    task=SEMANTICS,
    points=lambda alignment: np.zeros(len(alignment.links)),
    worth=lambda entities: np.zeros(len(entities)),
    stage="relations",
    tally=_tally,
    asked=lambda header: "relations" in header.rules.judges,
    rows_by="relation type",
    breakdowns=_by_type,
)
