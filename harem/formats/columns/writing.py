"""Columns: a token and its tag to a line, in any tag scheme."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from harem.base.arrays import ints, numbered
from harem.formats.dialect import Losses, Target
from harem.formats.fitting import count_facts, count_gaps, with_one_reading, with_text
from harem.formats.tokenised.sentences import SPACE_IN_TOKEN
from harem.model import schemes
from harem.model.documents import Document, Entity

_WORD = re.compile(r"[\w\u0300-\u036f]+|\S")
_TOKEN = re.compile(r"[^ \n]+")
SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[^\W\d_a-zà-ÿ])|\n[ \t]*\n\s*")


def written(documents: list[Document], target: Target, losses: Losses) -> str:
    tokens: list[str] = []
    spans: list[tuple[int, int, str]] = []
    before: dict[int, str] = {}
    """What stands before the tokens that begin a sentence."""
    for document in documents:
        entities = _flat(document, losses)
        starts, ends = _tokens(document.text, entities, target.tokenised)
        own = [(bisect_right(ends, each.start), bisect_left(starts, each.end), each.labels[0][0]) for each in entities]
        inside = {token for first, stop, _ in own for token in range(first + 1, stop)}
        for token in _sentence_starts(document.text, starts, target.tokenised):
            if token not in inside:
                before[len(tokens) + token] = "\n"
        mark = (
            f"# newdoc id = {' '.join(document.id.split())}\n"
            if document.id
            else "-DOCSTART-\tO\n\n" * (len(documents) > 1)
        )
        before[len(tokens)] = "\n" * bool(tokens) + mark
        losses.add("documents with no text (left out)", not starts)
        spans += [(len(tokens) + first, len(tokens) + stop, " ".join(label.split())) for first, stop, label in own]
        tokens += [document.text[a:b].replace(SPACE_IN_TOKEN, " ") for a, b in zip(starts, ends, strict=True)]
    label, names = numbered(span[2] for span in spans)
    first, stop = ints(span[0] for span in spans), ints(span[1] for span in spans)
    if target.scheme == "IO":
        touching = sum(a[1:] == (b[0], b[2]) and b[0] not in before for a, b in pairwise(spans))
        losses.add("neighbours with one label (IO merges them)", touching)
    tags = schemes.encode(first, stop, label, names, len(tokens), ints(before), target.scheme)
    return "".join(
        [f"{before.get(n, '')}{token}\t{tag}\n" for n, (token, tag) in enumerate(zip(tokens, tags, strict=True))]
    )


def with_dotted_types(document: Document, losses: Losses) -> Document:
    """With each label as one name, `PESSOA.CARGO`."""
    entities = []
    for entity in document.entities:
        path = entity.labels[0] if entity.labels else ()
        losses.add("types whose names hold . / or : (read back as more levels)", _is_ambiguous(path))
        entities.append(replace(entity, labels=tuple((".".join(label),) for label in entity.labels)))
    return replace(document, entities=entities)


def _is_ambiguous(path: Sequence[str]) -> bool:
    return len(path) > 1 and any(mark in name for name in path for mark in "./:")


def _flat(document: Document, losses: Losses) -> list[Entity]:
    count_facts(document, losses)
    count_gaps(document, losses)
    kept: list[Entity] = []
    for entity in with_text(with_one_reading(document, losses), losses):
        if not entity.labels:
            losses.add("entities with no category (left out)")
        elif kept and entity.start < kept[-1].end:
            losses.add("nested or overlapping entities (the first and outermost is kept)")
        else:
            kept.append(entity)
            losses.add("vague labels (the first is kept)", len(entity.labels) > 1)
            losses.add("types and subtypes (--types keeps them)", len(entity.labels[0]) > 1)
            losses.add("entities' attributes and relations", bool(entity.attributes))
    return kept


def _tokens(text: str, entities: list[Entity], tokenised: bool) -> tuple[list[int], list[int]]:
    """Tokens never cross the edge of an entity."""
    cuts = sorted({0, len(text), *(edge for entity in entities for edge in (entity.start, entity.end))})
    found = [token.span() for a, b in pairwise(cuts) for token in (_TOKEN if tokenised else _WORD).finditer(text, a, b)]
    return [span[0] for span in found], [span[1] for span in found]


def _sentence_starts(text: str, starts: list[int], tokenised: bool) -> list[int]:
    """The source's own, or else after a blank line and at a capital that follows a full stop."""
    if tokenised:
        return [n for n in range(1, len(starts)) if text[starts[n] - 1] == "\n"]
    breaks = SENTENCE_BREAK.finditer(text)
    return [n for n in (bisect_left(starts, each.end()) for each in breaks) if 0 < n < len(starts)]
