"""spaCy DocBin."""

from harem.formats.dialect import Dialect, no_text

DOCBIN = Dialect("spacy-docbin", "spaCy DocBin", no_text, lambda content, request: [])
