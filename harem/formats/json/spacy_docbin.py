"""spaCy's DocBin: zipped MessagePack. Its annotation is `ents`, or else the span group `sc`, or else the only group."""

import zlib
from collections import defaultdict
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from harem.base import limits
from harem.base.arrays import Ints, ints, offsets, piece_at
from harem.base.errors import InputError
from harem.formats.dialect import Content, Dialect, no_text
from harem.formats.json.documents import id_of
from harem.formats.json.keys import keys_for
from harem.formats.json.spacy import IN_ORDER, may_be_the_gold
from harem.formats.json.spacy_strings import numbered_strings
from harem.formats.layers.layer import Layer
from harem.formats.layers.names import side_of
from harem.formats.request import Request
from harem.model.collection import END, Collection, Entities, Head, Texts
from harem.model.documents import labels_of
from harem.model.source import Source

_ORTH, _ENT_IOB, _ENT_TYPE = 65, 77, 78
_INSIDE, _BEGINS = 1, 3
_SPAN = np.dtype([("ids", ">u8", 2), ("label", ">u8"), ("first", ">i4"), ("stop", ">i4"), ("characters", ">i4", 2)])
_NO_GROUPS = (b"", b"\x90")


class _Packed(Struct):
    attrs: list[int]
    tokens: bytes
    spaces: bytes
    lengths: bytes
    strings: list[str]
    span_groups: list[bytes] = []
    user_data: list[bytes | None] = []


class _Group(Struct, gc=False):
    name: str
    spans: list[bytes]


def _signature(data: bytes) -> bool:
    """A zlib stream that opens a small map with one of a DocBin's first keys."""
    try:
        opening = zlib.decompressobj().decompress(data[:4096], 64)
    except zlib.error:
        return False
    return b"\x80" <= opening[:1] <= b"\x8f" and b"\xa5attrs" in opening


def _unzipped(data: bytes) -> bytes:
    stream = zlib.decompressobj()
    unzipped = stream.decompress(data, limits.FILE_BYTES + 1)
    if len(unzipped) > limits.FILE_BYTES:
        raise InputError(
            f"unzipped, it is over the limit of {limits.FILE_BYTES >> 20} MB; divide it into several files"
        )
    if not stream.eof or stream.unused_data:
        raise ValueError("it is cut short, or more follows its end")
    return unzipped


class _Docs:
    """All of a file's tokens, end to end."""

    def __init__(self, packed: _Packed, request: Request) -> None:
        self._name = request.name
        self._numbers, self._strings = numbered_strings(packed.strings)
        table = np.frombuffer(packed.tokens, "<u8").reshape(-1, len(packed.attrs))
        self.columns = dict(zip(packed.attrs, table.T, strict=True))
        lengths, spaces = np.frombuffer(packed.lengths, "<i4"), np.frombuffer(packed.spaces, np.uint8) > 0
        self.firsts = offsets(lengths)
        if not len(lengths):
            raise InputError("the file holds no document")
        if _ORTH not in self.columns or lengths.min() < 0 or not self.firsts[-1] == len(table) == len(spaces):
            raise ValueError("its tokens do not add up")
        words = self._places(self.columns[_ORTH])
        sizes = ints(map(len, self._strings))[words]
        if sizes.sum() > limits.FILE_BYTES:
            raise InputError(f"its text is over the limit of {limits.FILE_BYTES >> 20} MB")
        before = offsets(sizes + spaces)
        self._starts = before[:-1] + np.repeat(np.arange(len(lengths)), lengths)
        self._ends = self._starts + sizes
        self._ids = _ids(packed.user_data, request) if len(packed.user_data) == len(lengths) else [""] * len(lengths)
        heads = [Head(id or str(number)) for number, id in enumerate(self._ids, 1)]
        self._texts = Texts(self._text(words, spaces), before[self.firsts] + np.arange(len(self.firsts)), heads)

    def _places(self, numbers: Ints) -> Ints:
        """Those of the strings that these stand for."""
        places = np.maximum(piece_at(self._numbers, numbers), 0)
        if (self._numbers[places] != numbers).any():
            raise InputError("a word or a label is missing from its strings; save it again with spaCy 3")
        return places

    def _text(self, words: Ints, spaces: Ints) -> str:
        strings = [string.replace(END, " ") for string in self._strings]
        pieces = np.array([*strings, *(string + " " for string in strings), END], object)
        order = np.insert(words + len(strings) * spaces, self.firsts[1:], len(pieces) - 1)
        return "".join(pieces[order].tolist())

    def collection(self, first: Ints, stop: Ints, labels: Ints) -> Collection:
        used, label = np.unique(self._places(labels), return_inverse=True)
        names = [labels_of(self._strings[place]) for place in used.tolist()]
        entities = Entities.plain(self._starts[first], self._ends[stop - 1], label, names, np.zeros_like(first))
        named = any(self._ids)
        source = Source(self._name, named=named, divided=named or len(self._ids) > 1)
        return Collection(source, self._texts, entities.in_text_order())


def _ids(user_data: list[bytes | None], request: Request) -> list[str]:
    """From `user_data`, where an extension such as `doc._.id` has a key of four parts."""
    keys, ids = keys_for(request.settings.json_keys), []
    for packed in user_data:
        own: dict[Any, Any] = {}
        with suppress(msgspec.DecodeError):  # it may hold anything
            own = msgspec.msgpack.decode(packed or b"\x80", type=dict[Any, Any])
        extensions = {key[1]: value for key, value in own.items() if isinstance(key, tuple) and key[2:] == (None, None)}
        ids.append(id_of(own | extensions, keys))
    return ids


def _ents(docs: _Docs) -> Collection:
    if _ENT_IOB not in docs.columns or _ENT_TYPE not in docs.columns:
        raise InputError("it was saved without entities; add ENT_IOB and ENT_TYPE to the DocBin's attrs")
    marks, labels = docs.columns[_ENT_IOB], np.ascontiguousarray(docs.columns[_ENT_TYPE])
    within = ((marks == _BEGINS) | (marks == _INSIDE)) & (labels != 0)  # with no label, it only blocks entities
    continues = np.append(within & (marks == _INSIDE), False)
    continues[1:-1] &= within[:-1]
    continues[docs.firsts] = False
    first = np.flatnonzero(within & ~continues[:-1])
    return docs.collection(first, np.flatnonzero(within & ~continues[1:]) + 1, labels[first])


def _groups(packed: _Packed, docs: _Docs) -> dict[str, tuple[Ints, Ints, Ints]]:
    """For each, its spans' first tokens, those after their last, and their labels."""
    # Before spaCy 3.3.1 the groups were a list, and known by their names rather than their keys.
    of_doc, of_group = msgspec.msgpack.Decoder(dict[bytes, list[str]] | list[bytes]), msgspec.msgpack.Decoder(_Group)
    spans, owners = defaultdict[str, list[bytes]](list), defaultdict[str, list[int]](list)
    for number, data in enumerate(packed.span_groups[: len(docs.firsts) - 1]):
        groups = [] if data in _NO_GROUPS else of_doc.decode(data)
        for each in groups:
            group = of_group.decode(each)
            for key in groups[each] if isinstance(groups, dict) else [group.name]:
                spans[key] += group.spans
                owners[key] += [number] * len(group.spans)
    found = {}
    for key, own in spans.items():
        table, owner = np.frombuffer(b"".join(own), _SPAN), ints(owners[key])
        first, stop = docs.firsts[owner] + table["first"], docs.firsts[owner] + table["stop"]
        if ((first < docs.firsts[owner]) | (stop < first) | (stop > docs.firsts[owner + 1])).any():
            raise ValueError(f"a span of {key} lies outside its document")
        full = first < stop
        found[key] = first[full], stop[full], table["label"].astype(np.uint64)[full]
    return found


def _layers(content: Content, request: Request) -> list[Layer]:
    try:
        packed = msgspec.msgpack.decode(_unzipped(content.binary), type=_Packed)
        docs = _Docs(packed, request)
        groups = _groups(packed, docs)
    except InputError:
        raise
    except (zlib.error, msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(f"not a sound DocBin: {error}") from None
    layers = [
        Layer(partial(docs.collection, *spans), "span group", f"spans.{key}", (key,), side=side_of(key))
        for key, spans in groups.items()
    ]
    if not layers or docs.columns.keys() >= {_ENT_IOB, _ENT_TYPE}:
        layers.insert(0, Layer(partial(_ents, docs), "key", "ents", silent_if_empty=True))
    defaults = [layer for name in IN_ORDER for layer in layers if layer.name == name and not layer.empty]
    # A name that someone has chosen says more than spaCy's defaults do.
    if defaults and not any(layer.side for layer in layers):
        defaults[0].usual = not may_be_the_gold(defaults[0], layers, request)
    return layers


DOCBIN = Dialect("spacy-docbin", "spaCy DocBin", no_text, _layers, signature=_signature)
