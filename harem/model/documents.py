"""The one model that every format reads into."""

from typing import Any

from msgspec import Struct

Span = tuple[int, int]
Label = tuple[str, ...]
"""A path: category, then type, then subtype."""
Labels = tuple[Label, ...]
"""An entity's labels: several if it is vague, none if it has no category."""

NO_ALT = -1
MORPHOLOGY = "MORF"
RELATION_TARGETS, RELATION_TYPES = "COREL", "TIPOREL"
"""Attributes that hold an entity's relations, as parallel lists."""
UNPLACED = "unplaced"
"""The attribute of an empty entity that stands for a string which the text does not have."""


class Entity(Struct, gc=False):
    """The half-open span `text[start:end]`, less its gaps."""

    start: int
    end: int
    labels: Labels | str = ()
    id: str = ""
    attributes: dict[str, Any] = {}
    line: int = 0
    gaps: tuple[Span, ...] = ()
    alt: int = NO_ALT
    """Its place in `Document.alts`, if it belongs to one reading of an ALT."""
    reading: int = 0


class Alt(Struct, array_like=True, gc=False):
    """A stretch of text with several readings, of which some may have no entity."""

    start: int
    end: int
    readings: int


class Document(Struct, gc=False):
    id: str
    """Empty where the source names no documents."""
    text: str
    entities: list[Entity] = []
    alts: list[Alt] = []
    omitted: list[Span] = []
    genres: tuple[str, ...] = ()
    variety: str = ""
    line: int = 0
    file: str = ""
    """Its own file, where the collection is a folder."""
    contest: str = ""
    """The contest that its format implies."""
    faults: list[tuple[str, str]] = []
    """The kind and message of each anomaly met while a tagger's output was read into it."""
    metadata: dict[str, str] = {}
    """Its other fields, by their whole paths: `source`, `meta.year`, `folder`."""


class Anomaly(Struct, frozen=True, gc=False):
    """Something unexpected that did not stop the scoring."""

    kind: str
    message: str
    file: str = ""
    line: int = 0
    document: str = ""


def show_labels(labels: Labels) -> str:
    return "|".join("/".join(label) for label in labels)


def cut_to(labels: Labels, depth: int) -> Labels:
    """The distinct labels that remain at a depth."""
    return tuple(dict.fromkeys(label[:depth] for label in labels))


def categories_of(labels: Labels) -> tuple[str, ...]:
    return tuple(dict.fromkeys(label[0] for label in labels))


def relation_lists(attributes: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The targets of an entity's relations, and their types."""
    targets = str(attributes.get(RELATION_TARGETS) or "")
    types = str(attributes.get(RELATION_TYPES) or "")
    return targets.split(), types.split()


def labels_of(label: Any) -> Labels:
    """A name, a list of names, or a list of paths."""
    if label is None or label == "":
        return ()
    paths = label if isinstance(label, list) else [label]
    return tuple(
        tuple(str(name).strip() for name in path[:3]) if isinstance(path, list) else (str(path).strip(),)
        for path in paths
        if path != [] and path != ""
    )
