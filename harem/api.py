"""What `import harem` offers."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from harem import formats
from harem.alignment import Alignment, Extraction
from harem.files import PathLike, write
from harem.formats import Input
from harem.header import STAGES
from harem.model import Document
from harem.pipeline import evaluated
from harem.result import Result
from harem.settings import gather

if TYPE_CHECKING:
    from harem.analysis.comparison import Comparison


def evaluate(
    gold: Input,
    run: Input | None = None,
    *,
    filter: PathLike | None = None,
    out: PathLike | None = None,
    intervals: bool = False,
    **settings: Any,
) -> Result:
    """Score a run against a gold, each a path or a list of documents.

    The settings are those of the command line, with `_` for `-`; `filter` is a scenario file. With `out`, the
    stage files and reports go to that folder. With `intervals`, each measure gets its bootstrap intervals.
    """
    options = gather(filter, **settings)
    steps: list[Extraction | Alignment] | None = [] if out else None
    alignment, result = evaluated(gold, run, options, steps)
    if out and steps:  # only now, so that bad input leaves nothing behind
        from pathlib import Path

        from harem import stagefile, workspace
        from harem.report import individual, write_report

        scenario = Path(out, workspace.scenario_name(options, filter))
        workspace.forget_stamps(Path(out))
        for step in steps:
            folder = scenario if step.header.has_reached("filter") else Path(out)
            write(folder / STAGES[step.header.stage], stagefile.encode(step))
        write(scenario / STAGES["score"], result.json())
        write_report(individual.page(alignment, result), scenario / "report.html", scenario / "report.pdf")
    if intervals:
        from harem.analysis.statistics import with_intervals

        return with_intervals(result, alignment)
    return result


def read(path: PathLike, **settings: Any) -> list[Document]:
    """The documents of a file or folder in any format."""
    return formats.read_gold(path, gather(**settings)).documents()


def compare(
    gold: Input, runs: Sequence[PathLike] | Mapping[str, Input], *, filter: PathLike | None = None, **settings: Any
) -> "Comparison":
    """Rank runs, given as paths or by name, with intervals and paired tests."""
    from harem.analysis.comparison import Entry, campaign, named

    entries = [Entry(name, run) for name, run in runs.items()] if isinstance(runs, Mapping) else named(runs)
    return campaign(gold, entries, {"": gather(filter, **settings)})[0]


def tag(gold: Input, tagger: Callable[[str], Any], **settings: Any) -> list[Document]:
    """Run a function from text to entities over the gold's text; the documents are a run for `evaluate`.

    It may return entities, `(start, end, label)` triples, a spaCy `Doc`, what a transformers pipeline
    returns, or a language model's answer as a string.
    """
    from harem.tagging.function import tag_with

    options = gather(**settings)
    return tag_with(formats.read_gold(gold, options), tagger, options)
