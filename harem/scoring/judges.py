"""The stages between the filter and the score, in their order."""

from collections.abc import Callable

from harem.scoring.alignment import Alignment
from harem.scoring.stages.choose import choose
from harem.scoring.stages.map import map
from harem.scoring.stages.morphology import morphology
from harem.scoring.stages.relations import relations
from harem.scoring.stages.semantics import semantics

JUDGES: dict[str, Callable[[Alignment], Alignment]] = {
    "semantics": semantics,
    "morphology": morphology,
    "relations": relations,
    "map": map,
    "choose": choose,
}


def after_judge(name: str, alignment: Alignment) -> Alignment:
    return alignment.after(name) if alignment.header.idles(name) else JUDGES[name](alignment)
