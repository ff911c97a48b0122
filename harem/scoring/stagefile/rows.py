"""The kinds of line in a stage file."""

from typing import Any

from msgspec import UNSET, Raw, Struct, UnsetType, json

from harem.model.documents import NO_ALT, Anomaly, Labels, Span

Sparse = Raw
"""An object of names and their unusual values. Few are distinct, so each of those is decoded only once."""
EMPTY = Raw(b"{}")


def values_in(sparse: Sparse | bytes) -> dict[str, Any]:
    return json.decode(sparse, type=dict[str, float | str])


class Record(Struct, omit_defaults=True, tag_field="record", gc=False):
    pass


class EntityRow(Struct, omit_defaults=True, gc=False):
    """The writer fills these fields by position, stage after stage."""

    number: int
    """Within its document and side, from 1."""
    text: str
    labels: Labels
    start: int
    end: int
    line: int = 0
    id: str = ""
    attributes: dict[str, Any] = {}
    gaps: tuple[Span, ...] = ()
    written: str = ""
    alt: int = NO_ALT
    reading: int = 0
    words: tuple[int, int, int] | None = None
    """The first, the one after the last, and how many."""
    removed: bool = False
    scored: Labels | None = None
    """Only where it differs from `labels`, as `joined` is only where it differs from this."""
    worth: Sparse = EMPTY
    outcome: Sparse = EMPTY
    joined: Labels | None = None
    share: Sparse = EMPTY
    """Ones are left out, as zeros are elsewhere."""


class DocumentRow(Record, tag="document"):
    document: str
    text: str
    genres: tuple[str, ...] = ()
    variety: str = ""
    line: int = 0
    file: str = ""
    in_run: bool = True
    metadata: dict[str, str] = {}
    alts: list[tuple[int, int, int]] = []
    omitted: list[Span] = []
    run_text: str = ""
    run_line: int = 0
    run_alts: list[tuple[int, int, int]] = []


class LinkRow(Record, tag="link"):
    document: str
    verdict: str = ""
    weight: float | UnsetType = UNSET
    gold: EntityRow | None = None
    run: EntityRow | None = None
    shared: int = 0
    points: Sparse = EMPTY
    typed: bool = False


class LoneRow(Record, tag="entity"):
    document: str
    verdict: str = ""
    gold: EntityRow | None = None
    run: EntityRow | None = None


class Mention(Struct, array_like=True, gc=False):
    number: int
    text: str
    category: str = ""


class MatchRow(Record, tag="match"):
    document: str
    alias: int
    gold: list[Mention]
    run: list[Mention]


class RelationRow(Record, tag="relation"):
    document: str
    side: str
    number: int
    source: Mention
    type: str
    target: Mention
    origin: str
    premises: list[int] = []
    verdict: str = ""


class AnomalyRow(Record, tag="anomaly"):
    kind: str
    message: str
    file: str = ""
    line: int = 0
    document: str = ""

    def anomaly(self) -> Anomaly:
        return Anomaly(self.kind, self.message, self.file, self.line, self.document)


Row = DocumentRow | LinkRow | LoneRow | MatchRow | RelationRow | AnomalyRow
PRUNED, REMOVED = "pruned ", "removed"
