"""Argilla."""

from harem.formats.dialect import Dialect, no_text

ARGILLA = Dialect("argilla", "Argilla", no_text, lambda content, request: [], family="json")
