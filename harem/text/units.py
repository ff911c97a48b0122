"""The units of a gold: its documents or, if it has none, its sentences."""

import numpy as np

from harem.base.arrays import Ints, ints
from harem.model.collection import END, Collection, Texts
from harem.text.characters import Characters, code_points

Spans = tuple[Ints, Ints]
"""Starts and ends."""


def line_starts(texts: Texts) -> Ints:
    """The offset of each line of each document, then the end."""
    codes = code_points(texts.text)
    return np.append(0, np.flatnonzero((codes == ord("\n")) | (codes == ord(END))) + 1)


def token_starts(texts: Texts, tokenised: bool) -> Ints:
    """The offset of each token: the source's own, or else each word and each mark of punctuation."""
    codes = code_points(texts.text)
    if tokenised:
        separators = np.flatnonzero((codes == ord(" ")) | (codes == ord("\n")) | (codes == ord(END)))
        return np.append(0, separators[:-1] + 1)
    letters = Characters(texts.text)
    starts = letters.places[letters.token_starts(ints())[:-1]]
    return starts[codes[starts] != ord(END)].astype(np.int64)


def unit_starts(texts: Texts, divided: bool) -> Ints:
    """The offset of each unit. A blank line is none, and the first starts at 0."""
    if divided:
        return texts.bounds[:-1]
    filled = [bool(line.strip()) for line in texts.text[:-1].replace(END, "\n").split("\n")]
    return np.append(0, line_starts(texts)[:-1][filled][1:])


def unit_texts(gold: Collection) -> dict[str, str]:
    """By ID; a sentence's is its number."""
    if gold.source.divided:
        return dict(zip((head.id for head in gold.texts.heads), gold.texts.each(), strict=True))
    lines = (line for line in gold.texts.text[:-1].split("\n") if line.strip())
    return {str(number): line for number, line in enumerate(lines, 1)}


def count_lines(texts: Texts) -> int:
    return texts.text.count("\n") + len(texts.heads)
