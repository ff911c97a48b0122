"""Intervals and significance, from the tallies of the gold's units. Seeded, so figures can be repeated."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Floats, Ints, piece_at
from harem.scoring.alignment import Alignment
from harem.scoring.measures.registry import MEASURES, tallies
from harem.scoring.result import Result
from harem.scoring.scores import f_fraction
from harem.scoring.tally import Units
from harem.text.units import unit_starts

SEED, RESAMPLES, SHUFFLES, LEVEL = 12345, 2000, 10_000, 0.05
RATIOS = ("precision", "recall", "f")
METHOD = f"95% bootstrap intervals from {RESAMPLES:,} resamples"
Interval = dict[str, tuple[float, float] | None]
_FEWEST_DOCUMENTS = 12
"""With fewer, even a collapse might not pass a corrected test."""
_FEW_UNITS = 400
_CELLS = 4_000_000


def _goes_by_documents(alignment: Alignment) -> bool:
    return len(alignment.texts.heads) >= _FEWEST_DOCUMENTS


def starts_of_units(alignment: Alignment) -> Ints:
    """A unit is a document or, if those are too few to test, a sentence."""
    return unit_starts(alignment.texts, _goes_by_documents(alignment))


def sparse_tallies(alignment: Alignment, measure: str, starts: Ints) -> dict[int, list[float]]:
    """By number, the rows of the units that have any. A rare category is in few."""
    gold, run = (piece_at(starts, side.start) for side in (alignment.gold, alignment.run))
    used = np.union1d(gold, run)
    units = Units(np.searchsorted(used, gold), np.searchsorted(used, run), len(used))
    rows = tallies(alignment, [MEASURES[measure]], units)[measure].core().round(9)
    return {unit: row for unit, row in zip(used.tolist(), rows.tolist(), strict=True) if any(row)}


def unit_tallies(alignment: Alignment, measures: list[str]) -> dict[str, Floats]:
    """For each measure, a row for each unit."""
    units = Units.starting_at(starts_of_units(alignment), alignment)
    found = tallies(alignment, [MEASURES[name] for name in measures], units)
    return {name: tally.core() for name, tally in found.items()}


def unit_name(alignment: Alignment) -> str:
    if _goes_by_documents(alignment):
        return "document"
    return "sentence" if alignment.header.gold.tokenised else "line"


def differing_units(old: Floats, new: Floats) -> int:
    return int((new - old).round(9).any(1).sum())


def least_p(units: int) -> float:
    """Two-sided, for runs that differ in so many units, however much.

    >>> least_p(1), least_p(5), least_p(6)
    (1.0, 0.0625, 0.03125)
    """
    return min(2 * 0.5 ** min(units, 1000), 1.0)


def ratios(sums: Floats) -> Floats:
    """Precision, recall and F for each row of summed tallies; NaN where undefined."""
    run_score, run_total, gold_score, gold_total = np.moveaxis(sums, -1, 0)
    with np.errstate(all="ignore"):
        f = np.divide(*f_fraction(run_score, run_total, gold_score, gold_total))
        f = np.where(run_total + gold_total > 0, np.nan_to_num(f), np.nan)
        return np.stack([run_score / run_total, gold_score / gold_total, f], -1)


@lru_cache(4)
def _draws(units: int, paired: bool, seed: int) -> Floats:
    """How often each unit is drawn in each trial, or whether it is swapped. All runs of a gold share these."""
    random = np.random.default_rng(seed)
    if paired:
        return random.integers(0, 2, (SHUFFLES, units), np.int8).astype(float)
    return random.multinomial(units, np.full(units, 1 / units), RESAMPLES).astype(float)


def _trials(rows: Floats, paired: bool, seed: int) -> Floats:
    """The rows summed under each trial's draw. Equal rows are drawn together, so many units cost little."""
    if len(rows) <= _FEW_UNITS:
        return _draws(len(rows), paired, seed) @ rows
    kinds, counts = np.unique(rows, axis=0, return_counts=True)
    random, trials = np.random.default_rng(seed), SHUFFLES if paired else RESAMPLES
    batches = np.array_split(np.arange(trials), min(1 + trials * len(kinds) // _CELLS, trials))
    draws = (
        random.binomial(counts, 0.5, (len(batch), len(kinds)))
        if paired
        else random.multinomial(len(rows), counts / len(rows), len(batch))
        for batch in batches
    )
    return np.concatenate([each @ kinds for each in draws])


def intervals(rows: Floats, seed: int = SEED) -> Interval:
    """Percentile intervals, widened as Student's t widens the normal: plain ones are too narrow on few units."""
    from statistics import NormalDist

    units = int(rows.any(1).sum())
    if units < 2:
        return dict.fromkeys(RATIOS)
    normal = NormalDist()
    z = normal.inv_cdf(1 - LEVEL / 2)
    t = z + (z**3 + z) / (4 * (units - 1)) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * (units - 1) ** 2)
    tail = normal.cdf(-t * (units / (units - 1)) ** 0.5)
    found: Interval = {}
    for name, values in zip(RATIOS, np.sort(ratios(_trials(rows, False, seed)).T), strict=True):
        values = values[~np.isnan(values)].round(6)
        cut = int(tail * len(values))
        found[name] = (float(values[cut]), float(values[-1 - cut])) if len(values) else None
    return found


def with_intervals(result: Result, alignment: Alignment) -> Result:
    rows = unit_tallies(alignment, list(result.measures))
    return replace(
        result,
        measures={name: replace(score, interval=intervals(rows[name])) for name, score in result.measures.items()},
    )


def paired_test(old: Floats, new: Floats, seed: int = SEED, drop: bool = False, tests: int = 1) -> dict[str, float]:
    """Approximate randomisation: how often swapping the runs' units gives a difference as large.

    Two-sided, or with `drop` for a fall from old to new. It may be one of many `tests`.
    """
    from statistics import NormalDist

    a, b = old.sum(0), new.sum(0)
    differences = new - old
    differences = differences if len(differences) <= _FEW_UNITS else differences[differences.any(1)]
    if not differences.any():
        return dict.fromkeys(RATIOS, 1.0)
    moved = _trials(differences, True, seed)
    observed = np.nan_to_num(ratios(a)) - np.nan_to_num(ratios(b))
    signed = np.nan_to_num(ratios((a + moved).round(9))) - np.nan_to_num(ratios((b - moved).round(9)))
    observed, shuffled = (observed, signed) if drop else (abs(observed), abs(signed))
    p = ((shuffled >= observed - 1e-9).sum(0) + 1) / (len(shuffled) + 1)
    if drop or 10 * tests > LEVEL * SHUFFLES:
        # Correcting for hundreds of tests, as a watch does, needs p-values smaller than the shuffles can show.
        sides = 1 if drop else 2
        least = least_p(differing_units(old, new)) * sides / 2
        for n in np.flatnonzero((p * len(shuffled) < 1) & (signed.std(0) > 0)).tolist():
            tail = NormalDist(signed[:, n].mean(), signed[:, n].std()).cdf(2 * signed[:, n].mean() - observed[n])
            p[n] = min(p[n], max(sides * tail, least))
    return dict(zip(RATIOS, p.tolist(), strict=True))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values corrected for their number."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1)), 1)
    return corrected.tolist()


def show_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
