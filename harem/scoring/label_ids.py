"""Labels that are only numbers, as in doccano's old exports or from a model that was saved without its names."""

import re

from harem.base.errors import InputError
from harem.scoring.alignment import Alignment
from harem.scoring.labels import in_use

_ID = re.compile(r"(?:LABEL_)?\d+", re.I)


def refuse_label_ids(alignment: Alignment) -> None:
    """Against a side that does not use them, they can only score 0."""
    gold, run = (
        {label[0].upper() for labels in in_use(entities, entities.label) for label in labels}
        for entities in (alignment.gold, alignment.run)
    )
    if not gold or not run or gold & run:
        return
    with_ids = [(side, names) for side, names in (("gold", gold), ("run", run)) if all(map(_ID.fullmatch, names))]
    if not with_ids or all(map(str.isdigit, gold | run)) or all(name.startswith("LABEL_") for name in gold | run):
        return
    side, names = with_ids[0]
    raise InputError(
        f"the {side}'s labels are IDs, such as {min(names)}, which the other side does not use; name them with "
        "--names, or give --mapping, which `harem draft-mapping GOLD RUN -o mapping.toml` drafts"
    )
