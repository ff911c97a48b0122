"""Naming the records at which a score fell and at which entities broke."""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby, takewhile

from harem.explain.occurrences import Occurrences
from harem.history.store import Broken, Drop, Evidence, Record

_MOST_BROKEN = 300
_SLIGHT = 0.2
"""A step under this share of the largest is taken for noise, unless it was significant itself."""


def distinct_names(records: list[Record]) -> dict[int, str]:
    """By id. A name that stands for several results, as that of a run's file may, gets the record's number too."""
    first = {each.name: each for each in reversed(records) if each.scores}
    shared = {each.name for each in records if each.scores and each.scores != first[each.name].scores}
    return {each.id: f"{each.name} (record {each.id})" if each.name in shared else each.name for each in records}


def blame(drop: Drop, timeline: list[Record], names: dict[int, str], lineage: Sequence[str]) -> None:
    """Say where the score fell, among the records from its reference on. Failed ones are among them."""
    scored = [each for each in timeline if each.scores.get(drop.category, {}).get(drop.ratio) is not None]
    values = [each.scores[drop.category][drop.ratio] or 0 for each in scored]
    # A fall that was later made good is not this drop, so only the best still to come counts.
    levels = [min(level, drop.old) for level in accumulate(reversed(values), max)][::-1]
    falls = {n: levels[n - 1] - levels[n] for n in range(1, len(scored))}
    largest = max(falls.values())

    def was_flagged(n: int) -> bool:
        before, after = (
            any((each.category, each.ratio) == (drop.category, drop.ratio) and not each.slow for each in record.drops)
            for record in scored[n - 1 : n + 1]
        )
        return after and not before and 2 * falls[n] > values[n - 1] - values[n] > 0

    first, *later = (scored[n] for n, fall in falls.items() if fall >= _SLIGHT * largest or was_flagged(n))
    drop.began, drop.further = names[first.id], [names[each.id] for each in later]
    before = timeline[: timeline.index(first)]
    failed = list(takewhile(lambda each: not each.scores, reversed(before)))
    last_good = before[-len(failed) - 1]
    if last_good.revision in lineage and first.revision in lineage:
        between = lineage[lineage.index(last_good.revision) + 1 : lineage.index(first.revision) + 1]
        drop.skipped = len(set(between) - {each.commit for each in (*failed, first)})
        drop.after = last_good.revision[:8]
    cleared = {first.name, last_good.name}
    drop.unscored = list(
        dict.fromkeys(each.name for each in reversed(failed) if each.commit and each.name not in cleared)
    )


def add_broken(
    evidence: Evidence,
    found: Occurrences,
    timeline: list[Record],
    references: list[Record],
    names: dict[int, str],
    stored: Callable[[int], Evidence],
) -> None:
    """The errors that some reference did not make, each with the record at which it came.

    The timeline runs from the oldest reference to the new record. The categories that dropped come first, and in
    them the newest errors.
    """
    *earlier, record = timeline
    waiting = found.errors_outside(set.intersection(*(set(stored(each.id).error_sites) for each in references)))
    evidence.broken_count, evidence.broken_since = len(waiting), names[earlier[0].id]
    # Most cycles repeat the result before them, and only one of those is read.
    stretches = [list(own) for _, own in groupby((each for each in earlier if each.scores), lambda each: each.scores)]
    broken, after = [], record
    for stretch in reversed(stretches):
        if not waiting:
            break
        sites = set(stored(stretch[-1].id).error_sites)
        broken += [(each, after) for each in waiting if not sites.issuperset(found.sites(each))]
        waiting, after = [each for each in waiting if sites.issuperset(found.sites(each))], stretch[0]
    broken += [(each, after) for each in waiting]
    dropped = {drop.category for drop in record.drops}
    broken.sort(key=lambda pair: all(dropped.isdisjoint(cell) for cell in found.cells(pair[0])))
    for error, at in broken[:_MOST_BROKEN]:
        own = found.described(error)
        evidence.broken.append(
            Broken(own.kind, own.document, own.gold, own.gold_label, own.run, own.run_label, own.context, names[at.id])
        )
