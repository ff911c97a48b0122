"""word/TAG."""

from harem.formats.dialect import Dialect, no_text

SLASHED = Dialect("word-tag", "word/TAG", no_text, lambda content, request: [])
