"""Reports and comparisons, on Second HAREM"""

import shutil
import subprocess
from itertools import product

from bench.timing import BIN, DATA, GOLD2, HAREM, LXML, ROOT, RUN2, seconds, times_baseline

SCENARIOS = [
    "*",
    "*()",
    "PESSOA:LOCAL:ORGANIZACAO:TEMPO:VALOR",
    "LOCAL(FISICO{*};HUMANO{*})",
    "PESSOA(*):ORGANIZACAO(*)",
]


def measure(folder):
    make = ["make", "-C", folder, "-f", ROOT / "Makefile", "evaluate", f"BIN={BIN}/", f"GOLD={GOLD2}", f"RUN={RUN2}"]

    def from_nothing():
        shutil.rmtree(folder / "reports", ignore_errors=True)
        subprocess.run(make, check=True, capture_output=True)

    yield times_baseline("make evaluate, with both reports", *seconds(from_nothing, LXML), "lxml", 30)
    yield times_baseline("make evaluate again", *seconds(make, LXML), "lxml")
    filters = []
    for number, (categories, alt) in enumerate(product(SCENARIOS, ("weighted", "relaxed", "best"))):
        (path := folder / f"{number}.toml").write_text(f'categories = "{categories}"\nalt = "{alt}"\n')
        filters += ["--filter", path]
    runs = [DATA / f"harem2/local-grammar-{number}.xml" for number in range(1, 6)]
    yield times_baseline(
        "compare the 5 local grammars in 15 scenarios",
        *seconds([HAREM, "compare", GOLD2, *runs, *filters], LXML, turns=3),
        "lxml",
        100,
    )
