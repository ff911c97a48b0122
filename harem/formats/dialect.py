"""What a dialect is: a sign by which it is known, its layers, and perhaps a writer."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.model.collection import Collection
from harem.model.documents import Document

OPENING = 100_000
"""The characters at the start of a text in which a sign is sought."""


T = TypeVar("T")


class Content:
    """A file's text. What one dialect has parsed of it, the others need not parse again."""

    def __init__(self, text: str, utf8: bytes = b"", binary: bytes = b"") -> None:
        self.text = text
        self.binary = binary
        """In place of a text, for a dialect that has a `signature`."""
        self.utf8 = utf8
        """The same text, if the file had it so. It need not be encoded again."""
        self._parsed: dict[object, Any] = {}

    def once(self, parse: Callable[[str], T]) -> T:
        return self.kept(parse, lambda: parse(self.text))

    def kept(self, key: object, make: Callable[[], T]) -> T:
        if key not in self._parsed:
            self._parsed[key] = make()
        return self._parsed[key]


class Target(NamedTuple):
    format: str
    scheme: str = "IOB2"
    tokenised: bool = False
    """Whether the documents' text is already tokens and sentences."""


class Losses(Counter[str]):
    """How many of each thing the target cannot hold."""

    def add(self, what: str, count: int = 1) -> None:
        if count:
            self[what] += count


FindLayers = Callable[[Content, Request], list[Layer]]


class Dialect(NamedTuple):
    name: str
    """As `--gold-format` and `--to` take it."""
    title: str
    recognises: Callable[[Content, Request], bool]
    """Its positive sign."""
    layers: FindLayers
    family: str = ""
    """The name of its family's plain dialect. A user who names that still gets this, by its sign."""
    write: Callable[[list[Document], Target, Losses], str | dict[str, str]] | None = None
    """It gives the text of a file, or those of a folder by name."""
    resembles: Callable[[str], bool] | None = None
    """A weaker sign, which counts only for a text that no dialect recognises."""
    whole: Callable[[str], bool] = lambda text: False
    """Whether a tagger's output in this dialect is documents in their own right, and not a remark on a text."""
    signature: Callable[[bytes], bool] | None = None
    """The sign of a binary dialect, which is sought before any decoding."""
    ends_with_both: bool = False
    """Whether, given as both gold and run, its last two layers are those, as in conlleval's input."""

    @property
    def format(self) -> str:
        return self.family or self.name


def no_text(content: Content, request: Request) -> bool:
    """What a binary dialect recognises among texts."""
    return False


def one_layer(read: Callable[[str, Request], Collection]) -> FindLayers:
    """For a dialect with room for only one annotation."""
    return lambda content, request: [Layer(lambda: read(content.text, request))]
