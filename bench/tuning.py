"""Tuning on CoNLL-2000, NP chunks: F on the test set"""

import json
import subprocess
import threading
import time
import urllib.request

from bench.timing import DATA, HAREM, seconds, verdict, within
from harem.tuning.data import Chunked
from harem.tuning.macro_file import MacroFile
from harem.tuning.server import server_for
from harem.tuning.session import Session
from harem.tuning.tuner import Tuner

TRAIN, TEST = DATA / "conll2000/train.txt", DATA / "conll2000/test.txt"
TUNE = [HAREM, "tune", TRAIN, "--test", TEST, "--chunk", "NP", "--json"]
PAPER = {"unigram": 83.8, "bigram": 86.1}


def measure(folder):
    for splits, aims, targets in (20, ["both"] * 2, (84.4, 86.5)), (200, list(PAPER), (84.8, 87.4)):
        for (name, paper), aim, target in zip(PAPER.items(), aims, targets, strict=True):
            start = time.perf_counter()
            found = json.loads(subprocess.check_output([*TUNE, "--splits", str(splits), "--for", aim, "--out", folder]))
            taken = time.perf_counter() - start
            before, after = (100 * found["test"][name][key] for key in ("before", "after"))
            what = f"{name}, {len(found['splits'])} splits for {aim}"
            baseline = f"no splits {before:.2f}, the paper's {paper}"
            yield what, f"{after:.2f}", baseline, f"{after - before:+.2f}", verdict(after, at_least=target)
            if splits == 200:
                yield within("  finding those", taken, 30)

    tuner = Tuner(Chunked(TRAIN, only=["NP"]), None, None, "english")
    server = server_for(Session(tuner, MacroFile(folder / "macros.toml").known.work, folder / "macros.toml", folder), 0)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address, words, times = (
        f"http://127.0.0.1:{server.port}/api/",
        ["of", "in", "the", "that", "will", "up", "more"],
        [],
    )
    state = json.load(urllib.request.urlopen(address + "state"))
    for word in words:
        state["work"]["macro"].append({"name": word.upper(), "by": "word", "match": word, "tag": ""})
        body = json.dumps({"work": state["work"], "revision": state["revision"]}).encode()
        request = urllib.request.Request(address + "work", body, {"Content-Type": "application/json"})
        times += seconds(lambda request=request: state.update(json.load(urllib.request.urlopen(request))), turns=1)
    server.shutdown()
    yield within(f"feedback over HTTP, the slowest of {len(words)} changes", max(times), 0.1)
