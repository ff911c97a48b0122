"""SpERT."""

from harem.formats.dialect import Dialect, no_text

SPERT = Dialect("spert", "SpERT", no_text, lambda content, request: [], family="json")
