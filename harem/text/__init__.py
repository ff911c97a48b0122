"""Texts that should be the same and are not quite: comparing them, and moving entities between them."""
