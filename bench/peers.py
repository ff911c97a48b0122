"""A peer behind a minimal reader: `python bench/peers.py NAME GOLD RUN`."""

import sys


def read(path):
    with open(path) as file:
        return [[line.rpartition("\t")[2] for line in block.splitlines()] for block in file.read().split("\n\n")]


def seqeval(gold, run):
    from seqeval.metrics import f1_score

    return f1_score(gold, run)


def nervaluate(gold, run):
    from nervaluate import Evaluator

    names = sorted({tag[2:] for sentence in gold for tag in sentence} - {""})
    return Evaluator(gold, run, tags=names, loader="list").evaluate()["overall"]["strict"].f1


def seqscore(gold, run):
    from seqscore.scoring import score_label_sequences

    return score_label_sequences(run, gold, "BIO", repair="conlleval")[0].f1


if __name__ == "__main__":
    print(globals()[sys.argv[1]](read(sys.argv[2]), read(sys.argv[3])))
