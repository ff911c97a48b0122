"""From the settings as the user gave them to a scenario for one gold and run."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from harem.base.arrays import Ints, ints
from harem.base.errors import InputError
from harem.base.files import digest, read_text
from harem.base.names import fold, spelled
from harem.model.collection import Head
from harem.model.documents import MORPHOLOGY, NO_ALT, RELATION_TYPES
from harem.model.pieces import Pieces, rearranged
from harem.scoring.alignment import Alignment
from harem.scoring.fields import GENRE, UNKNOWN, VARIETY, Fields
from harem.scoring.labels import in_use, inventory_of
from harem.settings.declared import Settings, listed
from harem.settings.inventory import Tree, parse_scenario, read_inventory, show_scenario
from harem.settings.mapping import Mapping
from harem.settings.scenario import TOTAL, Scenario

RUN = "run"


def inventory_for(alignment: Alignment, settings: Settings) -> Tree:
    if settings.inventory:
        return read_inventory(settings.inventory)
    if inventory := alignment.header.contest.inventory():
        return inventory
    used = [*in_use(alignment.gold, alignment.gold.label), *in_use(alignment.run, alignment.run.label)]
    return inventory_of([label for labels in used for label in labels])


def scenario_for(alignment: Alignment, settings: Settings, inventory: Tree, mapping: Mapping | None) -> Scenario:
    contest, heads = alignment.header.contest, alignment.texts.heads
    tree, categories = inventory, TOTAL
    if settings.categories and settings.categories.strip() not in (TOTAL, ""):
        with settings.checking("categories"):
            tree = parse_scenario(settings.categories, inventory)
        categories = show_scenario(tree, inventory)
    entered = None
    if settings.entered:
        with settings.checking("entered"):
            entered = sorted(parse_scenario(settings.entered, inventory))
    fields = Fields(heads)
    with settings.checking("genre"):
        genres = _as_in_gold([settings.genre], fields, GENRE)
    with settings.checking("variety"):
        varieties = _as_in_gold([settings.variety], fields, VARIETY)
    with settings.checking("where"):
        where = _wanted_values(settings.where or (), fields)
    scenario = Scenario(
        tree=tree,
        categories=categories,
        entered=entered,
        genres=genres,
        varieties=varieties,
        where=where,
        matching=digest([heads[number].id for number in _matching(heads, where.items())]) if where else "",
        documents=_documents_digest(settings.documents, heads),
        inventory=digest(inventory) if settings.inventory else "",
        partial=settings.partial or contest.partial,
        alt=contest.alt,
        flatten=bool(settings.flatten),
        weights=contest.weights,
        mapping=mapping,
        judges=_judges(alignment),
    )
    return scenario.adjusted(settings, contest)


def _judges(alignment: Alignment) -> list[str]:
    """The optional stages that have something to judge."""
    contest, gold, run = alignment.header.contest, alignment.gold, alignment.run
    judges = []
    if "morphology" in contest.measures and gold.has(MORPHOLOGY):
        judges.append("morphology")
    if contest.time and gold.has(*contest.time.points) and run.has(*contest.time.points):
        judges.append("time")
    if run.has(RELATION_TYPES) and gold.has(RELATION_TYPES):
        judges.append("relations")
    return judges


def _documents_digest(documents: str | None, heads: list[Head]) -> str:
    if not documents:
        return ""
    if documents.lower() == RUN:
        return f"{RUN}@{digest([head.id for head in heads if head.in_run])}"
    return digest(sorted(_listed_ids(documents, heads)))


def _short(name: str) -> str:
    """First HAREM's variety BR is Second HAREM's pt_BR."""
    return re.sub("^pt[-_]", "", fold(name))


def _as_in_gold(given: Sequence[str | None], fields: Fields, field: str) -> list[str]:
    """The values of a field that the user has listed, in the gold's spelling."""
    lists = [each for each in given if each]
    if not lists:
        return []
    known = {name for names in fields.values(field) for name in names}
    if known == {UNKNOWN} and fold(lists[0]) != UNKNOWN:
        raise InputError(f"unknown {field} {lists[0]!r}: the gold gives none; name its metadata file with --metadata")
    key = _short if field in (GENRE, VARIETY) else fold
    alike: dict[str, list[str]] = {}
    for name in known:
        alike.setdefault(key(name), []).append(name)
    # A value may itself hold a comma.
    names = [name for each in lists for name in ([each] if key(each) in alike else listed(each))]
    return sorted({each for name in names for each in alike.get(key(name)) or [spelled(name, sorted(known), field)]})


def _wanted_values(conditions: Iterable[str], fields: Fields) -> dict[str, list[str]]:
    """Conditions on one field add to its values."""
    given: dict[str, list[str]] = {}
    for condition in conditions:
        name, _, values = condition.partition("=")
        given.setdefault(fields.named(name), []).append(values)
    return {field: _as_in_gold(given[field], fields, field) for field in sorted(given)}


def _matching(heads: list[Head], conditions: Iterable[tuple[str, list[str]]]) -> list[int]:
    """The documents that have one of the values of each field."""
    fields, numbers = Fields(heads), list(range(len(heads)))
    for field, values in conditions:
        if wanted := set(values):
            own = fields.values(field)
            numbers = [number for number in numbers if not wanted.isdisjoint(own[number])]
    return numbers


def _listed_ids(path: str, heads: list[Head]) -> set[str]:
    known = {head.id.casefold(): head.id for head in heads} | {head.id: head.id for head in heads}
    ids = set()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        names = [line] if line in known else re.findall(r"[^\s,;\"]+", line)
        for name in names:
            if not (found := known.get(name) or known.get(name.casefold())):
                raise InputError(f"the gold has no document {name!r}", path, number)
            ids.add(found)
    return ids


def selected_documents(alignment: Alignment, scenario: Scenario, settings: Settings) -> Alignment:
    if not (scenario.genres or scenario.varieties or scenario.where or scenario.documents):
        return alignment
    heads = alignment.texts.heads
    ids = _wanted_ids(alignment, scenario, settings)
    conditions = [(GENRE, scenario.genres), (VARIETY, scenario.varieties), *scenario.where.items()]
    numbers = ints(number for number in _matching(heads, conditions) if heads[number].id in ids)
    if not len(numbers):
        raise InputError("no document of the gold has the genre, variety, fields and ID that are asked for")
    return _only_documents(alignment, numbers)


def _wanted_ids(alignment: Alignment, scenario: Scenario, settings: Settings) -> set[str]:
    heads = alignment.texts.heads
    if not scenario.documents:
        return {head.id for head in heads}
    if not scenario.documents.startswith(RUN):
        return _listed_ids(settings.documents or "", heads)
    if not alignment.header.gold.divided:
        raise InputError("--documents run needs a gold with documents; cut this one to the sentences that the run has")
    return {head.id for head in heads if head.in_run}


def _only_documents(alignment: Alignment, numbers: Ints) -> Alignment:
    heads = alignment.texts.heads
    chosen = rearranged(alignment.texts, Pieces.whole(alignment.texts, numbers), [heads[number] for number in numbers])
    gold, gold_rows = chosen.carry(alignment.gold)
    # The run's `alt` is a mark, not one of the gold's ALTs, and must not be renumbered with them.
    run, run_rows = chosen.carry(replace(alignment.run, alt=np.full(len(alignment.run), NO_ALT)))
    run = replace(run, alt=alignment.run.alt[run_rows])
    links = alignment.links.among(gold_rows, run_rows)
    dropped = {head.id for head in heads} - {head.id for head in chosen.texts.heads}
    anomalies = [anomaly for anomaly in alignment.anomalies if anomaly.document not in dropped]
    return Alignment(alignment.header, chosen.texts, gold, run, links, anomalies)
