"""Whatever a tagger prints for a text, as a document."""

import numpy as np
from msgspec.structs import replace

from harem.collection import Collection, Head, Pieces, rearranged
from harem.files import decode, unix_lines
from harem.formats import read_data
from harem.formats.answers import understood
from harem.formats.brat import annotated
from harem.formats.builder import Builder
from harem.formats.recognise import recognise
from harem.formats.request import Request
from harem.header import Source
from harem.model import Document
from harem.settings import Settings

NAME = "the tagger's output"


def read_output(data: bytes, text: str, settings: Settings) -> Collection:
    """A format that carries its own text is read strictly; anything else as a language model's answer would be."""
    printed = unix_lines(decode(data))
    request = Request(NAME, settings, "run")
    format = request.format or recognise(printed, settings)
    if format == "brat":
        return Collection.of([replace(annotated(Builder(NAME, 1), text, printed), text=text)], Source(NAME))
    whole_records = (
        format == "json" and printed.lstrip().startswith("{") and ('"tokens"' in printed or _several_texts(printed))
    )
    untouched = printed.split() == text.split()
    if (
        format != "answers"
        and not untouched
        and (request.format or whole_records or format in ("columns", "harem1", "harem2"))
    ):
        return read_data(data, request)
    return Collection.of([understood(printed, text, settings)], Source(NAME))


def _several_texts(printed: str) -> bool:
    lines = printed.strip().split("\n")
    return len(lines) > 1 and all('"text"' in line and "[" in line for line in lines)


def as_one(output: Collection, id: str) -> Document:
    """A tagger may return a text as several documents, such as its sentences."""
    pieces = Pieces.whole(output.texts, np.arange(len(output.texts.heads)))
    joined = rearranged(output.texts, pieces._replace(document=pieces.document * 0), [Head(id)])
    document = Collection(output.source, joined.texts, joined.carry(output.entities)[0]).documents()[0]
    return replace(
        document, id=id, contest="", faults=[(anomaly.kind, anomaly.message) for anomaly in output.anomalies]
    )
