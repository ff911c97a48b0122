"""CLUENER."""

from harem.formats.dialect import Dialect, no_text

CLUENER = Dialect("cluener", "CLUENER", no_text, lambda content, request: [], family="json")
