"""Flair."""

from harem.formats.dialect import Dialect, no_text

FLAIR = Dialect("flair", "Flair", no_text, lambda content, request: [], family="json")
