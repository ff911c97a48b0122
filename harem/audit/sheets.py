"""The sheets that people edit in a spreadsheet: suspects to correct, rules, and tables of tags."""

from collections.abc import Sequence
from contextlib import suppress

from harem.audit.consistency import Suspect
from harem.base.encoding import decoded
from harem.base.errors import InputError
from harem.base.files import PathLike, read_bytes, unix_lines
from harem.base.garbled import sound_text
from harem.base.names import composed
from harem.base.tables import Cell, Figure, Table, as_csv
from harem.formats.sheet import sheet_rows

VERSION = 2
"""In version 1, every row of suspects was one token."""
FORMULA_SIGNS = ("=", "+", "-", "@")
Rows = list[tuple[int, dict[str, str]]]
"""A sheet's rows, each with its line."""
_SYNONYMS = {
    "token": ("token", "word", "form"),
    "tag": ("tag", "old", "from"),
    "new": ("new", "to", "new tag", "new_tag"),
}


def suspects_sheet(suspects: Sequence[Suspect], column: str, account: str) -> str:
    """The first row ends by saying what was read. A title above it would hide the header from filters and scripts."""
    columns = ("line", "before", "token", "after", "tag", "suggestion", "correction", "score", "file", "version")
    rows: list[list[Cell]] = [
        [
            Figure(each.line, ""),
            each.context.before.strip(),
            each.token,
            each.context.after.strip(),
            each.tag,
            each.suggestion,
            "",
            Figure(each.score, ""),
            each.file,
            Figure(VERSION, ""),
            Figure(int(column), "") if column.isdecimal() else column,
            "",
        ]
        for each in suspects
    ]
    # The mark tells a spreadsheet that the text is UTF-8.
    return (
        "\ufeff" + as_csv(Table("", (*columns, "column", f"Read as {account}"), rows), "\t", keep_numerals=True) + "\n"
    )


def readings(path: PathLike, required: Sequence[str], optional: Sequence[str], encoding: str) -> list[Rows]:
    """A sheet's rows. If it is not Unicode, they may be in the corpus's `encoding` or in the one that we guess."""
    data, texts = read_bytes(path), []
    if encoding and not encoding.lower().startswith("utf") and not decoded(data).encoding.startswith("utf"):
        with suppress(InputError):
            texts.append(sound_text(data, encoding).text)
    try:
        texts.append(sound_text(data, "", path).text)
    except InputError:
        if not texts:
            raise
    return [_rows(unix_lines(text), path, required, optional) for text in dict.fromkeys(texts)]


def _rows(text: str, path: PathLike, required: Sequence[str], optional: Sequence[str]) -> Rows:
    names = {name: _SYNONYMS.get(name, (name,)) for name in (*required, *optional, "version")}
    try:
        rows = sheet_rows(composed(text), names, required)
    except InputError as error:
        raise InputError(error.cause, path, error.line) from None
    for line, row in rows:
        if row["version"].isdecimal() and int(row["version"][:9]) > VERSION:
            raise InputError("this sheet needs a newer harem", path, line)
    return rows
