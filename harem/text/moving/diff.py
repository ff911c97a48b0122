"""Which tokens of the run's text are which of the gold's."""

from itertools import pairwise
from typing import Any

import numpy as np

from harem.base.arrays import Ints
from harem.text.anchors import anchors, longest_rising, sequences
from harem.text.moving.rematch import Marked, Window, doubtful_windows, rematch
from harem.text.moving.whole_lines import around_whole_lines

_LONG = 4000
"""Tokens. Longer texts are first cut at anchors, since a diff takes time quadratic in its length."""
_ANCHOR_TOKENS = 6
_ANCHORS_PER_CUT = 100
_NEIGHBOUR = 4
"""An anchor is compared with the one so many further on."""
_PHRASE_TOKENS = 3
_SLOW_CELLS = 50_000**2
"""A larger diff is tried only if the texts are alike."""


def match_tokens(gold: Marked, run: Marked, documents: list[Window]) -> tuple[Ints, Ints]:
    """Pairs of equal tokens, in order. Each document's window stops at its END."""
    gold_ids, run_ids = gold.tokens.ids, run.tokens.ids
    gold_matched = np.zeros(len(gold_ids), bool)
    run_matched = np.zeros(len(run_ids), bool)
    lost, added = [], []
    for document in documents:
        gold_matched[document.gold_stop] = run_matched[document.run_stop] = True  # the two ENDs
        parts = _cut(document, around_whole_lines(gold, run, document))
        for segment in (each for part in parts for each in _segments(gold_ids, run_ids, part)):
            gold_matched[segment.gold] = run_matched[segment.run] = True
            edits = _edits(gold_ids[segment.gold], run_ids[segment.run])
            lost += [segment.gold_start + at for edit, at, _ in edits if edit != "insert"]
            added += [segment.run_start + at for edit, _, at in edits if edit != "delete"]
    gold_matched[lost] = run_matched[added] = False

    for window in doubtful_windows(gold, run, np.flatnonzero(gold_matched), np.flatnonzero(run_matched), documents):
        gold_matched[window.gold] = run_matched[window.run] = False
        for gold_token, run_token in rematch(gold, run, window):
            gold_matched[gold_token] = run_matched[run_token] = True
    return np.flatnonzero(gold_matched), np.flatnonzero(run_matched)


def _edits(gold: Ints, run: Ints) -> list[tuple[str, int, int]]:
    """Each edit's kind, and its place in the gold and in the run."""
    from rapidfuzz.distance import Levenshtein

    # A text that repeats itself has no anchors to be cut at. With a hint, the diff keeps near the diagonal.
    few_edits = abs(len(gold) - len(run)) if len(gold) * len(run) > _SLOW_CELLS else None
    edits: Any = Levenshtein.editops(gold.tolist(), run.tolist(), weights=(1, 1, 2), score_hint=few_edits)
    return edits.as_list()


def _segments(gold: Ints, run: Ints, document: Window) -> list[Window]:
    """Pieces that can be compared apart. Long ones with no anchor in common are unrelated, and left out."""
    gold_start, gold_stop, run_start, run_stop = document
    if min(gold_stop - gold_start, run_stop - run_start) <= _LONG:
        return [document]
    in_gold, in_run = anchors(gold[document.gold], run[document.run], _ANCHOR_TOKENS)
    # Chance repeats stand alone; true anchors share their shift with their neighbours.
    shifts = in_run - in_gold
    chosen = np.flatnonzero(shifts[_NEIGHBOUR:] == shifts[:-_NEIGHBOUR])[::_ANCHORS_PER_CUT]
    cuts = longest_rising((in_gold[chosen] + gold_start).tolist(), (in_run[chosen] + run_start).tolist())
    pieces = _cut(document, cuts)
    return [piece for piece in pieces if piece.cells <= _SLOW_CELLS or _alike(gold[piece.gold], run[piece.run])]


def _cut(window: Window, cuts: list[tuple[int, int]]) -> list[Window]:
    corners = [(window.gold_start, window.run_start), *cuts, (window.gold_stop, window.run_stop)]
    return [
        Window(gold_from, gold_to, run_from, run_to) for (gold_from, run_from), (gold_to, run_to) in pairwise(corners)
    ]


def _alike(gold: Ints, run: Ints) -> bool:
    """Whether a third of one text's phrases occur in the other. Repetitive texts may be alike and have no anchors."""
    gold_phrases, _ = sequences(gold, _PHRASE_TOKENS, unique=False)
    run_phrases, _ = sequences(run, _PHRASE_TOKENS, unique=False)
    shared = np.intersect1d(gold_phrases, run_phrases, assume_unique=True)
    return 3 * len(shared) >= min(len(gold_phrases), len(run_phrases))
