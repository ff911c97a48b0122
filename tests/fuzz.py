"""`python tests/fuzz.py PARSER [libFuzzer options]`: any exception but InputError is a fault."""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["harem"]):
    from parsers import PARSERS, seeds

    from harem import InputError

name = sys.argv[1]


def one(data):
    with suppress(InputError):
        PARSERS[name](data)


with tempfile.TemporaryDirectory() as folder:
    for number, seed in enumerate(seeds(name)):
        Path(folder, str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], folder, "-timeout=10", "-max_len=6000", *sys.argv[2:]], one)
    atheris.Fuzz()
