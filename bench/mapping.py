"""A mapping of twenty aliases, over a million tokens"""

from itertools import cycle

from bench import corpora
from bench.timing import HAREM, seconds, times_baseline

EXTRAS = ["", "open_left = true", "open_right = true", "open_left = true\nopen_right = true", "strictness = 1"]


def measure(folder):
    for kind in "sparse", "dense":
        words, gold, run = corpora.pair(kind, 1_000_000)
        run = [[tag if tag == "O" else f"{tag}x" for tag in sentence] for sentence in run]
        command = [
            HAREM,
            "evaluate",
            *(corpora.written(folder / name, words, tags) for name, tags in (("gold", gold), ("run", run))),
        ]
        names = sorted({tag[2:] for sentence in gold for tag in sentence} - {""})
        aliases = []
        for number, name, extra in zip(range(20), cycle(names), cycle(EXTRAS)):
            sequence = [name, names[number // 5]] if "strictness" in extra else [name]
            aliases.append(f'[[alias]]\ngold = {sequence}\nrun = ["{name}x"]\n{extra}\n')
        (mapping := folder / "mapping.toml").write_text("\n".join(aliases))
        yield times_baseline(
            f"evaluate --mapping, {kind}", *seconds([*command, "--mapping", mapping], command, turns=3), "without", 2
        )
