"""Taking off what a tagger added to every token or sentence, which would otherwise mislead the search and the diff."""

import re
from collections import Counter

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import piece_at
from harem.model.collection import END, Collection
from harem.model.pieces import Pieces, rearranged
from harem.text.by_position import with_tokens
from harem.text.units import line_starts

_AFFIXES = [
    re.compile(rf"(?<=[^\s{END}])[/_|][^\s{END}/_|]+(?![^\s{END}])"),  # `Rui/NNP`
    re.compile(rf"(?<![^\s{END}])[a-z]{{2,3}}:(?=[^\s{END}])"),  # `pt:Rui`
]
_SAMPLE = 5000
"""Characters."""


def without_affixes(gold: Collection, run: Collection) -> Collection:
    """If nearly every token of the run has one, and few of the gold's do."""

    def share(affix: re.Pattern[str], side: Collection) -> float:
        opening = side.texts.text[:_SAMPLE].replace(END, " ")
        return len(affix.findall(opening)) / max(len(opening.split()), 1)

    for affix in _AFFIXES:
        if share(affix, run) > 0.9 and share(affix, gold) < 0.5:
            return with_tokens(run, affix.sub("", run.texts.text))
    return run


def without_markers(gold: Collection, run: Collection) -> Collection:
    """Less any token that opens or closes nearly every sentence of the run, and that the gold's text never has."""
    lines = [line.split(" ") for line in run.texts.text[:_SAMPLE].replace(END, "\n").split("\n")[:-1]]
    counts = Counter(token for tokens in lines for token in {tokens[0], tokens[-1]})
    common = [token for token, count in counts.items() if count > max(0.9 * len(lines), 1)]
    markers = "|".join(re.escape(token) for token in common if token not in gold.texts.text)
    if not markers:
        return run
    sentence = re.compile(f"(?:(?:{markers}) )*([^\\n{END}]*?)(?: (?:{markers}))*[\\n{END}]")
    start, end = np.array([found.span(1) for found in sentence.finditer(run.texts.text)], np.int64).T
    pieces = Pieces(start, end, run.texts.document_at(start))
    # An entity that takes in a marker keeps its other words.
    first_word = start[piece_at(line_starts(run.texts), run.entities.start)]
    has_words = run.entities.end > first_word
    entities = replace(run.entities, start=np.maximum(run.entities.start, first_word)).take(np.flatnonzero(has_words))
    bare = rearranged(run.texts, pieces, run.texts.heads)
    return replace(run, texts=bare.texts, entities=bare.carry(entities)[0])
