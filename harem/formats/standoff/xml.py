"""standoff XML."""

from harem.formats.dialect import Dialect, no_text

STANDOFF_XML = Dialect("standoff-xml", "standoff XML", no_text, lambda content, request: [])
