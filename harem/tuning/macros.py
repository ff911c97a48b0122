"""Macros, which give some tokens a feature of their own, and the file that keeps them."""

import time
from functools import cached_property
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from harem.base import limits, patterns
from harem.base.arrays import Bools, Ints, ints, per_value
from harem.base.errors import InputError
from harem.base.files import PathLike
from harem.base.names import composed, spelled
from harem.base.toml import read_toml, with_normal_keys
from harem.tuning.data import Chunked, Coded
from harem.tuning.wordnet import ABSENT, WordNet

VERSION = 1


class Macro(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    by: Literal["word", "stem", "regex", "tag", "synset"]
    match: str
    """A regular expression, or else words, tags or synsets with spaces between them."""
    tag: str = ""
    """If given, only tokens with this feature are changed."""


class Work(Struct, forbid_unknown_fields=True):
    version: int = VERSION
    language: str = "english"
    """For stems."""
    rules: list[str] = []
    """The grammar's rules beside the safe patterns."""
    refused: list[str] = []
    """Safe patterns that the grammar leaves out."""
    macros: list[Macro] = msgspec.field(name="macro", default_factory=list)

    def as_toml(self) -> str:
        import tomlkit

        document = tomlkit.document()
        document.add(tomlkit.comment("Macros for harem tune. Where two match a token, the later one wins."))
        document["version"] = VERSION
        document["language"] = self.language
        for key, rules in ("rules", self.rules), ("refused", self.refused):
            if rules:
                document[key] = tomlkit.item(rules).multiline(True)
        return "\n".join([document.as_string(), *map(_macro_as_toml, self.macros)])


def _macro_as_toml(macro: Macro) -> str:
    import tomlkit

    return tomlkit.dumps({"macro": [msgspec.structs.asdict(macro)]})


def work_in(text: str, path: PathLike) -> Work:
    values = with_normal_keys(read_toml(path, composed(text)), levels=2)
    if isinstance(values.get("version"), int) and values["version"] > VERSION:
        raise InputError(f"this macro file has version {values['version']}, and needs a newer harem", path)
    if isinstance(values.get("macro"), list):
        for macro in values["macro"]:
            if isinstance(macro, dict) and isinstance(macro.get("by"), str):
                macro["by"] = macro["by"].lower()
    try:
        return msgspec.convert(values, Work)
    except msgspec.ValidationError as error:
        raise InputError(f"not a macro file: {error}", path) from None


class Splitter:
    """Applies macros to one corpus, remembering what each matches."""

    def __init__(self, data: Chunked, wordnet: WordNet | None, language: str = "english", strict: bool = True) -> None:
        """Unless `strict`, a macro may name a tag that this corpus lacks, as a test set may."""
        self.data, self.wordnet, self.language, self.strict = data, wordnet, language, strict
        self._known: dict[Macro, Ints | InputError] = {}

    @cached_property
    def lowered(self) -> dict[str, list[int]]:
        return self._words_by([word.lower() for word in self.data.corpus.words])

    @cached_property
    def _stemmer(self) -> Any:
        import snowballstemmer

        return snowballstemmer.stemmer(spelled(self.language, snowballstemmer.algorithms(), "language for stems,"))

    @cached_property
    def stems(self) -> dict[str, list[int]]:
        return self._words_by(self._stemmer.stemWords([word.lower() for word in self.data.corpus.words]))

    def _words_by(self, keys: list[str]) -> dict[str, list[int]]:
        """For each key, the pairs whose word has it."""
        pairs: dict[str, list[int]] = {}
        for pair, word in enumerate(self.data.pair_word.tolist()):
            pairs.setdefault(keys[word], []).append(pair)
        return pairs

    @cached_property
    def synsets(self) -> dict[str, list[int]]:
        if self.wordnet is None:
            raise InputError(ABSENT)
        corpus, pairs = self.data.corpus, dict[str, list[int]]()
        for pair, (word, tag) in enumerate(zip(self.data.pair_word.tolist(), self.data.pair_tag.tolist(), strict=True)):
            for name in sorted(self.wordnet.synsets(corpus.words[word], corpus.tags[tag])):
                pairs.setdefault(name, []).append(pair)
        return pairs

    def _tagged(self, names: list[str]) -> Bools:
        tags = self.data.corpus.tags
        wanted = {name if name in tags or not self.strict else spelled(name, tags, "tag") for name in names}
        return per_value(wanted.__contains__, tags, self.data.pair_tag)

    def _matching(self, macro: Macro) -> Ints:
        if len(macro.name.split()) != 1 or not macro.name.isprintable() or macro.name != macro.name.strip():
            raise InputError("a macro's name must be one word, with no spaces")
        if not (items := macro.match.split()):
            raise InputError("say what the macro matches")
        if macro.by == "tag":
            pairs = np.flatnonzero(self._tagged(items))
        elif macro.by == "regex":
            pairs = self._matching_pattern(macro.match)
        else:
            pairs = self._looked_up(macro.by, [*items, macro.match])
        return pairs[self._tagged(macro.tag.split())[pairs]] if macro.tag.strip() else pairs

    def _matching_pattern(self, written: str) -> Ints:
        pattern = patterns.compiled(written)
        deadline = time.monotonic() + limits.PATTERN_SECONDS
        with patterns.stopped_in_time(pattern):
            matched = [
                bool(pattern.fullmatch(word, timeout=max(deadline - time.monotonic(), 1e-6)))
                for word in self.data.corpus.words
            ]
        return np.flatnonzero(np.array(matched)[self.data.pair_word])

    def _looked_up(self, by: str, items: list[str]) -> Ints:
        keys = [item.lower() for item in items]
        if by == "stem":
            index = self.stems
            keys += self._stemmer.stemWords(keys)
        elif by == "synset":
            index = self.synsets
        else:
            index = self.lowered
        return np.unique(ints(pair for key in keys for pair in index.get(key, ())))

    def pairs(self, macro: Macro) -> Ints | InputError:
        """The pairs of a word and a feature that a macro matches, or what is wrong with it."""
        if macro not in self._known:
            try:
                self._known[macro] = self._matching(macro)
            except InputError as error:
                self._known[macro] = error
        return self._known[macro]

    def of_pairs(self, macros: list[Macro], base: Coded | None = None) -> Coded:
        """Each pair's feature under some macros. Faulty ones change nothing."""
        numbers, names = base or (self.data.pair_tag, self.data.corpus.tags)
        numbers, places = numbers.copy(), {name: place for place, name in enumerate(names)}
        for macro in macros:
            if not isinstance(pairs := self.pairs(macro), InputError):
                numbers[pairs] = places.setdefault(macro.name, len(places))
        return Coded(numbers, list(places))

    def features(self, macros: list[Macro], base: Coded | None = None) -> Coded:
        numbers, names = self.of_pairs(macros, base)
        return Coded(numbers[self.data.pair], names)

    def check(self, macros: list[Macro], path: PathLike) -> None:
        for macro in macros:
            if isinstance(error := self.pairs(macro), InputError):
                raise InputError(f"the macro {macro.name}: {error}", path)
