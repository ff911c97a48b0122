"""Google Natural Language."""

from harem.formats.dialect import Dialect, no_text

GOOGLE = Dialect("google", "Google Natural Language", no_text, lambda content, request: [], family="json")
