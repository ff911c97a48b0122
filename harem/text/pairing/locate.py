"""Finding the gold's documents in a run that does not name them."""

import numpy as np

from harem.base.arrays import Ints, ints, is_sorted
from harem.model.collection import END, Collection, Texts
from harem.model.pieces import Pieces
from harem.text.by_position import document_bounds, same_tokens
from harem.text.characters import Characters
from harem.text.pairing.search import UnitSearch
from harem.text.pairing.sentences import lines_of
from harem.text.units import line_starts

_PASSES = [(4, True), (2, True), (4, False), (4, False), (1, True)]
"""The words in an anchor, and whether it must be unique. Each pass searches what the ones before it have left."""


def locate(gold: Collection, run: Collection) -> Pieces:
    """The stretches of the run's text that hold the gold's documents, or its lines if it has no documents."""
    documents = np.arange(len(gold.texts.heads))
    gold_text = gold.texts.text.replace(END, "\n")
    run_text = run.texts.text.replace(END, "\n")
    if gold_text == run_text:
        return Pieces(gold.texts.bounds[:-1], gold.texts.bounds[1:] - 1, documents)
    if gold.source.tokenised and run.source.tokenised and same_tokens(gold_text, run_text):
        bounds = document_bounds(gold.texts, run.texts)
        return Pieces(bounds[:-1], bounds[1:] - 1, documents)

    gold_letters, run_letters = Characters(gold_text), Characters(run_text)
    if gold_letters.squeezed == run_letters.squeezed:
        # Only the spacing differs, so a document begins where the run has its first visible character.
        starts = np.append(run_letters.places, ints([len(run_text) - 1]))[gold_letters.rank(gold.texts.bounds)]
        return Pieces(np.append(0, starts[1:-1]), starts[1:], documents)
    if gold.source.divided:
        return _search(gold_letters, gold.texts.bounds, run_letters, run, by_documents=run.source.divided)

    whole_run = Pieces(ints([0]), ints([len(run_text) - 1]), ints([0]))
    line_bounds = line_starts(gold.texts)
    lines = _search(gold_letters, line_bounds, run_letters, run, by_documents=False)
    if len(lines.start) == len(line_bounds) - 1 > 1 and _repeats_lines(lines, run_text):
        return Pieces(lines.start, lines.end, np.zeros(len(lines.start), np.int64))
    if len(lines.start):
        return _as_one_document(lines, run.texts)
    has_one_line = len(line_bounds) == 2
    return whole_run if has_one_line else lines


def _search(
    gold_letters: Characters, unit_bounds: Ints, run_letters: Characters, run: Collection, by_documents: bool
) -> Pieces:
    """A piece for each unit that is found, with the unit's number as its document."""
    search = UnitSearch(gold_letters, unit_bounds, run_letters, run.texts)
    search.find_equal(run.texts.bounds if by_documents else search.lines)
    for length, unique in _PASSES:
        search.find_by_anchors(length, unique)
    if run.source.divided:
        search.widen_to_documents(run.texts)
    found = search.found()
    return Pieces(search.start[found], search.end[found], found)


def _repeats_lines(found: Pieces, run: str) -> bool:
    """Whether the rest of the run only says some lines again, as where a last batch was padded."""
    rest = set(lines_of(found.gaps(len(run)), run).texts(run))
    return bool(rest) and rest.issubset(found.texts(run))


def _as_one_document(lines: Pieces, run: Texts) -> Pieces:
    """Lines that come in order are better left to one diff of the whole; extra documents stay out."""
    first, last = run.document_at([lines.start[0], lines.end[-1] - 1]).tolist()
    used_documents = set(run.document_at(lines.start).tolist())
    if is_sorted(lines.start) and len(used_documents) >= last - first + 1:
        return Pieces(run.bounds[[first]], run.bounds[[last + 1]] - 1, ints([0]))
    return Pieces(lines.start, lines.end, np.zeros(len(lines.start), np.int64))
