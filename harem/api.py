"""What `import harem` offers."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from harem.base.errors import InputError
from harem.base.files import PathLike
from harem.base.names import spelled
from harem.explain.comparison import Comparison, Entry, campaign, named
from harem.explain.statistics import with_intervals
from harem.formats import reading
from harem.formats.dialect import Target
from harem.formats.reading import Input
from harem.formats.writing import format_for, write_documents
from harem.model.documents import Alt, Document, Entity
from harem.scoring.pipeline import Step, evaluated
from harem.scoring.result import Result
from harem.scoring.scores import Score
from harem.scoring.tags import score_tags
from harem.settings.declared import SCHEMES, gather
from harem.tagging.pipelines import whole_text

__all__ = [
    "Alt",
    "Document",
    "Entity",
    "InputError",
    "Result",
    "Score",
    "compare",
    "evaluate",
    "read",
    "score_tags",
    "tag",
    "whole_text",
    "write",
]


def evaluate(
    gold: Input,
    run: Input | None = None,
    *,
    filter: PathLike | None = None,
    out: PathLike | None = None,
    intervals: bool = False,
    **settings: Any,
) -> Result:
    """Score a run against a gold, each a path, a Dataset, or a list of documents, dictionaries or spaCy's Docs.

    The settings are those of the command line, with `_` for `-`; `filter` is a scenario file. With `out`, the
    stage files and reports go to that folder. With `intervals`, each measure gets its bootstrap intervals.
    """
    options = gather(filter, **settings)
    steps: list[Step] = []
    alignment, result = evaluated(gold, run, options, steps.append) if out else evaluated(gold, run, options)
    if out:  # only now, so that bad input leaves nothing behind
        from harem.workspace.evaluation import write_evaluation  # it brings the reports

        write_evaluation(Path(out), options, filter, steps, alignment, result)
    return with_intervals(result, alignment) if intervals else result


def read(path: Input, **settings: Any) -> list[Document]:
    """The documents of a file or folder in any format, or of whatever else `evaluate` takes."""
    return reading.read_gold(path, gather(**settings)).documents()


def write(
    documents: Input, path: PathLike, *, to: str | None = None, scheme: str = "IOB2", types: bool = False
) -> None:
    """Save documents, or whatever else `evaluate` takes, in the format `to`, or else in that of the path's extension.

    `scheme` and `types` are for columns. A warning says what the format cannot hold.
    """
    format, collection = format_for(to, path), reading.read_gold(documents, gather())
    target = Target(format, spelled(scheme, SCHEMES, "scheme"), collection.source.tokenised)
    if losses := write_documents(collection.documents(), path, target, types):
        lost = "; ".join(f"{what} ({count:,})" for what, count in losses.items())
        warnings.warn(f"the format {format} cannot hold: {lost}", stacklevel=2)


def compare(
    gold: Input, runs: Sequence[PathLike] | Mapping[str, Input], *, filter: PathLike | None = None, **settings: Any
) -> Comparison:
    """Rank runs, given as paths or by name, with intervals and paired tests."""
    entries = [Entry(name, run) for name, run in runs.items()] if isinstance(runs, Mapping) else named(runs)
    return campaign(gold, entries, {"": gather(filter, **settings)})[0]


def tag(gold: Input, tagger: Callable[[str], Any], **settings: Any) -> list[Document]:
    """Run a function from text to entities over the gold's text; the documents are a run for `evaluate`.

    It may return `(start, end, label)` triples, the documents or spans of spaCy, Stanza, Flair or Presidio,
    tagged tokens, or a language model's answer as a string; what is not understood is refused. A transformers
    pipeline is given long texts in windows, unless it is hidden inside another function.
    """
    from harem.tagging.function import tag_with

    options = gather(**settings)
    return tag_with(reading.read_gold(gold, options), tagger, options)
