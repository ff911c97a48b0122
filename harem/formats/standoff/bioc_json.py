"""BioC JSON: collections, or documents in a list or one to a line, or those under PubTator 3's own key."""

import re

from msgspec import field

from harem.base.errors import InputError
from harem.formats.dialect import OPENING, Content, Dialect
from harem.formats.json.records import decoded_values
from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.formats.standoff.bioc import Part, layers_of

_START = re.compile(r"[\s\[]*\{")
_PASSAGES = re.compile(r'"(?:passages|sentences)"\s*:\s*\[')
_OWN_KEY = re.compile(r'"(?:infons|locations)"\s*:\s*(?:\{|\[\s*\{\s*"(?:offset|length)")')


class _Value(Part, gc=False):
    """A collection, or else a document."""

    documents: list[Part] | None = None
    of_pubtator: list[Part] | None = field(default=None, name="PubTator3")


def _recognises(content: Content, request: Request) -> bool:
    text = content.text
    return bool(_START.match(text) and _PASSAGES.search(text, 0, OPENING) and _OWN_KEY.search(text, 0, OPENING))


def _layers(content: Content, request: Request) -> list[Layer]:
    documents = []
    for line, value in decoded_values(content.text, _Value):
        listed = value.of_pubtator if value.documents is None else value.documents
        if listed is None and value.id is None and not value.with_text():
            raise InputError(
                "expected a BioC collection with its documents, or a document with its passages", line=line
            )
        for document in [value] if listed is None else listed:
            document.line = line
            for part in document.parts():
                for annotation in part.annotations:
                    annotation.line = line
            documents.append(document)
    return layers_of(documents, request)


BIOC_JSON = Dialect("bioc-json", "BioC JSON", _recognises, _layers, whole=lambda text: True)
