"""Each category judged again by itself, for the score stage's rows by category."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Ints, ints, offsets
from harem.base.names import fold
from harem.model.collection import Entities
from harem.model.documents import NO_ALT, categories_of
from harem.scoring.alignment import Alignment
from harem.scoring.stages.choose import choose
from harem.scoring.stages.filter import narrowed, pruned
from harem.scoring.stages.identify import identify
from harem.scoring.stages.morphology import morphology
from harem.scoring.stages.semantics import semantics


def by_category(alignment: Alignment) -> Iterator[tuple[str, Alignment]]:
    """Each category's entities, judged again as the scenario `NAME(*)` would judge them."""
    scenario = replace(alignment.header.rules, mapping=None)
    gold, run = (replace(side, worth={}, outcome={}, share={}) for side in (alignment.gold, alignment.run))
    unjudged = replace(alignment, gold=gold, run=run, links=replace(alignment.links, points={}))
    gold_rows, run_rows = _rows_by_category(gold), _rows_by_category(run)
    gold_always, run_always = gold_rows.pop("", []), run_rows.pop("", [])
    if scenario.alt == "relaxed":  # such an ALT forgives what overlaps even the entities that the scenario removes
        gold_always.append(np.flatnonzero(gold.alt != NO_ALT))
    for name in sorted({*gold_rows, *run_rows}, key=fold):
        part = unjudged.among(
            _union(gold_rows.get(name, []) + gold_always), _union(run_rows.get(name, []) + run_always)
        )
        part = replace(part, gold=_with_own_tables(part.gold), run=_with_own_tables(part.run))
        part = part.under(replace(scenario, tree={name: scenario.tree[name]}, categories=name))
        part = pruned(narrowed(identify(part)))
        yield name, choose(morphology(semantics(part)))


def _with_own_tables(entities: Entities) -> Entities:
    """Without the labels and details of other categories, which each judge would go through again."""
    columns = [entities.label, entities.scored, entities.joined]
    labels, numbers = np.unique(np.concatenate(columns), return_inverse=True)
    label, scored, joined = np.split(numbers, np.cumsum([len(column) for column in columns[:-1]]))
    details, detail = np.unique(entities.detail, return_inverse=True)
    return replace(
        entities,
        labels=[entities.labels[number] for number in labels.tolist()],
        label=label,
        scored=scored,
        joined=joined,
        details=[entities.details[number] for number in details.tolist()],
        detail=detail,
    )


def _rows_by_category(entities: Entities) -> dict[str, list[Ints]]:
    """Those with no category, which stay in every scenario, are under the empty name."""
    removed = len(entities.labels)
    keys = np.where(entities.kept, entities.scored, removed).astype(np.min_scalar_type(removed))
    order, counts = np.argsort(keys, kind="stable"), np.bincount(keys, minlength=removed)
    bounds = offsets(counts)
    rows: dict[str, list[Ints]] = {}
    for number in np.flatnonzero(counts[:removed]).tolist():
        for name in categories_of(entities.labels[number]) or [""]:
            rows.setdefault(name, []).append(order[bounds[number] : bounds[number + 1]])
    return rows


def _union(parts: list[Ints]) -> Ints:
    if len(parts) == 1:
        return parts[0]
    rows = np.sort(np.concatenate([ints(), *parts]))
    return rows[np.diff(rows, prepend=-1) > 0]
