"""What travels down the pipeline beside the documents: where they came from, and how they are scored."""

from msgspec import Struct

from harem.base import version
from harem.model.source import Account, Source
from harem.settings.contests import Contest
from harem.settings.scenario import Scenario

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
MAY_IDLE = ("morphology", "relations", "map")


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

    def idles(self, stage: str) -> bool:
        """Whether a judge has nothing to judge, and passes its input on."""
        if stage == "map":
            return not self.rules.compares_by_mapping
        return stage in MAY_IDLE and stage not in self.rules.judges

    @property
    def rules(self) -> Scenario:
        """The scenario, for the stages from the filter on."""
        assert self.scenario is not None
        return self.scenario

    def inputs(self) -> dict[str, Account]:
        sides = {"gold": self.gold.account, "run": self.run.account}
        return {side: account for side, account in sides.items() if account}

    def signature(self) -> str:
        """Everything that decides a score, apart from the run."""
        parts = {"contest": self.contest.name, **self.rules.signature(self.contest), **self.settings}
        if self.gold.contested:
            parts["layer"] = self.gold.layer
        if self.rules.genres or self.rules.varieties:
            parts["metadata"] = self.metadata[:8]
        parts |= {"gold": self.gold.checksum[:8], "version": version.VERSION}
        return "|".join(f"{key}:{value}" for key, value in parts.items())
