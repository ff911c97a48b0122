"""What the tuning page shows of one state of the work."""

from functools import cached_property
from typing import Any

import numpy as np

from harem.base.errors import InputError
from harem.tuning.data import Coded
from harem.tuning.grammar import Grammar, Pattern, chunk_patterns
from harem.tuning.macros import Work
from harem.tuning.tuner import Tuner

_ROWS = 200
View = dict[str, Any]


class Snapshot:
    """Everything that follows from one state of the work. Each part is computed when it is first shown."""

    def __init__(self, tuner: Tuner, work: Work) -> None:
        self.tuner, self.work, self.train = tuner, work, tuner.train
        self.features: Coded = tuner.splitter.features(work.macros)
        self.f = tuner.ngrams.cross_validated(self.features).f

    def _spread(self, keys: Any, tokens: Any, names: list[str]) -> list[View]:
        """For each key, how its tokens' labels are distributed; the most frequent key first."""
        size = len(self.train.labels.names)
        counts = np.bincount(keys * size + self.train.labels.numbers[tokens], minlength=len(names) * size).reshape(
            -1, size
        )
        order = np.argsort(-counts.sum(1), kind="stable")[: np.count_nonzero(counts.sum(1))]
        return [{"name": names[n], "counts": counts[n].tolist()} for n in order.tolist()]

    def _tokens(self, tag: str) -> Any:
        return np.flatnonzero(
            self.features.numbers == (self.features.names.index(tag) if tag in self.features.names else -1)
        )

    def tags(self) -> list[View]:
        return self._spread(self.features.numbers, slice(None), self.features.names)

    def words(self, tag: str, search: str = "") -> list[View]:
        tokens, corpus = self._tokens(tag), self.train.corpus
        rows = self._spread(corpus.word[tokens], tokens, corpus.words)
        return [row for row in rows if search.lower() in row["name"].lower()][:_ROWS]

    def occurrences(self, tag: str, word: str) -> list[View]:
        """A few with each label, so that the rare behaviour shows too."""
        corpus, labels, tokens = self.train.corpus, self.train.labels, self._tokens(tag)
        tokens = tokens[corpus.word[tokens] == (corpus.words.index(word) if word in corpus.words else -1)]
        return [
            {"label": name, "line": int(corpus.line[token]), "context": corpus.context(token, width=6)}
            for number, name in enumerate(labels.names)
            for token in tokens[labels.numbers[tokens] == number][:8].tolist()
        ]

    @cached_property
    def _patterns(self) -> list[Pattern]:
        return chunk_patterns(self.train, self.features)

    def patterns(self, show: str = "", search: str = "") -> View:
        found = [
            each
            for each in self._patterns
            if show in ("", "always" if each.always else "sometimes") and search.lower() in each.rule.lower()
        ]
        used, train = set(self._grammar.rules), self.train
        rows = [
            {
                **each._asdict(),
                "always": each.always,
                "safe": each.safe,
                "used": each.rule in used,
                "example": train.corpus.context(train.first[each.example], train.stop[each.example], 3),
            }
            for each in found[:_ROWS]
        ]
        return {"total": len(found), "rows": rows}

    @cached_property
    def _grammar(self) -> Grammar:
        safe = [each.rule for each in self._patterns if each.safe and each.rule not in self.work.refused]
        rules = [rule for rule in self.work.rules if rule.strip() and not rule.lstrip().startswith("#")]
        kinds = [self.train.kind.names[n] for n in np.unique(self.train.kind.numbers).tolist()]
        return Grammar(list(dict.fromkeys(rules + safe)), self.features.names, kinds)

    @cached_property
    def _graded(self) -> View:
        tags = self._grammar.tags(self.features.numbers, self.train.bounds)
        score = self.train.score(Coded.of(tags))
        safe = len(set(self._grammar.rules) - set(self.work.rules))
        return {
            "f": score.f,
            "precision": score.precision,
            "recall": score.recall,
            "safe": safe,
            "faults": self._grammar.faults,
        }

    def grammar(self) -> View:
        return self._graded

    def sentence(self, text: str) -> View:
        """Words may be written `word/TAG`; others take their commonest feature in the training set."""
        corpus, words, features = self.train.corpus, [], []
        for item in text.split()[:500]:
            word, _, tag = item.rpartition("/")
            word, tag = (word, tag) if word and tag in self.features.names else (item, "")
            known = word if word in corpus.words else word.lower()
            tokens = corpus.word == (corpus.words.index(known) if known in corpus.words else -1)
            tokens &= corpus.tag == (corpus.tags.index(tag) if tag in corpus.tags else -1) if tag else True
            if not (tag or tokens.any()):
                raise InputError(f"the training set lacks “{word}”; give its tag, as in {word}/{corpus.tags[0]}")
            words.append(word)
            features.append(
                int(np.bincount(self.features.numbers[tokens]).argmax())
                if tokens.any()
                else self.features.names.index(tag)
            )
        grammar = Grammar(self._grammar.rules, self._grammar.names, self._grammar.kinds)
        fired = grammar.fired(np.array(features, int), np.array([0, len(features)]))
        return {
            "words": words,
            "features": [self.features.names[n] for n in features],
            "fired": [each._asdict() for each in fired],
        }
