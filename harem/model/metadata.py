"""A document's metadata: fields that each have a path, such as `meta.source`, and a text."""

from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

from harem.base.names import fold

Metadata = dict[str, str]
GENRE_KEYS, VARIETY_KEYS = ("genres", "genre"), ("variety",)
FOLDER, SUBFOLDER = "folder", "subfolder"
SEVERAL = "|"
"""Parts a document's genres, where one field has them all."""
_DEEPEST = 8


def add_field(metadata: Metadata, path: str, value: Any, depth: int = 0) -> None:
    """A scalar as text, or each scalar in an object. What is empty is no field.

    >>> add_field(found := {}, "meta", {"year": 2019.0, "by": {"hand": True}, "notes": None, "words": ["a"]})
    >>> found
    {'meta.year': '2019', 'meta.by.hand': 'true'}
    """
    if isinstance(value, str):
        if text := value.strip():
            metadata[path] = text
    elif isinstance(value, bool):
        metadata[path] = "true" if value else "false"
    elif isinstance(value, int):
        metadata[path] = str(value)
    elif isinstance(value, dict):
        if depth < _DEEPEST:
            for key, inner in value.items():
                add_field(metadata, f"{path}.{key}", inner, depth + 1)
    elif isinstance(value, list | tuple):
        if last_part(path).lower() in GENRE_KEYS:
            add_field(metadata, path, SEVERAL.join(each for each in value if isinstance(each, str)))
    # A table's column of whole numbers has NaN for its gaps, and so holds them all as floats.
    elif (isinstance(value, Number) or hasattr(value, "isoformat")) and value == value:
        metadata[path] = str(value).removesuffix(".0")


def as_metadata(values: Mapping[Any, Any]) -> Metadata:
    metadata = Metadata()
    for key, value in values.items():
        add_field(metadata, str(key), value)
    return metadata


def folder_fields(file: str) -> Metadata:
    """Of a file's path within its corpus.

    >>> folder_fields("a.txt"), folder_fields("news/a.txt"), folder_fields("news/2019/a.txt")
    ({}, {'folder': 'news'}, {'folder': 'news', 'subfolder': '2019'})
    """
    folder, _, subfolder = file.rpartition("/")[0].partition("/")
    return as_metadata({FOLDER: folder, SUBFOLDER: subfolder})


def last_part(path: str) -> str:
    return path.rpartition(".")[2]


def paths_named(name: str, paths: Iterable[str]) -> list[str]:
    """Those that are this name or, if none is, that end in it.

    >>> paths_named("Source", ["a.source", "b.source", "year"]), paths_named("source", ["source", "a.source"])
    (['a.source', 'b.source'], ['source'])
    """
    wanted, folded = fold(name), {path: fold(path) for path in paths}
    whole = [path for path in folded if folded[path] == wanted]
    return whole or [path for path in folded if folded[path].endswith(f".{wanted}")]
