"""WebAnno TSV."""

from harem.formats.dialect import Dialect, no_text

WEBANNO = Dialect("webanno", "WebAnno TSV", no_text, lambda content, request: [])
