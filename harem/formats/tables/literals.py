"""A list in one cell, as JSON, Python or numpy prints it."""

import ast
import re
import warnings
from typing import Any

import msgspec

from harem.base.errors import InputError
from harem.base.wording import excerpt

_STRING = r"""'[^'\\]*+(?:\\.[^'\\]*+)*+'|"[^"\\]*+(?:\\.[^"\\]*+)*+" """.strip()
_STRINGS = re.compile(rf"\[(?:\s*+(?:{_STRING})\s*+,?+)*+\s*+\]")
_BETWEEN = {", ", " ", "\n "}
_EACH_STRING = re.compile(_STRING)
_PARTS = re.compile(
    rf"({_STRING})|(?P<gap>(?<=[\w.'\"\]}})])\s++(?=[-\w'\"\[{{(]))|(?P<cut>\.\.\.)|,\s*dtype=[^)]*|\b(?:np\.\w+|array|list)(?=\()"
)
"""A string; a gap where numpy leaves out the comma; its mark for items left out; and what it wraps values in."""


def value_in(cell: str) -> Any:
    """
    >>> value_in("['a' 'b']"), value_in("[0 1]"), value_in("[(0, np.int64(3), 'PER')]")
    (['a', 'b'], [0, 1], [[0, 3, 'PER']])
    """
    if cell.startswith("['") and cell.endswith("']") and '"' not in cell and "\\" not in cell:
        parts = cell.split("'")
        if _BETWEEN.issuperset(parts[2:-1:2]):
            return parts[1::2]
    if not cell.startswith("['"):
        try:
            return msgspec.json.decode(cell)
        except (msgspec.DecodeError, RecursionError):
            pass
    if "\\" not in cell and _STRINGS.fullmatch(cell):  # many times as fast as a parser
        return [string[1:-1] for string in _EACH_STRING.findall(cell)]
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes that Python does not know
            value = ast.literal_eval(_PARTS.sub(_as_python, cell))
        return msgspec.json.decode(msgspec.json.encode(value))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"“{excerpt(cell)}” is not a list") from None


def _as_python(found: re.Match[str]) -> str:
    if found["cut"]:
        raise InputError("numpy has shortened this list with “...”; save the table as Parquet or JSON Lines")
    return ", " if found["gap"] else found[1] or ""
