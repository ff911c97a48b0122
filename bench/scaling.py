"""Awkward shapes, each beside a tenth of itself: time and memory should grow no faster than the input"""

import json
import random

from bench import corpora
from bench.timing import GOLD2, HAREM, RUN2, megabytes, seconds, times_baseline

WORDS = sorted(
    {word for sentence in corpora.sentences(corpora.SOURCES["dense"]) for word, _ in sentence if word.isalpha()}
)


def _lines(documents):
    return "".join(json.dumps(each) + "\n" for each in documents)


def _document(words, every, size=1, **more):
    starts = [0]
    for word in words:
        starts.append(starts[-1] + len(word) + 1)
    return {
        "text": " ".join(words),
        "spans": [
            [starts[n], starts[n + size] - 1, "AB"[n % 3 % 2]]
            for n in range(more.pop("first", 0), len(words) - size, every)
        ],
        **more,
    }


def small_documents(scale, chance):
    texts = [chance.choices(WORDS, k=12) for _ in range(10_000 * scale)]
    return (_lines(_document(words, every, id=n) for n, words in enumerate(texts)) for every in (4, 3))


def small_documents_shuffled_and_changed(scale, chance):
    texts = [chance.choices(WORDS, k=12) for _ in range(10_000 * scale)]
    return _lines(_document(words, 4) for words in texts), _lines(
        _document([*words[:-1], "x"], 3) for words in chance.sample(texts, len(texts))
    )


def every_token_tagged(scale, chance):
    words = chance.choices(WORDS, k=100_000 * scale)
    return _lines([_document(words, 10, 3)]), _lines([_document(words, 1)])


def a_chain_of_overlaps(scale, chance):
    words = chance.choices(WORDS, k=50_000 * scale)
    return _lines([_document(words, 2, 2)]), _lines([_document(words, 2, 2, first=1)])


def nesting_30_deep(scale, chance):
    groups = [chance.choices(WORDS, k=31) for _ in range(200 * scale)]
    return (
        "\n".join("".join(f"<{tag}>{word} " for word in words[:30]) + "x" + f"</{tag}> y" * 30 for words in groups)
        for tag in "AB"
    )


def unrelated_texts(scale, chance):
    shared = _document(chance.choices(WORDS, k=20), 4, id="same")
    return (_lines([shared, _document(chance.choices(WORDS, k=100_000 * scale), 10, id="other")]) for _ in "gr")


def second_harem_repeated(scale, chance):
    return corpora.repeated_collection(GOLD2, scale), corpora.repeated_collection(RUN2, scale)


SHAPES = [
    second_harem_repeated,
    small_documents,
    small_documents_shuffled_and_changed,
    every_token_tagged,
    a_chain_of_overlaps,
    nesting_30_deep,
    unrelated_texts,
]


def written(folder, shape, scale):
    paths = [folder / f"{side}{scale}" for side in ("gold", "run")]
    for path, text in zip(paths, shape(scale, random.Random(1)), strict=True):
        path.write_text(text)
    return paths


def measure(folder):
    for shape in SHAPES:
        large, small = ([HAREM, "evaluate", *written(folder, shape, scale), "--json"] for scale in (10, 1))
        what, ours, baseline, figure, target = times_baseline(
            shape.__name__.replace("_", " "), *seconds(large, small, turns=2), "a tenth", 12
        )
        yield (
            f"{what}, {large[2].stat().st_size / 1e6:.0f} MB",
            f"{ours}, {megabytes(large):.0f} MB",
            f"{baseline}, {megabytes(small):.0f} MB",
            figure,
            target,
        )
