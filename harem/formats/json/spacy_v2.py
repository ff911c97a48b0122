"""spaCy 2 training JSON."""

from harem.formats.dialect import Dialect, no_text

SPACY_V2 = Dialect("spacy-v2", "spaCy 2 training JSON", no_text, lambda content, request: [], family="json")
