"""PubTator."""

from harem.formats.dialect import Dialect, no_text

PUBTATOR = Dialect("pubtator", "PubTator", no_text, lambda content, request: [])
