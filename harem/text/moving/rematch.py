"""Matching tokens a second time near entities, where a plain diff may have chosen badly among equals."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Bools, Ints, offsets, piece_at
from harem.text.characters import Tokens

_LARGE_CHANGE = 3
"""Tokens. A change so large is always in doubt."""
_EXTRA_MARGIN, _MAX_MARGIN = 2, 60
"""On each side of a change, a window has a few more matches than the change has tokens."""
_MAX_MATCHES = 300
_MAX_CELLS = 1_000_000

# The scores of a matching. A short word alone is worth less than a change costs, so chance matches go.
_TOKEN_WORTH = 10
_CHARACTER_WORTH = 10
_COUNTED_CHARACTERS = 5
_CHANGE_COST = 35
_PARTING_COST = 3
"""For each edge of a change that falls within an entity."""
_BOTH_TAGGED_WORTH = _CHANGE_COST
"""For a token that is in an entity on both sides. Being in one on either side adds 1, which breaks ties."""

Chain = tuple[int, int, int, "Chain | None"]
"""A score, the last matched token of the gold and of the run, and the chain before. Plain tuples are faster."""


class Marked(NamedTuple):
    """One side's tokens, those that open its lines, and which lie in an entity or continue one."""

    tokens: Tokens
    lines: Callable[[], Ints]
    """Few diffs need them."""
    inside: Bools
    continuing: Bools


class Window(NamedTuple):
    """A range of the gold's tokens and a range of the run's."""

    gold_start: int
    gold_stop: int
    run_start: int
    run_stop: int

    @property
    def gold(self) -> slice:
        return slice(self.gold_start, self.gold_stop)

    @property
    def run(self) -> slice:
        return slice(self.run_start, self.run_stop)

    @property
    def cells(self) -> int:
        """The size of the table that a diff would fill."""
        return (self.gold_stop - self.gold_start) * (self.run_stop - self.run_start)


def doubtful_windows(
    gold: Marked, run: Marked, gold_at: Ints, run_at: Ints, documents: list[Window]
) -> Iterator[Window]:
    """Windows round the changes near an entity that another diff could have placed elsewhere.

    Match n pairs the tokens `gold_at[n]` and `run_at[n]`. A change is known by the match that follows it.
    """
    gold_starts, gold_ends, run_starts, _ = np.array(documents).T
    document = piece_at(gold_starts, gold_at)
    # Where the unmatched tokens before each match begin.
    gold_from = np.maximum(np.append(0, gold_at[:-1] + 1), gold_starts[document])
    run_from = np.maximum(np.append(0, run_at[:-1] + 1), run_starts[document])
    changes = np.flatnonzero((gold_at > gold_from) | (run_at > run_from))
    sizes = np.maximum(gold_at - gold_from, run_at - run_from)[changes]
    doubtful = (
        (sizes >= _LARGE_CHANGE)
        | _could_slide(gold.tokens.ids, gold_from[changes], gold_at[changes])
        | _could_slide(run.tokens.ids, run_from[changes], run_at[changes])
    )
    changes = changes[doubtful]

    margins = np.minimum(sizes[doubtful] + _EXTRA_MARGIN, _MAX_MARGIN)
    firsts = np.maximum(changes - margins, np.searchsorted(gold_at, gold_starts[document[changes]]))
    lasts = np.minimum(changes + margins, np.searchsorted(gold_at, gold_ends[document[changes]]))
    tagged_before = offsets(run.inside)
    has_entity = tagged_before[run_at[lasts]] > tagged_before[run_from[firsts]]
    for first, last in _merged(firsts[has_entity].tolist(), lasts[has_entity].tolist()):
        window = Window(int(gold_from[first]), int(gold_at[last]), int(run_from[first]), int(run_at[last]))
        if window.cells <= _MAX_CELLS:
            yield window


def _could_slide(ids: Ints, start: Ints, stop: Ints) -> Bools:
    """Whether each range of unmatched tokens begins or ends with a token like one of the two beside it."""
    first, last = ids[start], ids[stop - 1]
    before, after = ids[start - 1], ids[stop]
    return (stop > start) & ((first == before) | (first == after) | (last == before) | (last == after))


def _merged(firsts: list[int], lasts: list[int]) -> list[tuple[int, int]]:
    """Closed ranges, with those that overlap joined, unless that would make one too long.

    >>> _merged([0, 3, 20, 25], [5, 9, 30, 400])
    [(0, 9), (20, 30), (31, 400)]
    """
    merged: list[tuple[int, int]] = []
    for first, last in sorted(zip(firsts, lasts, strict=True)):
        open_first, open_last = merged[-1] if merged else (-1, -1)
        if first > open_last:
            merged.append((first, last))
        elif last - open_first <= _MAX_MATCHES:
            merged[-1] = open_first, max(last, open_last)
        elif last > open_last:
            merged.append((open_last + 1, last))
    return merged


def rematch(gold: Marked, run: Marked, window: Window) -> Iterator[tuple[int, int]]:
    """The best pairs of tokens, last first, charging for each change and more for one that parts an entity.

    This fills a table with a row for each gold token and a column for each run token, but only where they are equal.
    """
    gold_start, gold_stop, run_start, run_stop = window
    height, width = gold_stop - gold_start, run_stop - run_start
    columns_of: dict[int, list[int]] = {}
    for column, token in enumerate(run.tokens.ids[window.run].tolist()):
        columns_of.setdefault(token, []).append(column)
    worth = (_TOKEN_WORTH + _CHARACTER_WORTH * np.minimum(gold.tokens.sizes[window.gold], _COUNTED_CHARACTERS)).tolist()
    gold_tagged = gold.inside[window.gold].tolist()
    run_tagged = run.inside[window.run].tolist()
    gold_continues = gold.continuing[gold_start : gold_stop + 1].tolist()
    run_continues = run.continuing[run_start : run_stop + 1].tolist()

    def parting_cost(row: int, column: int) -> int:
        """For a change that begins or ends just before these tokens."""
        return _PARTING_COST * (gold_continues[row] + run_continues[column])

    origin: Chain = (0, -1, -1, None)
    # For each column, the best chain that ends before it, with its score once a change has begun after it.
    best_before: list[tuple[int, Chain]] = [(-parting_cost(0, 0), origin)] * (width + 1)
    # The chains that end in the row above, by column.
    above = {-1: origin}

    def best_chain_to(row: int, column: int) -> tuple[int, Chain]:
        """Either straight on from the pair before, or across a change."""
        score, chain = best_before[column]
        score -= _CHANGE_COST + parting_cost(row, column)
        adjacent = above.get(column - 1)
        if adjacent and adjacent[0] >= score:
            return adjacent[0], adjacent
        return score, chain

    for row, token in enumerate(gold.tokens.ids[window.gold].tolist()):
        current: dict[int, Chain] = {}
        for column in columns_of.get(token, ()):
            score, before = best_chain_to(row, column)
            score += worth[row] + gold_tagged[row] + run_tagged[column]
            if gold_tagged[row] and run_tagged[column]:
                score += _BOTH_TAGGED_WORTH
            current[column] = score, row, column, before
        for column, chain in current.items():
            score = chain[0] - parting_cost(row + 1, column + 1)
            for later in range(column + 1, width + 1):
                if best_before[later][0] >= score:
                    break
                best_before[later] = score, chain
        above = current

    _, row, column, earlier = best_chain_to(height, width)[1]
    while earlier is not None:  # only the origin has no chain before it
        yield gold_start + row, run_start + column
        _, row, column, earlier = earlier
