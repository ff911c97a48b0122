"""Writing documents in another format, and saying what it cannot hold."""

from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from harem.collection import Collection
from harem.contests import load_contest
from harem.errors import InputError
from harem.files import PIPE, PathLike, write
from harem.folders import write_folder
from harem.inventory import parse_scenario, paths_of, tree_of
from harem.labels import Speller, in_use
from harem.model import Document
from harem.names import fold, spelled
from harem.settings import Settings
from harem.stages.filter import checked, flattened, within

_MODULES = {"harem2": "harem", "harem1": "harem", "columns": "columns", "brat": "brat", "json": "json"}
_ALIASES = {
    "xml": "harem2",
    "sgml": "harem1",
    "conll": "columns",
    "tsv": "columns",
    "iob": "columns",
    "bio": "columns",
    "jsonl": "json",
}


class Target(NamedTuple):
    format: str
    scheme: str = "IOB2"
    tokenised: bool = False
    """Whether the documents' text is already tokens and sentences."""


class Losses(Counter[str]):
    """How many of each thing the target cannot hold."""

    def add(self, what: str, count: int = 1) -> None:
        if count:
            self[what] += count


def format_for(name: str | None, output: PathLike, default: str = "") -> str:
    """The format that is named, or else that of the output's extension."""
    if name:
        return _ALIASES.get(fold(name)) or spelled(name, _MODULES, "format to write,")
    extension = Path(output).suffix[1:].lower()
    if format := _ALIASES.get(extension, "json" if extension == "json" else default):
        return format
    raise InputError(f"say which format to write with --to: {', '.join(_MODULES)}")


def write_documents(documents: list[Document], output: PathLike, target: Target) -> Losses:
    losses = Losses()
    written = import_module(f"harem.writers.{_MODULES[target.format]}").written(documents, target, losses)
    if isinstance(written, str):
        write(output, written)
    elif output == PIPE:
        raise InputError(f"{target.format} is a folder of files; name it with -o")
    else:
        write_folder(output, written)
    return losses


def in_scenario(collection: Collection, settings: Settings) -> Collection:
    """With only the scenario's categories, and flattened if that is asked for, just as the filter stage would."""
    if not (settings.categories or settings.flatten):
        return collection
    texts, entities = collection.texts, collection.entities
    labels = (label for each in in_use(entities, entities.label) for label in each)
    known = load_contest(settings.contest or collection.source.contest).inventory()
    inventory = tree_of([*paths_of(known), *labels])
    entities = checked(entities, Speller(inventory))
    if settings.categories:
        entities = within(entities, parse_scenario(settings.categories, inventory))
    if settings.flatten:
        entities, texts = flattened(entities, texts.alts), replace(texts, alts=texts.alts[:0])
    return replace(
        collection, texts=texts, entities=replace(entities, label=entities.scored).take(np.flatnonzero(entities.kept))
    )
