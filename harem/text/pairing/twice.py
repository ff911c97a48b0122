"""Noticing a run that holds its text twice: the gold's records and then its own, say, or two models'."""

import numpy as np

from harem.base.arrays import expand_ranges, marked, piece_at
from harem.base.errors import InputError
from harem.model.collection import Collection
from harem.model.pieces import Pieces
from harem.text.units import line_starts

_FEWEST = 3
"""Documents or sentences. One or two that come again are second attempts."""


def refuse_two_annotations(gold: Collection, run: Collection, pieces: Pieces) -> None:
    if 4 * (pieces.end - pieces.start).sum() > 3 * len(run.texts.text):
        return
    by_documents = gold.source.divided and run.source.divided
    bounds = run.texts.bounds if by_documents else line_starts(run.texts)
    first, last = piece_at(bounds, pieces.start), piece_at(bounds, np.maximum(pieces.start, pieces.end - 1))
    is_paired = marked(expand_ranges(first, last + 1)[1], len(bounds) - 1)
    texts = Pieces(bounds[:-1], bounds[1:] - 1, bounds[1:]).texts(run.texts.text)
    paired = {texts[number] for number in np.flatnonzero(is_paired).tolist()}
    again = [number for number in np.flatnonzero(~is_paired).tolist() if texts[number] and texts[number] in paired]
    # A run on more documents than the gold has may repeat a few texts under IDs of their own.
    if len(again) < max(_FEWEST, is_paired.sum() / 2):
        return
    entities = run.entities
    owners = piece_at(bounds, entities.start)
    marks: list[set[object]] = [set() for _ in texts]
    rows = np.column_stack([owners, entities.start - bounds[owners], entities.end - bounds[owners], entities.label])
    for owner, start, end, label in rows.tolist():
        marks[owner].add((start, end, entities.labels[label]))
    # The gold itself may give one text twice, with other entities.
    attempts = {(texts[number], frozenset(marks[number])) for number in np.flatnonzero(is_paired).tolist()}
    if any((texts[number], frozenset(marks[number])) not in attempts for number in again):
        units = "documents" if by_documents else "sentences"
        cause = f"{len(again):,} {units} come twice with different entities, and nothing says which to score; keep one"
        raise InputError(cause, run.source.name, run.texts.heads[again[0]].line if by_documents else 0)
