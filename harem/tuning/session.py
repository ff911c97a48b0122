"""The work in progress on the tuning page, kept in step with its macro file."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from harem.base.errors import InputError
from harem.tuning.macro_file import MacroFile, Version
from harem.tuning.macros import Work
from harem.tuning.merging import Conflict
from harem.tuning.ngram import FOLDS
from harem.tuning.search import Search
from harem.tuning.tuner import Figures, Tuner
from harem.tuning.views import Snapshot, View
from harem.tuning.wordnet import ABSENT

_SUGGESTIONS = 25


class Session:
    """Every change is saved before it is answered."""

    def __init__(self, tuner: Tuner, work: Work, path: Path, out: Path) -> None:
        """It starts from `work` if there is no file yet."""
        self.tuner, self.path, self.out, self.file = tuner, path, out, MacroFile(path, work)
        self.now = Snapshot(tuner, work)
        self.earlier: list[tuple[Version, Version]] = []
        """The file before and after each of our changes."""
        self.baseline = tuner.ngrams.cross_validated(tuner.train.features).f
        self.search = Search(tuner.splitter, tuner.ngrams)
        self.revision = os.urandom(8).hex()
        self._follow()

    def state(self) -> View:
        fault = ""
        try:
            self._reload()
        except InputError as error:
            fault = f"{error}. Nothing can be saved until the file is mended."
        work, train, splitter = self.now.work, self.tuner.train, self.tuner.splitter
        tokens, matched = np.bincount(train.pair), [splitter.pairs(macro) for macro in work.macros]
        notes = [
            {"error": own.cause} if isinstance(own, InputError) else {"tokens": int(tokens[own].sum())}
            for own in matched
        ]
        return {
            **{"f": self.now.f, "baseline": self.baseline, "folds": FOLDS, "revision": self.revision},
            **{"work": work, "notes": notes, "undo": len(self.earlier), "file": str(self.path), "out": str(self.out)},
            **{"train": train.corpus.name, "test": self.tuner.test and self.tuner.test.corpus.name},
            "fault": fault,
            "read": str(train.account),
            **{"labels": train.labels.names, "tags": train.corpus.tags},
        }

    def _reload(self) -> None:
        self.file.reload()
        self._follow()

    def _follow(self) -> None:
        """Show the work that the file holds."""
        work = self.file.known.work
        if work.language != self.tuner.splitter.language:
            self.tuner.use_language(work.language)
            self.search = Search(self.tuner.splitter, self.tuner.ngrams)
        if work != self.now.work:
            self.now, self.revision = Snapshot(self.tuner, work), os.urandom(8).hex()

    def change(self, work: Work, revision: str) -> None:
        if revision != self.revision:
            raise InputError(
                "the work has changed in another window or in its file, or the server was restarted; this page is "
                "now up to date, so try again"
            )
        self.earlier.append(self.file.change(self.now.work, work))
        self._follow()

    def undo(self) -> None:
        if not self.earlier:
            return
        try:
            self.file.undo(*self.earlier[-1])
        except Conflict:
            self.earlier.pop()  # or it would bar the way to those before it
            raise
        self.earlier.pop()
        self._follow()

    def export(self) -> dict[str, Figures]:
        self._reload()
        figures = self.tuner.final(self.now.work.macros)
        self.tuner.export(self.now.work, self.out, self.file)
        self._follow()
        return figures

    def downloads(self) -> dict[str, bytes]:
        self._reload()
        return self.tuner.exports(self.now.work) | {"macros.toml": self.file.known.data}

    def suggestions(self, by: str) -> View:
        if by == "synset" and not self.tuner.splitter.wordnet:
            return {"rows": [], "message": ABSENT}
        found, train = self.search.suggestions(self.now.work.macros, by, _SUGGESTIONS), self.tuner.train

        def examples(pairs: Any) -> list[str]:
            return [
                train.corpus.words[n]
                for n in train.pair_word[pairs[np.argsort(-np.bincount(train.pair)[pairs])[:5]]].tolist()
            ]

        rows = [each._asdict() | {"words": examples(self.tuner.splitter.pairs(each.macro))} for each in found]
        return {"rows": rows, "message": "" if rows else "No split of this kind raises F any further."}

    def preview(self) -> View:
        sets = {"train": self.tuner.splitter, "test": self.tuner.test_splitter}
        shown = {}
        for name, splitter in ((name, each) for name, each in sets.items() if each):
            data, (numbers, names) = splitter.data, splitter.features(self.now.work.macros)
            changed = np.flatnonzero(numbers != data.corpus.tag)
            start = max(int(changed[0]) - 5, 0) if len(changed) else 0
            columns = (data.corpus.word, data.corpus.words), data.features, (numbers, names), data.labels
            rows = [[own[int(places[n])] for places, own in columns] for n in range(start, min(start + 20, len(data)))]
            shown[name] = {"file": data.corpus.name, "changed": len(changed), "tokens": len(data), "rows": rows}
        return shown
