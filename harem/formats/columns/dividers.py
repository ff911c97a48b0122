"""Columns of sentence or document numbers, which divide a file that has no blank lines."""

import re
from itertools import pairwise

import numpy as np

from harem.base.arrays import Ints, ints, per_value
from harem.base.errors import InputError
from harem.formats.columns.grid import Grid
from harem.formats.tokenised.sentences import Sentences
from harem.model.collection import Head

_NUMBER = r"[\s_.-]*(?:id|idx|index|no|nr|num|number|name|#)?"
_SENTENCE = re.compile(rf"(?i)(?:sent|sentence|frase){_NUMBER}")
_DOCUMENT = re.compile(rf"(?i)(?:doc|document|documento|file){_NUMBER}")
_TOKEN_NUMBER = re.compile(r"(?i)(?:token|tok|word)[\s_.-]*(?:id|idx|index|no|nr|num|number|position|#)|position")


def numbers_something(values: list[str]) -> bool:
    """Whether a column's values are numbers, or IDs such as `s12` that each stand on several rows in turn."""
    given = list(filter(None, values))
    if len(values) < 3 or not given or not all(value[-1].isdigit() for value in given):
        return False
    return all(map(str.isdigit, given)) or _comes_in_runs(values)


def _comes_in_runs(values: list[str]) -> bool:
    return 3 * sum(not second or first == second for first, second in pairwise(values)) >= len(values)


def is_divider(name: str) -> bool:
    return bool(_SENTENCE.fullmatch(name) or _DOCUMENT.fullmatch(name))


def divided(grid: Grid) -> Sentences:
    sentences, layout = grid.sentences(), grid.layout
    for place in range(layout.width):
        name = layout.name_of(place)
        if place == layout.token_column or not (is_divider(name) or place < layout.token_column):
            continue
        if _DOCUMENT.fullmatch(name) and len(sentences.heads) <= 1:
            sentences = _in_documents(sentences, *grid.column(place, required=False))
        elif is_divider(name):
            sentences = sentences.starting_also_at(_changes(*grid.column(place, required=False)))
        elif len(sentences.starts) == len(sentences.documents) or not layout.indexed:
            sentences = sentences.starting_also_at(_by_unnamed(*grid.column(place, required=False)))
    _check_order(grid, sentences)
    return sentences


def _check_order(grid: Grid, sentences: Sentences) -> None:
    """A spreadsheet that was sorted by another column has its tokens out of order, as their numbers show."""
    names = grid.layout.names[: grid.layout.width]
    dividers = [place for place, name in enumerate(names) if is_divider(name)]
    counter = next((place for place, name in enumerate(names) if _TOKEN_NUMBER.fullmatch(name)), None)
    if not dividers or counter is None:
        return
    numbers, values = grid.column(counter, required=False)
    if not all(value.isdecimal() and len(value) < 10 for value in values):
        return
    positions = ints(map(int, values))[numbers]
    is_midway = positions > positions.min()
    goes_back = (np.diff(positions, prepend=0) < 0) & is_midway
    goes_back[sentences.starts] = False
    # A sentence may come twice, but not in scraps.
    ids = np.column_stack([grid.column(place, required=False)[0][sentences.starts] for place in dividers])
    _, firsts, owners = np.unique(ids, axis=0, return_index=True, return_inverse=True)
    openings = positions[sentences.starts]
    resumes = sentences.starts[openings != openings[firsts[owners]]]
    if len(strays := np.append(np.flatnonzero(goes_back), resumes)):
        order = ", then ".join(names[place] for place in (*dividers, counter))
        line = int(grid.line_of(strays).min())
        raise InputError(f"the rows are out of order; sort them by {order}, as numbers", line=line)


def _changes(numbers: Ints, values: list[str]) -> Ints:
    """The tokens at which a new value begins. An empty cell carries on the one above."""
    given = np.flatnonzero(per_value(bool, values, numbers))
    return given[np.diff(numbers[given], prepend=-1) != 0]


def _by_unnamed(numbers: Ints, values: list[str]) -> Ints:
    """A sentence begins where the number of a sentence changes, or where that of a token starts again."""
    opening = [values[number] for number in numbers[:2000].tolist()]
    if not numbers_something(opening):
        return ints()
    if _comes_in_runs(opening):
        return _changes(numbers, values)
    return np.flatnonzero(numbers == numbers[0])


def _in_documents(sentences: Sentences, numbers: Ints, values: list[str]) -> Sentences:
    firsts = np.union1d([0], _changes(numbers, values))
    lines = sentences.line_of(firsts).tolist()
    heads = [Head(values[number], line=line) for number, line in zip(numbers[firsts].tolist(), lines, strict=True)]
    return sentences._replace(documents=firsts, heads=heads).starting_also_at(firsts)
