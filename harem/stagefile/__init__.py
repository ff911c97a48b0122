"""Stage files: JSON Lines that people, `grep` and `jq` can read, and that the next stage reads back whole."""

from harem.stagefile.reading import decode
from harem.stagefile.writing import encode

__all__ = ["decode", "encode"]
