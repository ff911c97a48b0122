"""Where an entity's edge goes when it falls in a stretch of text that the run has changed."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

REACH = 400
"""Characters. In a longer stretch that nothing matches, an edge has no place but the stretch's own edge."""


def place_start(gold: str, run: str, at: int, tokens: Sequence[bool], entities: Sequence[bool]) -> int:
    """The place in the gold's stretch for an entity that begins `at` a place in the run's.

    `tokens` and `entities` mark the places where the gold's begin. An end is a start read backwards.
    """
    outside, inside = run[:at], run[at:]

    def may_begin(place: int) -> bool:
        if tokens[place]:
            return True
        # Only a real match may cut a word: `o` of `de o` does cut `do`, but `em este` is all of `neste`.
        return gold[place] == inside[0] and (bool(outside) or gold.startswith(inside, place))

    def cost(place: int) -> tuple[int, bool, int]:
        # Differences within the entity count double, which keeps a lost sentence out of it.
        within = Levenshtein.distance(inside, gold[place:])
        return 2 * within + Levenshtein.distance(outside, gold[:place]), not entities[place], place

    near = range(max(len(gold) - 2 * len(inside) - 40, 1), len(gold))
    best = min([0, *filter(may_begin, near)], key=cost)
    rewritten = not outside and entities[0] and not entities[best]
    return 0 if rewritten and (gold[best] != inside[0] or gold[0] == inside[0]) else best


def resembles(gold: str, run: str) -> bool:
    return Levenshtein.normalized_similarity(gold, run, score_cutoff=0.3) > 0
