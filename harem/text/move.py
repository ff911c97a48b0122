"""Moving spans from the run's text onto the gold's."""

from typing import Any, NamedTuple

import numpy as np

from harem.arrays import Bools, Ints, holders, ints, last_in_group, marked, offsets, sums
from harem.collection import END, Head, Texts
from harem.model import Span
from harem.text.characters import Characters, Tokens
from harem.units import token_starts

Spans = tuple[Ints, Ints]
_CHARACTER_DIFF = range(40, 100_000)
"""The lengths of the changed stretches that are worth a diff of their characters."""


class Change(NamedTuple):
    """How one document's text differs: in how many places, and the largest of them."""

    document: int
    places: int
    gold: str
    run: str
    at_end: bool


class Moved(NamedTuple):
    start: Ints
    end: Ints
    changes: list[Change]
    unrelated: list[int]
    """Documents whose two texts are not the same; their spans mean nothing."""


def same_tokens(gold: str, run: str) -> bool:
    """Whether two tokenised texts pair by position: the same shape, mostly the same tokens, in the same order."""
    gold_lines, run_lines = gold.split("\n"), run.split("\n")
    if len(gold_lines) != len(run_lines):
        return False
    changed = [(a, b) for a, b in zip(gold_lines, run_lines, strict=True) if a != b]
    if any(a.count(" ") != b.count(" ") for a, b in changed):
        return False
    if {a for a, _ in changed} & {b for _, b in changed}:
        return False
    differing = sum(sum(map(str.__ne__, a.casefold().split(" "), b.casefold().split(" "))) for a, b in changed)
    return 2 * differing <= gold.count(" ") + len(gold_lines)


def move(gold: Texts, letters: Characters, known: Spans, run: Texts, spans: Spans, tokenised: bool = False) -> Moved:
    """Move spans of the run's texts. `known` are the gold's own entities, which settle close calls."""
    if gold.text == run.text:
        return Moved(*spans, [], [])
    run_letters = Characters(run.text)
    first, stop = run_letters.rank(spans[0]), run_letters.rank(spans[1])
    if letters.squeezed == run_letters.squeezed:
        return Moved(*letters.offsets_of(first, stop), [], [])

    pairs = zip(letters.squeezed.split(END), run_letters.squeezed.split(END), strict=True)
    changed = [number for number, (a, b) in enumerate(pairs) if a != b and b]
    by_position = [number for number in changed if tokenised and same_tokens(gold.of(number), run.of(number))]
    comparison = _Comparison(gold, letters, run, run_letters)
    to_diff = sorted({*changed} - {*by_position})
    if to_diff:
        comparison.diff(to_diff, known, spans)
    start, end = letters.offsets_of(*comparison.place(first, stop, marked(ints(to_diff), len(gold.heads))))
    changes = comparison.changes(to_diff)
    if by_position:
        rows = np.flatnonzero(marked(ints(by_position), len(gold.heads))[run.document_at(spans[0])])
        start[rows], end[rows] = _by_position(gold, run, spans[0][rows], spans[1][rows])
        changes += [_misspelt(number, gold.of(number), run.of(number)) for number in by_position]
    return Moved(start, end, sorted(changes), comparison.unrelated)


def move_within(gold: str, known: list[Span], run: str, spans: list[Span]) -> list[Span]:
    """`move`, for one short text."""
    ours, theirs = (Texts(text + END, ints([0, len(text) + 1]), [Head("")]) for text in (gold, run))
    before, after = (np.array(each, np.int64).reshape(-1, 2) for each in (known, spans))
    moved = move(ours, Characters(ours.text), (before[:, 0], before[:, 1]), theirs, (after[:, 0], after[:, 1]))
    return list(zip(moved.start.tolist(), moved.end.tolist(), strict=True))


def _by_position(gold: Texts, run: Texts, start: Ints, end: Ints) -> Spans:
    gold_starts, run_starts = (np.append(token_starts(texts, True), len(texts.text)) for texts in (gold, run))
    shift = (np.searchsorted(gold_starts, gold.bounds) - np.searchsorted(run_starts, run.bounds))[
        run.document_at(start)
    ]
    return gold_starts[holders(run_starts, start) + shift], gold_starts[np.searchsorted(run_starts, end) + shift] - 1


def _misspelt(document: int, gold: str, run: str) -> Change:
    tokens = (text.replace("\n", " ").split(" ") for text in (gold, run))
    pairs = [(a, b) for a, b in zip(*tokens, strict=True) if a != b]
    return Change(document, len(pairs), *max(pairs, key=lambda pair: len(pair[0] + pair[1])), False)


class _Comparison:
    """Two collections' visible characters, as blocks that match with changed stretches between them."""

    def __init__(self, gold: Texts, letters: Characters, run: Texts, run_letters: Characters) -> None:
        self.gold, self.run = letters, run_letters
        self.gold_bounds, self.run_bounds = letters.rank(gold.bounds), run_letters.rank(run.bounds)
        self.unrelated: list[int] = []
        # Until it is diffed, a document is one block. Its END matches in any case.
        self.size = np.minimum(np.diff(self.gold_bounds), np.diff(self.run_bounds))
        self.g, self.r = self.gold_bounds[1:] - self.size, self.run_bounds[1:] - self.size

    def _set_blocks(self, *parts: tuple[Ints, Ints, Ints]) -> None:
        g, r, size = (np.concatenate(columns) for columns in zip(*parts, strict=True))
        order = np.argsort(r, kind="stable")
        self.g, self.r, self.size = g[order], r[order], size[order]

    def _stretches(self) -> tuple[Ints, Ints]:
        """Where the stretch before each block begins, in the gold and in the run."""
        owner = holders(self.run_bounds, self.r)
        g, r = np.append(0, (self.g + self.size)[:-1]), np.append(0, (self.r + self.size)[:-1])
        return np.maximum(g, self.gold_bounds[owner]), np.maximum(r, self.run_bounds[owner])

    def diff(self, documents: list[int], known: Spans, spans: Spans) -> None:
        from harem.text.diff import Marked, match_tokens

        sides = []
        for letters, (start, end) in (self.gold, known), (self.run, spans):
            tokens = Tokens(letters, np.append(start, end))
            sides.append(Marked(tokens, *tokens.covered(letters.rank(start), letters.rank(end))))
        a, b = sides[0].tokens, sides[1].tokens
        g_bounds, r_bounds, numbers = a.at(self.gold_bounds), b.at(self.run_bounds), ints(documents)
        ranges = [bounds[numbers + n] - n for bounds in (g_bounds, r_bounds) for n in (0, 1)]
        g, r = match_tokens(sides[0], sides[1], list(zip(*(each.tolist() for each in ranges), strict=True)))

        same = ~marked(numbers, len(self.size))
        apart = (np.diff(g, prepend=-2) != 1) | (np.diff(r, prepend=-2) != 1)
        opens = np.flatnonzero(apart | marked(g_bounds, len(a.starts))[g])
        matched = a.starts[g[opens]], b.starts[r[opens]], np.add.reduceat(a.sizes[g], opens)
        self._set_blocks((self.g[same], self.r[same], self.size[same]), matched)
        self._diff_long_stretches()

        words = np.minimum(np.diff(offsets(a.is_word)[g_bounds]), np.diff(offsets(b.is_word)[r_bounds]))
        shared = sums(holders(g_bounds, g), a.is_word[g], len(words))
        self.unrelated = [n for n in numbers[2 * shared[numbers] < words[numbers]].tolist() if not self._respaced(n)]
        size = len(self.gold.squeezed) + 1
        self._tokens, self._token_edges = a, marked(a.starts, size)
        self._entity_edges = marked(self.gold.rank(known[0]), size), marked(self.gold.rank(known[1]), size)

    def _respaced(self, document: int) -> bool:
        """Whether texts that share few words share most characters, as when the spacing is quite different."""
        from rapidfuzz.distance import Indel

        a = self.gold.squeezed[self.gold_bounds[document] : self.gold_bounds[document + 1] - 1]
        b = self.run.squeezed[self.run_bounds[document] : self.run_bounds[document + 1] - 1]
        return len(a) < _CHARACTER_DIFF.stop and Indel.normalized_similarity(a, b, score_cutoff=0.75) > 0

    def _diff_long_stretches(self) -> None:
        from rapidfuzz.distance import Indel

        g, r = self._stretches()
        lengths = self.g - g, self.r - r
        long = (np.minimum(*lengths) >= _CHARACTER_DIFF.start) & (np.maximum(*lengths) < _CHARACTER_DIFF.stop)
        found = []
        for block in np.flatnonzero(long).tolist():
            a, b = self.gold.squeezed[g[block] : self.g[block]], self.run.squeezed[r[block] : self.r[block]]
            if Indel.normalized_similarity(a, b, score_cutoff=0.6):
                blocks = Indel.opcodes(a, b).as_matching_blocks()
                found += [(g[block] + each.a, r[block] + each.b, each.size) for each in blocks if each.size > 3]
        if found:
            self._set_blocks((self.g, self.r, self.size), tuple(np.array(found).T))

    def place(self, first: Ints, stop: Ints, diffed: Bools) -> Spans:
        """The gold's ranks for spans between the run's."""
        g, r = self._stretches()
        ends = self.r + self.size
        opening = np.searchsorted(ends, first, "right")
        closing = np.searchsorted(ends, np.maximum(stop - 1, first), "right")
        # An edge in a stretch starts out at the stretch's own edge.
        loose_start, loose_end = first < self.r[opening], stop <= self.r[closing]
        start = np.where(loose_start, g[opening], first + (self.g - self.r)[opening])
        end = np.where(loose_end, self.g[closing], stop + (self.g - self.r)[closing])
        real = (stop > first) & diffed[holders(self.run_bounds, first)]
        if (real & (loose_start | loose_end)).any():
            from harem.text.edges import resembles

            for row in self._undecided(real & loose_start, opening, first == r[opening], g):
                start[row] = self._edge(g[opening[row]], r[opening[row]], opening[row], first[row], False)
            for row in self._undecided(real & loose_end, closing, stop == self.r[closing], g):
                end[row] = self._edge(g[closing[row]], r[closing[row]], closing[row], stop[row], True)
            within = real & loose_start & loose_end & (opening == closing) & (stop - first < (self.r - r)[opening])
            for row in np.flatnonzero(within).tolist():
                gold_size, size = end[row] - start[row], stop[row] - first[row]
                if gold_size > 4 * size or not resembles(
                    self.gold.squeezed[start[row] : end[row]], self.run.squeezed[first[row] : stop[row]]
                ):
                    end[row] = start[row]
        return start, np.where(stop > first, np.maximum(start, end), start)

    def _undecided(self, loose: Bools, block: Ints, at_edge: Bools, g: Ints) -> list[int]:
        """The edges that need a search: not those where a whole stretch stands for one token, or for none."""
        count = self._tokens.at(self.g[block]) - self._tokens.at(g[block])
        rows: list[int] = np.flatnonzero(loose & (count > 0) & ~(at_edge & (count == 1))).tolist()
        return rows

    def _edge(self, g: int, r: int, block: int, at: int, backwards: bool) -> int:
        from harem.text.edges import REACH, place_start

        g_stop, r_stop = int(self.g[block]), int(self.r[block])
        if r_stop - r > REACH:
            return g_stop if backwards else g
        # The part of the entity that lies in the stretch adjoins the matching text; far from there is no match.
        g, g_stop = (g, min(g_stop, g + 4 * REACH)) if backwards else (max(g, g_stop - 4 * REACH), g_stop)
        step = -1 if backwards else 1
        tokens, entities = (
            edges[g : g_stop + 1][::step] for edges in (self._token_edges, self._entity_edges[backwards])
        )
        gold, run = self.gold.squeezed[g:g_stop][::step], self.run.squeezed[r:r_stop][::step]
        place = place_start(gold, run, r_stop - at if backwards else at - r, tokens.tolist(), entities.tolist())
        return g_stop - place if backwards else g + place

    def changes(self, documents: list[int]) -> list[Change]:
        g, r = self._stretches()
        size, owner = self.g - g + self.r - r, holders(self.run_bounds, self.r)
        places = np.bincount(owner[size > 0], minlength=len(self.run_bounds))
        blocks = last_in_group(owner, size)
        largest = dict(zip(owner[blocks].tolist(), blocks.tolist(), strict=True))

        def text(letters: Characters, first: Any, stop: Any) -> str:
            return letters.text[letters.places[first] : letters.places[stop - 1] + 1] if stop > first else ""

        return [
            Change(
                number,
                int(places[number]),
                text(self.gold, g[block], self.g[block]),
                text(self.run, r[block], self.r[block]),
                bool(self.g[block] + 1 == self.gold_bounds[number + 1]),
            )
            for number in sorted({*documents} - {*self.unrelated})
            if places[number]
            for block in [largest[number]]
        ]
