"""Which of an entity's strings is its label, where it has several."""

import re
from collections.abc import Sequence
from functools import lru_cache

from harem.formats.json.keys import KEYS, Fields, Keys
from harem.formats.layers.names import side_of
from harem.formats.plausibility.standoff import Standoff, squeezed
from harem.model.documents import Document, labels_of

_OF_A_LABEL = re.compile(
    r".*(?:labels?|type|tag|class|category|group|ner)(?:_(?:gold|true|pred\w*))?|"
    r"(?:y_)?(?:gold|true|(?:ground_?)?truth|expected|actual|pred|predicted|prediction)"
)


def with_label_of_side(fields: Fields, keys: Keys, role: str) -> Fields:
    """`predicted_label` in a run, or `gold_label` in a gold, outweighs `label`; but not a key that the user names.

    >>> with_label_of_side({"label": "PER", "prediction": "ORG"}, KEYS, "run")
    {'labels': 'ORG'}
    """
    if keys["label"] != KEYS["label"]:
        return fields
    for key, value in fields.items():
        if _side_of_label(key) == role and isinstance(value, str | list | None):
            rest = {name: own for name, own in fields.items() if name not in (key, "label")}
            return rest | {"labels": value or "O"}  # a side that has no label here has no entity here
    return fields


@lru_cache(1 << 10)
def _side_of_label(key: str) -> str:
    return side_of(key) if _OF_A_LABEL.fullmatch(key) else ""


def words_and_label(first: str, second: str, selected: str, text: str) -> tuple[str, str] | None:
    """The words are what the offsets select or, if those count otherwise, the only string that the text has."""
    orders = [(first, second), (second, first)]
    if first == selected or second == selected:
        return orders[0] if first == selected else orders[1]
    fitting = [order for order in orders if squeezed(order[0]) == squeezed(selected)]
    fitting = fitting or [order for order in orders if order[0] and order[0] in text]
    return fitting[0] if len(fitting) == 1 else None


def tell_words_from_labels(standoffs: Sequence[Standoff]) -> None:
    """Where most entities with two strings have their words in the label's place, the other string is the label.

    All go the same way, since a label such as `person` may by chance be in the text too.
    """
    doubtful = [(each, row, *pair) for each in standoffs for row, pair in each.two_strings.items()]
    swapped = 0
    for each, row, label, other in doubtful:
        text, entity = each.document.text, each.document.entities[row]
        swapped += words_and_label(other, label, text[entity.start : entity.end], text) == (label, other)
    if 2 * swapped <= len(doubtful):
        return
    for each, row, words, label in doubtful:
        each.document.entities[row].labels = labels_of(label)
        if words and each.quotes.get(row, label) == label:
            each.quotes[row], each.firm = words, False


def labels_are_words(documents: Sequence[Document], fewest: int = 2) -> bool:
    """`(start, end, words)` looks like a labelled triple until many are seen."""
    seen = set()
    for document in documents:
        for entity in document.entities:
            words = document.text[entity.start : entity.end]
            if entity.labels != ((words,),):
                return False
            seen.add(words)
    return len(seen) >= fewest
