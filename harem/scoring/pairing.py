"""Pairing entities one to one, for the greatest total."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from harem.base import limits
from harem.base.arrays import Bools, Floats, Ints, distinct, group_maxima, group_sums, ints, marked
from harem.base.errors import InputError
from harem.model.documents import NO_ALT
from harem.scoring.alignment import Alignment

_GRAIN = 720_720_000
"""Gains become whole numbers, in which sums such as 1/6 + 1/6 and 1/3 are exactly equal."""
_STALLED = 0.9
"""Once a round leaves more than this share of its links open, further rounds are not worth their time."""


class CompetingLinks:
    """Which links of a run entity compete for it: all, but for those in different readings of one ALT.

    A *slot* is a run entity in one reading, or outside every ALT. The links of one slot always compete.
    """

    def __init__(self, alignment: Alignment, gold: Ints, run: Ints) -> None:
        self.gold, self.run = gold, run
        self.run_size = len(alignment.run)
        self.alt: Ints | None = None
        """Each link's ALT, counted from 1, and 0 outside them. None if the gold has none."""
        self.slot = run
        self.slot_count = self.run_size
        if len(alignment.texts.alts):
            reading_of, alt_of = alignment.readings()
            self.alt = alignment.gold.alt[gold] - NO_ALT
            width = len(alt_of) + 1
            slots, self.slot = distinct(run * width + reading_of[gold] - NO_ALT, self.run_size * width)
            self.slot_count = len(slots)

    def load(self, values: Floats) -> Floats:
        """For each link, the most that its run entity can gather from links that may count beside it."""
        in_own_slot = group_sums(self.slot, values, self.slot_count)[self.slot]
        if self.alt is None:
            return in_own_slot
        # From each other ALT that it reaches into, an entity gathers what its best reading gives.
        width = int(self.alt.max(initial=0)) + 1
        pairs, pair_of_link = distinct(self.run * width + self.alt, self.run_size * width)
        best_in_alt = group_maxima(pair_of_link, in_own_slot, len(pairs))
        in_all_alts = group_sums(pairs // width, best_in_alt, self.run_size)[self.run]
        return in_own_slot + (in_all_alts - best_in_alt[pair_of_link])

    def pair_off(self, gain: Floats) -> Bools:
        """Choose among the links so that no entity has two in any one choice of readings."""
        rows = self._within_one_alt(gain)
        chosen = pair_off(self.gold[rows], self.slot[rows], gain[rows])
        return marked(rows[chosen], len(gain))

    def _within_one_alt(self, gain: Floats) -> Ints:
        """The links that remain when a run entity that reaches beyond one ALT belongs where its best link is."""
        if self.alt is None:
            return np.arange(len(gain))
        alt_of_entity = group_maxima(self.run, self.alt, self.run_size)
        elsewhere = alt_of_entity[self.run] != self.alt
        if elsewhere.any():
            straddles = marked(self.run[elsewhere], self.run_size)
            best = pair_off(self.gold, self.run, gain) & straddles[self.run]
            alt_of_entity[self.run[best]] = self.alt[best]
        return np.flatnonzero(alt_of_entity[self.run] == self.alt)


class _Graph(NamedTuple):
    """The links that are still open. Their ends are vertices, numbered through both sides."""

    rows: Ints
    """Each link's place among all that `pair_off` was given."""
    left: Ints
    right: Ints
    gain: Ints
    vertices: int

    def only(self, wanted: Bools) -> "_Graph":
        kept = np.flatnonzero(wanted)
        return _Graph(self.rows[kept], self.left[kept], self.right[kept], self.gain[kept], self.vertices)


def pair_off(left: Ints, right: Ints, gain: Floats) -> Bools:
    """The links of a one-to-one pairing of greatest total gain; of equal pairings, that of the first links.

    The general algorithm is slow, so it gets only what quicker steps cannot settle.

    >>> pair_off(ints([0, 0, 1]), ints([0, 1, 1]), np.array([2, 3, 2])).tolist()
    [True, False, True]
    """
    if not len(gain):
        return np.zeros(0, bool)
    chosen = (np.bincount(left)[left] == 1) & (np.bincount(right)[right] == 1)  # these have no competitor
    if chosen.all():
        return chosen
    graph = _graph_of(np.flatnonzero(~chosen), left, right, gain)
    while open_before := len(graph.rows):
        sure = _sure_links(graph)
        chosen[graph.rows[sure]] = True
        paired = marked(np.append(graph.left[sure], graph.right[sure]), graph.vertices)
        graph = graph.only(~paired[graph.left] & ~paired[graph.right])
        if len(graph.rows) > _STALLED * open_before:
            break
    if len(graph.rows):
        greedy = _greedy_pairing(graph)
        settled = _cannot_be_beaten(graph, greedy)
        chosen[graph.rows[greedy & settled]] = True
        graph = graph.only(~settled)
        chosen[graph.rows[_best_pairing(graph)]] = True
    return chosen


def _graph_of(rows: Ints, left: Ints, right: Ints, gain: Floats) -> _Graph:
    lefts, left_vertex = distinct(left[rows], int(left.max()) + 1)
    rights, right_vertex = distinct(right[rows], int(right.max()) + 1)
    whole_gain = np.rint(gain[rows] * _GRAIN).astype(np.int64)
    return _Graph(rows, left_vertex, len(lefts) + right_vertex, whole_gain, len(lefts) + len(rights))


def _sure_links(graph: _Graph) -> Bools:
    """Links that are in the best pairing, whatever else is.

    Such a link is the best of both its ends, and either beats their next best together or is the only link of one.
    """
    count = len(graph.rows)
    rank = graph.gain * count + np.arange(count, 0, -1)  # by gain, then the earlier link
    # Each link is listed twice, once for each end.
    ends, ranks, gains = np.append(graph.left, graph.right), np.tile(rank, 2), np.tile(graph.gain, 2)
    best_rank = group_maxima(ends, ranks, graph.vertices)
    next_gain = group_maxima(ends, np.where(ranks == best_rank[ends], 0, gains), graph.vertices)
    best_of_both = (best_rank[graph.left] == rank) & (best_rank[graph.right] == rank)
    next_left, next_right = next_gain[graph.left], next_gain[graph.right]
    return best_of_both & ((next_left == 0) | (next_right == 0) | (graph.gain > next_left + next_right))


def _greedy_pairing(graph: _Graph) -> Bools:
    """Take the links best first, each if both its ends are free."""
    order = np.argsort(-graph.gain, kind="stable")
    paired = [False] * graph.vertices
    taken = []
    for link, left, right in zip(order.tolist(), graph.left[order].tolist(), graph.right[order].tolist(), strict=True):
        if not paired[left] and not paired[right]:
            paired[left] = paired[right] = True
            taken.append(link)
    return marked(ints(taken), len(order))


def _cannot_be_beaten(graph: _Graph, taken: Bools) -> Bools:
    """The links of those components in which a pairing gives every vertex of one side its best.

    This settles nests, whose entities all overlap.
    """
    size = graph.vertices
    component = _components(graph.left, graph.right, size)
    gained = group_sums(component[graph.left[taken]], graph.gain[taken], size)
    most_for_left = group_sums(component, group_maxima(graph.left, graph.gain, size), size)
    most_for_right = group_sums(component, group_maxima(graph.right, graph.gain, size), size)
    return (gained >= np.minimum(most_for_left, most_for_right))[component[graph.left]]


def _components(left: Ints, right: Ints, vertices: int) -> Ints:
    """For each vertex, the lowest that it is connected to.

    >>> _components(ints([0, 1, 2]), ints([3, 4, 4]), 5).tolist()
    [0, 1, 1, 0, 1]
    """
    lowest = np.arange(vertices)
    while (lowest[left] != lowest[right]).any():
        roots = np.append(lowest[left], lowest[right])
        np.minimum.at(lowest, roots, np.tile(np.minimum(lowest[left], lowest[right]), 2))
        while (lowest != lowest[lowest]).any():
            lowest = lowest[lowest]
    return lowest


_Neighbours = dict[int, dict[int, int]]
"""For each vertex, its neighbours and the link to each."""


def _best_pairing(graph: _Graph) -> list[int]:
    """Fold away leaves, which solves chains and trees in linear time, and leave cycles to networkx."""
    count = len(graph.rows)
    # Of equal gains, more links weigh more, and then earlier ones.
    weights = [(gain * count + 1) * count - link for link, gain in enumerate(graph.gain.tolist())]
    ends = list(zip(graph.left.tolist(), graph.right.tolist(), strict=True))
    neighbours: _Neighbours = defaultdict(dict)
    for link, (left, right) in enumerate(ends):
        neighbours[left][right] = neighbours[right][left] = link
    folded, from_leaves = _fold_leaves(neighbours, weights)
    chosen = _pair_cycles(neighbours, weights, from_leaves)
    paired = {vertex for link in chosen for vertex in ends[link]}
    for link in reversed(folded):
        if paired.isdisjoint(ends[link]):
            paired.update(ends[link])
            chosen.append(link)
    return chosen


def _fold_leaves(neighbours: _Neighbours, weights: list[int]) -> tuple[list[int], dict[int, int]]:
    """Remove leaves until only cycles remain.

    Gives the removed links that may be worth taking, and what each vertex would gain from the best of its own.
    """
    folded = []
    from_leaves: dict[int, int] = defaultdict(int)
    leaves = [vertex for vertex, around in neighbours.items() if len(around) == 1]
    while leaves:
        leaf = leaves.pop()
        if not neighbours[leaf]:
            continue
        parent, link = neighbours[leaf].popitem()
        del neighbours[parent][leaf]
        net_weight = weights[link] - from_leaves[leaf]
        if net_weight > from_leaves[parent]:
            from_leaves[parent] = net_weight
            folded.append(link)
        if len(neighbours[parent]) == 1:
            leaves.append(parent)
    return folded, from_leaves


def _pair_cycles(neighbours: _Neighbours, weights: list[int], from_leaves: dict[int, int]) -> list[int]:
    """A link is worth its weight, less what its ends would otherwise gain from their leaves."""
    edges = []
    for vertex, around in neighbours.items():
        for other, link in around.items():
            net_weight = weights[link] - from_leaves[vertex] - from_leaves[other]
            if vertex < other and net_weight > 0:
                edges.append((vertex, other, net_weight))
    if not edges:
        return []
    _refuse_large_tangles(ints(edge[0] for edge in edges), ints(edge[1] for edge in edges))
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from(edges)
    chosen = []
    for component in networkx.connected_components(graph):
        pairs = networkx.max_weight_matching(graph.subgraph(sorted(component)).copy())
        chosen += [neighbours[vertex][other] for vertex, other in pairs]
    return chosen


def _refuse_large_tangles(left: Ints, right: Ints) -> None:
    """The general algorithm takes time as a component's vertices times its edges."""
    component = _components(left, right, int(max(left.max(), right.max())) + 1)
    entities, pairs = np.bincount(component), np.bincount(component[left], minlength=component.max() + 1)
    if entities @ pairs > limits.TANGLE:
        worst = np.argmax(entities * pairs)
        raise InputError(
            f"the tangles of overlapping entities are past the limit of {limits.TANGLE:,}; "
            f"in the largest, {entities[worst]:,} entities overlap one another in {pairs[worst]:,} pairs"
        )
