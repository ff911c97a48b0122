"""What a record says of its document, besides its text and annotation."""

from typing import NamedTuple

from harem.formats.json.keys import Fields, Keys, pick


class Facts(NamedTuple):
    genres: tuple[str, ...]
    variety: str
    others: dict[str, str]


def facts_of(fields: Fields, keys: Keys) -> Facts:
    genres = pick(fields, ("genres", "genre"), str | list) or []
    names = tuple(map(str, [genres] if isinstance(genres, str) else genres))
    return Facts(names, pick(fields, ("variety",), str) or "", {})
