"""Expanding relations by a contest's rules, until nothing is added.

Each type is a table of every node's targets, beside its *mirror*: the same relations read backwards. So a rule
moves whole sets of targets at once, and is only ever run from a source outwards.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from harem.base import limits
from harem.base.arrays import Bools, Ints, ints
from harem.base.errors import InputError
from harem.settings.contests import RelationRules

Triple = tuple[int, str, int]
NONE = -1
"""In place of a premise, or of its type."""
_Table = dict[int, set[int]]


class Expanded(NamedTuple):
    """Relations as columns. Each comes after those that it follows from."""

    source: Ints
    type: Ints
    """A place in `types`."""
    target: Ints
    premises: Ints
    """Two places in each row, of which a stated relation uses none and an inverse one."""
    types: list[str]


class _Types:
    """The types by number, and the rules in those numbers. A mirror that is no type of its own has no name."""

    def __init__(self, rules: RelationRules) -> None:
        self.names: list[str | None] = []
        self.mirror: list[int] = []
        self._numbers: dict[str, int] = {}
        self._inverse = {type: type for type in rules.symmetric} | dict(rules.inverses)
        self._inverse |= {backward: forward for forward, backward in rules.inverses}
        self.identity = self.number(rules.identity) if rules.identity else NONE
        self.transitive = [self.number(type) for type in (rules.identity, *rules.transitive) if type]
        self.chains = [(self.number(first), self.number(second), self.number(to)) for first, second, to in rules.chains]
        pairs = [(self.number(type), self.number(inverse)) for type, inverse in self._inverse.items()]
        self.one_way = [(self.mirror[type], inverse) for type, inverse in pairs if self.mirror[type] != inverse]
        """Where two types claim one inverse: the mirror of the one that it does not claim back, and that inverse."""

    def number(self, name: str) -> int:
        if name not in self._numbers:
            inverse = self._inverse.get(name)
            mutual = inverse is not None and self._inverse.get(inverse) == name
            names = list(dict.fromkeys([name, inverse if mutual else None]))
            numbers = range(len(self.names), len(self.names) + len(names))
            self.names += names
            self.mirror += reversed(numbers)
            self._numbers |= {each: number for each, number in zip(names, numbers, strict=True) if each is not None}
        return self._numbers[name]

    def is_transitive(self, type: int) -> bool:
        return type in self.transitive or self.mirror[type] in self.transitive


class Closure:
    """The relations of some documents, whose nodes are numbered through them all."""

    def __init__(self, rules: RelationRules) -> None:
        self._types = _Types(rules)
        self._size = 0
        self._stated = array("q")
        # A step gives a source some targets, since it has `first` to a middle node, which has `second` to them.
        self._steps = array("q")
        self._targets = array("q")
        self._tables: dict[int, _Table] = {}
        self._counts: Counter[int] = Counter()

    def add_document(self, stated: Iterable[Triple]) -> None:
        self._tables, self._counts = defaultdict(lambda: defaultdict(set)), Counter()
        for source, name, target in stated:
            if source != target:
                type = self._types.number(name)
                self._stated.extend((source, type, target))
                self._infer(source, type, {target}, NONE, source, NONE)
        # A rule is applied again only when its premises have grown in number.
        applied_at: dict[tuple[int, int, int], tuple[int, int]] = {}
        size = None
        while size != self._size:
            size = self._size
            for mirror, inverse in self._types.one_way:
                for source, targets in list(self._tables[mirror].items()):
                    self._infer(source, inverse, targets, NONE, source, mirror)
            for rule in self._rules():
                first, second, result = rule
                counts = self._counts[first], self._counts[second]
                if all(counts) and applied_at.get(rule) != counts:
                    if first == second == result:
                        self._close(result)
                    else:
                        self._chain(first, second, result)
                    applied_at[rule] = counts

    def expanded(self) -> Expanded:
        """Everything found, as columns. A stated relation stays so, even if its inverse was stated before it."""
        steps = np.frombuffer(self._steps, np.int64).reshape(-1, 6).T
        source, type, first, middle, second = np.repeat(steps[1:], steps[0], axis=1)
        target = np.frombuffer(self._targets, np.int64)
        mirror = ints(self._types.mirror)
        named: Bools = np.array([name is not None for name in self._types.names], bool)
        nodes = int(max(source.max(initial=0), target.max(initial=0))) + 1

        def key(source: Ints, type: Ints, target: Ints) -> Ints:
            """One number for a relation, read in a direction that has a name."""
            forwards = (source * nodes + target) * len(mirror) + type
            backwards = (target * nodes + source) * len(mirror) + mirror[type]
            return np.where(type == NONE, NONE, np.where(named[type], forwards, backwards))

        # Each relation is followed by its inverse, if it has one.
        own = key(source, type, target)
        keys = np.column_stack([own, key(target, mirror[type], source)]).ravel()
        premises = np.full((len(keys), 2), NONE)
        premises[::2] = np.column_stack([key(source, first, middle), key(middle, second, target)])
        premises[1::2, 0] = own
        listed = np.column_stack([np.ones(len(own), bool), named[type] & named[mirror[type]]]).ravel()
        keys, premises = keys[listed], premises[listed]

        order = np.argsort(keys)
        in_order = keys[order]
        premises = np.where(premises == NONE, NONE, order[np.searchsorted(in_order, premises)])
        premises[order[np.searchsorted(in_order, key(*np.frombuffer(self._stated, np.int64).reshape(-1, 3).T))]] = NONE
        ends, type = np.divmod(keys, max(len(mirror), 1))
        return Expanded(ends // nodes, type, ends % nodes, premises, [name or "" for name in self._types.names])

    def _rules(self) -> list[tuple[int, int, int]]:
        """Transitivity, the contest's chains, and those by which identical entities share their other relations."""
        types, mirror = self._types, self._types.mirror
        # Closing a type closes its mirror.
        rules = [(type, type, type) for type in dict.fromkeys(min(type, mirror[type]) for type in types.transitive)]
        chains = list(types.chains)
        if (identity := types.identity) != NONE and self._counts[identity]:
            for type in self._counts:
                if type != identity and types.names[type] is not None:
                    chains += [(type, identity, type), (identity, type, type)]
        for first, second, result in chains:  # a chain is quickest where it extends its own result
            rules.append(
                (mirror[second], mirror[first], mirror[result]) if second == result else (first, second, result)
            )
        return list(dict.fromkeys(rules))

    def _close(self, type: int) -> None:
        """Give each node all that it reaches. Those further on go first, so that their targets are taken whole."""
        table = self._tables[type]
        rank = {node: place for place, node in enumerate(_furthest_first(table))}

        def closed_last(nodes: Iterable[int], place: int) -> list[int]:
            return sorted(nodes, key=lambda node: (rank[node] - place) % len(rank))

        for source, place in rank.items():
            waiting = closed_last(table.get(source, ()), place)
            covered = {source}
            while waiting:
                middle = waiting.pop()
                if middle not in covered and (targets := table.get(middle)):
                    new = self._infer(source, type, targets, type, middle, type)
                    if rank[middle] < place:
                        covered |= targets
                    else:
                        waiting += closed_last(new, place)

    def _chain(self, first: int, second: int, result: int) -> None:
        """From `source first middle` and `middle second target`, infer `source result target`."""
        onward = self._tables[second]
        extends = first == result
        # The targets of a transitive type's targets are its own, or will be by the next round.
        covers = extends and self._types.is_transitive(second)
        for source, middles in list(self._tables[first].items()):
            waiting = sorted(onward.keys() & middles)
            covered: set[int] = set()
            for middle in waiting:
                if middle not in covered:
                    new = self._infer(source, result, onward[middle], first, middle, second)
                    if covers:
                        covered |= onward[middle]
                    elif extends:
                        waiting += [node for node in new if node in onward]

    def _infer(self, source: int, type: int, targets: set[int], first: int, middle: int, second: int) -> list[int]:
        """Give a source these targets, and return those that are new."""
        own = self._tables[type][source]
        fresh = targets - own
        fresh.discard(source)
        if not fresh:
            return []
        mirror, names = self._types.mirror[type], self._types.names
        self._size += len(fresh) * ((names[type] is not None) + (names[mirror] is not None))
        if self._size > limits.RELATIONS:
            raise InputError(f"the relations expand past the limit of {limits.RELATIONS:,}")
        new = sorted(fresh)
        own |= fresh
        backwards = self._tables[mirror]
        for target in new:
            backwards[target].add(source)
        self._counts[type] += len(new)
        self._counts[mirror] += len(new)
        self._steps.extend((len(new), source, type, first, middle, second))
        self._targets.extend(new)
        return new


def _furthest_first(table: _Table) -> list[int]:
    """The nodes, each after those that it leads to, but for cycles.

    >>> _furthest_first({0: {1}, 1: {2}})
    [2, 1, 0]
    """
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_nodes_from(sorted(table))
    graph.add_edges_from((source, target) for source in sorted(table) for target in sorted(table[source]))
    return list(networkx.dfs_postorder_nodes(graph))
