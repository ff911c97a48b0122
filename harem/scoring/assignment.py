"""The heaviest one-to-one pairing of a bipartite graph, by shortest augmenting paths (the Hungarian method)."""

from heapq import heappop, heappush


class Assignment:
    """The best pairing of the left vertices added so far. A search goes no further than it could gain from.

    >>> assignment = Assignment()
    >>> assignment.add(0, {7: 2, 8: 3})
    >>> assignment.add(1, {8: 2})
    >>> assignment.partner
    {0: 7, 1: 8}
    """

    def __init__(self) -> None:
        self.partner: dict[int, int] = {}
        """Of each left vertex that has one."""
        self._holder: dict[int, int] = {}
        self._price: dict[int, int] = {}
        """Of each right vertex. At these prices, no left vertex would rather have another partner, or none."""
        self._weights: dict[int, dict[int, int]] = {}

    def add(self, left: int, weights: dict[int, int]) -> None:
        """A left vertex, with the weight of its link to each right one."""
        self._weights[left] = dict(sorted(weights.items(), key=lambda link: -link[1]))
        for right in weights:
            self._price.setdefault(right, 0)
        last, freed, taker = self._cheapest_path(left)
        if freed is None:  # the path ends in a left vertex that gives way
            freed = self.partner.pop(last, None)
        while freed is not None:
            mover = self._holder[freed] = taker[freed]
            self.partner[mover], freed = freed, self.partner.get(mover)

    def _cheapest_path(self, start: int) -> tuple[int, int | None, dict[int, int]]:
        """Dijkstra's search for the best way to make room, after which prices rise to keep everyone content.

        Gives the path's last left vertex, the free right one that this takes if any, and who would take each.
        """
        price, holder = self._price, self._holder
        cost: dict[int, int] = {}
        taker: dict[int, int] = {}
        queue: list[tuple[int, int]] = []
        settled = []
        left, given_up = start, 0
        least, last, free = 0, start, None
        while True:
            for right, weight in self._weights[left].items():
                total = given_up - weight
                if total >= least:
                    break
                total += price[right]
                if total < least and total < cost.get(right, least):
                    cost[right], taker[right] = total, left
                    if right in holder:
                        heappush(queue, (total, right))
                    else:
                        least, last, free = total, left, right
            while queue and queue[0][0] > cost[queue[0][1]]:
                heappop(queue)
            if not queue or queue[0][0] >= least:
                break
            total, right = heappop(queue)
            settled.append(right)
            left = holder[right]
            given_up = total + self._weights[left][right] - price[right]
            if given_up < least:
                least, last, free = given_up, left, None
        for right in settled:
            price[right] += least - cost[right]
        return last, free, taker
