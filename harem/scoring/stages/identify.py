"""Give every link its verdict and its weight."""

import numpy as np
from msgspec.structs import replace

from harem.scoring.alignment import CORRECT, EXCESS, SHORTAGE, Alignment


def identify(alignment: Alignment) -> Alignment:
    links = alignment.links
    gold_size, run_size = alignment.gold.size[links.gold], alignment.run.size[links.run]
    either = gold_size + run_size - links.shared
    same = links.shared == either
    verdict = np.where(run_size >= gold_size, np.int8(EXCESS), np.int8(SHORTAGE))
    verdict[same] = CORRECT
    weight = links.shared / (2 * np.maximum(either, 1))  # entities with no word have none in either
    weight[same] = 1
    return alignment.after("identify", links=replace(links, verdict=verdict, weight=weight))
