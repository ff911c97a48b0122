"""Finding how a file counts its offsets: by its quotations or, without them, by the edges of words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from harem.base.errors import InputError
from harem.base.wording import excerpt
from harem.formats.plausibility.conventions import CODE_POINTS, Convention, conventions_for
from harem.formats.plausibility.standoff import Edges, Standoff
from harem.formats.plausibility.token_offsets import (
    by_evidence,
    fit_their_tokens,
    refuse_unknown_tokens,
    token_conventions,
)
from harem.model.documents import Anomaly

_TRIED = 8
"""The faulty documents on which every convention is tried, before the best is tried on all."""


class Settled(NamedTuple):
    convention: Convention
    anomalies: list[Anomaly]


class _Trial(NamedTuple):
    convention: Convention
    placed: list[list[Edges]]
    before: int
    after: int
    """The faults among the entities that it moves."""
    untidy: int
    """The entities that it leaves with a space at an edge."""
    by_chance: bool
    """Whether it is a shift that mends just one cut word, as it would `Obama` in `Obamas`."""

    @property
    def explains(self) -> bool:
        """It leaves no fault, or very few: a corpus may have some entities that truly cut a word."""
        return self.before > 4 * self.after and not self.by_chance


def settle(documents: Sequence[Standoff], file: str, role: str, declared: Convention = CODE_POINTS) -> Settled:
    """Make the entities' offsets count code points, or refuse: a shifted span is a wrong score.

    `declared` is the dialect's own convention, which stands unless the evidence is against it.
    """
    doubtful, to_move = [], []
    for each in documents:
        if (spans := each.sound_spans(declared)) is None:
            doubtful.append(each)
        elif declared.changes(each.document.text):
            to_move.append((each, spans))
    faulty = [each for each in doubtful if any(each.faults(each.placed(declared)))]
    convention, doubt = _best(documents, faulty, declared) if faulty else declared, ""
    quoted = any(each.quotes for each in faulty)
    is_unexplained = convention == declared == CODE_POINTS
    if faulty and not quoted and (convention.unit == "tokens" or (is_unexplained and fit_their_tokens(documents))):
        convention, doubt = by_evidence(documents)
    elif faulty and convention == declared:
        refuse_unknown_tokens(documents, faulty)
    anomalies = []
    if convention != declared and not quoted:
        message = f"as given, entities cut words; read as {convention.title}, they lie on word edges"
        anomalies.append(Anomaly("offsets", f"{message}: {doubt}" if doubt else message, file, faulty[0].document.line))
    remaining = []
    for each, spans in to_move if convention == declared else ():
        each.move(spans)
    for each in doubtful if convention == declared else documents:
        placed = each.placed(convention)
        if "quote" in each.faults(placed):  # files that were joined may each have their own
            placed = each.placed(_best([each], [each], convention))
        faults = each.faults(placed)
        if convention.unit == "tokens" and "outside" in faults:
            start, *_, end = each.given[faults.index("outside")]
            raise InputError(f"as {convention}, {start} to {end} lies outside the tokens", line=each.document.line)
        remaining += [(each, row, fault) for row, fault in enumerate(faults) if fault]
        # What has no place keeps its offsets, so that the message can give them.
        each.move(
            [
                old if fault in ("quote", "outside") else new
                for old, new, fault in zip(each.given, placed, faults, strict=True)
            ]
        )
    anomalies += _unexplained(remaining, sum(len(each.document.entities) for each in documents), file, role)
    return Settled(convention, anomalies)


def _best(documents: Sequence[Standoff], faulty: list[Standoff], declared: Convention) -> Convention:
    """The convention that explains the faults, the nearest to the declared one if several do; or else that."""
    sample = _sample(faulty)
    conventions = dict.fromkeys(each for document in sample for each in conventions_for(document.document.text))
    candidates = [*conventions, *token_conventions(documents, faulty)]
    promising = [each for each in candidates if each != declared and _tried(each, sample, declared).explains]

    def rank(trial: _Trial) -> tuple[int, int, int]:
        return trial.after - trial.before, trial.untidy, trial.convention.distance(declared)

    trials = (_tried(each, documents, declared) for each in promising)
    best = sorted((trial for trial in trials if trial.explains), key=rank)
    if not best:
        return declared
    if best[0].convention.unit == "tokens":  # word edges cannot choose among these
        return best[0].convention
    for other in best[1:]:
        if rank(other) == rank(best[0]) and other.placed != best[0].placed:
            raise InputError(
                f"as given, entities cut words, and {best[0].convention.title} or {other.convention.title} "
                "would both explain it; count code points, or give each entity its `text`",
                line=faulty[0].document.line,
            )
    return best[0].convention


def _sample(faulty: list[Standoff]) -> list[Standoff]:
    """Some of the faulty documents, among them any with the characters that conventions count differently."""
    rare = [each for each in faulty if re.search("[\r\U00010000-\U0010ffff]", each.document.text)]
    return list(dict.fromkeys([*rare[: _TRIED // 2], *faulty[:: len(faulty) // _TRIED + 1]]))


def _tried(convention: Convention, documents: Sequence[Standoff], declared: Convention) -> _Trial:
    placings, before, after, untidy = [], [], 0, 0
    shifted = (convention.mark, convention.stripped) != (declared.mark, declared.stripped)
    for each in documents:
        old, new = each.placed(declared), each.placed(convention)
        placings.append(new)
        untidy += sum(words != words.strip() for words in (each.document.text[edges[0] : edges[-1]] for edges in new))
        if old == new:
            continue
        faults = zip(old, new, each.faults(old), each.faults(new, shifted), strict=True)
        for old_edges, new_edges, old_fault, new_fault in faults:
            if old_edges != new_edges:
                before += [old_fault] if old_fault else []
                after += bool(new_fault)
    by_chance = before in (["cut"], ["space"]) and convention.unit != "tokens" and convention.is_shift_of(declared)
    return _Trial(convention, placings, len(before), after, untidy, by_chance)


def _unexplained(remaining: list[tuple[Standoff, int, str]], entities: int, file: str, role: str) -> list[Anomaly]:
    """Offsets that select other words than they quote are refused, and so is a gold that mostly cuts words."""

    def described(each: Standoff, row: int) -> str:
        entity = each.document.entities[row]
        words = excerpt(each.document.text[entity.start : entity.end])
        return f"the offsets {entity.start} to {entity.end} select “{words}”"

    misquoted = [(each, row) for each, row, fault in remaining if fault == "quote"]
    for each, row in misquoted:
        if each.firm or 2 * len(misquoted) > entities:
            cause = f"{described(each, row)}, not “{excerpt(each.quotes[row])}”"
            raise InputError(cause, each.document.file, each.document.entities[row].line)
    cut = [(each, row) for each, row, fault in remaining if fault == "cut"]
    if not cut:
        return []
    each, row = cut[0]
    line = each.document.entities[row].line
    cause = f"{len(cut):,} of the {entities:,} entities cut words, however offsets are counted; {described(each, row)}"
    if role == "gold" and len(cut) > 1 and 2 * len(cut) > entities:
        raise InputError(f"{cause}. If that is meant, give each entity its `text`", each.document.file, line)
    return [Anomaly("cut-word", cause, each.document.file or file, line)]
