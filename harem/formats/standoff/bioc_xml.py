"""BioC XML."""

import re
from typing import Any

from harem.base.errors import InputError
from harem.base.xml import parse_xml
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.formats.standoff.bioc import Annotation, Location, Part, layers_of

_ROOT = re.compile(r"\s*(?:<!--.*?-->\s*|<[?!][^<>]*>\s*)*+<(?:collection|document)[\s>]", re.S)
_OWN_ELEMENT = re.compile(r"<infon key=|<offset>|<location\s")
_PASSED_OVER = {"infon", "relation", "source", "date", "key", "version"}


def _recognises(content: Content, request: Request) -> bool:
    return bool(_ROOT.match(content.text, 0, OPENING) and _OWN_ELEMENT.search(content.text, 0, OPENING))


def _layers(content: Content, request: Request) -> list[Layer]:
    root = parse_xml(content.text)
    if root.tag.startswith("{"):
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
    documents = []
    for element in [root] if root.tag == "document" else root:
        if element.tag == "document":
            documents.append(_part(element))
        else:
            _pass_over(element)
    return layers_of(documents, request)


def _part(element: Any) -> Part:
    part = Part(line=element.sourceline)
    for child in element:
        match child.tag:
            case "annotation":
                part.annotations.append(_annotation(child))
            case "passage" | "sentence":
                part.passages.append(_part(child))
            case "text":
                if len(child):
                    raise InputError(f"BioC has no <{child[0].tag}> within a text", line=child[0].sourceline)
                part.text = child.text
            case "offset":
                part.offset = child.text or ""
            case "id":
                part.id = child.text
            case "infon":
                part.infons[child.get("key", "")] = child.text or ""
            case _:
                _pass_over(child)
    return part


def _annotation(element: Any) -> Annotation:
    annotation = Annotation(id=element.get("id"), line=element.sourceline)
    for child in element:
        match child.tag:
            case "infon":
                annotation.infons[child.get("key", "")] = child.text or ""
            case "location":
                annotation.locations.append(Location(child.get("offset", ""), child.get("length", "")))
            case "text":
                annotation.text = child.text
            case "id":
                annotation.id = child.text
            case _:
                _pass_over(child)
    return annotation


def _pass_over(element: Any) -> None:
    if element.tag not in _PASSED_OVER:
        raise InputError(f"BioC has no <{element.tag}> here", line=element.sourceline)


BIOC_XML = Dialect("bioc-xml", "BioC XML", _recognises, _layers, whole=lambda text: True)
