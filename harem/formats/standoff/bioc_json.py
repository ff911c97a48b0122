"""BioC JSON."""

from harem.formats.dialect import Dialect, no_text

BIOC_JSON = Dialect("bioc-json", "BioC JSON", no_text, lambda content, request: [])
