"""LangExtract."""

from harem.formats.dialect import Dialect, no_text

LANGEXTRACT = Dialect("langextract", "LangExtract", no_text, lambda content, request: [], family="json")
