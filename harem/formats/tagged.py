"""A column file as words with one tag each."""

import copy
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Ints, expand_ranges, numbered, offsets, per_value
from harem.base.errors import InputError
from harem.base.files import PIPE, PathLike, checksum, read_bytes, unix_lines
from harem.base.garbled import sound_text
from harem.base.names import composed
from harem.base.wording import Context
from harem.formats import registry
from harem.formats.columns.grid import Grid
from harem.formats.columns.hipe import HIPE
from harem.formats.columns.plain import COLUMNS
from harem.formats.columns.survey import Survey
from harem.formats.columns.table import Table, survey_of
from harem.formats.columns.word_choice import golds_column, runs_column, with_tags
from harem.formats.columns.words import Column, WordLayer, Words, as_word_layer, word_layer
from harem.formats.dialect import Content, Dialect
from harem.formats.file import naming_the_file
from harem.formats.layers.by_user import named
from harem.formats.request import Request
from harem.model.collection import Collection
from harem.model.source import TagAccount
from harem.settings.declared import DEFAULTS, Settings

_LONGEST = 150
"""Tokens. A longer sentence is cut, at full stops if it has any: some corpora mark no sentences at all."""


class _Alone(Request, frozen=True):
    """For a command with no gold and run, whose options name no side."""

    def option(self, name: str) -> str:
        return f"--{name}"


class Tagged:
    """`word`, `tag` and `line` have a value for each token; the first two are places in `words` and `tags`."""

    def __init__(
        self,
        path: PathLike,
        settings: Settings = DEFAULTS,
        data: bytes | None = None,
        *,
        role: str = "",
        gold: "Tagged | None" = None,
        needs_tags: bool = True,
    ) -> None:
        """`role` is `gold` or `run` where a command has both, and a run is given its `gold`.

        Without `needs_tags`, no choice is refused: the column is the last with tags, or else the last.
        """
        self.path, self.name = path, "stdin" if path == PIPE else Path(path).name
        self.data = read_bytes(path) if data is None else data
        if not gold:  # only a run may lack what --column names
            settings = replace(settings, gold_column=settings.gold_column or settings.column)
        golds = gold.layer.collection if gold else None
        request_type = Request if role else _Alone
        self._request = request = request_type(self.name, settings, role or "gold", golds, path)
        with naming_the_file(request):
            self.decoded = sound_text(self.data, request.encoding, option=request.option("encoding"))
            self._open(Content(composed(unix_lines(self.decoded.text))))
            if gold:
                self.layer: WordLayer = runs_column(self.layers, request, gold.layer, gold.layers)
            elif needs_tags:
                self.layer = golds_column(self.layers, request)
            else:
                self.layer = (with_tags(self.layers) or self.layers)[-1]
            self.sentences, self.tag, self.tags = self.layer.column.words
        self.line = self.sentences.line_of(np.arange(len(self.tag)))
        if self.has_pieces:
            self.word, self.words = self.sentences.tokens.numbered()
        else:
            self.word, self.words = self.grid.column(self.grid.layout.token_column, required=False)

    def _open(self, content: Content) -> None:
        self.dialect = _dialect_of(content, self._request)
        # The dialect is handed this grid, in which a contraction's own line is no row: its words carry the tags.
        survey = content.once(survey_of) or Survey(content.text)
        self.grid: Grid = content.kept("grid", lambda: Grid(content.text, survey))
        self.anomalies = Table(content, self._request).anomalies
        offered = self.dialect.layers(content, self._request)
        places = [place for place in range(survey.width) if place != survey.token_column]
        # A layer for each column comes first. Any others are keys inside a cell.
        self.layers = [
            word_layer(layer, Column(self.grid, place, self.dialect is HIPE), self.name)
            for layer, place in zip(offered, places, strict=False)
        ]

    def __len__(self) -> int:
        return len(self.word)

    @property
    def place(self) -> int:
        return self.layer.column.place

    @property
    def has_pieces(self) -> bool:
        """Whether some rows are pieces of a word, and no tokens of their own."""
        return len(self.tag) < len(self.grid.row_lines)

    @property
    def account(self) -> TagAccount:
        return TagAccount(
            dialect=self.dialect.title,
            layer=str(self.layer),
            encoding=self.decoded.title,
            sentences=len(self.sentences.starts),
            tokens=len(self),
            tags=len(self.tags),
        )

    def tag_of_each_token(self) -> list[str]:
        return [self.tags[number] for number in self.tag.tolist()]

    def layer_named(self, name: str) -> WordLayer:
        with naming_the_file(self._request):
            return as_word_layer(named([*self.layers], name))

    def with_layer(self, layer: WordLayer) -> "Tagged":
        """The same words, with the tags of another column."""
        with naming_the_file(self._request):
            numbers, tags = self.grid.column(layer.column.place)
        used, numbers = np.unique(numbers[np.searchsorted(self.grid.row_lines, self.line - 1)], return_inverse=True)
        other = copy.copy(self)
        other.layer, other.tag, other.tags = layer, numbers, [tags[number] for number in used.tolist()]
        return other

    @cached_property
    def bounds(self) -> Ints:
        """The token at which each sentence begins, then the end."""
        bounds = np.append(self.sentences.starts, len(self))
        if (long := np.diff(bounds) > _LONGEST).any():
            stops = np.flatnonzero(per_value(lambda word: word in ".!?。", self.words, self.word)) + 1
            bounds = np.union1d(bounds, stops[long[np.searchsorted(bounds, stops - 1, "right") - 1]])
            pieces = np.ceil(np.diff(bounds) / _LONGEST).astype(int)
            owner, piece = expand_ranges(np.zeros_like(pieces), pieces)
            bounds = np.append(bounds[owner] + piece * _LONGEST, len(self))
        return bounds

    @cached_property
    def lowered(self) -> Ints:
        """Each token's word, in any case."""
        return numbered(word.lower() for word in self.words)[0][self.word]

    def fold_of_tokens(self, folds: int) -> Ints:
        """Sentences are dealt out in turn."""
        if len(self.bounds) <= folds:
            raise InputError(f"{folds} folds need as many sentences, and there are {len(self.bounds) - 1}", self.path)
        return np.repeat(np.arange(len(self.bounds) - 1) % folds, np.diff(self.bounds))

    def part(self, tokens: Ints) -> Ints:
        """The bounds of the sentences that some tokens make up, counted among those tokens."""
        return offsets(np.unique(np.searchsorted(self.bounds, tokens, "right"), return_counts=True)[1])

    def context(self, first: int, stop: int = 0, width: int = 8) -> Context:
        stop = stop or first + 1
        before, words, after = (
            " ".join([self.words[n] for n in self.word[max(a, 0) : b].tolist()])
            for a, b in ((first - width, first), (first, stop), (stop, stop + width))
        )
        return Context(before and before + " ", words, after and " " + after)

    def as_collection(self) -> Collection:
        """Each token as an entity, so that tokenisations can be aligned like runs: by their text, never by position."""
        collection = Words(self.sentences, self.tag, self.tags).as_collection(self.name)
        source = replace(collection.source, checksum=checksum(self.data))
        return replace(collection, source=source, anomalies=self.anomalies + collection.anomalies)


def _dialect_of(content: Content, request: Request) -> Dialect:
    """Parts of speech give no sign by which a file is known, so one that no dialect claims is taken for columns."""
    dialect = registry.named(request.format, content, request) if request.format else None
    dialect = dialect or registry.recognised(content, request) or COLUMNS
    if dialect.format != COLUMNS.name:
        raise InputError("this is not a column file; harem convert can make one", line=1)
    return dialect
