"""Labels as the files write them, against the inventory: renamed, spelled one way, and checked."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Ints, distinct, numbered
from harem.base.names import fold, nearest
from harem.model.collection import Entities
from harem.model.documents import Label, Labels, show_labels
from harem.settings.inventory import Tree, node_at, tree_of


def in_use(entities: Entities, column: Ints) -> list[Labels]:
    """The distinct labels in a column, in an order that does not depend on how they were numbered."""
    return sorted({entities.labels[number] for number in np.flatnonzero(np.bincount(column)).tolist()})


def relabelled(entities: Entities, change: Callable[[Labels], Labels]) -> Entities:
    """With a change to each entity's own labels."""
    entities, column = _changed(entities, entities.label, change)
    return replace(entities, label=column)


def rescored(entities: Entities, source: Ints, change: Callable[[Labels], Labels]) -> Entities:
    """With scored labels made from those in one of their columns."""
    entities, column = _changed(entities, source, change)
    return replace(entities, scored=column)


def _changed(entities: Entities, column: Ints, change: Callable[[Labels], Labels]) -> tuple[Entities, Ints]:
    """The entities with the changed labels added to their table, and the changed column."""
    known = len(entities.labels)
    used, places = distinct(column, known)
    changed = [change(entities.labels[number]) for number in used.tolist()]
    numbers, table = numbered([*entities.labels, *changed])
    old, new = numbers[:known], numbers[known:]
    if (old != np.arange(known)).any():  # the table held repeats, so its labels have new numbers
        entities = replace(
            entities, label=old[entities.label], scored=old[entities.scored], joined=old[entities.joined]
        )
    return replace(entities, labels=table), new[places]


def per_pair(
    function: Callable[[Labels, Labels], Any], gold: Entities, run: Entities, gold_rows: Ints, run_rows: Ints
) -> Any:
    """`function` of the scored labels of each pair of entities, called once for each pair of labels.

    If it gives several numbers, the result has a row for each.
    """
    width = len(run.labels)
    keys = gold.scored[gold_rows] * np.int64(width) + run.scored[run_rows]
    pairs, places = distinct(keys, len(gold.labels) * width)
    values = [function(gold.labels[pair // width], run.labels[pair % width]) for pair in pairs.tolist()]
    if not values:  # one call still shows how many rows there are
        values = [function((), ())]
    return np.array(values, float).T.take(places, axis=-1)


def distinct_labels(labels: Iterable[Label]) -> Labels:
    """Without repeats and empty labels."""
    return tuple(dict.fromkeys(label for label in labels if label))


def renamer(table: dict[str, str]) -> Callable[[Labels], Labels]:
    """The longest start of a label that the table names is replaced; an empty name leaves no category.

    >>> renamer({"per": "PESSOA", "MISC": ""})((("PER", "CARGO"), ("MISC",)))
    (('PESSOA', 'CARGO'),)
    """
    paths: dict[Label, Label] = {}
    for old, new in table.items():
        new_path = tuple(filter(None, new.split("/")))
        paths[tuple(map(fold, old.split("/")))] = new_path
        paths[(fold(old),)] = new_path  # a category's own name may hold a slash

    def rename(label: Label) -> Label:
        for depth in range(len(label), 0, -1):
            start = paths.get(tuple(map(fold, label[:depth])))
            if start is not None:
                return start + label[max(depth, len(start)) :] if start else ()
        return label

    return lambda labels: distinct_labels(map(rename, labels))


def inventory_of(labels: list[Label]) -> Tree:
    """Of the labels in use. `PESSOA.CARGO` is a category and a type where other labels give PESSOA types."""
    typed = {fold(label[0]) for label in labels if len(label) > 1}

    def as_path(label: Label) -> Label:
        path = tuple(label[0].split("."))
        return path[:3] if len(label) == 1 and fold(path[0]) in typed and all(path) else label

    return tree_of(map(as_path, labels))


class Speller:
    def __init__(self, inventory: Tree) -> None:
        self.inventory = inventory
        self._names: dict[Label, dict[str, str]] = {}

    def _below(self, path: Label) -> dict[str, str]:
        """The names that the inventory has under a path, by their folded form."""
        if path not in self._names:
            self._names[path] = {fold(name): name for name in node_at(self.inventory, path)}
        return self._names[path]

    def known_part(self, label: Label) -> Label:
        known: Label = ()
        for name in label:
            if (spelling := self._below(known).get(fold(name))) is None:
                break
            known += (spelling,)
        return known

    def spell(self, labels: Labels) -> Labels:
        """Known names in the inventory's spelling, and the others as they are."""
        spelled = []
        for label in labels:
            # A format with one name to a label can only write a type as `PESSOA.CARGO`.
            if len(label) == 1 and not self.known_part(label):
                parts = tuple(re.split("[/:.]", label[0]))
                label = parts if self.known_part(parts) else label
            known = self.known_part(label)
            spelled.append(known + label[len(known) :])
        return tuple(dict.fromkeys(spelled))

    def complaint(self, labels: Labels) -> str:
        """What is wrong with some labels; empty if the inventory has them all."""
        complaints = []
        for label in labels:
            known = self.known_part(label)
            if len(known) < len(label):
                near = nearest(label[len(known)], node_at(self.inventory, known))
                scored = f"scored as {'/'.join(known)}" if known else "scored without a category"
                hint = f" (the nearest is {'/'.join((*known, near))})" if near else ""
                complaints.append(f"{show_labels((label,))} is not in the inventory{hint}; {scored}")
        return "; ".join(complaints)
