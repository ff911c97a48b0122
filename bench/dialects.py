"""A million tokens in each dialect, as gold and run, beside the same in plain columns"""

import json
import subprocess

from bench import corpora, dialects_of_corpora, dialects_of_pipelines, dialects_of_tools
from bench.timing import HAREM, seconds, times_baseline

TOKENS, AT_MOST = 1_000_000, 4
WRITERS = dialects_of_pipelines.WRITERS | dialects_of_corpora.WRITERS | dialects_of_tools.WRITERS


def _f(command):
    return json.loads(subprocess.check_output([*command, "--json"]))["measures"]["category"]["f"]


def measure(folder):
    words, gold, run = corpora.pair("sparse", TOKENS)

    def command(name, write):
        return [HAREM, "evaluate", *(write(folder / f"{name}-{n}", words, tags) for n, tags in enumerate((gold, run)))]

    plain = command("columns", corpora.written)
    expected = _f(plain)
    for name, write in WRITERS.items():
        own = command(name, write)
        assert abs(_f(own) - expected) < 1e-9, name
        yield times_baseline(name, *seconds(own, plain, turns=2), "columns", AT_MOST)
