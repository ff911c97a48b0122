"""Changing the text of a macro file only where the work differs, so that its comments and layout stay."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import tomlkit
from msgspec.structs import asdict

from harem.base.toml import normal_key
from harem.tuning.macros import Macro, Work
from harem.tuning.merging import differences

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_COMMENT = re.compile(rf"{_STRING}|(?P<comment>#[^\n]*)", re.S)
_TABLE = re.compile(
    rf"^(?:[ \t]*#[^\n]*\n)*(?P<header>[ \t]*\[\[[^\n\]]*\]\])|(?:^[ \t]*#[^\n]*\n)+|{_STRING}|#[^\n]*", re.S | re.M
)
"""A table opens with the comments just above its header. The rest is matched only to be passed over."""


def edited(text: str, old: Work, new: Work) -> str:
    """`text` holds the `old` work.

    tomlkit gets one table at a time: it is slow, and takes the comments above a table for part of the one before.
    """
    if old == new:
        return text
    text += "\n" * (not text.endswith("\n"))
    openings = [found for found in _TABLE.finditer(text) if found["header"]]
    head, *tables = (text[a:b] for a, b in pairwise([0, *(found.start() for found in openings), len(text)]))
    document = tomlkit.parse(head)
    if new.language != old.language:
        document[_key(document, "language")] = new.language
    for name, before, after in ("rules", old.rules, new.rules), ("refused", old.refused, new.refused):
        if before != after:
            _edit_array(document.setdefault(_key(document, name), tomlkit.array().multiline(True)), before, after, str)
    if _key(document, "macro") in document:  # written as `macro = [{…}]`
        _edit_array(document[_key(document, "macro")], old.macros, new.macros, _inline)
    else:
        _edit_tables(tables, old.macros, new.macros, openings[0]["header"] if openings else "[[macro]]")
    text = _with_comments(head, document.as_string())
    for table in tables:
        if isinstance(table, _New) and not text.endswith("\n\n"):
            text += "\n"
        text += table
    return text


class _New(str):
    """A table that we add, after a blank line."""


def _key(table: Any, name: str) -> str:
    """As the file spells it."""
    return next((key for key in table if normal_key(key) == name), name)


def _inline(macro: Macro) -> Any:
    table = tomlkit.inline_table()
    table.update(asdict(macro))
    return table


def _edit_array(array: Any, old: list[Any], new: list[Any], item_of: Callable[[Any], Any]) -> None:
    for places, items in differences(old, new):
        for place, item in zip(places, items, strict=False):
            array[place] = item_of(item)
        for place in reversed(places[len(items) :]):
            del array[place]
        for place, item in enumerate(items[len(places) :], places.stop):
            array.insert(place, item_of(item))


def _edit_tables(tables: list[str], old: list[Macro], new: list[Macro], header: str) -> None:
    changes = list(differences(old, new))
    leaving = {place: tables[place] for places, _ in changes for place in places}
    arriving = []
    for places, macros in changes:
        written: list[str] = []
        for macro in macros:
            origin = _origin(macro, {place: old[place] for place in leaving})
            if origin is None:
                written.append(_New(f"{header}\n{tomlkit.dumps(asdict(macro))}"))
                continue
            table = _changed(leaving.pop(origin), old[origin], macro)
            written.append(table if origin in places else _New(table))
        arriving.append((places, written))
    for places, written in arriving:
        comments = [_with_comments(leaving[place], "") for place in places if place in leaving]
        tables[places.start : places.stop] = [f"{each}\n" for each in comments if each] + written


def _origin(macro: Macro, leaving: dict[int, Macro]) -> int | None:
    """The place of the old macro that this one was, before it was moved or edited."""
    kin = [place for place, old in leaving.items() if old.name == macro.name or old.match == macro.match]
    return max(kin, key=lambda place: leaving[place] == macro, default=None)


def _changed(text: str, old: Macro, new: Macro) -> str:
    # A new key goes right after the last value, which is a string.
    last_value = max(found.end() for found in _COMMENT.finditer(text) if not found["comment"])
    body = text[: text.index("\n", last_value) + 1]
    document: Any = tomlkit.parse(body)
    table = document[_key(document, "macro")][0]
    for name, value in asdict(new).items():
        if value != getattr(old, name):
            table[_key(table, name)] = value
    return _with_comments(body, document.as_string()) + text[len(body) :]


def _with_comments(old: str, new: str) -> str:
    """The new text, then any comment that went with something removed."""
    before, after = (Counter(filter(None, _COMMENT.findall(text))) for text in (old, new))
    return new + "".join(f"{comment}\n" for comment in (before - after).elements())
