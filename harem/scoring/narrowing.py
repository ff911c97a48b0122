"""A collection by itself in a scenario, for writing it out."""

import numpy as np
from msgspec.structs import replace

from harem.model.collection import Collection
from harem.scoring.labels import Speller, in_use, inventory_of
from harem.scoring.stages.filter import checked, flattened, within
from harem.settings.contests import load_contest
from harem.settings.declared import Settings
from harem.settings.inventory import parse_scenario, paths_of


def in_scenario(collection: Collection, settings: Settings) -> Collection:
    """With only the scenario's categories, and flattened if that is asked for, just as the filter stage would."""
    if not (settings.categories or settings.flatten or settings.contest):
        return collection
    texts, entities = collection.texts, collection.entities
    labels = (label for each in in_use(entities, entities.label) for label in each)
    known = load_contest(settings.contest or collection.source.contest).inventory()
    inventory = inventory_of([*paths_of(known), *labels])
    entities = checked(entities, Speller(inventory))
    if settings.categories:
        entities = within(entities, parse_scenario(settings.categories, inventory))
    if settings.flatten:
        entities, texts = flattened(entities, texts)
    entities = replace(entities, label=entities.scored).take(np.flatnonzero(entities.kept))
    return replace(collection, texts=texts, entities=entities)
