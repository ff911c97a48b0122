"""Rows of cells as records: a text or its tokens in one cell, and tags or spans in others."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from harem.base import limits
from harem.base.errors import InputError
from harem.formats.json.keys import Keys
from harem.formats.json.records import Record
from harem.formats.label_names import id_in
from harem.formats.tables.literals import value_in
from harem.model.schemes import TAG

Row = tuple[int, tuple[str, ...]]
"""A line, and its cells."""
_TITLE_ROWS, _SAMPLE = 10, 50
_LIST = re.compile(r"""\[\s*(?:\]|['"{\[(]|-?\d[\d\s,.-]*\]$|np\.|array\(|list\().*|\{\s*['"}].*""", re.S)
_BETWEEN_TAGS = re.compile(r"[\s,]+")
_WHOLE_FLOAT = re.compile(r"\d+\.0")
_MISSING = ("", "NA", "NaN", "nan", "None", "null")


def csv_rows(text: str, separator: str) -> Iterator[Row]:
    """A quoted cell may hold line ends. Between tabs, a quotation mark quotes only if the file is sound that way."""
    csv.field_size_limit(limits.FILE_BYTES)
    quoting: Any = csv.QUOTE_NONE if separator == "\t" and not re.search(r'\t"[\[{]|""', text) else csv.QUOTE_MINIMAL
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, quoting=quoting, strict=True), 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, tuple(cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"not a row of a CSV file: {error}", line=line) from None


def _holds_tags(cell: str) -> bool:
    tags = _BETWEEN_TAGS.split(cell.strip())
    return all(map(TAG.fullmatch, tags)) or None not in map(id_in, tags)


def _is_list_column(cells: list[str]) -> bool:
    given = [cell.strip() for cell in cells if cell not in _MISSING]
    return bool(given) and 2 * sum(bool(_LIST.fullmatch(cell)) for cell in given) > len(given)


def _is_tags_column(cells: list[str]) -> bool:
    """Most cells have several."""
    several = [cell for cell in cells if _BETWEEN_TAGS.search(cell.strip()) and _holds_tags(cell)]
    return 2 * len(several) > len(cells)


def header_of(rows: list[Row], keys: Keys) -> tuple[int, list[str]] | None:
    """Where these rows are records: how many stand above the first, and the headings in lower case."""
    for number, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        below = [own for _, own in rows[number + 1 : number + _SAMPLE] if len(own) == len(cells)]
        columns = [list(column) for column in zip(*below, strict=True)]
        names = [cell.strip().lower() for cell in cells]
        has_text = not {*keys["text"], *keys["tokens"]}.isdisjoint(names)
        has_lists = any(map(_is_list_column, columns)) or any(map(_is_tags_column, columns))
        are_names = all(re.fullmatch(r"[\w .:#-]{0,40}", name) for name in names) and not any(map(_holds_tags, cells))
        if has_lists and are_names and (has_text or any(map(_is_list_column, columns))):
            return number + 1, names
    pairs = [cells for _, cells in rows[:_SAMPLE]]
    if pairs and all(len(cells) == 2 and len(cells[0].split()) == len(cells[1].split()) for cells in pairs):
        return (0, ["text", "tags"]) if _is_tags_column([cells[1] for cells in pairs]) else None
    return None


def refuse_repeated_headings(names: list[str]) -> None:
    for name, count in Counter(name.lower() for name in names if name).items():
        if count > 1:
            raise InputError(f"{count} columns are headed {name!r}; give each a name of its own", line=1)


def records_of(rows: list[Row], keys: Keys, blank: Any = None) -> list[Record]:
    """`blank` stands for an empty cell in a column of lists."""
    header = header_of(rows, keys)
    if header is None:
        raise InputError("a header is needed, over a column of texts and one of tags or spans", line=1)
    above, names = header
    refuse_repeated_headings(names)
    rows = rows[above:]
    for line, cells in rows:
        if any(cells[len(names) :]):
            raise InputError(f"this row has {len(cells)} cells, and the header {len(names)}", line=line)
    lines, columns = [line for line, _ in rows], {}
    for place, name in enumerate(names):
        if name and not name.startswith("unnamed"):  # pandas' numbers of rows
            column = [cells[place] if place < len(cells) else "" for _, cells in rows]
            columns[name] = _values(column, lines, name in keys["text"], blank)
    by_row = zip(*columns.values(), strict=True)
    return [Record(line, dict(zip(columns, own, strict=True))) for line, own in zip(lines, by_row, strict=True)]


def _values(cells: list[str], lines: list[int], is_text: bool, blank: Any) -> list[Any]:
    sample = list(islice((cell for cell in cells if cell not in _MISSING), _SAMPLE))
    if not _is_list_column(sample):
        if not is_text and sample and all(map(_WHOLE_FLOAT.fullmatch, sample)):  # pandas' whole numbers, beside a gap
            return [cell.removesuffix(".0") for cell in cells]
        if is_text or not _is_tags_column(sample):
            return cells
        split = (cell.replace(",", " ").split() for cell in cells)
        return [list(map(int, tags)) if "".join(tags).isdecimal() else tags for tags in split]
    values = []
    for line, cell in zip(lines, cells, strict=True):
        try:
            values.append(blank if cell in _MISSING else value_in(cell.strip()))
        except InputError as error:
            raise InputError(error.cause, line=line) from None
    return values
