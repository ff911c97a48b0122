"""One file for each stage of the pipeline. Each is a pure function, in the order of `header.STAGES`."""

from importlib import import_module
from typing import Any

from harem.header import Header
from harem.settings import Settings


def idle(stage: str, header: Header) -> bool:
    """Whether a judge has nothing to judge, and passes its input on."""
    if stage == "map":
        return not (header.rules.mapping and header.rules.mapping.compares)
    return stage in ("morphology", "relations") and stage not in header.rules.judges


def apply(stage: str, data: Any, settings: Settings) -> Any:
    """Run one stage after the first. Its code is loaded only if it has work to do."""
    if idle(stage, data.header):
        return data.after(stage)
    function = getattr(import_module(f"harem.stages.{stage}"), stage)
    return function(data, settings) if stage in ("filter", "score") else function(data)
