"""Looking at a value from a library that we do not import."""

from collections.abc import Mapping
from enum import Enum
from typing import Any


def is_a(value: Any, library: str, *names: str) -> bool:
    """`isinstance`, without importing the library.

    >>> from fractions import Fraction
    >>> is_a(Fraction(1), "numbers", "Rational"), is_a(Fraction(1), "spacy", "Rational")
    (True, False)
    """
    return any(kind.__name__ in names and kind.__module__.split(".")[0] == library for kind in type(value).__mro__)


def builtin(value: Any) -> Any:
    """Numbers, strings, lists and dicts in place of their numpy, torch or enum forms. Other objects stay."""
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name
    if hasattr(value, "tolist"):
        return builtin(value.tolist())
    if isinstance(value, Mapping):
        return {str(builtin(key)): builtin(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [builtin(each) for each in value]
    return value
