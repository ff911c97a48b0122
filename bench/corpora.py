"""Inputs of any size, made from the reference corpora with seeded errors."""

import random
from itertools import cycle

from bench.timing import DATA

SOURCES = {"sparse": DATA / "wnut17/gold.conll", "dense": DATA / "conll2000/train.txt"}


def sentences(path, column=-1):
    blocks = ([line.split() for line in block.splitlines()] for block in path.read_text().split("\n\n"))
    return [[(row[0], row[column]) for row in block if row] for block in blocks if any(block)]


def pair(kind, tokens, one_sentence=False, seed=1):
    """Words, gold tags and run tags. One entity token in twelve and one other in a hundred get a random tag."""
    source, chance, gold = sentences(SOURCES[kind]), random.Random(seed), []
    names = sorted({tag for sentence in source for _, tag in sentence})
    for sentence in cycle(source):
        gold.append(sentence)
        if (tokens := tokens - len(sentence)) <= 0:
            break
    if one_sentence:
        gold = [[token for sentence in gold for token in sentence]]
    run = [
        [chance.choice(names) if chance.random() < (0.01 if tag == "O" else 0.08) else tag for _, tag in each]
        for each in gold
    ]
    return [[word for word, _ in each] for each in gold], [[tag for _, tag in each] for each in gold], run


def written(path, words, tags):
    path.write_text(
        "\n".join(
            "".join(f"{word}\t{tag}\n" for word, tag in zip(*each, strict=True))
            for each in zip(words, tags, strict=True)
        )
    )
    return path


def files(folder, *arguments, **options):
    words, gold, run = pair(*arguments, **options)
    return written(folder / "gold.conll", words, gold), written(folder / "run.conll", words, run)


def repeated_collection(path, times):
    """Second HAREM's XML, with each document under so many IDs."""
    head, _, body = path.read_text("latin-1").rpartition("</colHAREM>")[0].partition("<DOC ")
    return head + "".join(f"<DOC {body}".replace('DOCID="', f'DOCID="{n}') for n in range(times)) + "</colHAREM>"
