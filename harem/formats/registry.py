"""The dialects that we read, with those in `tools.py`, and telling which one a file is in."""

from typing import Any

from harem.base.foreign import ZIP
from harem.base.names import fold, spelled
from harem.formats.columns.conll2003 import CONLL2003
from harem.formats.columns.conllu import CONLLU
from harem.formats.columns.germeval import GERMEVAL
from harem.formats.columns.hipe import HIPE
from harem.formats.columns.ontonotes import ONTONOTES
from harem.formats.columns.plain import COLUMNS
from harem.formats.columns.tags_alone import TAGS_ALONE
from harem.formats.columns.webanno import WEBANNO
from harem.formats.dialect import Content, Dialect, one_layer
from harem.formats.json.plain import JSON
from harem.formats.json.records import is_json
from harem.formats.markup.harem1 import HAREM1
from harem.formats.markup.harem2 import HAREM2
from harem.formats.markup.inline import INLINE
from harem.formats.markup.muc import MUC
from harem.formats.markup.slashed import SLASHED
from harem.formats.request import Request
from harem.formats.standoff.bioc_xml import BIOC_XML
from harem.formats.standoff.brat import BRAT
from harem.formats.standoff.pubtator import PUBTATOR
from harem.formats.standoff.xml import STANDOFF_XML
from harem.formats.tables.csv_records import CSV_RECORDS
from harem.formats.tables.label_studio_csv import LABEL_STUDIO_CSV
from harem.model.collection import Collection
from harem.model.source import Source
from harem.settings.declared import Settings

DIALECTS: list[Dialect] = [
    WEBANNO,
    PUBTATOR,
    ONTONOTES,
    JSON,
    LABEL_STUDIO_CSV,
    CSV_RECORDS,
    TAGS_ALONE,
    BIOC_XML,
    STANDOFF_XML,
    HAREM2,
    HAREM1,
    SLASHED,
    HIPE,
    GERMEVAL,
    CONLLU,
    CONLL2003,
    COLUMNS,
    BRAT,
    MUC,
    INLINE,
]
"""A text is in the first that recognises it, so each family's plain dialect comes after the others."""
ENTRY_POINTS = "harem.readers"
_BINARY_OPENINGS = b"PAR1", ZIP, b"x"
"""The last is zlib's."""


def _tools() -> list[Dialect]:
    from harem.formats.tools import TOOLS

    return TOOLS


def all_dialects() -> list[Dialect]:
    return _tools() + DIALECTS


def recognised(content: Content, request: Request) -> Dialect | None:
    """Among our own dialects."""
    for dialect in all_dialects() if content.once(is_json) else DIALECTS:
        if dialect.recognises(content, request):
            return dialect
    return next((dialect for dialect in DIALECTS if dialect.resembles and dialect.resembles(content.text)), None)


def binary(data: bytes) -> Dialect | None:
    if not data.startswith(_BINARY_OPENINGS):
        return None
    return next((dialect for dialect in _tools() if dialect.signature and dialect.signature(data)), None)


def recognised_by_plugin(content: Content, request: Request) -> Dialect | None:
    plugins = map(_plugin, sorted(_entry_points()))
    return next((plugin for plugin in plugins if plugin.recognises(content, request)), None)


def named(name: str, content: Content, request: Request) -> Dialect:
    """The dialect of that name, or the one of its family that the text is in."""
    name = fold(name)
    for dialect in all_dialects():
        if dialect.name == name or (dialect.family == name and dialect.recognises(content, request)):
            return dialect
    return _plugin(spelled(name, names(), "format"))


def format_of(text: str, settings: Settings) -> str:
    """The name of a gold's family of formats, or nothing."""
    dialect = recognised(Content(text), Request("", settings, "gold"))
    return dialect.format if dialect else ""


def is_whole(text: str, settings: Settings) -> bool:
    """Whether a tagger's output is documents in their own right, to be read strictly."""
    format = format_of(text, settings)
    return any(dialect.name == format and dialect.whole(text) for dialect in all_dialects())


def is_a_tools(text: str, settings: Settings) -> bool:
    """Whether it is one tool's own JSON, such as a service's response, and so no language model's answer."""
    dialect = recognised(Content(text), Request("", settings, "gold"))
    return dialect is not None and dialect.family == "json"


def names() -> list[str]:
    return [*(dialect.name for dialect in all_dialects()), *_entry_points()]


def _entry_points() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {fold(point.name): point for point in entry_points(group=ENTRY_POINTS)}


def _plugin(name: str) -> Dialect:
    """A user's own reader."""
    module = _entry_points()[name].load()

    def recognises(content: Content, request: Request) -> bool:
        return hasattr(module, "recognises") and module.recognises(content.text)

    def read(text: str, request: Request) -> Collection:
        return Collection.of(list(getattr(module, "read", module)(text)), Source(request.name))

    return Dialect(name, name, recognises, one_layer(read))
