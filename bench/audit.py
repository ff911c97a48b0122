"""The audit: ten folds beside NLTK's TnT on the same folds, and planted errors among the first 100 suspects"""

import time
from itertools import pairwise

import numpy as np
from nltk.tag import tnt

from bench.timing import DATA, HAREM, megabytes, seconds, times_baseline, times_faster, verdict, within
from harem.audit.cross_validation import Plan, cross_validated
from harem.audit.suspects import ranked
from harem.formats.tagged import Tagged

CORPORA = {"LIMA": "lima/corpus_fre.txt", "Sequoia": "ud/fr_sequoia*", "EWT": "ud/en_ewt*"}
SEED = 2027
"""The ranking's weights were chosen with seed 1."""


def _tnt(corpus):
    """Its accuracy and its time."""
    tokens = [(corpus.words[word], corpus.tags[tag]) for word, tag in zip(corpus.word, corpus.tag, strict=True)]
    sentences, right, start = [tokens[a:b] for a, b in pairwise(corpus.bounds)], 0, time.perf_counter()
    for fold in range(10):
        tagger = tnt.TnT(C=True)
        tagger.train([sentence for number, sentence in enumerate(sentences) if number % 10 != fold])
        for sentence in sentences[fold::10]:
            right += sum(a == b for a, b in zip(tagger.tag([word for word, _ in sentence]), sentence, strict=True))
    return right / len(tokens), time.perf_counter() - start


def _planted(corpus, plausible):
    random, true = np.random.default_rng(SEED), corpus.tag
    takes = {}
    for word, tag in sorted(set(zip(corpus.word.tolist(), true.tolist(), strict=True))):
        takes.setdefault(word, []).append(tag)
    pool = [token for token, word in enumerate(corpus.word.tolist()) if not plausible or len(takes[word]) > 1]
    corpus.tag = true.copy()
    for token in random.choice(pool, len(corpus) // 100, replace=False):
        tags = takes[corpus.word[token]] if plausible else range(len(corpus.tags))
        corpus.tag[token] = random.choice([tag for tag in tags if tag != true[token]])
    done = cross_validated(corpus, Plan())
    found = int((corpus.tag != true)[ranked(corpus, done.suggestion, done.margin)[0][:100]].sum())
    corpus.tag = true
    return found


def _with_tags(path, tokens, tags):
    """The command that audits such a corpus. Tags follow each other at random, so that most trigrams are new."""
    words = np.random.default_rng(SEED).integers(0, tokens // 5, tokens).tolist()
    path.write_text("".join(f"w{word}\tT{word % tags}\n" + "\n" * (n % 20 == 19) for n, word in enumerate(words)))
    return [HAREM, "audit", path, "--json"]


def _many_tags(folder):
    few, many, longer = (
        _with_tags(folder / f"{tokens}-{tags}", tokens, tags)
        for tokens, tags in ((20_000, 40), (20_000, 399), (200_000, 399))
    )
    for what, ours, baseline, name, target in (
        ("audit 20,000 tokens with 399 tags", many, few, "40 tags", 3),
        ("audit 200,000 tokens with 399 tags", longer, many, "a tenth", 12),
    ):
        yield times_baseline(what, *seconds(ours, baseline, turns=2), name, target)
        used, usual = megabytes(ours), megabytes(baseline)
        ratio = used / usual
        yield "its memory", f"{used:.0f} MB", f"{name} {usual:.0f} MB", f"{ratio:.2f} × as much", verdict(ratio, target)


def measure(folder):
    for name, pattern in CORPORA.items():
        (path := folder / name).write_bytes(b"\n".join(file.read_bytes() for file in sorted(DATA.glob(pattern))))
        corpus, ours = Tagged(path), seconds([HAREM, "audit", path, "--json"], turns=3)[0]
        accuracy, (theirs, taken) = (cross_validated(corpus, Plan()).predicted == corpus.tag).mean(), _tnt(corpus)
        yield times_faster(f"audit {name}, {len(corpus):,} tokens", ours, taken, "TnT", 2)
        if name == "LIMA":
            yield within("the same", ours, 8)
        yield (
            "its accuracy",
            f"{100 * accuracy:.2f}",
            f"TnT {100 * theirs:.2f}",
            "",
            verdict(100 * accuracy, at_least=round(100 * theirs, 2)),
        )
        for what, plausible, target in ("any tag", False, 95), ("a tag that the word takes", True, 70):
            found = _planted(corpus, plausible)
            yield f"planted errors, {what}", f"{found} of 100", "", "", verdict(found, at_least=target)
    lines = (folder / "LIMA").read_text().splitlines()
    for copies in 2, 20:  # a tenth of the words of each copy are new, as in a real corpus
        text = "".join(
            f"{copy if n % 10 == 0 else ''}{line}\n" for copy in range(copies) for n, line in enumerate(lines)
        )
        (folder / str(copies)).write_text(text)
    times = seconds(*([HAREM, "audit", folder / size, "--json"] for size in ("20", "2")), turns=2)
    yield times_baseline("audit 2,000,000 tokens", *times, "a tenth", 10)
    yield from _many_tags(folder)
