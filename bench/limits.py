"""Input just under each limit, which must fit in 4 GB, and past it"""

import json
import math
import random
import subprocess

from bench.timing import HAREM, cost, seconds, shown, times_baseline, verdict
from harem.base import limits

MOST_MEGABYTES = 4096


def _spans(words, spans):
    """One document of words of five letters, with entities counted in those."""
    text = " ".join(f"w{n:04}"[-5:] for n in range(words))
    return json.dumps({"text": text, "spans": [[6 * a, 6 * b - 1, label] for a, b, label in spans]}) + "\n"


def all_overlapping(tangle, chance):
    """Every entity crosses the middle of the text, and hardly two pairs share the same."""
    size = int((tangle / 2) ** (1 / 3))
    for _ in "gr":
        starts, stops = chance.sample(range(size), size), chance.sample(range(size + 1, 2 * size + 1), size)
        yield _spans(2 * size, zip(starts, stops, chance.choices("ABC", k=size), strict=True))


def sliding_windows(tangle, chance):
    """One long band, in which each entity overlaps forty."""
    size = math.isqrt(tangle // 80)
    for length in 20, 21:
        yield _spans(size + 21, [(n, n + length, chance.choice("ABC")) for n in range(size)])


def deep_nests(pairs, chance):
    """As deep as is allowed."""
    depth = limits.NESTING - 1
    starts = range(0, pairs // depth**2 * (depth + 1), depth + 1)
    for _ in "gr":
        spans = [(start + n, start + depth, chance.choice("ABC")) for start in starts for n in range(depth)]
        yield _spans(starts.stop, spans)


def _related(size, type, closed):
    def entity(n):
        relation = f' COREL="e{(n + 1) % size}" TIPOREL="{type}"' if closed or n + 1 < size else ""
        return f'<EM ID="e{n}" CATEG="LOCAL"{relation}>w{n}</EM>'

    return [f'<colHAREM><DOC DOCID="d">{" ".join(map(entity, range(size)))}</DOC></colHAREM>'] * 2


def a_ring_of_identities(relations, chance):
    return _related(math.isqrt(relations), "ident", closed=True)


def a_line_of_inclusions(relations, chance):
    return _related(math.isqrt(relations), "inclui", closed=False)


SHAPES = {
    all_overlapping: limits.TANGLE,
    deep_nests: limits.OVERLAPS,
    sliding_windows: limits.TANGLE,
    a_ring_of_identities: limits.RELATIONS,
    a_line_of_inclusions: limits.RELATIONS,
}


def commands(folder, shape, size):
    paths = [folder / f"{side}{size}" for side in ("gold", "run")]
    for path, text in zip(paths, shape(size, random.Random(1)), strict=True):
        path.write_text(text, "latin-1")
    return {
        "evaluate": [HAREM, "evaluate", *paths, "--json"],
        "errors": [HAREM, "errors", *paths],
        "evaluate --out": [HAREM, "evaluate", *paths, "--out", folder / "out"],
    }


def _refused(command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert "limit" in done.stderr, done.stderr


def measure(folder):
    for shape, limit in SHAPES.items():
        what = shape.__name__.replace("_", " ")
        under = commands(folder, shape, limit)
        times = {}
        for name, command in under.items():
            times[name], peak = cost(command)
            target = verdict(peak, MOST_MEGABYTES, unit=" MB")
            yield f"{name}, {what} at the limit", shown(times[name]), "", f"{peak:.0f} MB", target
        past = commands(folder, shape, 10 * limit)["errors"]
        (refusal,) = seconds(lambda past=past: _refused(past), turns=1)
        yield times_baseline(f"refusing {what} at ten times the limit", refusal, times["errors"], "at the limit", 1)
