"""The changes that a sheet of suspects asks for. A row is a token, or a stretch of them such as an entity."""

import re

import numpy as np

from harem.audit.entity_tags import EntityTags, Tag, mark_entities
from harem.audit.mending import Changes
from harem.audit.sheets import FORMULA_SIGNS, Rows, readings
from harem.base.errors import InputError
from harem.base.files import PathLike
from harem.base.wording import counted, plain
from harem.formats.tagged import Tagged


def _says(cell: str, value: str) -> bool:
    """A spreadsheet may keep or drop the apostrophe that marks a cell as text."""
    return plain(value).strip(" ") in (cell, cell.removeprefix("'"))


def _tag(cell: str, known: set[str]) -> str:
    """Without the apostrophe that marks a cell as text, unless that is part of the tag."""
    if not cell.startswith("'") or cell in known:
        return cell
    bare = cell[1:]
    return bare if bare in known or bare.startswith(FORMULA_SIGNS) or bare[:1].isdigit() else cell


def read_suspects(path: PathLike, encoding: str | None) -> list[Rows]:
    """In each encoding that the sheet may have."""
    return readings(path, ("line", "token", "tag"), ("suggestion", "correction", "column"), encoding or "")


def audited_column(rows: Rows) -> str | None:
    """The column of the corpus that a sheet is about, if it says."""
    return next((row["column"] for _, row in rows if row["column"]), None)


def corrections(corpus: Tagged, sheet: list[Rows], path: PathLike, accept_all: bool = False) -> Changes:
    """One row that no longer matches refuses them all."""
    changes, faults = min((_asked(corpus, rows, accept_all) for rows in sheet), key=lambda found: len(found[1]))
    if faults:
        others = "".join(f"\n  line {number}: {fault}" for number, fault in faults[1:20])
        raise InputError(
            f"{faults[0][1]}. Rows that do not match: {len(faults):,}; nothing was written{others}", path, faults[0][0]
        )
    return changes


def _asked(corpus: Tagged, rows: Rows, accept_all: bool) -> tuple[Changes, list[tuple[int, str]]]:
    """The changes, and what is wrong with any row."""
    tags, known = corpus.tag_of_each_token(), set(corpus.tags)
    entities = EntityTags(corpus, tags) if mark_entities(tags) else None
    changes, faults = Changes(), []
    for number, row in rows:
        suggestion = row["suggestion"] if accept_all else ""
        if not (cell := _tag(row["correction"] or suggestion, known)):
            continue
        try:
            tokens = _tokens(corpus, entities, row)
            new, edges = _entity_tags(entities, tokens, cell) if entities else ([cell], [])
            for token, tag in zip(tokens, new, strict=True):
                if (earlier := changes.particular.setdefault(token, tag)) != tag:
                    raise InputError(f"an earlier row gives line {corpus.line[token]} the tag {earlier}")
            changes.edges.update(edges)
        except InputError as error:
            faults.append((number, error.cause))
    return changes, faults


def _tokens(corpus: Tagged, entities: EntityTags | None, row: dict[str, str]) -> range:
    """Those that a row is about, if the corpus still has them as the row says."""
    # An O would match its line in any column of entity tags.
    if row["column"] and corpus.layer_named(row["column"]) is not corpus.layer:
        raise InputError(f"this row is about column {row['column']}, and not {corpus.layer}")
    line = re.sub(r"[,.\s](?=\d{3}\b)|[.,]0+$", "", row["line"])
    first = int(np.searchsorted(corpus.line, int(line))) if line.isdecimal() and len(line) < 12 else len(corpus)
    if first == len(corpus) or corpus.line[first] != int(line):
        raise InputError(f"line {row['line']} of the corpus holds no token")
    words, tag, stop = corpus.words[corpus.word[first]], corpus.tags[corpus.tag[first]], first + 1
    if _says(row["token"], words) and _says(row["tag"], tag):
        return range(first, stop)
    while entities:
        # A token may be a space, so the words alone do not show where the stretch ends.
        if _says(row["token"], words) and _says(row["tag"], entities.described(range(first, stop))):
            return range(first, stop)
        longer = f"{words} {corpus.words[corpus.word[stop]]}" if stop < len(corpus) else None
        if longer is None or len(longer.strip(" ")) > len(row["token"]):
            tag = entities.described(range(first, stop))
            break
        words, stop = longer, stop + 1
    raise InputError(f"line {line} of the corpus has “{words}” as {tag}, not “{row['token']}” as {row['tag']}")


def _entity_tags(entities: EntityTags, tokens: range, cell: str) -> tuple[list[str], list[int]]:
    """A cell has a label for the whole stretch, or a tag for each token. With a label come the entity's edges."""
    notation = entities.notation
    tags = _listed_tags(entities, cell)
    if len(tags) > 1:
        if len(tags) != len(tokens):
            size = counted(len(tokens), "token")
            raise InputError(f"“{cell}” has {len(tags)} tags for {size}; give one label, O, or a tag for each token")
        return tags, []
    letter, label = notation.read(cell)
    if not label:
        return [notation.outside] * len(tokens), []
    if len(tokens) == 1:
        entity = entities.entity[tokens[0]]
        if letter or (entities.tags[tokens[0]].label and entities.extent(entity) != tokens):
            return [cell], []
    return [notation.written(Tag("I", label))] * len(tokens), [tokens.start, tokens.stop]


def _listed_tags(entities: EntityTags, cell: str) -> list[str]:
    """Spaces part the tags, except inside a label that the corpus has."""
    tags: list[str] = []
    for word in cell.split():
        joined = entities.notation.read(f"{tags[-1]} {word}").label if tags else ""
        if joined and any(f"{label} ".startswith(f"{joined} ") for label in entities.labels):
            tags[-1] += f" {word}"
        else:
            tags.append(word)
    return tags
