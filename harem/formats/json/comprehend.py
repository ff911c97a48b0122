"""AWS Comprehend."""

from harem.formats.dialect import Dialect, no_text

COMPREHEND = Dialect("comprehend", "AWS Comprehend", no_text, lambda content, request: [], family="json")
