"""Charts as plain shapes with roles, so that one chart serves the screen, in either theme, and paper."""

from typing import NamedTuple

Point = tuple[float, float]
WIDTH = 640
TEXT_SIZE = 12
COLOURS = {
    "ink": "#1c2430",
    "muted": "#586374",
    "grid": "#dde1e7",
    "bar": "#bcd3ee",
    "f": "#1f5fae",
    "precision": "#b4500f",
    "recall": "#14795a",
    "bad": "#b3261e",
}
"""On paper; the style sheet has its own for each role."""


class Line(NamedTuple):
    points: list[Point]
    role: str
    width: float = 1
    dash: tuple[float, ...] = ()


class Area(NamedTuple):
    points: list[Point]
    role: str


class Dot(NamedTuple):
    x: float
    y: float
    role: str
    radius: float = 4


class Text(NamedTuple):
    x: float
    y: float
    """Its baseline; y grows downwards."""
    text: str
    anchor: str = "start"
    role: str = "ink"


Shape = Line | Area | Dot | Text


class Chart(NamedTuple):
    title: str
    height: float
    shapes: list[Shape]
    note: str = ""


def marker(role: str, x: float, y: float) -> Shape:
    """Each ratio has a shape of its own, so that colour is never needed."""
    if role == "precision":
        return Area([(x - 5, y + 4), (x + 5, y + 4), (x, y - 5)], role)
    if role == "recall":
        return Area([(x - 5, y), (x, y + 5), (x + 5, y), (x, y - 5)], role)
    return Dot(x, y, role)


def box(left: float, top: float, right: float, bottom: float, role: str) -> Area:
    return Area([(left, top), (right, top), (right, bottom), (left, bottom)], role)
