"""Writing documents in another format, and saying what it cannot hold."""

from collections.abc import Iterable
from pathlib import Path

from harem.base.errors import InputError
from harem.base.files import PIPE, PathLike, write
from harem.base.folders import write_folder
from harem.base.inputs import refuse_inputs
from harem.base.names import fold, spelled
from harem.formats.columns.writing import with_dotted_types
from harem.formats.dialect import Losses, Target
from harem.formats.registry import DIALECTS
from harem.model.documents import Document

_WRITERS = {dialect.name: dialect.write for dialect in DIALECTS if dialect.write}
_ALIASES = {
    "xml": "harem2",
    "sgml": "harem1",
    "conll": "columns",
    "tsv": "columns",
    "iob": "columns",
    "bio": "columns",
    "jsonl": "json",
}
_EXTENSIONS = {"harem1": ".sgml", "harem2": ".xml", "columns": ".conll", "json": ".jsonl"}


def format_for(name: str | None, output: PathLike, default: str = "") -> str:
    """The format that is named, or else that of the output's extension."""
    if name:
        return _ALIASES.get(fold(name)) or spelled(name, _WRITERS, "format to write,")
    extension = _extension(output).lower().removesuffix(".gz")[1:]
    if format := _ALIASES.get(extension, "json" if extension == "json" else default):
        return format
    raise InputError(f"say which format to write with --to, or in Python with to=: {', '.join(_WRITERS)}")


def _extension(output: PathLike) -> str:
    path = Path(output)
    return Path(path.stem).suffix + ".gz" if path.suffix == ".gz" else path.suffix


def paths_of_parts(parts: Iterable[str], output: PathLike, format: str) -> dict[str, Path]:
    """`corpus.conll` gives `corpus-train.conll`, and the folder `corpus` gives `corpus/train.conll`."""
    if output == PIPE:
        raise InputError("a split is several files; name them, or their folder, with -o")
    path, extension = Path(output), _extension(output)
    if extension and format in _EXTENSIONS and not path.is_dir():
        paths = {part: path.with_name(f"{path.name.removesuffix(extension)}-{part}{extension}") for part in parts}
    else:
        paths = {part: path / (part + _EXTENSIONS.get(format, "")) for part in parts}
    refuse_inputs(*paths.values())
    return paths


def write_documents(documents: list[Document], output: PathLike, target: Target, types: bool = False) -> Losses:
    """With `types`, columns keep them, as the other formats always do."""
    losses = Losses()
    if types and target.format == "columns":
        documents = [with_dotted_types(document, losses) for document in documents]
    if target.format != "json":
        losses.add("documents' other fields", sum(bool(document.metadata) for document in documents))
    written = _WRITERS[target.format](documents, target, losses)
    if isinstance(written, str):
        write(output, written)
    elif output == PIPE:
        raise InputError(f"{target.format} is a folder of files; name it with -o")
    else:
        write_folder(output, written, editable=True)
    return losses
