"""Libraries that are installed only for those who want them."""

from collections.abc import Iterator
from contextlib import contextmanager

from harem.base.errors import InputError


@contextmanager
def needing(library: str, purpose: str) -> Iterator[None]:
    """Around its import."""
    try:
        yield
    except ImportError:
        raise InputError(f"{purpose} needs a library that is not installed; run: pip install {library}") from None
