"""Writers for the property tests, as in `dialects.py`."""

WRITERS = {}
