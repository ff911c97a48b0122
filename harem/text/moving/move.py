"""Moving spans from the run's text onto the gold's."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from harem.base.arrays import Bools, Ints, ints, marked, piece_at
from harem.model.collection import END, Texts
from harem.model.documents import Span
from harem.text.by_position import by_position, same_tokens
from harem.text.characters import Characters
from harem.text.moving.comparison import CHANCE_MATCH, Change, Comparison
from harem.text.moving.edges import likeness
from harem.text.moving.lost_lines import Survivor, survivors
from harem.text.moving.placing import EdgeSearch, gold_spans, pair_tokens, rough_edges
from harem.text.units import Spans, token_starts


class Moved(NamedTuple):
    start: Ints
    end: Ints
    changes: list[Change]
    unrelated: list[int]
    """Documents whose two texts are not the same; their spans mean nothing."""


def move(gold: Texts, letters: Characters, known: Spans, run: Texts, spans: Spans, tokenised: bool = False) -> Moved:
    """Move spans of the run's texts. `known` are the gold's own entities, which settle close calls."""
    if gold.text == run.text:
        return Moved(*spans, [], [])
    run_letters = Characters(run.text)
    first, stop = run_letters.rank(spans[0]), run_letters.rank(spans[1])
    if letters.squeezed == run_letters.squeezed:
        return Moved(*letters.offsets_of(first, stop), [], [])

    pairs = zip(letters.squeezed.split(END), run_letters.squeezed.split(END), strict=True)
    changed = [number for number, (ours, theirs) in enumerate(pairs) if theirs and ours != theirs]
    same_shape = [number for number in changed if tokenised and same_tokens(gold.of(number), run.of(number))]
    to_diff = sorted(set(changed) - set(same_shape))

    comparison = Comparison(gold, letters, run, run_letters)
    if to_diff:
        start, end, unsure = _by_diff(comparison, gold, known, run, spans, to_diff, tokenised)
        found = survivors(gold, letters, run, run_letters, spans[0][unsure])
        unsure_spans, places = (spans[0][unsure], spans[1][unsure]), (start[unsure], end[unsure])
        start[unsure], end[unsure] = _kept_to_their_lines(gold, known, run, unsure_spans, places, found)
    else:
        start, end = letters.offsets_of(*gold_spans(*rough_edges(comparison, first, stop)))

    changes = comparison.changes(to_diff)
    if same_shape:
        has_same_shape = marked(ints(same_shape), len(gold.heads))
        rows = np.flatnonzero(has_same_shape[run.document_at(spans[0])])
        start[rows], end[rows] = by_position(gold, run, spans[0][rows], spans[1][rows])
        changes += [_misspelt(number, gold.of(number), run.of(number)) for number in same_shape]
    return Moved(start, end, sorted(changes), comparison.unrelated)


def _by_diff(
    comparison: Comparison, gold: Texts, known: Spans, run: Texts, spans: Spans, documents: list[int], tokenised: bool
) -> tuple[Ints, Ints, Bools]:
    """Each span's start and end in the gold, and whether they rest on changed text or on a chance match."""
    gold_tokens = comparison.diff(documents, known, spans)
    first, stop = comparison.run.rank(spans[0]), comparison.run.rank(spans[1])
    starts, ends = rough_edges(comparison, first, stop)
    is_diffed = marked(ints(documents), len(gold.heads))
    wanted = (stop > first) & is_diffed[piece_at(comparison.run_bounds, first)]
    if tokenised:
        gold_ranks, run_ranks = _token_ranks(gold, comparison.gold), _token_ranks(run, comparison.run)
        for edges in starts, ends:
            pair_tokens(edges, wanted, comparison.stretches(), gold_ranks, run_ranks)
    has_change = wanted & (starts.loose | ends.loose | (starts.block != ends.block))
    if has_change.any():
        search = EdgeSearch(comparison, gold_tokens, known)
        search.improve(starts, ends, wanted)
        search.drop_guesses(starts, ends, has_change)
    by_chance = wanted & (comparison.blocks.size[starts.block] <= CHANCE_MATCH)
    return *comparison.gold.offsets_of(*gold_spans(starts, ends)), has_change | by_chance


def _kept_to_their_lines(
    gold: Texts, known: Spans, run: Texts, spans: Spans, places: Spans, found: Iterable[Survivor]
) -> Spans:
    """A span in a sentence beside a lost one is moved within that sentence, unless its first place is more like it."""
    start, end = places
    for survivor in found:
        rows = _within(spans, survivor.run).tolist()
        own = [(spans[0][row], spans[1][row]) for row in rows]
        for row, span, place in zip(rows, own, _moved_in_line(gold, known, run, own, survivor), strict=True):
            words = run.text[slice(*span)]
            first_likeness = likeness(gold.text[start[row] : end[row]], words) if len(words) > CHANCE_MATCH else 0
            if likeness(gold.text[slice(*place)], words) >= first_likeness:
                start[row], end[row] = place
    return start, end


def _within(spans: Spans, outer: Span) -> Ints:
    return np.flatnonzero((spans[0] >= outer[0]) & (spans[1] <= outer[1]))


def _moved_in_line(gold: Texts, known: Spans, run: Texts, spans: list[Span], survivor: Survivor) -> list[Span]:
    if not spans:
        return []
    gold_at, run_at = survivor.gold[0], survivor.run[0]
    entities = [(known[0][row] - gold_at, known[1][row] - gold_at) for row in _within(known, survivor.gold)]
    shifted = [(start - run_at, end - run_at) for start, end in spans]
    moved = move_within(gold.text[slice(*survivor.gold)], entities, run.text[slice(*survivor.run)], shifted)
    return [(start + gold_at, end + gold_at) for start, end in moved]


def _token_ranks(texts: Texts, letters: Characters) -> Ints:
    """Where each token begins, and each document's END."""
    ranks = letters.rank(np.append(token_starts(texts, tokenised=True), texts.bounds[1:] - 1))
    return np.flatnonzero(marked(ranks, len(letters.places) + 1))


def move_within(gold: str, known: list[Span], run: str, spans: list[Span]) -> list[Span]:
    """`move`, for one short text."""
    gold_texts = Texts.unnamed([gold])
    moved = move(gold_texts, Characters(gold_texts.text), _as_columns(known), Texts.unnamed([run]), _as_columns(spans))
    return list(zip(moved.start.tolist(), moved.end.tolist(), strict=True))


def _as_columns(spans: list[Span]) -> Spans:
    start, end = np.array(spans, np.int64).reshape(-1, 2).T
    return start, end


def _misspelt(document: int, gold: str, run: str) -> Change:
    gold_tokens = gold.replace("\n", " ").split(" ")
    run_tokens = run.replace("\n", " ").split(" ")
    pairs = [(ours, theirs) for ours, theirs in zip(gold_tokens, run_tokens, strict=True) if ours != theirs]
    longest = max(pairs, key=lambda pair: len(pair[0] + pair[1]))
    return Change(document, len(pairs), *longest, at_end=False)
