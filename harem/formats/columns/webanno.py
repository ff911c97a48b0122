"""WebAnno TSV 3, as INCEpTION exports it. Each feature of each span layer is a layer."""

import re
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Bools, Ints, ints, numbered
from harem.base.errors import InputError
from harem.formats.columns.grid import Grid
from harem.formats.columns.webanno_cells import Pieces, pieces_of
from harem.formats.columns.webanno_text import Rows, Text, unescaped
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.layers.layer import NOTHING, Layer, Nature
from harem.formats.layers.names import says_something_else, side_of
from harem.formats.request import Request
from harem.model.collection import Collection, Entities
from harem.model.documents import Labels
from harem.model.source import Source

_FORMAT = re.compile(r'\s*"?#FORMAT=WebAnno TSV 3')
_DECLARATION = re.compile(r'^"?#T_(SP|CH|RL)=(.*?)"?[\t ]*$', re.M)
_FIRST_FEATURE = 3
"""After a row's ID, offsets and token."""
_BUILT_IN = ("de.tudarmstadt.ukp.dkpro.core.api.", "org.dkpro.core.api.")
_NO_LABEL = re.compile(r"true|false|-?[\d.]+(?:E-?\d+)?|\w+://.*")
_NO_VALUE = "*"


class _SpanLayer(NamedTuple):
    type: str
    features: dict[str, int]
    """The place of each. A layer with none has one column, with no name."""


def _declared(text: str) -> tuple[list[_SpanLayer], int]:
    """The span layers, and the width of a row. Chains, relations and links only take up columns."""
    layers, place = [], _FIRST_FEATURE
    for kind, declaration in _DECLARATION.findall(text[:OPENING].partition("#Text=")[0]):
        type, _, listed = declaration.partition("|")
        names = listed.split("|")
        # A link has two columns, for its role and its target.
        roles = [at for at, name in enumerate(names) if name.startswith("ROLE_")]
        features = {name: place + at for at, name in enumerate(names) if at not in roles and at - 1 not in roles}
        if kind == "SP":
            layers.append(_SpanLayer(type, features))
        place += len(names)
    return layers, place


class _Export:
    def __init__(self, content: Content, request: Request) -> None:
        self.span_layers, width = _declared(content.text)
        data = (content.utf8 or content.text.encode(errors="surrogatepass")).replace(b"\t\n", b"\n")
        self.grid, self.request = Grid(data, Rows(width), request.name), request
        self._columns: dict[int, Pieces] = {}

    @cached_property
    def text(self) -> Text:
        return Text(self.grid, self.request)

    def layers(self, layer: _SpanLayer) -> list[Layer]:
        short = layer.type.rpartition(".")[2]
        natures = self._natures(layer, short)
        likely = [feature for feature, nature in natures.items() if nature is not Nature.OTHER]
        layers = [
            Layer(
                partial(self.read, place),
                "layer",
                f"{short}.{feature}",
                aliases=(feature, str(place + 1), *([short, layer.type] if likely == [feature] else [])),
                nature=natures[feature],
                side=side_of(feature) or side_of(short),
            )
            for feature, place in layer.features.items()
            if feature
        ]
        if likely or _is_linguistic(layer):
            return layers
        if not layer.features:
            return [Layer(partial(_only_links, short), "layer", short, nature=Nature.UNCLEAR)]
        # Some projects have a layer for each category, with no feature to name it.
        label = _NO_VALUE if short == "NamedEntity" else short
        read = partial(self.read, min(layer.features.values()), label)
        return [*layers, Layer(read, "layer", short, aliases=(layer.type,), side=side_of(short))]

    def _natures(self, layer: _SpanLayer, short: str) -> dict[str, Nature]:
        if _is_linguistic(layer):
            return dict.fromkeys(layer.features, Nature.CHUNKS if short == "Chunk" else Nature.OTHER)
        named = [name for name in layer.features if name not in ("", "identifier") and not says_something_else(name)]
        values = {name: self._values(layer.features[name]) for name in named}
        labelling = [name for name in named if not all(map(_NO_LABEL.fullmatch, values[name]))]
        likely = labelling or [name for name in named if not values[name]]
        return {name: Nature.ENTITIES if name in likely or side_of(name) else Nature.OTHER for name in layer.features}

    def _values(self, place: int) -> set[str]:
        return set(self._column(place).values) - {_NO_VALUE}

    def _column(self, place: int) -> Pieces:
        if place not in self._columns:
            self._columns[place] = pieces_of(self.grid, place)
        return self._columns[place]

    def read(self, place: int, label: str = "") -> Collection:
        """The spans of a column, with its values as their labels unless one `label` is given for all."""
        rows, span, value, values = self._column(place)
        order = np.argsort(span, kind="stable")
        start, end = (edges[order] for edges in self.text.placed(rows))
        rows, value, is_first = rows[order], value[order], np.diff(span[order], prepend=-1) != 0
        self._refuse_shared_numbers(rows, value, is_first, start, end)
        firsts = np.flatnonzero(is_first)
        numbers, names = numbered(label or name for name in values)
        labels: list[Labels] = [() if name == _NO_VALUE else ((unescaped(name),),) for name in names]
        start, end = np.minimum.reduceat(start, firsts), np.maximum.reduceat(end, firsts)
        entities = Entities.plain(start, end, numbers[value[firsts]], labels, self.grid.line_of(rows[firsts]))
        return replace(self.bare(), entities=entities.in_text_order())

    def bare(self) -> Collection:
        entities = Entities.unlabelled(ints().reshape(0, 2))
        return Collection(Source(self.request.name), self.text.texts, entities, self.grid.anomalies)

    def _refuse_shared_numbers(self, rows: Ints, value: Ints, is_first: Bools, start: Ints, end: Ints) -> None:
        """A span has one value and no gap, so anything else shows that two spans were given the same number."""
        changes = np.diff(value, prepend=0) != 0
        for at in np.flatnonzero(~is_first & (changes | (np.diff(rows, prepend=0) > 1))).tolist():
            if changes[at] or self.text.texts.text[end[at - 1] : start[at]].strip():
                before, line = self.grid.line_of(rows[at - 1 : at + 1]).tolist()
                raise InputError(f"this span has the number of another, which is on line {before}", line=line)


def _is_linguistic(layer: _SpanLayer) -> bool:
    """Parts of speech, lemmas and the tool's other layers that are not entities."""
    return layer.type.startswith(_BUILT_IN) and ".ner." not in layer.type


def _only_links(name: str) -> Collection:
    raise InputError(f"the layer {name} has only links, and no feature that could be a label", line=1)


def _layers(content: Content, request: Request) -> list[Layer]:
    export = _Export(content, request)
    layers = [layer for each in export.span_layers for layer in export.layers(each)]
    if all(layer.nature is Nature.OTHER for layer in layers):  # an export declares only the layers that it uses
        layers.append(Layer(export.bare, NOTHING, "annotation"))
    return layers


WEBANNO = Dialect(
    "webanno",
    "WebAnno TSV",
    lambda content, request: bool(_FORMAT.match(content.text)),
    _layers,
    whole=lambda text: True,
)
