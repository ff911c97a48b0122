"""Score named-entity recognisers and explain their errors."""

from typing import TYPE_CHECKING

from harem.base.version import VERSION

__version__ = VERSION
__all__ = [
    "Alt",
    "Document",
    "Entity",
    "InputError",
    "Result",
    "Score",
    "compare",
    "evaluate",
    "read",
    "score_tags",
    "tag",
    "whole_text",
    "write",
]

if TYPE_CHECKING:
    from harem.api import (
        Alt,
        Document,
        Entity,
        InputError,
        Result,
        Score,
        compare,
        evaluate,
        read,
        score_tags,
        tag,
        whole_text,
        write,
    )


def __getattr__(name: str) -> object:
    """The API loads on first use, since every command imports this package and most need little of it."""
    if name not in __all__:
        raise AttributeError(f"module 'harem' has no attribute {name!r}")
    from harem import api

    return getattr(api, name)
