"""Azure AI Language."""

from harem.formats.dialect import Dialect, no_text

AZURE = Dialect("azure", "Azure AI Language", no_text, lambda content, request: [], family="json")
