"""Stanza."""

from harem.formats.dialect import Dialect, no_text

STANZA = Dialect("stanza", "Stanza", no_text, lambda content, request: [], family="json")
