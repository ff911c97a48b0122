"""The fields by which documents are selected and scores broken down."""

from collections import Counter
from itertools import chain

from harem.base.errors import InputError
from harem.base.names import fold, spelled
from harem.model.collection import Head
from harem.model.metadata import paths_named

UNKNOWN = "unknown"
GENRE, VARIETY, ID = "genre", "variety", "id"
OF_DOCUMENT = "document."
"""Goes before a field whose name is that of another breakdown, as `category` is."""
_ID_NAMES = ("doc_id", "docid", "document_id")
_FEW_VALUES, _MOST_VALUES, _LONGEST_VALUE, _MOST_FIELDS = 10, 100, 200, 20
_FIELDS_TRIED = 200

Values = list[tuple[str, ...]]
"""Those of each document, which may have several genres."""


class Fields:
    def __init__(self, heads: list[Head]) -> None:
        self._heads = heads
        self._counts = Counter(chain.from_iterable(head.metadata for head in heads))
        self._paths: dict[str, list[str]] = {}
        """The ways in which the documents spell each field."""
        for path in sorted(self._counts):
            self._paths.setdefault(fold(path), []).append(path)
        self.of_metadata = [paths[0] for name, paths in self._paths.items() if name not in (GENRE, VARIETY, ID)]
        self.names = [GENRE, VARIETY, *self.of_metadata, ID]

    def find(self, name: str) -> str | None:
        """The field with this path, or the only one whose path ends so."""
        found = paths_named(name, self.names) or paths_named(fold(name).removeprefix(OF_DOCUMENT), self.names)
        if len(found) > 1:
            raise InputError(f"the field {name.strip()!r} could be any of {', '.join(found)}; give its whole path")
        return found[0] if found else ID if fold(name) in _ID_NAMES else None

    def named(self, name: str) -> str:
        return self.find(name) or spelled(name, self.names, "field")

    def values(self, field: str) -> Values:
        if field == GENRE:
            return [head.genres or (UNKNOWN,) for head in self._heads]
        return [(text or UNKNOWN,) for text in self._texts(field)]

    def _texts(self, field: str) -> list[str]:
        if field == VARIETY:
            return [head.variety for head in self._heads]
        if field == ID:
            return [head.id for head in self._heads]
        first, *others = self._paths[fold(field)]
        texts = [head.metadata.get(first, "") for head in self._heads]
        for path in others:
            texts = [text or head.metadata.get(path, "") for text, head in zip(texts, self._heads, strict=True)]
        return texts

    def grouping(self) -> list[str]:
        """The metadata that puts documents in groups, as IDs, times and titles do not. The commonest, if it is much."""
        commonest = sorted(self.of_metadata, key=lambda field: -self._counts[field])[:_FIELDS_TRIED]
        return sorted([field for field in commonest if self._groups(field)][:_MOST_FIELDS], key=fold)

    def _groups(self, field: str) -> bool:
        distinct = set(self._texts(field)) - {""}
        most = min(_MOST_VALUES, max(_FEW_VALUES, self._counts[field] // 2))
        return len(distinct) <= most and all(len(text) <= _LONGEST_VALUE for text in distinct)
