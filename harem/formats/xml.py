"""Second HAREM's XML, in which Mini-HAREM circulates too."""

import re
from typing import Any

from lxml import etree

from harem import limits
from harem.collection import Collection
from harem.errors import InputError
from harem.formats.builder import Builder
from harem.formats.request import Request
from harem.header import Source
from harem.model import Anomaly


def parse(text: str) -> Any:
    """The root element. No entity is expanded, and nothing outside the text is read."""
    if declared := re.search(r"<!ENTITY\b", text):
        raise InputError("entity declarations are not supported", line=text.count("\n", 0, declared.start()) + 1)
    # The text is already decoded, so its own declaration no longer applies. Line numbers must stay.
    if declaration := re.match(r"\s*<\?xml\s[^<>]*\?>", text, re.I):
        text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        raise InputError(f"malformed XML: {cause}", line=error.lineno or 1) from None


def read(text: str, request: Request) -> Collection:
    first = re.search(r"\bversao\s*=\s*[\"']PrimeiroHAREM", text[: text.find("<DOC ") % (len(text) + 1)], re.I)
    source = Source(request.name, contest="mini-harem" if first else "harem2")
    try:
        root = parse(text)
    except InputError as error:
        if not request.recover:
            hint = "; --recover salvages what it can" * (request.role == "run" and "malformed" in error.cause)
            raise InputError(error.cause + hint, line=error.line) from None
        from harem.formats.markup import Dialect, scan

        documents, anomalies = scan(text, request.name, Dialect(entities=frozenset({"EM"})), recover=True)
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
        if tag is etree.Entity:
            raise InputError(f"the entity {element.text} is not defined", line=line)
        if tag == "EM" or (tag := tag.rpartition("}")[2].upper()) == "EM":
            attributes = dict(element.items())
            if "CATEG" not in attributes or not "".join(attributes).isupper():
                attributes = {key.upper(): value for key, value in attributes.items()}
            entity = builder.open(builder.labels(attributes, line), attributes, line)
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
