"""Where the run has each of the gold's documents: by ID, or else by text."""

import numpy as np

from harem.base.errors import InputError, NothingInCommon
from harem.base.wording import counted
from harem.model.collection import END, Collection
from harem.model.documents import Anomaly
from harem.model.pieces import Pieces
from harem.text.pairing.affixes import without_affixes, without_markers
from harem.text.pairing.by_id import is_misnumbered, pieces_by_id
from harem.text.pairing.locate import locate
from harem.text.pairing.ordering import in_gold_order
from harem.text.pairing.unknown import restored


def with_the_golds_tokens(gold: Collection, run: Collection) -> tuple[Collection, int]:
    """A tokenised run without what its tagger added or blanked out; and how many placeholders were filled in."""
    if not run.source.tokenised or gold.texts.text == run.texts.text:
        return run, 0
    run = without_markers(gold, run)
    return restored(gold, without_affixes(gold, run)) if gold.source.tokenised else (run, 0)


def pair(gold: Collection, run: Collection) -> tuple[Pieces, list[Anomaly]]:
    notes = []
    by_id = gold.source.named and run.source.named
    if by_id:
        try:
            pieces = pieces_by_id(gold.texts, run.texts)
        except InputError as error:
            raise InputError(error.cause, run.source.name, error.line) from None
        by_id = len(pieces.start) > 0
    if not by_id and gold.texts.text == run.texts.text:
        return Pieces.whole(run.texts, np.arange(len(gold.texts.heads))), []
    if by_id and is_misnumbered(gold.texts, run.texts, pieces):
        by_id = False
        notes.append(("different-ids", "the run has the gold's texts under other IDs, so they are paired by text"))
    if not by_id:
        pieces = locate(gold, run)

    paired = set(pieces.document.tolist())
    pieces = in_gold_order(gold, run, pieces, by_id)
    if not len(pieces.start):
        raise nothing_in_common(gold.source.name, run.source.name)
    if by_id and (renamed := set(pieces.document.tolist()) - paired):
        notes.append(
            ("different-ids", f"the run has {counted(len(renamed), 'document')} under other IDs, found by text")
        )
    if ((np.diff(pieces.document) == 0) & (np.diff(pieces.start) < 0)).any():
        notes.append(("changed-order", "the run has sentences in another order; each is scored where the gold has it"))
    if not by_id and (words := _words_outside(pieces, run.texts.text)):
        message = f"{counted(words, 'word')} of the run lie outside the gold's documents, and are not scored"
        notes.append(("extra-text", message))
    return pieces, [Anomaly(kind, message, run.source.name) for kind, message in notes]


def _words_outside(pieces: Pieces, text: str) -> int:
    outside = " ".join(pieces.gaps(len(text)).texts(text)).replace(END, " ")
    return sum(any(map(str.isalnum, word)) for word in outside.split())


def nothing_in_common(gold: str, run: str) -> NothingInCommon:
    return NothingInCommon(f"the run has no document in common with the gold {gold}, by ID or by text", run)
