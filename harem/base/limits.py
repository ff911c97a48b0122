"""Sizes past which input is refused; docs/limits.md states them for users."""

FILE_BYTES = 256 << 20
STAGE_FILE_BYTES = 4 << 30
NESTING = 200
OVERLAPS = 2_000_000
READINGS = 1000
RELATIONS = 1_000_000
PATTERN_SECONDS = 2.0
PATTERN_REPEATS = 100_000
TAGS = 400
