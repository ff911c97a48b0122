"""The stages in their order, and running them in one process."""

from collections.abc import Callable

from msgspec.structs import replace

from harem.formats.reading import Input, read_pair
from harem.scoring.alignment import Alignment, Extraction
from harem.scoring.judges import JUDGES, after_judge
from harem.scoring.result import Result
from harem.scoring.stages.align import align
from harem.scoring.stages.extract import extract
from harem.scoring.stages.filter import filter
from harem.scoring.stages.identify import identify
from harem.scoring.stages.score import score
from harem.settings.declared import Settings

Step = Extraction | Alignment
Keep = Callable[[Step], None]
"""It is given what each stage makes, for whoever wants the stage files."""


def _discard(step: Step) -> None:
    pass


def evaluated(gold: Input, run: Input | None, settings: Settings, keep: Keep = _discard) -> tuple[Alignment, Result]:
    """Through all the stages."""
    chosen = judged(aligned(extracted(gold, run, settings), keep), settings, keep)
    return chosen, score(chosen, settings)


def extracted(gold: Input, run: Input | None, settings: Settings) -> Extraction:
    return extract(*read_pair(gold, run, settings), settings)


def aligned(extraction: Extraction, keep: Keep = _discard) -> Alignment:
    """Through the stages that no scenario changes."""
    keep(extraction)
    alignment = align(extraction)
    keep(alignment)
    alignment = identify(alignment)
    keep(alignment)
    return alignment


def judged(alignment: Alignment, settings: Settings, keep: Keep = _discard, relations: bool = True) -> Alignment:
    """Through the stages from the filter to the choice of readings. Relations are slow, and can be done without."""
    alignment = filter(alignment, settings)
    keep(alignment)
    if not relations:
        scenario = alignment.header.rules
        alignment = alignment.under(replace(scenario, judges=[each for each in scenario.judges if each != "relations"]))
    for name in JUDGES:
        alignment = after_judge(name, alignment)
        keep(alignment)
    return alignment
