"""What a reader is told about the text that it is given."""

from msgspec import Struct

from harem.base.files import PathLike
from harem.base.names import fold
from harem.formats.label_names import NO_NAMES, LabelNames, given_names
from harem.model.collection import Collection, categories_in
from harem.settings.declared import Settings
from harem.text.units import unit_texts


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
    own_names: LabelNames = NO_NAMES
    """Of label IDs, where the source has them itself."""

    def label_names(self) -> LabelNames:
        """A source's own are right for it, whatever is given for the other side."""
        given = given_names(self.settings)
        return (
            LabelNames(self.own_names.by_key, given.usual or self.own_names.usual) if self.own_names.by_key else given
        )

    @property
    def format(self) -> str:
        return fold(getattr(self.settings, f"{self.role}_format") or "")

    @property
    def column(self) -> str:
        """The layer that is named for this side alone."""
        return getattr(self.settings, f"{self.role}_column") or ""

    @property
    def encoding(self) -> str:
        return getattr(self.settings, f"{self.role}_encoding") or self.settings.encoding or ""

    def option(self, name: str) -> str:
        """The option by which the user sets something for this side. Commands that read only runs have no `--run-…`."""
        return f"--{name}" if self.role == "run" and self.gold is None else f"--{self.role}-{name}"

    def gold_labels(self) -> set[str]:
        """The gold's categories, folded."""
        return categories_in(self.gold) if self.gold else set()

    @property
    def recover(self) -> bool:
        return self.role == "run" and bool(self.settings.recover)

    def gold_texts(self) -> dict[str, str]:
        """For a run that names documents without repeating their text."""
        return unit_texts(self.gold) if self.gold else {}
