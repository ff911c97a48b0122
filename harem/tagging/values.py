"""Refusing what a tagger has returned."""

from typing import Any

from harem.base.errors import InputError
from harem.base.wording import excerpt


def unknown(value: Any, why: str = "is not understood") -> InputError:
    shown = f"the {type(value).__name__} “{excerpt(repr(value), 80)}”"
    return InputError(f"{shown} {why}; return a list of (start, end, label), with offsets in characters")
