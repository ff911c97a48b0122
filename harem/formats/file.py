"""One file as a collection."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.files import checksum, unix_lines
from harem.base.garbled import sound_text
from harem.formats import registry
from harem.formats.dialect import Content, Dialect
from harem.formats.layers.by_user import named
from harem.formats.layers.choosing import chosen, gold_and_run
from harem.formats.request import Request
from harem.formats.taking import Offer, taken
from harem.model.collection import Collection


class Opened:
    """A file, decoded, and known to be in some dialect."""

    def __init__(self, data: bytes, request: Request) -> None:
        self._checksum, self._encoding = checksum(data), ""
        if dialect := registry.binary(data):
            self.content, self.dialect = Content("", binary=data), dialect
            return
        decoded = sound_text(data, request.encoding, option=request.option("encoding"))
        if not decoded.text or decoded.text.isspace():
            raise InputError("the file is empty", line=1)
        text = unix_lines(decoded.text)
        if "\ufeff" in text:  # each of several files that were joined may have had one
            text = text.replace("\n\ufeff", "\n")
        is_as_saved = decoded.encoding == "utf-8" and not decoded.mark and text is decoded.text
        self.content = Content(text, data if is_as_saved else b"")
        self.dialect = _dialect_of(self.content, request)
        self._encoding = decoded.title

    def offer(self, request: Request) -> Offer:
        layers = self.dialect.layers(self.content, request)
        return Offer(self.dialect.format, self.dialect.title, layers, self._checksum, self._encoding)


def read_data(data: bytes, request: Request) -> Collection:
    with naming_the_file(request):
        offer = Opened(data, request).offer(request)
        return taken(offer, chosen(offer.layers, request), request)


def read_both(data: bytes, request: Request) -> tuple[Collection, Collection]:
    """The gold and the run, from two layers of one file."""
    with naming_the_file(request):
        opened = Opened(data, request)
        offer = opened.offer(request)
        if not offer.layers[0].kind:
            raise InputError("give a run too; only a column or JSON file can hold both gold and run")
        gold_layer, run_layer = gold_and_run(offer.layers, request, opened.dialect.ends_with_both)
        others = [layer for layer in offer.layers if layer is not run_layer]
        gold = taken(offer._replace(layers=others), gold_layer, request)
        request = replace(request, role="run", gold=gold)
        offer = opened.offer(request)
        return gold, taken(offer, named(offer.layers, run_layer.name), request)


@contextmanager
def naming_the_file(request: Request) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        elsewhere = error.file not in ("", request.name)
        raise InputError(error.cause, error.file if elsewhere else request.path or request.name, error.line) from None


def _dialect_of(content: Content, request: Request) -> Dialect:
    if request.format:
        return registry.named(request.format, content, request)
    if dialect := registry.recognised(content, request) or registry.recognised_by_plugin(content, request):
        return dialect
    if request.fallback:
        return registry.named(request.fallback, content, request)
    cause = f"no annotation in a known format; if it has some, name the format with --{request.role}-format"
    raise InputError(f"{cause}, such as columns, json or inline", line=1)
