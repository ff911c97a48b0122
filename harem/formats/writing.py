"""Writing documents in another format, and saying what it cannot hold."""

from pathlib import Path

from harem.base.errors import InputError
from harem.base.files import PIPE, PathLike, write
from harem.base.folders import write_folder
from harem.base.names import fold, spelled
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


def format_for(name: str | None, output: PathLike, default: str = "") -> str:
    """The format that is named, or else that of the output's extension."""
    if name:
        return _ALIASES.get(fold(name)) or spelled(name, _WRITERS, "format to write,")
    extension = Path(output).suffix[1:].lower()
    if format := _ALIASES.get(extension, "json" if extension == "json" else default):
        return format
    raise InputError(f"say which format to write with --to: {', '.join(_WRITERS)}")


def write_documents(documents: list[Document], output: PathLike, target: Target) -> Losses:
    losses = Losses()
    written = _WRITERS[target.format](documents, target, losses)
    if isinstance(written, str):
        write(output, written)
    elif output == PIPE:
        raise InputError(f"{target.format} is a folder of files; name it with -o")
    else:
        write_folder(output, written, editable=True)
    return losses
