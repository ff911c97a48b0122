"""One stage, from the file of the stage before it to its own."""

from harem.scoring.alignment import Alignment, Extraction
from harem.scoring.judges import after_judge
from harem.scoring.result import Result
from harem.scoring.stagefile.envelope import Envelope
from harem.scoring.stagefile.reading import decode
from harem.scoring.stagefile.writing import encode
from harem.scoring.stages.align import align
from harem.scoring.stages.filter import filter
from harem.scoring.stages.identify import identify
from harem.scoring.stages.score import score
from harem.settings.declared import Settings


def run_stage(name: str, opened: Envelope, settings: Settings) -> bytes:
    done = one_stage(name, decode(opened), settings)
    return done.json() if isinstance(done, Result) else encode(done)


def one_stage(name: str, step: Extraction | Alignment, settings: Settings) -> Alignment | Result:
    """What one stage makes of the output of the stage before it."""
    if isinstance(step, Extraction):
        return align(step)
    if name == "identify":
        return identify(step)
    if name == "filter":
        return filter(step, settings)
    if name == "score":
        return score(step, settings)
    return after_judge(name, step)
