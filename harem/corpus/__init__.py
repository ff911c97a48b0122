"""Tools that improve a corpus: its audit, its correction, and the tuning of a chunker's features."""
