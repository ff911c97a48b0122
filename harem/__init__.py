"""Score named-entity recognisers and explain their errors."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.1"

if TYPE_CHECKING:
    from harem.api import compare as compare
    from harem.api import evaluate as evaluate
    from harem.api import read as read
    from harem.api import tag as tag
    from harem.errors import InputError as InputError
    from harem.model import Alt as Alt
    from harem.model import Document as Document
    from harem.model import Entity as Entity
    from harem.result import Result as Result
    from harem.result import Score as Score
    from harem.tags import score_tags as score_tags

# Loaded on first use, so that the command line starts without numpy.
_HOMES = {
    "Alt": "model",
    "Document": "model",
    "Entity": "model",
    "InputError": "errors",
    "Result": "result",
    "Score": "result",
    "compare": "api",
    "evaluate": "api",
    "read": "api",
    "tag": "api",
    "score_tags": "tags",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'harem' has no attribute {name!r}")
    return getattr(import_module(f"harem.{_HOMES[name]}"), name)
