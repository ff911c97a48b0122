"""A scanner for markup that need not be XML: First HAREM's SGML, MUC's, and whatever tags a tagger writes."""

import html
import re
from typing import Any, NamedTuple

from harem.base import limits
from harem.base.errors import InputError
from harem.formats.markup.builder import Builder, vague_labels
from harem.formats.markup.muc_readings import add_muc_readings
from harem.model.documents import Anomaly, Document, Entity, Labels

_NAME = r"[^\W\d][\w|.:-]*+"
_ATTRIBUTE = rf"""({_NAME})\s*+=\s*+(?:"([^"<]*+)"|'([^'<]*+)'|[“”]([^“”<>]*+)[“”]|([^\s"'<>]*[^\s"'<>/]))"""
"""A name, and a value in double, single, curly or no quotes."""
TOKEN = re.compile(
    rf"<(?P<close>/)?(?P<name>{_NAME})(?P<attributes>(?:\s++{_ATTRIBUTE})*+)\s*+(?P<empty>/)?>"
    r"|<(?P<section>!--|!\[CDATA\[)|<\?[^<>]*+>|<!DOCTYPE[^\[<>]*+(?:\[[^\]]{0,20000}+\])?\s*+>"
    rf"|<(?P<broken>{_NAME})\s++{_NAME}\s*+=[^<>\n]*+>?",
    re.I,
)
"""A tag; the start of a comment or CDATA; a declaration, which is skipped; or a malformed tag."""
_COMMENT = "!--"
ATTRIBUTES = re.compile(_ATTRIBUTE)
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,32});")

DOCUMENTS = frozenset({"DOC", "DOCUMENT"})
FACTS = frozenset({"DOCID", "DOCNO", "GENERO", "ORIGEM"})
METADATA = FACTS | {"DOCTYPE", "DATE_TIME", "STORYID", "NWORDS"}
STRUCTURE = frozenset(
    [
        "TEXT",
        "TEXTO",
        "TXT",
        "BODY",
        "HEADLINE",
        "HL",
        "P",
        "PARAGRAPH",
        "S",
        "SENTENCE",
        "BR",
        "DIV",
        "HTML",
        "ROOT",
        "CORPUS",
        "COLLECTION",
        "COLHAREM",
        "DOCS",
        "DOCUMENTS",
    ]
)
LABEL_ATTRIBUTES = ("TYPE", "LABEL", "CLASS", "CATEGORY")
RESERVED = frozenset({*DOCUMENTS, *METADATA, *STRUCTURE, *LABEL_ATTRIBUTES, "ALT", "OMITIDO", "EM"})
"""Names that mean something to the scanner, and so cannot be those of categories."""


class Vocabulary(NamedTuple):
    entities: frozenset[str] | None = None
    """The elements that are entities; by default, all that are not structure."""
    ignored: frozenset[str] = frozenset()
    text: frozenset[str] = frozenset()
    """If given, only what lies inside these elements is read."""
    structure: frozenset[str] = STRUCTURE
    metadata: frozenset[str] = METADATA
    documents: frozenset[str] = DOCUMENTS
    label_pattern: str = ""
    forgives_lines: bool = False
    """Whether, in a file with no documents, an entity that is never closed ends with its line."""

    def is_entity(self, name: str) -> bool:
        return name in self.entities if self.entities else name not in self.structure


class _Open(NamedTuple):
    name: str
    line: int
    start: int = 0
    entity: Entity | None = None


def scan(text: str, file: str, vocabulary: Vocabulary, recover: bool = False) -> tuple[list[Document], list[Anomaly]]:
    """With `recover`, faults of markup become anomalies, and an entity that is never closed is left out."""
    names = "|".join(map(re.escape, vocabulary.documents))
    divided = bool(re.search(rf"<(?:{names})[\s>]", text, re.I))
    scanner = _Scanner(file, vocabulary, recover, divided)
    at, line = 0, 1
    while found := TOKEN.search(text, at):
        scanner.text(text[at : found.start()])
        line += text.count("\n", at, found.start())
        at = found.end()
        if found["name"]:
            scanner.tag(found, line)
        elif found["broken"]:
            scanner.fault(f"the tag <{found['broken']} …> is malformed: check its quotes and its closing >", line)
        elif found["section"]:
            is_comment = found["section"] == _COMMENT
            closer = "-->" if is_comment else "]]>"
            end = text.find(closer, at)
            if end < 0:
                scanner.fault(f"<{found['section']} is never closed", line)
                break
            if not is_comment:
                scanner.text(text[at:end], literal=True)
            at = end + len(closer)
        line += text.count("\n", found.start(), at)
    scanner.text(text[at:])
    return scanner.finish()


def _unescaped(text: str) -> str:
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


class _Scanner:
    def __init__(self, file: str, vocabulary: Vocabulary, recover: bool, divided: bool) -> None:
        self.file = file
        self.vocabulary = vocabulary
        self.recover = recover
        self.divided = divided
        """Whether the file marks its documents. If not, it is all one."""
        self.documents: list[Document] = []
        self.anomalies: list[Anomaly] = []
        self.builder = None if divided else Builder(file, 1)
        """None between documents."""
        self.open: list[_Open] = []
        self.text_depth = 0 if vocabulary.text else 1
        """How many of the elements that hold the text are open. At 0, text is not read."""
        self.fact: list[str] | None = None
        """The text so far of an open element of metadata."""
        self.unclosed: set[int] = set()
        """The `id()` of each entity that is to be left out."""
        self.to_line_end: list[Entity] = []

    def fault(self, cause: str, line: int) -> None:
        if not self.recover:
            raise InputError(cause, line=line)
        anomalies = self.builder.anomalies if self.builder else self.anomalies
        anomalies.append(Anomaly("recovered", cause, self.file, line))

    def text(self, text: str, literal: bool = False) -> None:
        if self.fact is not None:
            self.fact.append(_unescaped(text))
        elif self.builder and self.text_depth:
            self.builder.text(text if literal else _unescaped(text))

    def tag(self, found: re.Match[str], line: int) -> None:
        written = found["name"]
        closing = bool(found["close"])
        name = written.upper()
        if name[:2] in ("B_", "E_"):  # IE-ER's way to open and close
            closing = name.startswith("E_")
            written, name = written[2:], name[2:]
        if name in self.vocabulary.ignored:
            return
        if closing:
            self._close(name, line)
            return
        attributes = {
            key.upper(): _unescaped("".join(values)) for key, *values in ATTRIBUTES.findall(found["attributes"])
        }
        self._open(name, written, attributes, line)
        if found["empty"]:
            self._close(name, line)

    def _open(self, name: str, written: str, attributes: dict[str, str], line: int) -> None:
        vocabulary, builder = self.vocabulary, self.builder
        if name in vocabulary.documents:
            self._start_document(attributes, line)
        elif builder is None:
            if "TIPO" in attributes or name in (vocabulary.entities or ()):
                self.fault(f"<{written}> lies outside every document", line)
        elif name in vocabulary.text:
            self.text_depth += 1
            builder.line_break()
            self._push(_Open(name, line))
        elif name in vocabulary.metadata:
            self.fact = []
            self._push(_Open(name, line))
        elif not self.text_depth or self.fact is not None:
            if "TIPO" in attributes:
                self.fault(f"<{written}> lies outside <{min(vocabulary.text, default='TEXTO')}>", line)
        elif name == "ALT":
            if any(element.name == "ALT" for element in self.open):
                self.fault("an ALT inside another", line)
            else:
                builder.open_alt(line)
                self._push(_Open(name, line))
        elif name == "OMITIDO":
            self._push(_Open(name, line, builder.size))
        elif vocabulary.is_entity(name):
            entity = builder.open(self._labels(builder, written, attributes, line), attributes, line)
            self._push(_Open(name, line, builder.size, entity))
        else:
            builder.line_break()

    def _start_document(self, attributes: dict[str, str], line: int) -> None:
        if self.builder:
            self.fault(f"the document of line {self.builder.document.line} is not closed before this one", line)
            self._end_document()
        ids = (attributes.get(key, "").strip() for key in ("DOCID", "ID", "DOCNO", "XML:ID"))
        self.builder = Builder(self.file, line, next(filter(None, ids), ""))

    def _push(self, element: _Open) -> None:
        self.open.append(element)
        if len(self.open) > limits.NESTING:
            if not self.recover:
                raise InputError(f"tags are nested deeper than the limit of {limits.NESTING}", line=element.line)
            self._abandon_all()

    def _labels(self, builder: Builder, written: str, attributes: dict[str, Any], line: int) -> Labels:
        if self.vocabulary.label_pattern:
            return _labels_by_pattern(self.vocabulary.label_pattern, {**attributes, "TAG": written})
        if "CATEG" not in attributes:
            for key in LABEL_ATTRIBUTES:
                if key in attributes:
                    labels, _ = vague_labels(attributes.pop(key), "", "")
                    return labels
        return builder.labels(attributes, line, category="" if written.upper() == "EM" else written)

    def _close(self, name: str, line: int) -> None:
        if self.builder is None:
            if name in self.vocabulary.documents:
                self.fault(f"</{name}> closes nothing", line)
        elif name in self.vocabulary.documents:
            self._end_document()
        elif (place := self._place_of_opener(name)) is not None:
            while len(self.open) > place + 1:
                self._abandon()
            self._end(self.open.pop())
        elif self._needs_opener(name):
            self._close_unopened(name, line)
        elif self.text_depth and self.fact is None:
            self.builder.line_break()

    def _place_of_opener(self, name: str) -> int | None:
        """A vague entity may close with its names in another order, or with just one of them."""
        names = set(name.split("|"))
        for place in reversed(range(len(self.open))):
            if names.issubset(self.open[place].name.split("|")):
                return place
        return None

    def _needs_opener(self, name: str) -> bool:
        vocabulary = self.vocabulary
        if name in ("ALT", "OMITIDO") or name in vocabulary.text or name in vocabulary.metadata:
            return True
        return self.text_depth > 0 and self.fact is None and vocabulary.is_entity(name)

    def _close_unopened(self, name: str, line: int) -> None:
        """If the innermost element is an entity, the tag was most likely meant for it."""
        if self.open and self.open[-1].entity:
            innermost = self.open.pop()
            self.fault(f"</{name}> closes nothing; <{innermost.name}> of line {innermost.line} is open", line)
            self._end(innermost)
        else:
            self.fault(f"</{name}> closes nothing", line)

    def _abandon_all(self) -> None:
        while self.open:
            self._abandon()

    def _abandon(self) -> None:
        """End the innermost element, which has no closing tag."""
        element = self.open.pop()
        forgiving = self.vocabulary.forgives_lines and not self.divided and not self.recover
        if forgiving and self.builder and element.entity:
            self.to_line_end.append(element.entity)
            message = f"<{element.name}> is never closed, and is taken to end with its line"
            self.builder.note("unclosed-tag", message, element.line)
        else:
            self.fault(f"<{element.name}> is never closed", element.line)
            if element.entity:
                self.unclosed.add(id(element.entity))
        self._end(element)

    def _end(self, element: _Open) -> None:
        builder = self.builder
        assert builder is not None
        if element.entity:
            builder.close(element.entity)
        elif element.name in self.vocabulary.text:
            self.text_depth -= 1
        elif element.name == "ALT":
            builder.close_alt()
        elif element.name == "OMITIDO":
            builder.document.omitted.append((min(element.start, builder.size), builder.size))
        else:
            _record_fact(builder.document, element.name, "".join(self.fact or ()).strip())
            self.fact = None

    def _end_document(self) -> None:
        assert self.builder is not None
        self._abandon_all()
        document = self.builder.finish(self.anomalies, len(self.documents) + 1)
        document.entities = [entity for entity in document.entities if id(entity) not in self.unclosed]
        for entity in self.to_line_end:
            line_end = document.text.find("\n", entity.start, entity.end)
            if line_end >= 0:
                entity.end = line_end
        add_muc_readings(document)
        self.documents.append(document)
        self.builder = None
        self.unclosed = set()

    def finish(self) -> tuple[list[Document], list[Anomaly]]:
        if self.builder:
            if self.divided:
                self._abandon_all()
                self.fault("the file ends inside this document", self.builder.document.line)
            self._end_document()
        return self.documents, self.anomalies


def _labels_by_pattern(pattern: str, values: dict[str, str]) -> Labels:
    """
    >>> _labels_by_pattern("{tag}-{type}", {"TAG": "TIMEX"})
    (('TIMEX',),)
    """
    filled = re.sub(r"\{([^{}]*)\}", lambda field: values.get(field[1].upper(), ""), pattern)
    category = filled.strip(" -_.:/")
    return ((category,),) if category else ()


def _record_fact(document: Document, name: str, value: str) -> None:
    if not value:
        return
    if name in ("DOCID", "DOCNO"):
        document.id = value
    elif name == "GENERO":
        document.genres += (value,)
    elif name == "ORIGEM":
        document.variety = value
