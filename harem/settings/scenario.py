"""A scenario: the settings from the filter on, checked and with their files read."""

import math
import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from harem.base.errors import InputError
from harem.base.files import digest
from harem.base.names import spelled
from harem.settings.contests import Contest
from harem.settings.declared import Settings, dashed
from harem.settings.inventory import Tree
from harem.settings.mapping import Mapping

TOTAL = "*"


class Scenario(Struct, frozen=True, kw_only=True):
    tree: Tree
    """The labels that are scored."""
    partial: str
    alt: str
    categories: str = TOTAL
    """The notation of `tree`."""
    entered: list[str] | None = None
    genres: list[str] = []
    varieties: list[str] = []
    where: dict[str, list[str]] = {}
    """The values that are wanted of each field, in the gold's spelling."""
    matching: str = ""
    """The digest of the IDs that have them, since a metadata file may change while the gold does not."""
    documents: str = ""
    """The digest of the IDs that are scored, after `run@` if they are those that the run has."""
    inventory: str = ""
    """The digest of the user's own inventory."""
    relative: bool = False
    flatten: bool = False
    weights: tuple[float, float, float, float] | None = None
    penalties: bool = True
    mapping: Mapping | None = None
    time: str = "full"
    relations: str = "all"
    judges: list[str] = []
    """Which of `morphology`, `time` and `relations` have something to judge."""

    @property
    def compares_by_mapping(self) -> bool:
        return self.mapping is not None and self.mapping.compares

    def conditions(self) -> list[str]:
        return [f"{_quoted(field)}={','.join(map(_quoted, values))}" for field, values in self.where.items()]

    def adjusted(self, settings: Settings, contest: Contest) -> "Scenario":
        """With the settings that stages after the filter read."""
        changes: dict[str, Any] = {"alt": settings.alt, "relative": settings.relative}
        for name in "weights", "no_penalties", "time", "relations":
            with settings.checking(name):
                if (value := getattr(settings, name)) is not None:
                    changes |= _checked(name, value, contest)
        scenario = replace(self, **{name: value for name, value in changes.items() if value is not None})
        asked = [track for track in ("time", "relations") if getattr(settings, track)]
        return replace(scenario, judges=sorted({*self.judges, *asked}))

    def signature(self, contest: Contest) -> dict[str, str]:
        penalties = "yes" if self.penalties else "no"
        parts = {
            "categories": self.categories,
            "alt": self.alt,
            "partial": self.partial,
            "relative": "yes" if self.relative else "no",
            "weights": ",".join(f"{weight:.12g}" for weight in self.weights or ()),
            "penalties": penalties if contest.combined == "by-level" else "",
            "entered": ":".join(self.entered or ()),
            "genre": ",".join(self.genres),
            "variety": ",".join(self.varieties),
            "where": ";".join(self.conditions()),
            "matching": self.matching,
            "documents": self.documents,
            "inventory": self.inventory,
            "flatten": "yes" if self.flatten else "",
            "mapping": digest(self.mapping) if self.mapping else "",
            "time": self.time if contest.time else "",
            "relations": self.relations if contest.relations.sets else "",
        }
        return {key: value for key, value in parts.items() if value}


def _quoted(text: str) -> str:
    """With none of the marks that divide a signature."""
    return re.sub(r"[%|;,=\x00-\x1f]", lambda mark: f"%{ord(mark[0]):02X}", text)


def _checked(name: str, value: Any, contest: Contest) -> dict[str, Any]:
    if name == "relations":
        return {name: spelled(value, ["all", *contest.relations.sets], "set of relations")}
    if name == "time":
        if contest.time is None:
            raise InputError(f"the contest {contest.name} has no time track; add --contest harem2")
        return {name: spelled(value, contest.time.modes, "time mode")}
    if value and contest.combined != "by-level":
        raise InputError(
            f"--{dashed(name)} belongs to Second HAREM's combined measure, and the contest is {contest.name}"
        )
    return {name: _weights(value)} if name == "weights" else {"penalties": not value}


def _weights(text: str) -> tuple[float, float, float, float]:
    try:
        found, category, kind, subtype = weights = [float(part) for part in re.split(r"[,;\s]+", text.strip())]
        if found > 0 and all(0 <= weight < math.inf for weight in weights):
            return found, category, kind, subtype
    except ValueError:
        pass
    raise InputError(
        f"bad weights {text!r}: give four numbers, none negative and the first above 0, as in 1,1,0.5,0.25"
    )
