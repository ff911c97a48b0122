"""Timing processes and calls. A time is the least of several turns, and rivals take their turns alternately."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("HAREM_REFERENCE", ROOT / "../shared")).resolve() / "data"
BIN = Path(sys.executable).parent
HAREM = BIN / "harem"
GOLD2, RUN2 = DATA / "harem2/CDSegundoHAREMReRelEM.xml", DATA / "harem2/generated.xml"
LXML = [sys.executable, "-c", "import sys; from lxml import etree; [etree.parse(f) for f in sys.argv[1:]]", GOLD2, RUN2]


def seconds(*tasks, turns=5):
    """A task is a function, or a command as a list."""
    best = [float("inf")] * len(tasks)
    for _ in range(turns):
        for number, task in enumerate(tasks):
            start = time.perf_counter()
            task() if callable(task) else subprocess.run(
                task, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            best[number] = min(best[number], time.perf_counter() - start)
    return best


def cost(command):
    """The seconds and peak megabytes of one turn; from a small parent, since a child's peak starts at its parent's."""
    probe = (
        "import os, subprocess as s, sys, time; start = time.perf_counter(); "
        "_, status, used = os.wait4(s.Popen(sys.argv[1:], stdout=-3, stderr=-3).pid, 0); "
        "print(time.perf_counter() - start, used.ru_maxrss); sys.exit(bool(status))"
    )
    duration, size = map(float, subprocess.check_output([sys.executable, "-c", probe, *command]).split())
    return duration, size / (1 << 20 if sys.platform == "darwin" else 1024)


def megabytes(command):
    return cost(command)[1]


def shown(duration):
    return f"{1000 * duration:.3g} ms" if duration < 1 else f"{duration:.3g} s"


def verdict(figure, at_most=None, at_least=None, unit=""):
    if at_most is None and at_least is None:
        return ""
    met = figure <= at_most if at_most is not None else figure >= at_least
    return (f"≤ {at_most}{unit}" if at_most is not None else f"≥ {at_least}{unit}") + ("" if met else ", MISSED")


def times_baseline(what, ours, baseline, name, at_most=None):
    return (
        what,
        shown(ours),
        f"{name} {shown(baseline)}",
        f"{ours / baseline:.2f} × its time",
        verdict(ours / baseline, at_most),
    )


def times_faster(what, ours, baseline, name, at_least=None):
    return (
        what,
        shown(ours),
        f"{name} {shown(baseline)}",
        f"{baseline / ours:.2f} × as fast",
        verdict(baseline / ours, at_least=at_least),
    )


def within(what, ours, limit):
    """A target in seconds, with the lxml process beside it as a measure of the machine."""
    return (*times_baseline(what, ours, seconds(LXML)[0], "lxml")[:4], verdict(ours, limit, unit=" s"))
