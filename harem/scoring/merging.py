"""Making one entity of several: of repeats, or of all that share an extent, in the contests that ask for it."""

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Ints, numbered
from harem.model.collection import Detail, Entities
from harem.model.documents import NO_ALT, RELATION_TARGETS, RELATION_TYPES, Labels, relation_lists
from harem.scoring.words import extents


def merged(entities: Entities) -> Entities:
    """The first of each group of equal extent stands for it."""
    return as_one(entities, equal_entities(entities))


def merged_within_readings(gold: Entities) -> Entities:
    """As `merged`, but different readings stay apart."""
    return as_one(gold, [own for rows in equal_entities(gold) for own in by_reading(gold, rows) if len(own) > 1])


def by_reading(gold: Entities, rows: list[int]) -> list[list[int]]:
    """Entities of one extent, parted by reading. One outside every ALT is in all readings, and so unites them."""
    if NO_ALT in gold.alt[rows]:
        return [rows]
    parts: dict[tuple[int, int], list[int]] = {}
    for row in rows:
        parts.setdefault((gold.alt[row], gold.reading[row]), []).append(row)
    return list(parts.values())


def repeats(entities: Entities) -> list[list[int]]:
    """The groups of entities that are the same in extent, labels and reading."""
    if np.diff(entities.start).all():
        return []
    return equal_entities(entities, entities.label, entities.alt, entities.reading)


def without_repeats(gold: Entities, run: Entities, groups: list[list[int]]) -> tuple[Entities, Entities]:
    """What the gold repeats counts once. The run may repeat just that, so that a gold scores 1 against itself."""
    copies = [theirs[: len(ours)] for ours, theirs in alike(gold, groups, run, repeats(run))]
    return as_one(gold, groups), as_one(run, copies)


def alike(
    gold: Entities, ours: list[list[int]], run: Entities, theirs: list[list[int]]
) -> list[tuple[list[int], list[int]]]:
    """The pairs of a group of the gold's and one of the run's that have the same extent and the same labels."""

    def by_key(entities: Entities, groups: list[list[int]]) -> dict[tuple[object, ...], list[int]]:
        own = extents(entities).T[[rows[0] for rows in groups]].tolist()
        return {
            (*extent, frozenset(all_labels(entities, rows))): rows for extent, rows in zip(own, groups, strict=True)
        }

    in_gold, in_run = by_key(gold, ours), by_key(run, theirs)
    return [(rows, in_run[key]) for key, rows in in_gold.items() if key in in_run]


def equal_entities(entities: Entities, *also_equal: Ints) -> list[list[int]]:
    """The groups of two or more that are equal in extent, and in some further columns."""
    return _equal_columns(np.vstack([extents(entities), *also_equal]))


def as_one(entities: Entities, groups: list[list[int]]) -> Entities:
    if not groups:
        return entities
    labels = {rows[0]: all_labels(entities, rows) for rows in groups}
    alt = entities.alt.copy()
    details = {}
    remains = np.ones(len(entities), bool)
    for rows in groups:
        first, *others = rows
        remains[others] = False
        details[first] = joined_detail(entities, rows)
        # Merged with an entity outside any ALT, it is no longer a mere alternative.
        if NO_ALT in entities.alt[rows]:
            alt[first] = NO_ALT
    entities = replace(with_labels(entities, labels).with_details(details), alt=alt)
    return entities.take(np.flatnonzero(remains))


def with_labels(entities: Entities, changed: dict[int, Labels]) -> Entities:
    numbers, labels = numbered(changed.values())
    label = entities.label.astype(np.int64)
    label[list(changed)] = numbers + len(entities.labels)
    return replace(entities, label=label, labels=[*entities.labels, *labels])


def _equal_columns(keys: Ints) -> list[list[int]]:
    """The groups of two or more columns that are equal.

    >>> _equal_columns(np.array([[5, 7, 5, 5], [1, 1, 2, 1]]))
    [[0, 3]]
    """
    order = np.lexsort(keys)
    same_as_next = np.flatnonzero((np.diff(keys[:, order]) == 0).all(axis=0))
    groups: list[list[int]] = []
    for column, following in zip(order[same_as_next].tolist(), order[same_as_next + 1].tolist(), strict=True):
        if groups and groups[-1][-1] == column:
            groups[-1].append(following)
        else:
            groups.append([column, following])
    return groups


def all_labels(entities: Entities, rows: list[int]) -> Labels:
    return tuple(dict.fromkeys(label for row in rows for label in entities.labels[entities.label[row]]))


def joined_detail(entities: Entities, rows: list[int]) -> Detail:
    """It answers to all the IDs and has all the relations; of other attributes, the first stands."""
    details = [entities.details[number] for number in entities.detail[rows]]
    attributes = {name: value for detail in reversed(details) for name, value in detail.attributes.items()}
    relations = [pair for detail in details for pair in zip(*relation_lists(detail.attributes), strict=False)]
    if relations:
        attributes[RELATION_TARGETS] = " ".join(target for target, _ in relations)
        attributes[RELATION_TYPES] = " ".join(type for _, type in relations)
    ids = dict.fromkeys(detail.id for detail in details if detail.id)
    return Detail(" ".join(ids), attributes, details[0].gaps, details[0].written)
