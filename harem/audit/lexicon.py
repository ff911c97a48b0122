"""A full-form dictionary, held against a corpus."""

import os
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from harem.base.arrays import Bools
from harem.base.errors import InputError
from harem.base.files import PathLike, read_text
from harem.base.folders import files_in
from harem.base.names import composed
from harem.base.tables import Cell, Table, amount
from harem.base.wording import excerpt
from harem.formats.columns.fields import fields_of, separator_of
from harem.formats.tagged import Tagged

_COMMENT = re.compile(r" #|\t#(?=[^\t])")
"""After an entry. Between tabs, a sign by itself is a lemma or a tag."""


class Finding(Struct):
    token: str
    tag: str
    count: int
    known_tags: list[str]
    """Those that the dictionary gives it; for an unused entry, those that the corpus does."""


class Coverage(Struct):
    missing: list[Finding]
    missing_tag: list[Finding]
    unused: list[Finding]
    """Entries that the corpus never bears out, for words that it does have under another of their entries."""
    foreign_tags: list[str]
    """Tags of the corpus that no entry has: a sign of different tag sets."""

    def tables(self, limit: int = 0) -> list[Table]:
        parts = (
            ("Tokens that the dictionary lacks", self.missing, ""),
            ("Tokens that it has without the corpus's tag", self.missing_tag, "It has"),
            ("Entries never seen that only add ambiguity", self.unused, "Seen as"),
        )
        tables = []
        for title, found, known_heading in parts:
            columns = ["Token", "Tag", "Occurrences"]
            if known_heading:
                columns.append(known_heading)
            rows = []
            for each in found[: limit or None]:
                row: list[Cell] = [each.token, each.tag, amount(each.count)]
                if known_heading:
                    row.append(" ".join(each.known_tags))
                rows.append(row)
            tables.append(Table(f"{title}: {len(found):,}", columns, rows))
        return tables


def _entry(line: str, separator: str, width: int = 0) -> list[str]:
    """A line's fields, less its comment. A sign in a form or a tag begins none, as the usual `width` shows."""
    ends = [*(comment.start() for comment in _COMMENT.finditer(line)), len(line)]
    rows = [fields_of(line[:end], separator) for end in ends]
    return max(rows, key=lambda row: (len(row) == width, len(row) > 1))


class Lexicon:
    """The form is a line's first column and the tag its last. `#` begins a comment."""

    def __init__(self, paths: Sequence[PathLike]) -> None:
        self.entries: dict[str, dict[str, None]] = {}
        self.width = 2
        for path in (file for each in paths for file in (files_in(each) if os.path.isdir(each) else [each])):
            self._read(path)
        if not self.entries:
            raise InputError("the dictionary has no entry", paths[0])

    def _read(self, path: PathLike) -> None:
        numbered = enumerate(composed(read_text(path)).split("\n"), 1)
        lines = {number: line for number, line in numbered if line.strip(" \t,;")}
        commented = {number for number, line in lines.items() if line.lstrip(" \t").startswith("#")}
        opening = [line for number, line in lines.items() if number not in commented][:500]
        separator = separator_of([_COMMENT.split(line)[0] for line in opening] or [*lines.values()])
        if opening:
            self.width = Counter(len(_entry(line, separator)) for line in opening).most_common(1)[0][0]
        for number, line in lines.items():
            row = _entry(line, separator, self.width)
            is_the_signs_own = line[0] == row[0] == "#" and len(row) == self.width
            if number in commented and not is_the_signs_own:
                continue
            if len(row) < 2:
                raise InputError(f"“{excerpt(line)}” needs a form and, in its last column, a tag", path, number)
            self.entries.setdefault(row[0], {})[row[-1]] = None

    def tags_of(self, word: str) -> dict[str, None]:
        """A capital may be only the start of a sentence."""
        return self.entries.get(word.lower(), {}) | self.entries.get(word, {})

    def allowed(self, corpus: Tagged) -> Bools:
        """For each word, the tags that it may take; any, if the dictionary gives it none of the corpus's."""
        places = {tag: place for place, tag in enumerate(corpus.tags)}
        allowed = np.zeros((len(corpus.words), len(places)), bool)
        for number, word in enumerate(corpus.words):
            allowed[number, [places[tag] for tag in self.tags_of(word) if tag in places] or slice(None)] = True
        return allowed

    def coverage(self, corpus: Tagged) -> Coverage:
        pairs = Counter(zip(corpus.word.tolist(), corpus.tag.tolist(), strict=True))
        used = {tag for tags in self.entries.values() for tag in tags}
        found = Coverage([], [], [], sorted(set(corpus.tags) - used))
        seen: dict[str, Counter[str]] = {}
        for (number, place), count in pairs.most_common():
            word, tag = corpus.words[number], corpus.tags[place]
            if tag not in (known := self.tags_of(word)):
                (found.missing_tag if known else found.missing).append(Finding(word, tag, count, list(known)))
            for form in {word, word.lower()} & self.entries.keys():
                seen.setdefault(form, Counter())[tag] += count
        found.unused = [
            Finding(form, tag, tags.total(), list(tags))
            for form, tags in sorted(seen.items(), key=lambda pair: (-pair[1].total(), pair[0]))
            if not self.entries[form].keys().isdisjoint(tags)
            for tag in self.entries[form]
            if tag not in tags and tag in corpus.tags
        ]
        return found

    def additions(self, coverage: Coverage) -> str:
        """Entries in the dictionary's own layout, with the form standing in for the lemma."""
        middle = [""] * max(self.width - 3, 0)
        lines = []
        for each in coverage.missing + coverage.missing_tag:
            lemma = [each.token] if self.width > 2 else []
            lines.append("\t".join([each.token, *lemma, *middle, each.tag]) + "\n")
        return "".join(lines)
