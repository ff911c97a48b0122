"""Writing an evaluation's files in one go, just as `make` would leave them."""

from pathlib import Path

from harem.base.files import PathLike, write
from harem.report import individual, write_report
from harem.scoring.alignment import Alignment
from harem.scoring.header import STAGES
from harem.scoring.pipeline import Step
from harem.scoring.result import Result
from harem.scoring.stagefile.writing import encode
from harem.settings.declared import Settings
from harem.workspace.jobs import REPORTS, forget_stamps, scenario_name
from harem.workspace.locking import locked


def write_evaluation(
    folder: Path, settings: Settings, filter: PathLike | None, steps: list[Step], chosen: Alignment, result: Result
) -> None:
    scenario = scenario_name(settings, filter)
    with locked(folder):
        forget_stamps(folder)
        for step in steps:
            own = folder / scenario if step.header.has_reached("filter") else folder
            write(own / STAGES[step.header.stage], encode(step))
        write(folder / scenario / STAGES["score"], result.json())
        write_report(individual.page(chosen, result), *(folder / scenario / name for name in REPORTS))
