"""XML with a TEXT, and TAGS that point into it: i2b2's and n2c2's corpora, MEDDOCAN, and the MAE annotation tool.

The scorers of the de-identification tasks compare a tag's TYPE. In MAE, the element's name is the label.
"""

import re
from typing import Any

from harem.base.errors import InputError
from harem.base.wording import excerpt
from harem.base.xml import parse_xml
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.filenames import stem
from harem.formats.gold_texts import GoldTexts
from harem.formats.layers.layer import Layer
from harem.formats.plausibility.standoff import Standoff
from harem.formats.request import Request
from harem.formats.standoff.mentions import add_mention, label_layers, passed_over, settled
from harem.model.documents import Document, Span

_TEXT = re.compile(r"<(?:TEXT|text)\b[^<>]*>(?:\s*<!\[CDATA\[|[^<]*+(?:</|$))")
_TAGS = re.compile(r"<TAGS\s*(?:/>|>\s*<)|<tags>\s*(?:</|<\w[^<>]*\s(?:start|spans)=)")
_PLACED_TAG = re.compile(r"<TAGS>\s*<\w[^<>]*\s(?:start|spans)=")
_SPAN = re.compile(r"\s*(-?\d{1,12})\s*~\s*(-?\d{1,12})\s*")
_TYPE, _ELEMENT = "TYPE", "element"
_NAMELESS = {"entity", "namedentity", "named_entity", "ne", "phi", "tag", "span", "mention", "annotation"}
"""Elements whose name says nothing of the category."""
_LABEL_KEYS = ("type", "label", "category", "class")


def _recognises(content: Content, request: Request) -> bool:
    text = content.text
    if not re.match(r"\s*<", text):
        return False
    return bool(_TAGS.search(text) if _TEXT.search(text, 0, OPENING) else _PLACED_TAG.search(text, 0, OPENING))


def _layers(content: Content, request: Request) -> list[Layer]:
    root = parse_xml(content.text)
    records = list(dict.fromkeys(each.getparent() for each in root.iterdescendants("TEXT", "text", "TAGS", "tags")))
    if not records:
        raise InputError("standoff XML has a TEXT and its TAGS, and this has neither", line=root.sourceline)
    standoffs, unplaced, golds = [], list[int](), GoldTexts(request)
    keys = set[str]()
    for record in records:
        id = record.get("id", "") if record is not root else ""
        standoff = Standoff(Document(id, _text(record, id or stem(request.name), golds), line=record.sourceline), {})
        for tags in record.iterchildren("TAGS", "tags"):
            keys |= {_add(standoff, tag, unplaced) for tag in tags.iterdescendants()}
        standoffs.append(standoff)
    anomalies = passed_over("unknown-element", "tags with no offsets", unplaced, request)
    usual = next((key for key in (_TYPE, *_LABEL_KEYS, _ELEMENT) if key in keys), _TYPE)
    return label_layers(settled(standoffs, request, anomalies), usual, (_TYPE, _ELEMENT))


def _text(record: Any, id: str, golds: GoldTexts) -> str:
    """A run need not repeat it."""
    texts = list(record.iterchildren("TEXT", "text"))
    if len(texts) > 1 or (texts and len(texts[0])):
        raise InputError("a document has one TEXT, with no element within it", line=texts[-1].sourceline)
    text = (texts[0].text if texts else None) or golds.next_of(id)
    if text is None and not texts:
        raise InputError("these TAGS have no TEXT beside them", line=record.sourceline)
    return text or ""


def _add(standoff: Standoff, tag: Any, unplaced: list[int]) -> str:
    """Add a tag if it is an entity, and give the key from which its label comes."""
    attributes, line = dict(tag.items()), tag.sourceline
    spans = _spans(attributes, line)
    if not spans:
        is_link = any(name.endswith("ID") and name != "ID" for name in attributes)
        if not is_link and not len(tag):
            unplaced.append(line)
        return ""
    attributes[_ELEMENT] = tag.tag
    key = _TYPE if attributes.get(_TYPE) else _ELEMENT
    if key == _ELEMENT and tag.tag.lower() in _NAMELESS:
        key = next((name for name in _LABEL_KEYS if attributes.get(name)), key)
    quote, id = attributes.pop("text", ""), attributes.pop("id", "")
    if len(spans) > 1:
        quote = quote.replace(" ... ", " ")  # MAE's mark for a gap
    add_mention(standoff, spans, attributes[key], quote, line, id, attributes)
    return key


def _spans(attributes: dict[str, str], line: int) -> list[Span]:
    """Taken out of a tag's attributes. MAE gives -1 to a tag that is about the whole text."""
    if "start" in attributes or "end" in attributes:
        written = f"{attributes.pop('start', '')}~{attributes.pop('end', '')}"
    elif "spans" in attributes:
        written = attributes.pop("spans")
    elif attributes.get("text", "").strip():
        raise InputError(f"the tag for “{excerpt(attributes['text'])}” has no start and end, or spans", line=line)
    else:
        return []
    spans = []
    for part in written.split(",") if written.strip("~") else ():
        if not (found := _SPAN.fullmatch(part)):
            raise InputError(f"“{excerpt(written)}” is not a start and an end", line=line)
        spans.append((int(found[1]), int(found[2])))
    return [] if spans == [(-1, -1)] else spans


STANDOFF_XML = Dialect("standoff-xml", "standoff XML", _recognises, _layers, whole=lambda text: True)
