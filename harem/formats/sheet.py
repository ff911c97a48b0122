"""A small table as a spreadsheet saves it: tabs, commas or semicolons, perhaps under a title."""

import csv
from collections.abc import Mapping, Sequence

from harem.errors import InputError
from harem.names import fold


def sheet_rows(
    text: str, names: Mapping[str, Sequence[str]], required: Sequence[str]
) -> list[tuple[int, dict[str, str]]]:
    """The rows under the header, each with its line. `names` gives the headings that each key may have."""
    for delimiter in "\t,;":
        for number, line in enumerate(text.split("\n", 20)[:20]):
            headings = [fold(cell.strip(' "')) for cell in line.split(delimiter)]
            places = {
                key: headings.index(name) for key, own in names.items() for name in reversed(own) if name in headings
            }
            if len(places) > 1 and places.keys() >= set(required):
                rows = (
                    (at, _cells(row, delimiter, at))
                    for at, row in enumerate(text.split("\n")[number + 1 :], number + 2)
                )
                return [
                    (at, {key: "".join(cells[places.get(key, len(cells)) :][:1]) for key in names})
                    for at, cells in rows
                    if any(cells)
                ]
    raise InputError(
        f"a header row is needed, with the columns {', '.join(names[key][0] for key in names if key != 'version')}",
        line=1,
    )


def _cells(line: str, delimiter: str, number: int) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t"), [])
    except csv.Error as error:
        if delimiter != "\t":
            raise InputError(f"not a row of a CSV file: {error}", line=number) from None
        cells = line.split(delimiter)  # typed by hand, where a quotation mark is just a token
    return [cell.strip(" ") for cell in cells]
