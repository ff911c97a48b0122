"""OntoNotes."""

from harem.formats.dialect import Dialect, no_text

ONTONOTES = Dialect("ontonotes", "OntoNotes", no_text, lambda content, request: [])
