"""Where one side lacks much text, a diff would scatter its words over that. So its whole lines are found first."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Ints, piece_at
from harem.text.anchors import anchors, longest_rising
from harem.text.moving.rematch import Marked, Window

_LOST_TOKENS = 50
_ANCHOR_TOKENS = 3
Cut = tuple[int, int]


class _Side(NamedTuple):
    ids: Ints
    bounds: Ints
    """Of its lines."""

    @classmethod
    def of(cls, side: Marked, tokens: slice) -> "_Side":
        inner = side.lines()[slice(*np.searchsorted(side.lines(), (tokens.start + 1, tokens.stop)))]
        return cls(side.tokens.ids[tokens], np.concatenate([[tokens.start], inner, [tokens.stop]]) - tokens.start)

    def lines(self) -> list[tuple[int, int]]:
        return list(pairwise(self.bounds.tolist()))


def around_whole_lines(gold: Marked, run: Marked, document: Window) -> list[Cut]:
    """The gold's token and the run's at which each stretch of unchanged lines begins, and at which it ends."""
    surplus = (document.gold_stop - document.gold_start) - (document.run_stop - document.run_start)
    if abs(surplus) < _LOST_TOKENS:
        return []
    ours, theirs = _Side.of(gold, document.gold), _Side.of(run, document.run)
    cuts = _cuts(ours, theirs) if surplus > 0 else [(b, a) for a, b in _cuts(theirs, ours)]
    return [(document.gold_start + a, document.run_start + b) for a, b in cuts]


def _cuts(long: _Side, short: _Side) -> list[Cut]:
    places, lines = _places(long, short), short.lines()
    cuts: list[Cut] = []
    for line, place in longest_rising(list(places), list(places.values())):
        start, stop = lines[line]
        opening, closing = (place, start), (place + stop - start, stop)
        if cuts and cuts[-1] == opening:
            cuts[-1] = closing
        elif not cuts or place >= cuts[-1][0]:
            cuts += [opening, closing]
    return cuts


def _places(long: _Side, short: _Side) -> dict[int, int]:
    """Where the long side has each line of the short one, if in just one place: as a line, or within one."""
    equal_lines: dict[bytes, list[int]] = {}
    for start, stop in long.lines():
        equal_lines.setdefault(long.ids[start:stop].tobytes(), []).append(start)
    in_long, in_short = anchors(long.ids, short.ids, _ANCHOR_TOKENS)
    owners = piece_at(short.bounds, in_short)
    within = in_short + _ANCHOR_TOKENS <= short.bounds[owners + 1]
    shifts = dict(zip(owners[within].tolist(), (in_long - in_short)[within].tolist(), strict=True))

    places = {}
    for line, (start, stop) in enumerate(short.lines()):
        tokens = short.ids[start:stop].tobytes()
        if tokens and len(equal_lines.get(tokens, ())) == 1:
            places[line] = equal_lines[tokens][0]
        elif line in shifts and long.ids[max(start + shifts[line], 0) : stop + shifts[line]].tobytes() == tokens:
            places[line] = start + shifts[line]
    return places
