"""What a reader is told about the text that it is given."""

from collections import Counter

from msgspec import Struct

from harem.collection import Collection
from harem.files import PathLike
from harem.model import Anomaly, Document
from harem.names import fold
from harem.settings import Settings


class Request(Struct, frozen=True):
    name: str
    settings: Settings
    role: str
    """`gold` or `run`."""
    gold: Collection | None = None
    """For a run, its gold, where there is one."""
    path: PathLike = ""
    fallback: str = ""
    """The format of a text that shows no sign of any."""

    @property
    def format(self) -> str:
        return fold(getattr(self.settings, f"{self.role}_format") or "")

    @property
    def recover(self) -> bool:
        return self.role == "run" and bool(self.settings.recover)

    def gold_texts(self) -> dict[str, str]:
        """For a run that names documents without repeating their text."""
        from harem.units import unit_texts

        return unit_texts(self.gold) if self.gold else {}


def repeated_ids(document: Document, file: str) -> list[Anomaly]:
    ids = [entity.id for entity in document.entities if entity.id]
    if len(set(ids)) == len(ids):
        return []
    seen, anomalies = Counter[str](), []
    for entity in document.entities:
        seen[entity.id] += 1
        if entity.id and seen[entity.id] > 1:
            message = f"an earlier entity has the ID {entity.id}; each is scored, and a relation means the last"
            anomalies.append(Anomaly("repeated-id", message, file, entity.line, document.id))
    return anomalies
