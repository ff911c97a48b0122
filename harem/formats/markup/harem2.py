"""Second HAREM's XML, in which Mini-HAREM circulates too."""

import re
from typing import Any

from harem.base import limits
from harem.base.errors import InputError
from harem.base.xml import parse_xml
from harem.formats.dialect import OPENING, Content, Dialect, one_layer
from harem.formats.markup.builder import Builder
from harem.formats.markup.scanner import Vocabulary, scan
from harem.formats.markup.writing import written
from harem.formats.request import Request
from harem.model.collection import Collection
from harem.model.documents import Anomaly
from harem.model.source import Source

_NO_ATTRIBUTES: dict[str, Any] = {}
"""Most entities have only an ID and labels. Nothing changes this, and `Collection.documents` gives each its own."""


def read(text: str, request: Request) -> Collection:
    first = re.search(r"\bversao\s*=\s*[\"']PrimeiroHAREM", text[: text.find("<DOC ") % (len(text) + 1)], re.I)
    source = Source(request.name, contest="mini-harem" if first else "harem2")
    try:
        root = parse_xml(text)
    except InputError as error:
        if not request.recover:
            hint = "; --recover salvages what it can" * (request.role == "run" and "malformed" in error.cause)
            raise InputError(error.cause + hint, line=error.line) from None
        documents, anomalies = scan(text, request.name, Vocabulary(entities=frozenset({"EM"})), recover=True)
        return Collection.of(
            documents, source, [Anomaly("recovered", error.cause, request.name, error.line), *anomalies]
        )
    documents, anomalies = [], []
    for element in root.iter("{*}DOC", "{*}doc", "{*}Doc"):
        attributes = {key.upper(): value.strip() for key, value in element.items()}
        if not attributes.get("DOCID"):
            raise InputError("this DOC has no DOCID", line=element.sourceline)
        builder = Builder(request.name, element.sourceline, attributes["DOCID"])
        _walk(element, builder, 0)
        documents.append(builder.finish(anomalies, len(documents) + 1))
    if not documents:
        raise InputError('no <DOC DOCID="…"> in this file', line=root.sourceline)
    return Collection.of(documents, source, anomalies)


def _walk(parent: Any, builder: Builder, depth: int) -> None:
    if depth > limits.NESTING:
        raise InputError(f"elements are nested deeper than the limit of {limits.NESTING}", line=parent.sourceline)
    add = builder.text
    if text := parent.text:
        add(text)
    for element in parent:
        tag, line = element.tag, element.sourceline
        if not isinstance(tag, str):  # comments and instructions are gone, so this is a reference
            raise InputError(f"the entity {element.text} is not defined", line=line)
        if tag == "EM" or (tag := tag.rpartition("}")[2].upper()) == "EM":
            attributes = dict(element.items())
            if "CATEG" not in attributes or not "".join(attributes).isupper():
                attributes = {key.upper(): value for key, value in attributes.items()}
            entity = builder.open(builder.labels(attributes, line), attributes, line)
            entity.attributes = attributes or _NO_ATTRIBUTES
            if len(element):
                _walk(element, builder, depth + 1)
            else:
                add(element.text or "")
            builder.close(entity)
        elif tag == "ALT":
            builder.open_alt(line)
            _walk(element, builder, depth + 1)
            builder.close_alt()
        elif tag == "OMITIDO":
            start = builder.size
            _walk(element, builder, depth + 1)
            builder.document.omitted.append((min(start, builder.size), builder.size))
        elif tag == "DOC":
            raise InputError(f"a DOC inside the document {builder.document.id}", line=line)
        else:
            if tag != "P":
                builder.note("unknown-element", f"<{tag}> is not HAREM's markup; only its text is read", line)
            builder.line_break()
            _walk(element, builder, depth + 1)
            builder.line_break()
        if text := element.tail:
            add(text)


def recognises(content: Content, request: Request) -> bool:
    return bool(re.search(r"<DOC\s[^<>]*\bDOCID\s*=|<colHAREM\b", content.text[:OPENING], re.I))


HAREM2 = Dialect("harem2", "HAREM XML", recognises, one_layer(read), write=written, whole=lambda text: True)
