"""Which earlier records a run is judged against."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from harem.history.store import OK, History, Record

_CHANGED = "the gold or the settings have changed"


def preceding(records: list[Record], record: Record, lineage: Sequence[str]) -> list[Record]:
    """Those of its curve, and the failed ones. Before a past commit come its ancestors, whenever they were scored."""
    records = [each for each in records if each.series == record.series or not each.scores]
    if not record.past:
        places = {commit: place for place, commit in enumerate(lineage)}
        if any(each.past for each in records) and all(each.revision in places for each in records if each.commit):
            return sorted((each for each in records if each.commit), key=lambda each: places[each.revision])
        return records
    by_commit = {each.commit: each for each in sorted(records, key=lambda each: (bool(each.scores), each.id))}
    accepted = {each.commit for each in records if each.accepted}
    ancestors = lineage[: lineage.index(record.commit)]
    return [replace(by_commit[commit], accepted=commit in accepted) for commit in ancestors if commit in by_commit]


def trusted(records: list[Record]) -> list[Record]:
    """The runs that passed, from the last one that someone accepted."""
    anchor = max((n for n, each in enumerate(records) if each.accepted), default=0)
    return [each for each in records[anchor:] if each.accepted or each.status == OK]


def references_among(records: list[Record]) -> list[Record]:
    """Until a run has passed, those without a drop stand in, so that a fall shows even then."""
    return trusted(records) or [each for each in records if each.scores and not each.drops]


def best(references: list[Record], category: str, ratio: str) -> Record:
    return max(reversed(references), key=lambda each: each.scores.get(category, {}).get(ratio) or 0)


def why_uncompared(history: History, own: list[Record], record: Record, siblings: Collection[str] | None) -> str:
    """Why a history that has scores has none to judge this record by, if so. `own` are those of its target."""
    if curve := [each for each in own if each.scores and each.series == record.series]:
        # Running again must not turn an unjudged score into a reference.
        return "" if trusted(curve) else curve[0].uncompared
    if any(each.scores for each in own):
        return _CHANGED
    if siblings is None:
        return ""
    gated = {each.target for each in history.records() if each.scores and each.measure != "accuracy"}  # not audits
    if former := sorted(gated.difference(siblings)):
        return f"the history has scores for {', '.join(former)}, but none for {record.target}"
    return ""
