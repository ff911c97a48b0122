"""A training set, a test set and the macros that both are put through."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from harem.base.files import checksum, read_bytes, write
from harem.base.inputs import refuse_inputs
from harem.base.names import safe
from harem.model.source import TagAccount
from harem.tuning.chunkers import Chunker
from harem.tuning.data import Chunked, Coded
from harem.tuning.macro_file import MacroFile, Version, locked
from harem.tuning.macros import Macro, Splitter, Work
from harem.tuning.ngram import Ngrams
from harem.tuning.vote import voted_tags
from harem.tuning.wordnet import WordNet

NGRAMS = {"unigram": Chunker("unigram"), "bigram": Chunker("bigram")}
_FEWEST_VOTERS = 3


class Figures(Struct):
    """F without the macros and with them."""

    before: float | None
    after: float | None


class Tuner:
    def __init__(self, train: Chunked, test: Chunked | None, wordnet: WordNet | None, language: str) -> None:
        self.train, self.test, self.ngrams = train, test, Ngrams(train, train.labels)
        self.wordnet = wordnet
        self.use_language(language)
        self.runs: dict[str, str] = {}
        """What each chunker made of the test set, with the macros."""

    def use_language(self, language: str) -> None:
        self.splitter = Splitter(self.train, self.wordnet, language)
        self.test_splitter = Splitter(self.test, self.wordnet, language, strict=False) if self.test else None

    @property
    def inputs(self) -> dict[str, TagAccount]:
        return {name: data.account for name, data in (("train", self.train), ("test", self.test)) if data}

    def cross_validated(self, macros: list[Macro]) -> dict[str, Figures]:
        features = self.train.features, self.splitter.features(macros)
        return {
            name: Figures(*(self.ngrams.cross_validated(each, name == "bigram").f for each in features))
            for name in NGRAMS
        }

    def final(
        self,
        macros: list[Macro],
        more: Sequence[Chunker] = (),
        advance: Callable[[int, int], None] = lambda done, total: None,
    ) -> dict[str, Figures]:
        """The figures on the test set, which nothing else looks at. Three or more further chunkers also vote."""
        if not (self.test and self.test_splitter):
            return {}
        chunkers = NGRAMS | {str(each): each for each in more}
        voters = [name for name in chunkers if name not in NGRAMS]
        macros = self._sound(macros)
        rounds = [[], macros] if macros else [[]]
        figures: dict[str, list[float | None]] = {}
        done = 0
        for applied in rounds:
            train_features = self.splitter.features(applied)
            test_features = self.test_splitter.features(applied)
            taggings = {}
            for name, chunker in chunkers.items():
                tags = chunker.tagged(self.train, train_features, self.test, test_features)
                taggings[name] = Coded.of(tags)
                self.runs[name] = self.test.as_run(tags)
                done += 1
                advance(done, len(rounds) * len(chunkers))
            if len(voters) >= _FEWEST_VOTERS:
                taggings["vote"] = voted_tags([taggings[name] for name in voters], self.test.bounds)
            for name, tagging in taggings.items():
                figures.setdefault(name, []).append(self.test.score(tagging).f)
        return {name: Figures(before=by_round[0], after=by_round[-1]) for name, by_round in figures.items()}

    def _sound(self, macros: list[Macro]) -> list[Macro]:
        return [macro for macro in macros if not isinstance(self.splitter.pairs(macro), Exception)]

    def exports(self, work: Work) -> dict[str, bytes]:
        sets = {"train": (self.train, self.splitter), "test": (self.test, self.test_splitter)}
        macros = self._sound(work.macros)
        return {
            f"{name}.txt": data.exported(splitter.features(macros))
            for name, (data, splitter) in sets.items()
            if data and splitter
        }

    def export(self, work: Work, folder: Path, source: MacroFile | None = None) -> None:
        """The macros keep the comments of the file that they came from."""
        files = self.exports(work) | {f"runs/{safe(name)}.txt": text.encode() for name, text in self.runs.items()}
        self.check_export(folder)
        _export_macros(work, folder, source)
        for name, content in files.items():
            write(folder / name, content)

    def check_export(self, folder: Path) -> None:
        refuse_inputs(folder / "train.txt", folder / "test.txt")


def _export_macros(work: Work, folder: Path, source: MacroFile | None) -> None:
    path = folder / "macros.toml"
    if source and source.path.resolve() == path.resolve():
        source.change(source.known.work, work)
        return
    new = source.edited(source.known, work) if source else Version.of(work)
    with locked(path):
        # Someone may have edited the macros of an earlier export.
        if path.is_file() and (old := read_bytes(path)) != new.data:
            write(folder / f"earlier/macros-{checksum(old)[:8]}.toml", old, updating=True)
        write(path, new.data, updating=True)
