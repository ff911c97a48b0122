"""Running a tagger, and reading a language model's answers."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import GOLD, columns, counts, kinds

import harem

TEXT = "Rui Vaz vive em Faro e gosta de Faro."


@pytest.fixture
def gold(file):
    records = [
        {"id": "a", "text": TEXT, "spans": [[0, 7, "P"], [16, 20, "L"], [32, 36, "L"]]},
        {"id": "b; x", "text": "Ana saiu.", "spans": [[0, 3, "P"]]},
    ]
    return file("gold.jsonl", "".join(json.dumps(each) + "\n" for each in records))


TAGGED = "<P>Rui Vaz</P> vive em <L>Faro</L> e gosta de <L>Faro</L>.".replace("P>", "PER>")


@pytest.mark.parametrize(
    ("response", "expected", "kind"),
    [
        (f"Aqui está:\n```xml\n{TAGGED}\n```\nMais alguma coisa?", (3, 3), None),
        (f"<think>talvez <L>Rui</L></think>Claro. {TAGGED.replace('gosta de', 'adora')}", (3, 3), None),
        (TAGGED.replace("Faro</L> e", "Faro e"), (2, 2), "salvaged-answer"),
        (TEXT, (0, 0), None),
        (
            'Eis: [{"text": "Rui Vaz", "label": "P"}, {"text": "Faro", "label": "L"}, '
            '{"text": "Faro", "label": "L"}] Pronto.',
            (3, 3),
            None,
        ),
        ('```json\n{"entities": [{"entity": "rui  vaz", "type": "P"}]}\n```', (1, 1), None),
        ('{"L": ["Faro", "Faro"], "P": ["Rui Vaz", "Zé"]}', (3, 4), None),
        ('[{"text": "Far", "label": "L"}]', (0, 1), None),
        ('[{"text": "Faro", "label": "L", "start": 3, "end": 7}]', (1, 1), None),
        ('["Rui Vaz", "Faro"]', (2, 2), None),
        ("[{'text': 'Rui Vaz', 'label': 'P'},]", (1, 1), "salvaged-answer"),
        ('```json\n[{"text": "Rui Vaz", "label": "P"}, {"label": "L", "te', (1, 1), "salvaged-answer"),
        ("[]", (0, 0), None),
        ("Desculpe, não posso ajudar.", (0, 0), "lost-answer"),
        (None, (0, 0), "lost-answer"),
    ],
)
@pytest.mark.parametrize("folder", [False, True])
def test_answers(gold, file, response, expected, kind, folder):
    answers = {"a": response, "b; x": '["Ana"]'}
    if folder:
        for id, own in answers.items():
            run = file(f"run/{id}.txt", own or "").parent
    else:
        run = file("run", "".join(json.dumps({"id": id, "response": own}) + "\n" for id, own in answers.items()))
    result = harem.evaluate(gold, run)
    assert counts(result, "identification") == (expected[0] + 1, 4, expected[1] + 1)
    assert [each for each in kinds(result) if each.endswith("answer")] == [kind] * bool(kind)
    assert any("Broken answers" in line for line in result.advice) == bool(kind)


def test_place_all_takes_every_occurrence_longest_first(gold, file):
    run = file(
        "run",
        json.dumps({"id": "a", "response": '{"P": ["Rui", "Rui Vaz"], "L": ["Faro"]}'}) + '\n{"id": "b; x", "resp',
    )
    result = harem.evaluate(gold, run, place="all")
    assert (counts(result), sorted(kinds(result))) == ((3, 4, 3), ["lost-answer", "missing-document"])


def test_text_has_no_markup_or_metadata(run_harem, tmp_path):
    printed = run_harem("text", GOLD).out
    assert printed.startswith(
        "A Câmara Municipal de Viseu aprovou ontem um apoio de 40 mil euros ao Teatro Viriato de Viseu.\n"
    )
    assert not {"<", "|", "sample-01", "Jornalístico"} & set(printed.split()) | set("<|") & set(printed)
    run_harem("text", GOLD, "--out", tmp_path)
    assert (tmp_path / "sample-20.txt").read_text().strip() in printed


OUTPUTS = {
    "tagged text": r"print(re.sub('Faro', '<L>Faro</L>', text))",
    "columns": r"[print(word, 'B-L' if word == 'Faro' else 'O') for word in re.findall(r'\w+|\S', text)]",
    "offsets": (
        "print(json.dumps([{'start': m.start(), 'end': m.end(), 'label': 'L'} for m in re.finditer('Faro', text)]))"
    ),
    "record": r"print(json.dumps({'text': text, 'spans': [[*m.span(), 'L'] for m in re.finditer('Faro', text)]}))",
    "brat": r"[print(f'T{m.start()}\tL {m.start()} {m.end()}\tFaro') for m in re.finditer('Faro', text)]",
}


def tagger(file, code):
    return (
        f"{sys.executable} "
        f"{file('tagger.py', f'import json, os, re, sys, time; text = sys.stdin.read(){chr(10)}{code}')}"
    )


@pytest.mark.parametrize("mode", [["--jobs", 2], ["--all-at-once"]])
@pytest.mark.parametrize("output", OUTPUTS)
def test_whatever_the_tagger_prints_is_read(run_harem, gold, file, tmp_path, output, mode):
    run_harem("tag", gold, "--command", tagger(file, OUTPUTS[output]), "-o", tmp_path / "run.jsonl", *mode)
    assert counts(harem.evaluate(gold, tmp_path / "run.jsonl")) == (2, 4, 2)


def test_a_gold_with_no_documents_is_tagged_by_sentence_through_files(run_harem, file, tmp_path):
    gold = file("gold", columns("em/O Faro/B-L", "$(x)/O Faro/B-L"))
    notes = run_harem(
        "tag", gold, "--command", "sed 's,Faro,<L>&</L>,' '{input}' > {output}", "-o", tmp_path / "run"
    ).err
    assert (counts(harem.evaluate(gold, tmp_path / "run")), "2 entities in 2 texts" in notes) == ((2, 2, 2), True)


@pytest.mark.parametrize(("options", "again"), [([], ["a"]), (["--fresh"], ["a"]), (["--resume"], [])])
def test_a_failure_names_the_document_and_finished_ones_are_kept_only_if_asked(
    run_harem, gold, file, tmp_path, options, again
):
    code = (
        f"print(os.environ['HAREM_DOCUMENT'], file=open('{tmp_path}/calls', 'a'))\nassert 'Ana' not in text or "
        f"os.path.exists('{tmp_path}/mended'), 'out of memory'\nprint(text)"
    )
    arguments = "tag", gold, "--command", tagger(file, code), "-o", tmp_path / "run"
    error = run_harem(*arguments, status=2).err
    assert all(part in error for part in ("document b; x", "AssertionError: out of memory", "1 of 2 texts were done"))
    assert not (tmp_path / "run").exists()
    file("mended", "")
    assert ("1 of 2 texts are kept" in run_harem(*arguments, *options).err) == (not again)
    assert (tmp_path / "calls").read_text().splitlines() == ["a", "b; x", *again, "b; x"]
    assert not list(tmp_path.glob(".*"))


def test_a_hanging_tagger_is_stopped(run_harem, gold, tmp_path):
    assert (
        "time limit of 0.2 s"
        in run_harem("tag", gold, "--command", "sleep 60; true", "--timeout", 0.2, "-o", tmp_path / "run", status=2).err
    )


@pytest.mark.parametrize(
    "answer",
    [
        [(16, 20, "L")],
        [harem.Entity(16, 20, "L")],
        SimpleNamespace(ents=[SimpleNamespace(start_char=16, end_char=20, label_="L")]),
        [{"entity_group": "L", "score": np.float32(0.9), "word": "faro", "start": np.int64(16), "end": 20}],
        [
            {"entity": "B-L", "word": "Fa", "start": 16, "end": 18},
            {"entity": "B-L", "word": "##ro", "start": 18, "end": 20},
        ],
        {"L": ["Faro"]},
        TEXT.replace("Faro", "<L>Faro</L>", 1),
    ],
)
def test_any_callable_will_do(gold, answer):
    assert counts(harem.evaluate(gold, harem.tag(gold, lambda text: answer if text == TEXT else []))) == (1, 4, 1)


@pytest.mark.parametrize("line", ["sed -f '{}'", "sed '--file={}'"])
def test_the_run_never_replaces_the_taggers_own_script(run_harem, tmp_path, line):
    (script := tmp_path / "my tagger.sed").write_text("s,Faro,<LOCAL>&</LOCAL>,")
    run_harem("tag", GOLD, "--command", line.format(script), "-o", script, status=2)
    assert script.read_text() == "s,Faro,<LOCAL>&</LOCAL>,"
    run_harem("tag", GOLD, "--command", line.format(script), "-o", tmp_path / "run.jsonl")
