"""BioC XML."""

from harem.formats.dialect import Dialect, no_text

BIOC_XML = Dialect("bioc-xml", "BioC XML", no_text, lambda content, request: [])
