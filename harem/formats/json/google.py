"""Google Natural Language's `analyzeEntities`. Each mention is an entity, and offsets count the request's encoding."""

import re

from msgspec import Struct, field

from harem.base.errors import InputError
from harem.formats.json.passages import Span
from harem.formats.json.services import Service
from harem.formats.json.units import BYTES, UTF16
from harem.formats.request import Request

# The Python client writes enumerations as numbers, keys in snake case, and `type_`. Zeros may be left out.
_TYPES = dict(enumerate(["UNKNOWN", "PERSON", "LOCATION", "ORGANIZATION", "EVENT", "WORK_OF_ART", "CONSUMER_GOOD"]))
_TYPES |= {7: "OTHER", 9: "PHONE_NUMBER", 10: "ADDRESS", 11: "DATE", 12: "NUMBER", 13: "PRICE"}
_MENTION_TYPES = {0: "TYPE_UNKNOWN", 1: "PROPER", 2: "COMMON"}


class _Typed(Struct, gc=False, kw_only=True):
    type: str | int = 0
    type_: str | int = 0

    def type_among(self, names: dict[int, str], line: int) -> str:
        type = self.type or self.type_
        if isinstance(type, int) and type not in names:
            raise InputError(f"the type {type} is not known; export types by name", line=line)
        return type if isinstance(type, str) else names[type]


class _Words(Struct, gc=False):
    content: str
    start: int = field(default=0, name="beginOffset")
    begin_offset: int = 0


class _Mention(_Typed, gc=False):
    text: _Words
    probability: float | None = None


class _Entity(_Typed, gc=False):
    mentions: tuple[_Mention, ...]


def _sign(opening: str) -> bool:
    if '"mentions"' in opening:
        return bool(re.search(r'"mentions"\s*:\s*\[\s*\{[^\[\]]*?"text"\s*:\s*\{', opening))
    # Alone in its file, a response with no entity has little else.
    nothing = r'\s*\{\s*(?:"entities"\s*:\s*\[\s*\]\s*,\s*)?(?:"language\w*"\s*:\s*[\w"-]+[\s,]*)+\}\s*'
    return len(opening) < 200 and bool(re.fullmatch(nothing, opening))


def _spans(entities: tuple[_Entity, ...], line: int, request: Request) -> list[Span]:
    spans = []
    for entity in entities:
        label = entity.type_among(_TYPES, line)
        for mention in entity.mentions:
            words = mention.text
            if (start := words.start or words.begin_offset) < 0:
                raise InputError("the mentions have no offsets; ask for them with the encodingType UTF32", line=line)
            attributes = {"mention": mention.type_among(_MENTION_TYPES, line)}
            spans.append(Span(start, start + len(words.content), label, words.content, mention.probability, attributes))
    return spans


GOOGLE = Service(
    "google",
    "Google Natural Language",
    _sign,
    lambda item: "mentions" in item,
    tuple[_Entity, ...],
    _spans,
    frozenset(
        {"language", "languagecode", "language_code", "languagesupported", "language_supported"}
        | {"sentences", "tokens", "categories", "documentsentiment", "document_sentiment"}
    ),
    units=(BYTES, UTF16),
    omits_empty=True,
).dialect()
