"""The rows of a result: by a field of the documents, by category, and by what a training set has seen."""

from collections import defaultdict

from harem.base.arrays import Ints, ints
from harem.base.names import fold, unspaced
from harem.model.collection import Entities, Texts
from harem.scoring.alignment import Alignment
from harem.scoring.fields import Values
from harem.scoring.measures.registry import measures_of, tallies
from harem.scoring.measures.relations import RELATIONS
from harem.scoring.scores import Breakdown, Measures
from harem.scoring.stages.score_categories import by_category
from harem.scoring.tally import ALL, Tally, Units
from harem.settings.declared import Settings


def scores_of(found: dict[str, Tally], units: Ints | slice = ALL) -> Measures:
    return {measure: tally.score(units) for measure, tally in found.items()}


def document_rows(by_document: dict[str, Tally], values: Values) -> Breakdown:
    """A row for each value that some documents have, however it is spelled."""
    alike = defaultdict(list)
    for number, own in enumerate(values):
        alike[own].append(number)
    spellings: dict[str, str] = {}
    documents: dict[str, list[int]] = {}
    for own, numbers in alike.items():
        for key, name in {fold(name): name for name in own}.items():
            spellings.setdefault(key, name)
            documents.setdefault(key, []).extend(numbers)
    keys = sorted(documents, key=_numbers_by_size)
    return {spellings[key]: scores_of(by_document, ints(sorted(documents[key]))) for key in keys}


def _numbers_by_size(name: str) -> tuple[bool, int, str]:
    return not name.isdigit(), len(name) if name.isdigit() else 0, name


def category_rows(alignment: Alignment) -> Breakdown:
    header = alignment.header
    measures = [measure for measure in measures_of(header) if measure.rows_by == "category"]
    judges_attributes = not {"morphology", "time"}.isdisjoint(header.rules.judges)
    if not (judges_attributes or len(alignment.gold.times)):
        alignment = alignment.condensed()
    return {name: scores_of(tallies(part, measures)) for name, part in by_category(alignment)}


def training_rows(alignment: Alignment, settings: Settings) -> Breakdown:
    """An entity is seen if its text, in any case and spacing, is that of an entity in the training set."""
    from harem.formats.reading import read_training  # the stage programs start faster without the readers

    training = read_training(settings)
    seen = set(_forms(training.texts, training.entities))
    gold, run = (ints(form not in seen for form in _forms(alignment.texts, side)) for _, side in alignment.sides())
    measures = [measure for measure in measures_of(alignment.header) if measure is not RELATIONS]
    found = tallies(alignment, measures, Units(gold, run, 2))
    return {"seen": scores_of(found, ints([0])), "unseen": scores_of(found, ints([1]))}


def _forms(texts: Texts, entities: Entities) -> list[str]:
    spans = zip(entities.start.tolist(), entities.end.tolist(), strict=True)
    return [fold(unspaced(texts.text[start:end])) for start, end in spans]
