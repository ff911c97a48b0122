"""A column file's layers: each column, and each key in its last one."""

import copy
from collections import Counter
from functools import cached_property, partial

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Bools, Ints, numbered, per_value
from harem.base.errors import InputError
from harem.base.names import fold
from harem.base.wording import excerpt
from harem.formats.columns.contractions import tagged_rows
from harem.formats.columns.dividers import divided, is_divider
from harem.formats.columns.grid import BLANKS, Grid
from harem.formats.columns.keyed import keyed_tags
from harem.formats.columns.signs import may_be_columns
from harem.formats.columns.survey import CONLLU_NAMES, Survey
from harem.formats.dialect import Content
from harem.formats.label_names import id_in
from harem.formats.layers.layer import Layer, Nature, may_be_tags, nature_of_tags
from harem.formats.layers.names import says_something_else, side_of
from harem.formats.request import Request
from harem.formats.tokenised.pieces import CONTINUING
from harem.formats.tokenised.sentences import Sentences
from harem.formats.tokenised.tagging import tagged
from harem.model.collection import Collection
from harem.model.documents import Anomaly
from harem.model.schemes import are_numbers


def survey_of(text: str) -> Survey | None:
    """The layout of a text that is in columns, for the dialects' signs."""
    try:
        return Survey(text) if may_be_columns(text) else None
    except InputError:
        return None


def _grid_of(content: Content, survey: Survey | None) -> Grid:
    layout = copy.copy(survey) if survey else Survey(content.text)
    layout.keeps_ranges = True
    return Grid(content.utf8 or content.text, layout)


class Table:
    def __init__(self, content: Content, request: Request, empty: tuple[str, ...] = ()) -> None:
        """`empty` are the values by which the dialect, besides `_`, says that a cell has no tag."""
        survey = content.once(survey_of)
        self.grid: Grid = content.kept("grid", lambda: _grid_of(content, survey))
        self.layout, self.request, self.empty = self.grid.layout, request, empty
        self.anomalies = [replace(anomaly, file=request.name) for anomaly in self.grid.anomalies]
        if survey and survey.titles and not survey.names:
            message = f"“{excerpt(survey.titles[0])}” is taken for a title, and passed over"
            self.anomalies.append(Anomaly("title", message, request.name, survey.opening.index(survey.titles[0]) + 1))

    def layers(self) -> list[Layer]:
        layout = self.layout
        places = [place for place in range(layout.width) if place != layout.token_column]
        if len(places) == 1:
            return [self._column(places[0], Nature.ENTITIES)]
        layers = [self._column(place, self._nature(place)) for place in places]
        if keyed := self._keyed():
            layers[-1].nature = Nature.OTHER
            layers += keyed
        if all(layer.nature is Nature.OTHER for layer in layers):
            if layout.names or layout.token_column:
                return [*layers, Layer(_no_tags, "column")]
            layers[-1].nature = Nature.ENTITIES  # as tags with no prefix
        return layers

    def _column(self, place: int, nature: Nature) -> Layer:
        heading, number = self.layout.name_of(place), str(place + 1)
        is_a_name = bool(heading) and not heading.isdigit() and self.layout.names.count(heading) == 1
        return Layer(
            partial(self._read_column, place),
            "column",
            heading if is_a_name else number,
            aliases=(number, str(place - self.layout.width)),
            nature=nature,
            side=side_of(heading),
        )

    def _nature(self, place: int) -> Nature:
        heading = self.layout.name_of(place)
        counts = Counter(self.grid.sample(place))
        if BLANKS.issuperset(counts):  # its few tags may lie between the rows of the sample
            counts = Counter(self.grid.column(place, required=False)[1])
        nature = nature_of_tags({value: count for value, count in counts.items() if value not in self.empty})
        if nature is not Nature.OTHER:
            return nature
        if says_something_else(heading) or is_divider(heading) or (place == 0 and self.layout.indexed):
            return Nature.OTHER
        if are_numbers(counts) or counts.keys() == {"0"}:
            whole = (
                all(value.lstrip("-").removesuffix(".0").isdigit() for value in counts)
                and place > self.layout.token_column
            )
            is_constant = len(counts) == 1 and "0" not in counts  # such as a confidence of 1
            mostly_one = not is_constant and 3 * max(counts.values()) > max(counts.total(), 3)
            if not (whole and (mostly_one or side_of(heading))):
                return Nature.OTHER
            return Nature.ENTITIES if self.request.settings.names else Nature.UNCLEAR
        if self.request.settings.names and all(id_in(value) is not None for value in counts):
            return Nature.ENTITIES
        has_gold_labels = not self.request.gold_labels().isdisjoint(map(fold, counts))
        is_last = place == self.layout.width - 1
        if side_of(heading) or (is_last and "O" in counts) or (has_gold_labels and not self._are_word_tags(counts)):
            return Nature.ENTITIES
        is_filler = BLANKS.issuperset(counts) and not is_last
        is_conllu = set(CONLLU_NAMES[:2]) <= set(self.layout.names)
        after_token = place > self.layout.token_column
        is_doubtful = (has_gold_labels and is_last) or (may_be_tags(counts) and not is_filler)
        return Nature.UNCLEAR if is_doubtful and after_token and not is_conllu else Nature.OTHER

    @staticmethod
    def _are_word_tags(counts: Counter[str]) -> bool:
        """Parts of speech may share a name such as NUM with the gold's labels, but leave no token without one."""
        return not any(value in counts for value in (*BLANKS, "O", "0"))

    def _keyed(self) -> list[Layer]:
        last = self.layout.width - 1
        if last == self.layout.token_column or not (
            self.layout.name_of(last) == "MISC" or any("=" in cell for cell in self.grid.sample(last))
        ):
            return []
        numbers, cells = self.grid.column(last, required=False)
        layers = []
        for key, values in keyed_tags(cells).items():
            value_numbers, tags = numbered(values)
            nature = Nature.CHUNKS if nature_of_tags(Counter(tags)) is Nature.CHUNKS else Nature.ENTITIES
            read = partial(self._read, value_numbers[numbers], tags)
            layers.append(Layer(read, "key", key or "tag", nature=nature, side=side_of(key)))
        return layers

    @cached_property
    def _sentences(self) -> Sentences:
        return divided(self.grid)

    def _read_column(self, place: int) -> Collection:
        numbers, values = self.grid.column(place, required="" not in self.empty)
        tags = ["_" if value in self.empty else value for value in values]
        if self.request.role == "run" and (pieces := self._pieces_marked_beside(place)) is not None:
            numbers, tags = np.where(pieces, len(tags), numbers), [*tags, CONTINUING[0]]
        return self._read(numbers, tags)

    def _pieces_marked_beside(self, place: int) -> Bools | None:
        """The rows that a copy of the gold shows to be word pieces. What a model says of those does not count."""
        for other in range(self.layout.token_column + 1, self.layout.width):
            counts = Counter(self.grid.sample(other)) if other != place else Counter()
            if any(tag in counts for tag in CONTINUING) and nature_of_tags(counts) is Nature.ENTITIES:
                numbers, values = self.grid.column(other, required=False)
                pieces: Bools = per_value(CONTINUING.__contains__, values, numbers)
                return pieces
        return None

    def _read(self, numbers: Ints, tags: list[str]) -> Collection:
        sentences = self._sentences
        if (rows := tagged_rows(self.grid, numbers, tags)) is not None:
            sentences, numbers = sentences.only(rows), numbers[rows]
        collection = tagged(sentences, numbers, tags, self.request)
        return replace(collection, anomalies=self.anomalies + collection.anomalies)


def _no_tags() -> Collection:
    raise InputError("no column holds entity tags; name one with --column, or for word tags use harem accuracy", line=1)
