"""Tallies: the few sums behind every measure, kept for each unit so that they can be added up again."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Bools, Floats, Ints, group_sums, marked, piece_at
from harem.model.collection import Entities
from harem.scoring.alignment import Alignment
from harem.scoring.scores import Score, ratio

CORE = ("run_score", "run_total", "gold_score", "gold_total")
"""The quantities that precision, recall and F are made of."""
ALL = slice(None)


class Units(NamedTuple):
    """A division of the entities into groups that are tallied apart: the group of each, on either side."""

    gold: Ints
    run: Ints
    size: int

    @classmethod
    def starting_at(cls, starts: Ints, alignment: Alignment) -> "Units | None":
        """Stretches of the text; nothing if there is only one, since that is the whole."""
        if len(starts) == 1:
            return None
        return cls(piece_at(starts, alignment.gold.start), piece_at(starts, alignment.run.start), len(starts))


class Tally(NamedTuple):
    sums: dict[str, Floats]
    """For each quantity, its sum in each unit. An `idle` entity is one that counts and has earned nothing."""
    detailed: Callable[[Score, dict[str, float]], Score] | None = None
    """It adds a measure's own figures to a score, from the totals of the quantities."""

    @classmethod
    def empty(cls, units: Units | None) -> "Tally":
        return cls(dict.fromkeys(CORE, np.zeros(units.size if units else 1)))

    def core(self) -> Floats:
        """A row for each unit: the run's score and total, then the gold's."""
        return np.array([self.sums[name] for name in CORE]).T

    def score(self, units: Ints | slice = ALL) -> Score:
        """The score of some units together."""
        totals = np.array([sums[units] for sums in self.sums.values()]).sum(axis=1)
        total = dict(zip(self.sums, totals.tolist(), strict=True))
        score = Score.of(*(total[name] for name in CORE))
        score.over_generation = ratio(total.get("run_idle", 0), total.get("run_count", 0))
        score.under_generation = ratio(total.get("gold_idle", 0), total.get("gold_count", 0))
        return self.detailed(score, total) if self.detailed else score


class Counted:
    """Entities and links as they count in one task, which is by their share, and their sums in each unit."""

    def __init__(self, alignment: Alignment, task: str, units: Units | None) -> None:
        self.alignment, self.units = alignment, units
        self.gold, self.run, self.links = alignment.gold, alignment.run, alignment.links
        self._gold_share, self._run_share = _share(self.gold, task), _share(self.run, task)
        self._link_share = self._gold_share[self.links.gold] * (self._run_share > 0)[self.links.run]

    @cached_property
    def active(self) -> Bools:
        """The links that count."""
        return (self.links.weight > 0) & (self._link_share > 0)

    def entities_in(self, links: Bools) -> tuple[Bools, Bools]:
        """The gold and the run entities that are in some of these links."""
        rows = np.flatnonzero(links)
        return marked(self.links.gold[rows], len(self.gold)), marked(self.links.run[rows], len(self.run))

    def earners(self, points: Floats) -> tuple[Bools, Bools]:
        return self.entities_in((points > 0) & (self._link_share > 0))

    def sum_gold(self, values: Floats) -> Floats:
        if self.units is None:
            return _whole(self._gold_share, values)
        return group_sums(self.units.gold, self._gold_share * values, self.units.size)

    def sum_run(self, values: Floats) -> Floats:
        if self.units is None:
            return _whole(self._run_share, values)
        return group_sums(self.units.run, self._run_share * values, self.units.size)

    def sum_links(self, values: Floats, by_run: bool = False) -> Floats:
        """Each link is in the unit of its gold entity, or else of its run entity."""
        if self.units is None:
            return _whole(self._link_share, values)
        units = self.units.run[self.links.run] if by_run else self.units.gold[self.links.gold]
        return group_sums(units, self._link_share * values, self.units.size)

    def tally(self, points: Floats, gold_worth: Floats, run_worth: Floats) -> Tally:
        """From what each link earns, and what each entity adds to its side's total."""
        gold_earns, run_earns = self.earners(points)
        gold_counts, run_counts = gold_worth > 0, run_worth > 0
        return Tally(
            {
                "run_score": self.sum_links(points, by_run=True),
                "run_total": self.sum_run(run_worth),
                "gold_score": self.sum_links(points),
                "gold_total": self.sum_gold(gold_worth),
                "run_count": self.sum_run(run_counts),
                "gold_count": self.sum_gold(gold_counts),
                "run_idle": self.sum_run(run_counts & ~run_earns),
                "gold_idle": self.sum_gold(gold_counts & ~gold_earns),
            }
        )


def _share(entities: Entities, task: str) -> Floats:
    return entities.share[task] * entities.times if len(entities.times) else entities.share[task]


def _whole(shares: Floats, values: Floats) -> Floats:
    return np.array([np.einsum("i,i->", shares, values)])
