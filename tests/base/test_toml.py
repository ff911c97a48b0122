"""The TOML that harem reads and writes."""

import json
import re
import tomllib

import pytest

from harem.settings.mapping import read_mapping
from harem.tuning.macro_file import MacroFile
from harem.tuning.macros import Macro, Work

AWKWARD = ['a"b', "a\\b", "a\nb = 1", "a\rb", "a\x1b\x7fb", "a\u2028b", "a.b # c"]


@pytest.mark.parametrize("text", AWKWARD)
def test_any_text_survives_a_macro_file(file, text):
    work = Work(rules=[text], refused=[text], macros=[Macro("A", "regex", text), Macro("B", "word", "b", text)])
    assert MacroFile(file("m.toml", work.as_toml())).known.work == work


@pytest.mark.parametrize("label", AWKWARD)
def test_any_label_stays_text_in_a_drafted_mapping(run_harem, file, label):
    def document(name, *spans):
        entities = [{"start": start, "end": end, "label": each} for start, end, each in spans]
        return file(name, json.dumps({"id": "1", "text": "Rui Vaz em Faro", "spans": entities}))

    gold = document("g.jsonl", (0, 7, f"G{label}"))
    run = document("r.jsonl", (0, 3, f"R{label}"), (11, 15, f"X{label}"))
    draft = run_harem("draft-mapping", gold, run).out
    assert tomllib.loads(draft) == {"rename": {f"R{label}": f"G{label}"}}
    accepted = tomllib.loads(re.sub(r"(?m)^# (?=\[\[|\w+ = )", "", draft))
    assert accepted["alias"] == [{"gold": [f"G{label}"], "run": [f"G{label}"], "open_right": True}]
    assert accepted["ignore"] == [{"tags": [f"X{label}"]}]


def test_keys_take_any_spelling_and_users_names_keep_theirs(file):
    text = '[Rename]\nPer-x = "Pessoa"\n[GROUPS]\nMy-Own = ["A"]\n[[Alias]]\nGold = "A"\nrun = "b"\nOpen-Left = true'
    mapping = read_mapping(file("m.toml", text))
    assert (mapping.rename, mapping.groups) == ({"Per-x": "Pessoa"}, {"My-Own": ["A"]})
    assert mapping.alias[0].open_left
