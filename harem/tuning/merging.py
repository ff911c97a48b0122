"""Making a change to the work when someone else has changed it meanwhile."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from msgspec.structs import replace

from harem.base.errors import InputError
from harem.tuning.macros import Work

T = TypeVar("T", bound=Hashable)


class Conflict(InputError):
    def __init__(self) -> None:
        super().__init__("the same macro or rule has been changed in the file, which is left as it is")


def differences(old: Sequence[T], new: Sequence[T]) -> Iterator[tuple[range, list[T]]]:
    """The places in `old` that change, and what takes them. The last come first, so that places stay true."""
    for kind, start, stop, new_start, new_stop in reversed(SequenceMatcher(None, old, new, False).get_opcodes()):
        if kind != "equal":
            yield range(start, stop), list(new[new_start:new_stop])


def merged(base: Work, ours: Work, theirs: Work) -> Work:
    """Their work, with what we changed in `base`."""
    if len({base.language, ours.language, theirs.language}) == 3:
        raise Conflict
    return replace(
        theirs,
        language=theirs.language if ours.language == base.language else ours.language,
        rules=_merged(base.rules, ours.rules, theirs.rules),
        refused=_merged(base.refused, ours.refused, theirs.refused),
        macros=_merged(base.macros, ours.macros, theirs.macros),
    )


def _merged(base: list[T], ours: list[T], theirs: list[T]) -> list[T]:
    if theirs in (base, ours):
        return ours
    blocks = SequenceMatcher(None, base, theirs, False).get_matching_blocks()
    place = {old + n: new + n for old, new, size in blocks for n in range(size)}
    they_added = set(theirs) - set(base)
    slots = [[each] for each in theirs] + [[]]
    for places, items in differences(base, ours):
        if not all(old in place for old in places):
            raise Conflict
        for old in places:
            slots[place[old]].pop()
        at = next((place[old] for old in range(places.start, len(base)) if old in place), len(theirs))
        slots[at][:0] = [each for each in items if each not in they_added]
    return [each for slot in slots for each in slot]
