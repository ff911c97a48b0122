"""Entities marked in running text: MUC's and IE-ER's tags, any other elements, or a user's own notation."""

import re

from harem import patterns
from harem.collection import Collection
from harem.errors import InputError
from harem.formats.markup import DOCUMENTS, FACTS, METADATA, STRUCTURE, Dialect, scan
from harem.formats.request import Request
from harem.header import Source
from harem.model import Document, Entity
from harem.settings import Settings, listed

_MUC = frozenset({"ENAMEX", "TIMEX", "NUMEX"})


def read(text: str, request: Request) -> Collection:
    if request.settings.markup and (marked := by_pattern(text, request.settings.markup)).entities:
        return Collection.of([marked], Source(request.name))
    documents, anomalies = scan(text, request.name, dialect_of(text, request.settings), request.recover)
    return Collection.of(documents, Source(request.name), anomalies)


def dialect_of(text: str, settings: Settings) -> Dialect:
    def present(names: str | None) -> frozenset[str]:
        # The options serve gold and run alike, and only one of them may have the element.
        return frozenset(name.upper() for name in listed(names) if re.search(rf"<{re.escape(name)}[\s>/]", text, re.I))

    muc = re.search(rf"<(?:b_)?(?:{'|'.join(sorted(_MUC))})\b", text, re.I)
    return Dialect(
        entities=_MUC if muc else None,
        ignored=present(settings.ignore_elements),
        text=present(settings.text_element),
        structure=STRUCTURE | _root(text),
        # Outside news wires, DATE_TIME is a common category.
        metadata=METADATA if muc or re.search(r"<DOCNO\s*>", text, re.I) else FACTS,
        label_pattern=settings.label_pattern or "",
        forgives_lines=bool(muc),
    )


def _root(text: str) -> set[str]:
    """The element that holds the whole text and other elements, which is no entity."""
    first = re.match(r"\s*(?:<[?!][^<>]*>\s*)*<([\w.:-]+)[^<>]*>", text)
    if not first or first[1].upper() in DOCUMENTS:
        return set()
    closer = text.find(f"</{first[1]}>")
    whole = closer >= 0 and not text[closer + len(first[1]) + 3 :].strip()
    return {first[1].upper()} if whole and (text.lstrip()[1] in "?!" or "<" in text[first.end() : closer]) else set()


def by_pattern(text: str, markup: str) -> Document:
    pattern = patterns.compiled(markup)
    groups = ("text", "label") if {"text", "label"} <= set(pattern.groupindex) else (1, 2)
    if pattern.groups < 2:
        raise InputError(r"--markup needs the groups text and label, as in '\[(?P<text>[^|\]]+)\|(?P<label>\w+)\]'")
    parts, entities, at, size, line = [], [], 0, 0, 1
    for found in patterns.matches(pattern, text):
        inside, label = (found[group] or "" for group in groups)
        size += found.start() - at
        line += text.count("\n", at, found.start())
        entities.append(Entity(size, size + len(inside), label.strip(), line=line))
        parts += [text[at : found.start()], inside]
        at, size, line = found.end(), size + len(inside), line + found[0].count("\n")
    return Document("", "".join([*parts, text[at:]]), entities, line=1)
