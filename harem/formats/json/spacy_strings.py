"""The numbers by which spaCy knows strings: a hash, or a fixed number for each of its own symbols."""

from collections.abc import Sequence

import numpy as np

from harem.base.arrays import Ints, ints

_RUNS = {
    1: (
        "IS_ALPHA IS_ASCII IS_DIGIT IS_LOWER IS_PUNCT IS_SPACE IS_TITLE IS_UPPER LIKE_URL LIKE_NUM LIKE_EMAIL "
        "IS_STOP IS_OOV_DEPRECATED IS_BRACKET IS_QUOTE IS_LEFT_PUNCT IS_RIGHT_PUNCT IS_CURRENCY "
    ),
    19: " ".join(f"FLAG{number}" for number in range(19, 64)),
    64: (
        "ID ORTH LOWER NORM SHAPE PREFIX SUFFIX LENGTH CLUSTER LEMMA POS TAG DEP ENT_IOB ENT_TYPE HEAD SENT_START "
        "SPACY PROB LANG ADJ ADP ADV AUX CONJ CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X EOL "
        "SPACE "
    ),
    380: (
        "PERSON NORP FACILITY ORG GPE LOC PRODUCT EVENT WORK_OF_ART LANGUAGE LAW DATE TIME PERCENT MONEY QUANTITY "
        "ORDINAL CARDINAL acomp advcl advmod agent amod appos attr aux auxpass cc ccomp complm conj cop csubj "
        "csubjpass dep det dobj expl hmod hyph infmod intj iobj mark meta neg nmod nn npadvmod nsubj nsubjpass num "
        "number oprd obj obl parataxis partmod pcomp pobj poss possessive preconj prep prt punct quantmod relcl "
        "rcmod root xcomp acl ENT_KB_ID MORPH ENT_ID IDX _ "
    ),
}
_SYMBOLS = {"": 0} | {name: number for first, run in _RUNS.items() for number, name in enumerate(run.split(), first)}
_MULTIPLIER, _SHIFT, _SEED = np.uint64(0xC6A4A7935BD1E995), np.uint64(47), np.uint64(1)


def numbered_strings(strings: Sequence[str]) -> tuple[Ints, list[str]]:
    """Numbers in order, and the string that each stands for.

    >>> numbers, strings = numbered_strings(["PER"])
    >>> dict(zip(strings, numbers.tolist()))["PER"], strings[numbers.tolist().index(383)]
    (4317129024397789502, 'ORG')
    """
    numbers = np.append(np.array(list(_SYMBOLS.values()), np.uint64), _hashes(strings))
    order, every = np.argsort(numbers), [*_SYMBOLS, *strings]
    return numbers[order], [every[place] for place in order.tolist()]


def _hashes(strings: Sequence[str]) -> Ints:
    """MurmurHash64A of their UTF-8, at once for all that have as many whole blocks of eight bytes."""
    encoded = [string.encode() for string in strings]
    sizes = ints(map(len, encoded))
    hashes = _SEED ^ (sizes.astype(np.uint64) * _MULTIPLIER)
    for whole in set((sizes // 8).tolist()):
        rows = np.flatnonzero(sizes // 8 == whole)
        padded = np.array([encoded[row] for row in rows.tolist()], f"S{8 * (whole + 1)}")
        *blocks, tail = padded.view("<u8").reshape(len(rows), -1).T
        own = hashes[rows]
        for block in blocks:
            own = (own ^ (_folded(block * _MULTIPLIER) * _MULTIPLIER)) * _MULTIPLIER
        hashes[rows] = np.where(sizes[rows] % 8, (own ^ tail) * _MULTIPLIER, own)
    return _folded(_folded(hashes) * _MULTIPLIER)


def _folded(values: Ints) -> Ints:
    return values ^ (values >> _SHIFT)
