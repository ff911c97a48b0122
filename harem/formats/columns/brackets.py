"""A column of spans in brackets, as the CoNLL tasks write them: `(PERSON*`, `*`, `*)`, `(GPE)`."""

import re
from collections.abc import Iterable

import numpy as np

from harem.base.arrays import Ints, numbered, per_value, piece_at
from harem.base.errors import InputError
from harem.base.wording import excerpt
from harem.formats.request import Request
from harem.formats.tokenised.sentences import Sentences
from harem.model.collection import Collection, Entities
from harem.model.documents import Labels

CELL = re.compile(r"[-_*]|(?:\([^\s()*|]++\|?)++\*?\)*|\*\)+")
_LABEL = re.compile(r"\(([^()*|]+)")


def labels_in(cells: Iterable[str]) -> set[str]:
    return {label for cell in cells for label in _LABEL.findall(cell)}


def bracketed(sentences: Sentences, numbers: Ints, cells: list[str], request: Request) -> Collection:
    """Token n has the cell `cells[numbers[n]]`."""
    for number, cell in enumerate(cells):
        if not CELL.fullmatch(cell):
            cause = f"“{excerpt(cell)}” stands where a bracket is expected, such as (PERSON*, * or *)"
            raise InputError(cause, line=int(sentences.line_of(np.flatnonzero(numbers == number))[0]))
    opened = [_LABEL.findall(cell) for cell in cells]
    marked = np.flatnonzero(per_value(lambda cell: len(cell) > 1, cells, numbers))
    openers = np.repeat(marked, per_value(len, opened, numbers[marked], np.int64))
    closers = np.repeat(marked, per_value(lambda cell: cell.count(")"), cells, numbers[marked], np.int64))
    lasts = _lasts(openers, closers, sentences)
    label, names = numbered(name for number in numbers[marked].tolist() for name in opened[number])
    labels: list[Labels] = [((name,),) for name in names]
    texts, offset_of = sentences.laid_out(request.gold.texts.text if request.gold else "")
    entities = Entities.plain(offset_of(openers), offset_of(lasts + 1) - 1, label, labels, sentences.line_of(openers))
    return Collection(sentences.source(request.name), texts, entities)


def _lasts(openers: Ints, closers: Ints, sentences: Sentences) -> Ints:
    """For each bracket that opens, the token at which it closes, which must be in the same sentence."""
    tokens = np.concatenate([openers, closers])
    order = np.argsort(tokens, kind="stable")
    tokens, opens = tokens[order], order < len(openers)
    depths = np.cumsum(np.where(opens, 1, -1))
    sentence = piece_at(sentences.starts, tokens)
    ends_sentence = np.diff(sentence, append=-1) != 0
    if len(faults := np.flatnonzero((depths < 0) | (ends_sentence & (depths > 0)))):
        at = faults[0]
        if depths[at] < 0:
            raise InputError("a bracket closes here that was never opened", line=int(sentences.line_of(tokens[at])))
        at = np.flatnonzero(opens[: at + 1] & (depths[: at + 1] == depths[at]))[-1]
        raise InputError("this bracket is not closed in its sentence", line=int(sentences.line_of(tokens[at])))
    # At any one depth, brackets open and close by turns.
    pairs = np.argsort(depths + ~opens, kind="stable").reshape(-1, 2)
    lasts = np.empty_like(openers)
    lasts[order[pairs[:, 0]]] = tokens[pairs[:, 1]]
    return lasts
