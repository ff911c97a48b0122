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
    if len(outside) > 2 * len(gold) + 4:  # an added sentence, whose letters would match by chance
        outside = ""

    def may_begin(place: int) -> bool:
        if tokens[place]:
            return gold[place].isalnum() == inside[0].isalnum()
        # Only a real match may cut a word: `o` of `de o` does cut `do`, but `em este` is all of `neste`.
        return gold[place] == inside[0] and (bool(outside) or gold.startswith(inside, place))

    def cost(place: int) -> tuple[float, bool, int]:
        # Differences within the entity count double, which keeps a lost sentence out of it.
        within = Levenshtein.distance(inside, gold[place:])
        # Between two rewritten words, a near tie goes to the edge of a word, and best of all to that of an entity.
        doubt = 0 if outside and not place else -2.5 if entities[place] else 0 if tokens[place] else 1
        return 2 * within + Levenshtein.distance(outside, gold[:place]) + doubt, not entities[place], place

    near = range(max(len(gold) - 2 * len(inside) - 40, 1), len(gold))
    # Where the stretch begins before the entity, the entity's part of it may be a mere addition.
    best = min([0, *filter(may_begin, near), *[len(gold)] * bool(outside)], key=cost)
    rewritten = not outside and entities[0] and not entities[best]
    return 0 if rewritten and (gold[best] != inside[0] or gold[0] == inside[0]) else best


def likeness(gold: str, run: str) -> float:
    """From 0, for texts that are no more alike than by chance, to 1."""
    return Levenshtein.normalized_similarity(gold, run, score_cutoff=0.3)
