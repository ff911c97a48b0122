"""Tables whose rows are records, and binary ones whose rows may also be tokens."""
