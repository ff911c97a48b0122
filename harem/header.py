"""What travels down the pipeline beside the documents: where they came from, and how they are scored."""

from msgspec import Struct

from harem import __version__
from harem.contests import Contest
from harem.scenario import Scenario

STAGES = {
    "extract": "1-extracted.jsonl",
    "align": "2-aligned.jsonl",
    "identify": "3-identified.jsonl",
    "filter": "4-filtered.jsonl",
    "semantics": "5-semantics.jsonl",
    "morphology": "6-morphology.jsonl",
    "relations": "7-relations.jsonl",
    "map": "8-mapped.jsonl",
    "choose": "9-chosen.jsonl",
    "score": "scores.json",
}
"""The stages in order, with the file that each writes."""


class Source(Struct, frozen=True):
    """A gold or a run, as it was read."""

    name: str
    format: str = "documents"
    checksum: str = ""
    contest: str = "exact"
    """The contest that a gold in this format is scored by, unless another is asked for."""
    named: bool = False
    """Whether its documents have IDs."""
    divided: bool = False
    """Whether it has documents at all. If not, its lines stand in for them."""
    tokenised: bool = False
    """Whether its text is tokens joined by spaces, a sentence to a line."""
    scheme: str = ""


class Header(Struct, frozen=True, kw_only=True):
    stage: str
    gold: Source
    run: Source
    contest: Contest
    settings: dict[str, str] = {}
    """The settings of the extract stage that bear on the scores."""
    metadata: str = ""
    """The checksum of the genres and varieties."""
    scenario: Scenario | None = None

    def has_reached(self, stage: str) -> bool:
        return list(STAGES).index(self.stage) >= list(STAGES).index(stage)

    @property
    def rules(self) -> Scenario:
        """The scenario, for the stages from the filter on."""
        assert self.scenario is not None
        return self.scenario

    def signature(self) -> str:
        """Everything that decides a score, apart from the run."""
        parts = {"contest": self.contest.name, **self.rules.signature(self.contest), **self.settings}
        if self.rules.genres or self.rules.varieties:
            parts["metadata"] = self.metadata[:8]
        parts |= {"gold": self.gold.checksum[:8], "version": __version__}
        return "|".join(f"{key}:{value}" for key, value in parts.items())
