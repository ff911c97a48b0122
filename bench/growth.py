"""Every command at a usual size and at ten times that: neither time nor memory may grow over twelvefold"""

import random
import shutil
import sys

from bench import corpora
from bench.timing import BIN, DATA, GOLD2, HAREM, ROOT, cost, shown, verdict

AT_MOST = 12
_TAGS = r"(lambda path: [each.split()[1::2] for each in open(path).read().split('\n\n')])"


def _python(call):
    return [sys.executable, "-c", f"import sys, harem; gold, run = sys.argv[1:]; {call}"]


def _commands(gold, run, out):
    """Those for a gold in any format."""
    return {
        "evaluate --intervals": [HAREM, "evaluate", gold, run, "--intervals"],
        "evaluate --train": [HAREM, "evaluate", gold, run, "--train", gold],
        "evaluate --out": [HAREM, "evaluate", gold, run, "--out", out],
        "make evaluate": ["make", "-C", out, "-f", ROOT / "Makefile", f"BIN={BIN}/", f"GOLD={gold}", f"RUN={run}"],
        "errors --csv": [HAREM, "errors", gold, run, "--csv", out / "errors.csv"],
        "compare --out": [HAREM, "compare", gold, run, gold, "--out", out],
        "diff": [HAREM, "diff", gold, gold, run],
        "agree --csv": [HAREM, "agree", gold, run, "--csv", out / "agree.csv"],
        "check": [HAREM, "check", run, "--gold", gold],
        **{f"convert --to {to}": [HAREM, "convert", gold, "--to", to, "-o", out / to] for to in _FORMATS},
        "text": [HAREM, "text", gold],
        "tag": [HAREM, "tag", gold, "--command", _TAGGER, "--all-at-once", "-o", out / "run"],
        "draft-mapping": [HAREM, "draft-mapping", gold, run],
        "record": [HAREM, "record", gold, run, "--history", out / "history.sqlite"],
        "watch": [HAREM, "watch", _watched(gold)],
        "harem.compare": [*_python("harem.compare(gold, {'a': gold, 'b': run})"), gold, run],
        "vote": [HAREM, "vote", gold, run, run],
        "harem.evaluate of harem.read": [*_python("harem.evaluate(harem.read(gold), harem.read(run))"), gold, run],
        "harem.tag": [*_python("harem.tag(gold, lambda text: [(0, len(text.split()[0]), 'X')])"), gold, run],
    }


def _watched(gold):
    (config := gold.with_name("watch.toml")).write_text(
        f'history = "../out/history.sqlite"\nreports = "../out"\n'
        f'[[target]]\nname = "x"\ngold = "{gold.name}"\ncommand = "{_TAGGER}"\nall-at-once = true\n'
    )
    return config


_TAGGER = "sed 's,[A-Z][a-z]*,<X>&</X>,'"
_FORMATS = ("harem2", "harem1", "columns", "json", "brat")


def second_harem(folder, scale, out):
    paths = folder / "gold.xml", folder / "run.xml"
    for path, source in zip(paths, (GOLD2, DATA / "harem2/generated-relations.xml"), strict=True):
        path.write_text(corpora.repeated_collection(source, scale))
    return _commands(*paths, out) | {"audit": [HAREM, "audit", paths[0], "--out", out]}


def columns(folder, scale, out):
    words, gold_tags, run_tags = corpora.pair("sparse", 50_000 * scale)
    gold, run = (corpora.written(folder / name, words, tags) for name, tags in (("gold", gold_tags), ("run", run_tags)))
    both = [list(map("{}\t{}".format, *sentence)) for sentence in zip(gold_tags, run_tags, strict=True)]
    (rules := folder / "rules.csv").write_text("word,tag,new\nReddit,O,B-corporation\n")
    return _commands(gold, run, out) | {
        "conlleval": [HAREM, "conlleval", "-d", r"\t", corpora.written(folder / "both", words, both)],
        "harem.score_tags": [*_python(f"harem.score_tags({_TAGS}(gold), {_TAGS}(run))"), gold, run],
        "tune": [HAREM, "tune", _chunks(folder / "chunks", scale)],
        "accuracy": [HAREM, "accuracy", gold, run],
        "audit": [HAREM, "audit", gold, "--out", out],
        "correct": [HAREM, "correct", gold, "--rules", rules],
    }


def _chunks(path, scale):
    sentences = corpora.SOURCES["dense"].read_text().split("\n\n")
    path.write_text("\n\n".join(sentences[: len(sentences) * scale // 10]))
    return path


def many_labels(folder, scale, out):
    """300 labels, and 3,000, with ten entities each."""
    chance, size = random.Random(1), 300 * scale
    words = [[f"Name{n}", "is", "here"] for n in range(10 * size)]
    gold = [[f"B-L{n % size}", "O", "O"] for n in range(10 * size)]
    run = [tags if chance.random() < 0.7 else [f"B-L{chance.randrange(size)}", "O", "O"] for tags in gold]
    return _commands(corpora.written(folder / "gold", words, gold), corpora.written(folder / "run", words, run), out)


def measure(folder):
    out = folder / "out"

    def from_nothing(command):
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        return cost(command)

    for shape in second_harem, columns, many_labels:
        usual, large = (shape(_made(folder / str(scale)), scale, out) for scale in (1, 10))
        for name in usual:
            (time, memory), (large_time, large_memory) = from_nothing(usual[name]), from_nothing(large[name])
            yield (
                f"{shape.__name__.replace('_', ' ')}: {name}",
                f"{shown(large_time)}, {large_memory:.0f} MB",
                f"a tenth {shown(time)}, {memory:.0f} MB",
                f"{large_time / time:.1f} × its time, {large_memory / memory:.1f} × its memory",
                verdict(max(large_time / time, large_memory / memory), AT_MOST),
            )


def _made(folder):
    folder.mkdir(exist_ok=True)
    return folder
