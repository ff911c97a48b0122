"""Column files: CoNLL, WNUT, GermEval, HIPE, CoNLL-U and their kin."""

import re

from msgspec.structs import replace

from harem.arrays import Ints, numbered, sums
from harem.collection import Collection
from harem.errors import InputError
from harem.formats.grid import Grid
from harem.formats.recognise import TAG
from harem.formats.request import Request

_KEYED = re.compile(r"(?:^|\|)([\w:]+)=((?:[BIESLUM]-[^|]+)|O)(?=\||$)")
"""A tag among CoNLL-U's MISC, as in `NE=B-PER|SpaceAfter=No`."""


def read(text: str, request: Request) -> Collection:
    grid = Grid(text, request.name)
    own = getattr(request.settings, f"{request.role}_column")
    collection = grid.sentences().tagged(*tags_of(grid, own or request.settings.column, strict=bool(own)), request)
    return replace(collection, anomalies=grid.anomalies + collection.anomalies)


def tags_of(grid: Grid, column: str | None, strict: bool = True) -> tuple[Ints, list[str]]:
    """The tags in the column that is asked for, or else in the last that holds tags."""
    place = grid.place_of(column) if column else None
    if place is not None:
        if place == grid.token_column:
            raise InputError(f"column {column} holds the tokens; tags must be in another", line=1)
        return grid.column(place)
    others = [place for place in reversed(range(grid.width)) if place != grid.token_column and place >= grid.indexed]
    # `--column` serves gold and run alike, and a file with one tag column can only mean that one.
    if len(others) == 1 and not (column and strict):
        return grid.column(others[0])
    if not column and (place := next((place for place in others if _holds_tags(grid, place)), None)) is not None:
        return grid.column(place)
    if keyed := _keyed(grid, column):
        return keyed
    if column:
        raise grid.no_such(column)
    if grid.names or grid.indexed:
        raise InputError(
            "no column holds entity tags; name one with --column, or for word tags use harem accuracy", line=1
        )
    return grid.column(others[0])


def _holds_tags(grid: Grid, place: int) -> bool:
    numbers, values = numbered([row[place] for row in grid.rows])
    counts = dict(zip(values, sums(numbers, grid.counts, len(values)).tolist(), strict=True))
    outside, _ = counts.pop("O", 0) + counts.pop("o", 0), counts.pop("_", 0) + counts.pop("", 0)
    prefixed = sum(count for value, count in counts.items() if TAG.fullmatch(value))
    if prefixed:
        return 2 * prefixed >= sum(counts.values())
    return outside > sum(counts.values()) / 4 and not any(value.isdigit() for value in counts)


def _keyed(grid: Grid, key: str | None) -> tuple[Ints, list[str]] | None:
    numbers, values = numbered([row[-1] for row in grid.rows])
    found = [{name.lower(): tag for name, tag in _KEYED.findall(value)} for value in values]
    key = key.lower() if key else next((name for each in found for name, tag in each.items() if tag != "O"), "")
    return (
        (numbers[grid.tokens], [each.get(key, "O") for each in found]) if any(key in each for each in found) else None
    )
