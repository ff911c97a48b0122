"""`python -m bench [NAME...]` prints each figure beside its baseline and target, as Markdown."""

import compileall
import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from bench.timing import DATA, ROOT
from harem.base.tables import Table, as_markdown

USUAL = ("contest", "tags", "reports", "mapping", "history", "audit", "tuning", "scaling")
SLOW = ("dialects", "growth", "limits", "chunkers")

names = sys.argv[1:] or USUAL
if not DATA.is_dir():
    sys.exit(
        f"The benchmarks need the reference data; set HAREM_REFERENCE to the folder that holds data/ ({DATA} "
        "is not there)."
    )
if unknown := set(names) - {*USUAL, *SLOW}:
    sys.exit(f"Unknown: {', '.join(unknown)}. The benchmarks are: {', '.join((*USUAL, *SLOW))}")
compileall.compile_dir(ROOT / "harem", quiet=1)  # as pip has done for the rivals
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
for name in names:
    module = import_module(f"bench.{name}")
    with tempfile.TemporaryDirectory() as folder:
        rows = list(module.measure(Path(folder)))
    print(
        as_markdown(Table(module.__doc__.split("\n")[0], ("What", "harem", "Baseline", "Figure", "Target"), rows)),
        end="\n\n",
        flush=True,
    )
