"""Stronger chunkers on CoNLL-2000, NP chunks, with 20 splits: F on the test set. This takes a quarter of an hour"""

import json
import subprocess

from bench.timing import verdict
from bench.tuning import TUNE

SCHEMES = ("O+C", "IOB1", "IOB2", "IOE1", "IOE2")


def measure(folder):
    for kind, suffix in ("trigram", ":pos"), ("crf", ""):
        chunkers = [f"--chunker={kind}:{scheme}{suffix}" for scheme in SCHEMES]
        figures = json.loads(subprocess.check_output([*TUNE, "--splits", "20", *chunkers]))["test"]
        for name, own in list(figures.items())[2:]:
            before, after = 100 * own["before"], 100 * own["after"]
            target = verdict(after, at_least=94.4) if name == "crf:O+C" else ""
            yield (
                name.replace("vote", f"the vote of those {len(SCHEMES)}"),
                f"{after:.2f}",
                f"no splits {before:.2f}",
                f"{after - before:+.2f}",
                target,
            )
