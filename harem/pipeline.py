"""The stages in one process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from harem import formats
from harem.alignment import Alignment, Extraction
from harem.formats import Input
from harem.header import STAGES
from harem.result import Result
from harem.settings import Settings
from harem.stages import apply
from harem.stages.extract import extract
from harem.stages.score import score

_ALIGNING, _JUDGING = list(STAGES)[1:3], list(STAGES)[3:-1]


def evaluated(
    gold: Input, run: Input | None, settings: Settings, steps: list[Extraction | Alignment] | None = None
) -> tuple[Alignment, Result]:
    """Through all the stages. What each gives is added to `steps`, if that is a list."""
    with without_collector():
        chosen = judged(aligned(extracted(gold, run, settings), steps), settings, steps)
        return chosen, score(chosen, settings)


def extracted(gold: Input, run: Input | None, settings: Settings) -> Extraction:
    return extract(*formats.read_pair(gold, run, settings), settings)


def aligned(extraction: Extraction, steps: list[Extraction | Alignment] | None = None) -> Alignment:
    """Through the stages that no scenario changes."""
    if steps is not None:
        steps.append(extraction)
    return _through(_ALIGNING, extraction, Settings(), steps)


def judged(
    alignment: Alignment, settings: Settings, steps: list[Extraction | Alignment] | None = None, relations: bool = True
) -> Alignment:
    """Through the stages from the filter to the choice of readings. Relations are slow, and can be done without."""
    alignment = _through(_JUDGING[:1], alignment, settings, steps)
    if not relations:
        scenario = alignment.header.rules
        alignment = alignment.under(replace(scenario, judges=[each for each in scenario.judges if each != "relations"]))
    return _through(_JUDGING[1:], alignment, settings, steps)


def _through(stages: list[str], data: Any, settings: Settings, steps: list[Any] | None) -> Alignment:
    for stage in stages:
        data = apply(stage, data, settings)
        if steps is not None:
            steps.append(data)
    return data


@contextmanager
def without_collector() -> Iterator[None]:
    """Reading makes many objects and no cycles, and the collector would walk them over and over."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
