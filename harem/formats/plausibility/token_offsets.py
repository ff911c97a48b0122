"""Offsets that count tokens. They lie on word edges however they are counted, so they need other evidence."""

import re
from collections.abc import Sequence

from harem.base.errors import InputError
from harem.formats.plausibility.conventions import Convention
from harem.formats.plausibility.standoff import Standoff

PLAIN = Convention("tokens")
GLINER = Convention("tokens", inclusive=True)
_ALL = [PLAIN, GLINER, Convention("tokens", mark=1), Convention("tokens", mark=1, inclusive=True)]
_FEWEST = 3
"""Entities, in a file that does not list its tokens."""
_ATTACHED = re.compile(r"\w[,;:!?)](?!\S)|\w\.$|(?<!\S)\(\w")
_DETACHED = re.compile(r"(?<!\S)[,;:!?().](?!\S)")
_FINEST_TOKEN = re.compile(r"\w+|\S")
_REMEDY = "count characters, or give each entity its `text`"


def token_conventions(documents: Sequence[Standoff], faulty: list[Standoff]) -> list[Convention]:
    """Those worth trying: none, unless most entities are faulty as characters and the tokens are known."""
    if not _mostly_faulty(documents, faulty):
        return []
    unknown = [each for each in faulty if not each.tokens and not each.quotes]
    if unknown and not (_count(documents) >= _FEWEST and _is_spaced_out(unknown)):
        return []
    return _ALL


def fit_their_tokens(documents: Sequence[Standoff]) -> bool:
    """Whether records whose text is just their tokens have no offset beyond those."""
    return all(
        each.tokens
        and each.document.text == " ".join(each.tokens)
        and all(edges[-1] <= len(each.tokens) for edges in each.given)
        for each in documents
    )


def refuse_unknown_tokens(documents: Sequence[Standoff], faulty: list[Standoff]) -> None:
    """For offsets that nothing has explained: if all are small enough to count tokens, they do."""
    if _count(documents) < _FEWEST or any(each.quotes for each in faulty) or not _mostly_faulty(documents, faulty):
        return
    for each in documents:
        limit = len(_FINEST_TOKEN.findall(each.document.text)) + 1
        if any(edges[-1] > limit for edges in each.given):
            return
    raise InputError(
        "the offsets seem to count tokens, but the text does not show which; "
        "list each record's `tokens`, or count characters",
        line=faulty[0].document.line,
    )


def by_evidence(documents: Sequence[Standoff]) -> tuple[Convention, str]:
    """The way of counting tokens that the offsets allow, and a warning if they allow others too.

    A span at 0 rules out counting from 1, an empty span exclusive ends, and one past the last token the rest.
    """
    faults = {way: sum(sum(map(bool, each.faults(each.placed(way)))) for each in documents) for way in _ALL}
    allowed = [way for way in _ALL if faults[way] == min(faults.values())]
    if len(allowed) == 1:
        return allowed[0], ""
    wordless = {way: _count_wordless(documents, way) for way in allowed}
    likely = [way for way in allowed if wordless[way] == min(wordless.values())]
    if PLAIN in allowed:
        # Inclusive ends lengthen every entity, so only counting from 1 is a fair comparison.
        if wordless[PLAIN] <= wordless.get(Convention("tokens", mark=1), wordless[PLAIN]):
            others = " or ".join(way.title for way in allowed if way != PLAIN)
            return PLAIN, f"from 0 with exclusive ends is assumed, though nothing rules out {others}; {_REMEDY}"
    elif len(likely) == 1:
        return likely[0], ""
    elif capitalised := _only_one_with_capitals(documents, allowed):
        return capitalised, ""
    ways = " or ".join(way.title for way in allowed)
    line = next(each.document.line for each in documents if each.given)
    raise InputError(f"nothing shows whether these are {ways}; {_REMEDY}", line=line)


def _count(documents: Sequence[Standoff]) -> int:
    return sum(len(each.document.entities) for each in documents)


def _mostly_faulty(documents: Sequence[Standoff], faulty: list[Standoff]) -> bool:
    return 2 * sum(sum(map(bool, each.faults(each.given))) for each in faulty) >= _count(documents)


def _is_spaced_out(documents: list[Standoff]) -> bool:
    """Whether spaces part the tokens: punctuation stands alone, but for a few slips of the tokeniser."""
    attached = sum(len(_ATTACHED.findall(each.document.text)) for each in documents)
    return 20 * attached <= sum(len(_DETACHED.findall(each.document.text)) for each in documents)


def _count_wordless(documents: Sequence[Standoff], way: Convention) -> int:
    """The entities that would be nothing but punctuation."""
    selected = (each.document.text[edges[0] : edges[-1]] for each in documents for edges in each.placed(way))
    return sum(not any(map(str.isalnum, words)) for words in selected)


def _only_one_with_capitals(documents: Sequence[Standoff], ways: list[Convention]) -> Convention | None:
    """The way under which entities begin with a capital, if under each other way several more of them do not."""

    def count_uncapitalised(way: Convention) -> int:
        initials = (each.document.text[edges[0] : edges[0] + 1] for each in documents for edges in each.placed(way))
        return sum(not initial.isupper() for initial in initials)

    counts = {way: count_uncapitalised(way) for way in ways}
    best, runner_up, *_ = sorted(ways, key=counts.__getitem__)
    return best if counts[runner_up] >= max(2 * counts[best], counts[best] + _FEWEST) else None
