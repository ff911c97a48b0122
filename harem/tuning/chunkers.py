"""Chunkers to check a gain with, each trained on any tag scheme."""

import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harem.analysers.learning.shapes import fine_shape
from harem.analysers.learning.trigram import Spelling, Trigram
from harem.base.arrays import Ints, numbered
from harem.base.errors import InputError
from harem.base.names import spelled
from harem.tuning.data import Chunked, Coded
from harem.tuning.ngram import Ngrams

KINDS = ("unigram", "bigram", "trigram", "crf")
_SCHEMES = {"IOB1": "IOB1", "IOB2": "IOB2", "IOE1": "IOE1", "IOE2": "IOE2", "O+C": "IOBES", "IOBES": "IOBES"}
_SPECIALISED = "pos"
CRF = {"c2": 0.05, "max_iterations": 150, "feature.possible_states": True, "feature.possible_transitions": True}


class Chunker(NamedTuple):
    kind: str
    scheme: str = "IOB2"
    specialised: bool = False
    """Whether each label is joined to its token's part of speech for training."""

    @classmethod
    def parse(cls, text: str) -> "Chunker":
        """`KIND[:SCHEME][:pos]`."""
        kind, *rest = text.split(":")
        options = [spelled(each, [*_SCHEMES, _SPECIALISED], "scheme") for each in rest]
        schemes = [each for each in options if each in _SCHEMES]
        return cls(spelled(kind, KINDS, "chunker"), schemes[0] if schemes else "IOB2", _SPECIALISED in options)

    def __str__(self) -> str:
        name = f"{self.kind}:{self.scheme}"
        return f"{name}:{_SPECIALISED}" if self.specialised else name

    def tagged(self, train: Chunked, features: Coded, test: Chunked, test_features: Coded) -> list[str]:
        """The test set's tags, in this chunker's scheme."""
        plain = labels = train.encoded(_SCHEMES[self.scheme])
        if self.specialised:
            numbers, pairs = numbered(zip(plain.numbers.tolist(), train.corpus.tag.tolist(), strict=True))
            labels = Coded(numbers, [plain.names[label] for label, _ in pairs])
        if self.kind == "crf":
            numbers = _crf(train, features, labels, test, test_features)
        elif self.kind == "trigram":
            tagger = Trigram(
                Spelling([*features.names, ""]), features.numbers, labels.numbers, train.bounds, len(labels.names)
            )
            numbers = tagger.tagged(test_features.among(features.names), test.bounds)
        else:
            return Ngrams(train, labels).tagged(features, test, test_features, self.kind == "bigram").strings()
        return Coded(numbers, labels.names).strings()


def _attributes(data: Chunked, features: Coded) -> Iterator[list[list[str]]]:
    """For each token: the words and features within two of it, alone and in pairs and triples, and its spelling."""
    words, tags, split = (
        Coded(data.corpus.word, data.corpus.words).strings(),
        data.features.strings(),
        features.strings(),
    )
    shapes = {word: fine_shape(word) for word in data.corpus.words}
    for a, b in pairwise(data.bounds.tolist()):
        w, t, s = (
            ["<s>", "<s>", *own, "</s>", "</s>"]
            for own in ([word.lower() for word in words[a:b]], tags[a:b], split[a:b])
        )
        yield [
            [
                "bias",
                *(f"w{k}={w[i + k]}" for k in range(-2, 3)),
                *(f"t{k}={t[i + k]}" for k in range(-2, 3)),
                *(f"ww{k}={w[i + k]} {w[i + k + 1]}" for k in (-1, 0)),
                *(f"tt{k}={t[i + k]} {t[i + k + 1]}" for k in range(-2, 2)),
                *(f"ttt{k}={t[i + k]} {t[i + k + 1]} {t[i + k + 2]}" for k in range(-2, 1)),
                *(
                    f"wt{k},{m}={w[i + k]} {t[i + m]}"
                    for k, m in ((0, 0), (0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, 1))
                ),
                f"wtt={w[i]} {t[i - 1]} {t[i + 1]}",
                *(f"end{k}={w[i][-k:]}" for k in (2, 3)),
                f"shape={shapes[words[a + i - 2]]}",
                # A macro adds to what is known of a token; it takes nothing away.
                *(f"s{k}={s[i + k]}" for k in (-1, 0, 1) if s[i + k] != t[i + k]),
                *(f"ss{k}={s[i + k]} {s[i + k + 1]}" for k in (-1, 0) if s[i + k : i + k + 2] != t[i + k : i + k + 2]),
            ]
            for i in range(2, len(w) - 2)
        ]


def _crf(train: Chunked, features: Coded, labels: Coded, test: Chunked, test_features: Coded) -> Ints:
    try:
        import pycrfsuite
    except ImportError:
        raise InputError("the CRF needs harem's extra `tune`; `make install` adds it") from None
    trainer = pycrfsuite.Trainer(params=CRF, verbose=False)
    for sentence, (a, b) in zip(_attributes(train, features), pairwise(train.bounds.tolist()), strict=True):
        trainer.append(sentence, list(map(str, labels.numbers[a:b].tolist())))
    with tempfile.TemporaryDirectory(prefix="harem-") as folder:
        trainer.train(model := str(Path(folder, "model")))
        tagger = pycrfsuite.Tagger()
        with tagger.open(model):
            return np.array(
                [int(label) for sentence in _attributes(test, test_features) for label in tagger.tag(sentence)]
            )
