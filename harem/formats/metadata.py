"""Completing a gold's metadata: from a file of its own (Second HAREM's XML, or a CSV), and from its fields."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.files import PIPE, PathLike, read_text
from harem.base.names import fold
from harem.base.xml import parse_xml
from harem.formats.filenames import metadata_beside
from harem.formats.sheet import sheet_rows
from harem.model.collection import Collection, Head
from harem.model.metadata import FOLDER, GENRE_KEYS, SEVERAL, VARIETY_KEYS, Metadata, as_metadata, last_part
from harem.settings.declared import Settings

_COLUMNS = {
    "id": ("id", "docid", "doc_id", "document", "document_id", "documento"),
    "genre": ("genre", "genres", "genero", "tipo_texto"),
    "variety": ("variety", "variante", "variedade", "origem"),
}
_USUAL_PARENTS = ("", "meta", "metadata")


class _Description(NamedTuple):
    genres: tuple[str, ...] = ()
    variety: str = ""
    others: Metadata = {}


Descriptions = dict[str, _Description]
"""By the documents' IDs."""


def with_metadata(gold: Collection, path: PathLike | None, settings: Settings) -> Collection:
    """From the file that the settings name, or else from one beside the gold that covers its documents."""
    heads, known = gold.texts.heads, Descriptions()
    if path is None:  # Python callers may give numbers and nested dictionaries
        heads = [replace(head, metadata=as_metadata(head.metadata)) if head.metadata else head for head in heads]
    if settings.metadata:
        known = read_metadata(settings.metadata, {head.id for head in heads})
        if not known:
            raise InputError(f"the metadata describes none of the documents of {gold.source.name}", settings.metadata)
    elif path and path != PIPE and gold.source.named:
        known = _found_beside(path, heads)
    if known:
        heads = [_described(head, known[head.id]) if head.id in known else head for head in heads]
    return replace(gold, texts=replace(gold.texts, heads=_with_implied_genres(heads)))


def _found_beside(gold: PathLike, heads: list[Head]) -> Descriptions:
    """A gold that has genres or varieties of its own takes only further fields."""
    ids, has_own = {head.id for head in heads}, any(head.genres or head.variety for head in heads)
    candidates = []
    for path in metadata_beside(gold):
        if has_own and path.suffix.lower() == ".xml":
            continue
        try:
            found = read_metadata(path, ids)
        except InputError:
            continue  # a file that merely has such a name
        if 2 * len(found) > len(ids):
            candidates.append(found)
    best = max(candidates, key=lambda found: (_gives_genres(found), len(found)), default={})
    return {id: _Description(others=each.others) for id, each in best.items()} if has_own else best


def _gives_genres(known: Descriptions) -> bool:
    return any(each.genres or each.variety for each in known.values())


def _described(head: Head, description: _Description) -> Head:
    genres, variety, others = description
    return replace(head, genres=genres or head.genres, variety=variety or head.variety, metadata=head.metadata | others)


def _with_implied_genres(heads: list[Head]) -> list[Head]:
    """A document that has no genre or variety takes that of a field such as `meta.genre`, or else its subfolder."""
    paths = set(chain.from_iterable(head.metadata for head in heads))
    of_genre, of_variety = _paths_that_give(GENRE_KEYS, paths), _paths_that_give(VARIETY_KEYS, paths)
    if not (of_genre or of_variety or FOLDER in paths):
        return heads

    def completed(head: Head) -> Head:
        genres = head.genres or _genres_in(_first_of(of_genre, head.metadata))
        if not genres and head.file and FOLDER in head.metadata:
            genres = (head.metadata[FOLDER],)
        return replace(head, genres=genres, variety=head.variety or _first_of(of_variety, head.metadata))

    return list(map(completed, heads))


def _paths_that_give(keys: tuple[str, ...], paths: Iterable[str]) -> list[str]:
    """Those in the usual places, or else the only one."""
    found = sorted(path for path in paths if last_part(path).lower() in keys)
    usual = [path for path in found if path.rpartition(".")[0].lower() in _USUAL_PARENTS]
    return usual or (found if len(found) == 1 else [])


def _first_of(paths: list[str], metadata: Metadata) -> str:
    for path in paths:
        if path in metadata:
            return metadata[path]
    return ""


def _genres_in(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(SEVERAL))))


def read_metadata(path: PathLike, ids: set[str]) -> Descriptions:
    text = read_text(path)
    try:
        return _from_xml(text, ids) if text.lstrip().startswith("<") else _from_csv(text, ids)
    except InputError as error:
        raise InputError(error.cause, path, error.line) from None


def _from_xml(text: str, ids: set[str]) -> Descriptions:
    known = {}
    for element in parse_xml(text).iter("DOC"):
        if (name := element.get("DOCID", "").strip()) in ids:
            genres = ((each.text or "").strip() for each in element.iter("TIPO_TEXTO"))
            known[name] = _Description(tuple(filter(None, genres)), (element.findtext("VARIANTE") or "").strip())
    return {name: facts for name, facts in known.items() if any(facts)}


def _from_csv(text: str, ids: set[str]) -> Descriptions:
    known, spellings = Descriptions(), {name.casefold(): name for name in ids}
    further = _further_headings(text)
    for _, row in sheet_rows(text, _COLUMNS | {heading: (fold(heading),) for heading in further}, ["id"]):
        if name := row["id"] if row["id"] in ids else spellings.get(row["id"].casefold()):
            before = known.get(name, _Description())
            known[name] = _Description(
                tuple(dict.fromkeys([*before.genres, *_genres_in(row["genre"].replace(";", SEVERAL))])),
                row["variety"] or before.variety,
                before.others | as_metadata({heading: row[heading] for heading in further}),
            )
    return known


def _further_headings(text: str) -> list[str]:
    """Those of the header, which is the first row to name the IDs' column, that are not of the usual columns."""
    for line in text.split("\n"):
        headings = {fold(each): each for cell in re.split("[\t,;]", line) if (each := cell.strip(' "'))}
        if len(headings) > 1 and not headings.keys().isdisjoint(_COLUMNS["id"]):
            usual = {next((name for name in names if name in headings), "") for names in _COLUMNS.values()}
            return [heading for name, heading in headings.items() if name not in usual]
    return []
