"""Twins: entities of one extent in several readings of an ALT.

A run's twins are one entity, which has all their labels and relations, and so equals none of the gold's. Where
the run has just repeated the gold's twins, these are pooled likewise, so that a gold scores 1 against itself.
"""

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import ints, marked
from harem.model.collection import Detail, Entities
from harem.model.documents import NO_ALT, RELATION_TARGETS, RELATION_TYPES, Labels
from harem.scoring.merging import alike, all_labels, as_one, by_reading, equal_entities, joined_detail, with_labels


def with_twins_pooled(gold: Entities, run: Entities) -> tuple[Entities, Entities]:
    if (gold.alt == NO_ALT).all() or (run.alt == NO_ALT).all():
        return gold, run
    twins = [rows for rows in equal_entities(gold) if len({(gold.alt[row], gold.reading[row]) for row in rows}) > 1]
    pairs = alike(gold, twins, run, equal_entities(run))
    gold_labels: dict[int, Labels] = {}
    run_labels: dict[int, Labels] = {}
    details: dict[int, Detail] = {}
    surplus: set[int] = set()
    alt = gold.alt.copy()
    for ours, theirs in pairs:
        remaining = [own[0] for own in by_reading(gold, ours)]
        surplus |= set(ours) - set(remaining)
        if NO_ALT in gold.alt[ours]:
            alt[remaining] = NO_ALT
        # Each keeps its own label first, and the run's follows the last, for which it stands in relations.
        gold_labels |= {row: all_labels(gold, [row, *ours]) for row in remaining}
        run_labels[theirs[0]] = gold_labels[remaining[-1]]
        details |= _pooled_details(gold, remaining, joined_detail(gold, ours), joined_detail(run, theirs))
    gold = replace(with_labels(gold, gold_labels).with_details(details), alt=alt)
    gold = gold.take(np.flatnonzero(~marked(ints(surplus), len(gold))))
    return gold, as_one(with_labels(run, run_labels), [theirs for _, theirs in pairs])


def _pooled_details(gold: Entities, twins: list[int], pool: Detail, in_run: Detail) -> dict[int, Detail]:
    """The last takes all the IDs and relations, and each takes the other attributes on which the two pools agree."""
    relations = {name: pool.attributes[name] for name in (RELATION_TARGETS, RELATION_TYPES) if name in pool.attributes}
    agreed = {name: value for name, value in pool.attributes.items() if in_run.attributes.get(name) == value}
    details = {}
    for row in twins:
        own = gold.details[gold.detail[row]]
        others = {name: value for name, value in (own.attributes | agreed).items() if name not in relations}
        details[row] = replace(own, attributes=others)
    last = details[twins[-1]]
    return details | {twins[-1]: replace(last, id=pool.id, attributes=last.attributes | relations)}
