"""Settle each ALT, for every task: how much each entity counts."""

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Bools, numbered
from harem.model.documents import NO_ALT, Labels
from harem.scoring.alignment import Alignment, Links
from harem.scoring.measures.mapped import MAPPED
from harem.scoring.measures.measure import SEMANTICS
from harem.scoring.measures.registry import tasks_of
from harem.scoring.readings import Readings, Shares
from harem.scoring.stages.semantics import semantics
from harem.scoring.words import extents


def choose(alignment: Alignment) -> Alignment:
    scenario = alignment.header.rules
    has_alts = bool((alignment.gold.alt != NO_ALT).any())
    alignment = replace(alignment, gold=replace(alignment.gold, joined=alignment.gold.scored))
    candidates = np.ones(int(alignment.texts.alts[:, 2].sum()), bool)
    if has_alts and scenario.alt != "best":
        alignment, candidates = _with_equal_readings_merged(alignment)

    tasks = tasks_of(alignment.header)
    gold_shares, run_shares = {}, {}
    for task, lead in tasks.items():
        view = task.view(alignment)
        if not has_alts:
            shares = Shares(view.gold.kept.astype(float), view.run.kept.astype(float))
        elif scenario.alt == "best":
            shares = Readings(view).best(lead)
        elif scenario.alt == "weighted":
            shares = Readings(view).weighted(candidates)
        else:  # one reading serves every task that goes by the links
            shares = Readings(view).relaxed(lead if lead is MAPPED else tasks[SEMANTICS], candidates)
        if scenario.relative:
            shares = _linked_only(shares, alignment.links, view.links)
        gold_shares[task.name], run_shares[task.name] = shares
    return alignment.after(
        "choose", gold=replace(alignment.gold, share=gold_shares), run=replace(alignment.run, share=run_shares)
    )


def _linked_only(shares: Shares, *all_links: Links) -> Shares:
    gold_linked, run_linked = np.zeros(len(shares.gold), bool), np.zeros(len(shares.run), bool)
    for links in all_links:
        active = (links.weight > 0) & (shares.gold[links.gold] > 0) & (shares.run[links.run] > 0)
        gold_linked[links.gold[active]] = True
        run_linked[links.run[active]] = True
    return Shares(shares.gold * gold_linked, shares.run * run_linked)


def _with_equal_readings_merged(alignment: Alignment) -> tuple[Alignment, Bools]:
    """Merge the readings whose extents are equal into the first. Those that remain, with an entity, are candidates."""
    gold = alignment.gold
    reading_of, alt_of = alignment.readings()
    inside = np.flatnonzero((reading_of != NO_ALT) & gold.kept)
    extent_of = dict(zip(inside.tolist(), extents(gold).T[inside].tolist(), strict=True))
    members: dict[int, list[int]] = {}
    for row in sorted(extent_of, key=extent_of.__getitem__):
        members.setdefault(int(reading_of[row]), []).append(row)

    candidates = np.zeros(len(alt_of), bool)
    firsts: dict[tuple[object, ...], list[int]] = {}
    joined: dict[int, Labels] = {}
    for reading, rows in sorted(members.items()):
        shape = (alt_of[reading], *(tuple(extent_of[row]) for row in rows))
        if shape not in firsts:
            firsts[shape], candidates[reading] = rows, True
            continue
        for row, twin in zip(firsts[shape], rows, strict=True):
            labels = joined.get(row, gold.labels[gold.scored[row]])
            joined[row] = tuple(dict.fromkeys(labels + gold.labels[gold.scored[twin]]))
    return (_judged_again(alignment, joined) if joined else alignment), candidates


def _judged_again(alignment: Alignment, joined: dict[int, Labels]) -> Alignment:
    """With further labels for some gold entities, and with the points and worth that follow from them."""
    numbers, table = numbered(joined.values())
    column = alignment.gold.scored.copy()
    column[list(joined)] = numbers + len(alignment.gold.labels)
    gold = replace(alignment.gold, labels=[*alignment.gold.labels, *table], joined=column)
    again = semantics(replace(alignment, gold=replace(gold, scored=column)))
    return replace(alignment, gold=replace(gold, worth=again.gold.worth), links=again.links)
