"""PubTator: `ID|t|title` and `ID|a|abstract`, then a line with tabs for each mention and each relation."""

import re

from harem.base.errors import InputError
from harem.base.wording import excerpt
from harem.formats.dialect import OPENING, Content, Dialect, one_layer
from harem.formats.gold_texts import GoldTexts
from harem.formats.plausibility.standoff import Standoff
from harem.formats.request import Request
from harem.formats.standoff.mentions import add_mention, settled
from harem.model.collection import Collection
from harem.model.documents import Document

_TITLE = re.compile(r'\s*(?:#.*\n\s*)*[^\s|{\["<][^\t\n|]*\|[ta]\|')
_PASSAGE = re.compile(r"([^\t|]+)\|(\w+)\|(.*)")
_MENTION = re.compile(r"([^\t]+)\t(\d{1,12})\t(\d{1,12})\t([^\t]*)\t([^\t]+)(?:\t([^\t]*).*)?")
"""A document, offsets, the words, a type and a concept. A composite mention then lists its parts, and is one entity."""
_RELATION = re.compile(r"[^\t]+\t[^\t\d]+\t[^\t]+\t[^\t]+(?:\t[^\t]*){0,2}")
"""Its type has no digit, unlike the offset of a damaged mention."""


def _recognises(content: Content, request: Request) -> bool:
    """A run may be its mentions alone, beside a gold with their IDs."""
    opening = content.text[:OPENING]
    if _TITLE.match(opening):
        return True
    if not (request.gold and request.gold.source.named):
        return False
    found = _MENTION.fullmatch(opening.lstrip().partition("\n")[0])
    return bool(found and any(head.id == found[1] for head in request.gold.texts.heads))


def _read(text: str, request: Request) -> Collection:
    standoffs, by_id, golds = list[Standoff](), dict[str, Standoff](), GoldTexts(request)

    def begin(id: str, words: str, line: int) -> None:
        by_id[id] = Standoff(Document(id, words, line=line), {})
        standoffs.append(by_id[id])

    for number, line in enumerate(text.split("\n"), 1):
        if found := _MENTION.fullmatch(line):
            id, start, end, quote, label, concept = found.groups()
            if id not in by_id:
                if (words := golds.next_of(id)) is None:
                    raise InputError(f"no line “{excerpt(id)}|t|…” above gives this mention's text", line=number)
                begin(id, words, number)
            span = int(start), int(end)
            if "  " in quote and quote == by_id[id].document.text[slice(*span)].replace('"', " "):
                quote = by_id[id].document.text[slice(*span)]  # the NCBI disease corpus blanks out quotation marks
            add_mention(by_id[id], [span], label, quote, number, "", {"identifier": concept} if concept else {})
        elif found := _PASSAGE.fullmatch(line):
            id, section, words = found.groups()
            if section == "t" or id not in by_id:
                begin(id, words, number)
            elif words:
                by_id[id].document.text += "\n" + words
        elif line.strip() and line[0] != "#" and not _RELATION.fullmatch(line.rstrip()):
            raise InputError(f"not a title, an abstract, a mention or a relation: “{excerpt(line)}”", line=number)
    if not standoffs:
        raise InputError("the file holds no document", line=1)
    return settled(standoffs, request)


PUBTATOR = Dialect("pubtator", "PubTator", _recognises, one_layer(_read), whole=lambda text: True)
