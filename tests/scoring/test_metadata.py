"""Documents' fields: where they come from, and scores selected and broken down by them."""

import json
import os
import subprocess

import pytest
from helpers import BIN, GOLD, GOOD, columns, counts

import harem
from harem.scoring.scores import unversioned

TEXT = "Ana foi a Faro"
SPANS = [[0, 3, "PER"], [10, 14, "LOC"]]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def pair(file):
    """A gold with these fields, and a run that finds none, one or both of each document's entities."""

    def write(*fields):
        gold = [{"id": f"d{n}", "text": TEXT, "spans": SPANS} | own for n, own in enumerate(fields)]
        run = [{"id": f"d{n}", "text": TEXT, "spans": SPANS[: (n + 2) % 3]} for n in range(len(fields))]
        return file("gold.jsonl", lines(gold)), file("run.jsonl", lines(run))

    return write


MIXED = [
    {"Source": "news", "year": 2019, "meta": {"genre": "Web", "variety": "BR", "checked": True}},
    {"Source": "NEWS", "year": 2019.0, "meta": {"genre": ["Web", "Blog"], "checked": False}, "answer": "maybe"},
    {"Source": "a, b|c", "year": 987, "meta": {"genre": "Lei"}, "category": "sport", "tag": "x", "comments": "ok"},
    {"Source": None, "year": "", "meta": {"by": {"name": "Rui"}}, "words": []},
]


def test_a_records_scalars_are_its_fields(pair):
    first, second, _, last = harem.read(pair(*MIXED)[0])
    assert (first.genres, first.variety, second.genres) == (("Web",), "BR", ("Web", "Blog"))
    assert first.metadata.items() >= {"source": "news", "year": "2019", "meta.checked": "true"}.items()
    assert last.metadata == {"meta.by.name": "Rui"}


def test_records_of_tags_have_fields_and_a_second_id_is_one(file):
    record = {"id": 1, "doc_id": "A", "tokens": ["Ana"], "ner_tags": ["B-PER"], "metadata": {"lang": "pt"}}
    assert harem.read(file("gold.jsonl", lines([record])))[0].metadata == {"doc_id": "A", "metadata.lang": "pt"}


def test_each_row_equals_its_filter(pair):
    sides = pair(*MIXED)
    result = harem.evaluate(*sides)
    assert list(result.by["source"]) == ["a, b|c", "news", "unknown"]
    assert list(result.by["year"]) == ["987", "2019", "unknown"]
    assert result.by["checked"] is result.by["meta.checked"]
    for field in ["genre", *result.fields]:
        for value, row in result.by[field].items():
            assert harem.evaluate(*sides, where=f"{field}={value}").measures == row


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("YEAR=987,2019", "d0 d1 d2"),
        (["year=987", "year=unknown"], "d2 d3"),
        (["source=news", "checked=false"], "d1"),
        ({"meta": {"checked": True}, "year": [2019, 987]}, "d0"),
        ("category=sport", "d2"),
        ("id=d1,d3", "d1 d3"),
    ],
)
def test_conditions(pair, where, ids):
    assert list(harem.evaluate(*pair(*MIXED), where=where).documents) == ids.split()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--where", "sorce=news"], "known ones are: genre, variety, a.x, b.x, source, id"),
        (["--by", "sorce"], "known ones are: genre, variety, category, a.x, b.x, source, id"),
        (["--where", "source=web"], "known ones are: blog, news"),
        (["--by", "x"], "could be any of a.x, b.x"),
        (["--where", "source"], "FIELD=VALUE"),
        (["--where", "source=,"], "FIELD=VALUE"),
        (["--where", "source=blog", "--where", "a.x=1"], "no document"),
    ],
)
def test_refusals(pair, run_harem, options, message):
    sides = pair({"source": "news", "a": {"x": 1}}, {"source": "blog", "b": {"x": 1}})
    assert message in run_harem("evaluate", *sides, *options, status=2).err


def test_the_signature_has_the_conditions_however_they_are_written(pair, file):
    sides = pair(*MIXED)
    signature = harem.evaluate(*sides, where="CHECKED=True,false").signature
    assert "|where:meta.checked=false,true|" in signature
    scenario = file("mine.toml", "[where]\nmeta.checked = [false, true]\n")
    assert harem.evaluate(*sides, filter=scenario).signature == signature
    assert harem.evaluate(*sides, by="source").signature == harem.evaluate(*sides).signature
    assert "gold:" in unversioned(harem.evaluate(*pair({"x": "|version:"}), where="x=|version:").signature)


def test_a_field_named_like_another_breakdown_hides_nothing(pair, run_harem):
    sides = pair(*MIXED)
    assert "LOC" in run_harem("evaluate", *sides).out
    assert "sport" in run_harem("evaluate", *sides, "--by", "document.category").out
    assert "Gold right" not in run_harem("evaluate", *sides, "--by", "tag").out
    assert "true" in run_harem("evaluate", *sides, "--by", "checked", "--json").json["by"]["checked"]


def test_a_field_of_many_values_is_broken_down_only_on_request(pair):
    sides = pair(*({"time": f"12:{n:02}", "half": n % 2, f"own{n}": 1} for n in range(60)))
    fields = harem.evaluate(*sides).fields
    assert "half" in fields and "time" not in fields and len(fields) == 20
    assert len(harem.evaluate(*sides, by="time").by["time"]) == 60
    assert list(harem.evaluate(*sides, where="time=12:07").documents) == ["d7"]


def test_further_columns_of_a_metadata_file(pair, file):
    sides = pair({"genre": "Web"}, {"genre": "Lei"})
    file("meta.csv", "Sources\nID;Genre;Década\nd0;Other;1990\nd1;Other;2000\n")
    assert [(each.genres, each.metadata) for each in harem.read(sides[0])][1] == (("Lei",), {"Década": "2000"})
    before = harem.evaluate(*sides, where="decada=1990")
    after = harem.evaluate(*sides, where="decada=1990", metadata=file("other.csv", "id,década\nd0,2000\nd1,1990\n"))
    assert (list(before.documents), list(after.documents)) == (["d0"], ["d1"])
    assert before.signature != after.signature


@pytest.mark.parametrize("brat", [True, False])
@pytest.mark.parametrize("annotators", [[""], ["ana/", "rui/"]])
def test_subfolders(file, tmp_path, brat, annotators):
    for annotator in annotators:
        for name, word in ("news/2019/a", "Ana"), ("web/b", "Rui"), ("c", "Eva"):
            path = f"corpus/{annotator}{name}"
            file(f"{path}.txt", f"{word} saiu" if brat else columns(f"{word}/B-PER saiu/O"))
            if brat:
                file(f"{path}.ann", f"T1\tPER 0 3\t{word}\n")
    documents = harem.read(tmp_path / "corpus", column=annotators[0].strip("/") or None)
    assert {each.id[-1]: (each.genres, each.metadata) for each in documents} == {
        "a": (("news",), {"folder": "news", "subfolder": "2019"}),
        "b": (("web",), {"folder": "web"}),
        "c": ((), {}),
    }


def test_a_metadata_file_outweighs_a_subfolder(file, tmp_path):
    file("corpus/news/a.conll", columns("Ana/B-PER"))
    file("meta.csv", "id,genre\nnews/a,Web\n")
    assert [(each.genres, each.metadata) for each in harem.read(tmp_path / "corpus")] == [
        (("Web",), {"folder": "news"})
    ]


def test_python_documents_may_have_any_scalars():
    gold = [harem.Document(str(n), TEXT, [harem.Entity(0, 3, "PER")], metadata={"year": n}) for n in (1, 2)]
    assert counts(harem.evaluate(gold, gold, where={"year": 2})) == (1, 1, 1)


def test_conversion_keeps_fields_or_counts_them(pair, run_harem, tmp_path):
    gold, copy = pair(*MIXED)[0], tmp_path / "copy.jsonl"
    run_harem("convert", gold, "-o", copy)
    facts = [[(each.genres, each.variety, each.metadata) for each in harem.read(path)] for path in (gold, copy)]
    assert facts[0] == facts[1]
    assert "4  documents' other fields" in run_harem("convert", gold, "--to", "columns").err


def test_make_prints_what_evaluate_prints(pair, run_harem, tmp_path):
    sides = pair(*MIXED)
    run_harem("init", tmp_path)
    options = ["--by", "source", "--where", "year=2019,987"]
    command = ["make", "-s", f"BIN={BIN}/", "GOLD=gold.jsonl", "RUN=run.jsonl", f"OPTIONS={' '.join(options)}"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    made = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "By source" in made.stdout and run_harem("evaluate", *sides, *options).out in made.stdout, made.stderr
    (scores,) = tmp_path.glob("reports/gold/run/*/scores.json")
    assert scores.read_text() == run_harem("evaluate", *sides, *options, "--json").out


def test_fields_stay_text(pair, run_harem, tmp_path):
    sides = pair({"=<i>": "=1+1"}, {"=<i>": "<img src=x>"})
    table = run_harem("evaluate", *sides, "--by", "=<i>", "--format", "csv", "--out", tmp_path / "out").out
    assert table.startswith("'=<i>") and "\n'=1+1" in table
    page = next(tmp_path.glob("out/*/report.html")).read_text()
    assert "&lt;img src=x" in page and "<img src=x" not in page and "=<i>" not in page


def test_the_signature_of_a_genre_is_as_released():
    assert "|genre:Web|metadata:9ec1185a|" in harem.evaluate(GOLD, GOOD, genre="web").signature


def test_metadata_leaves_the_signature_of_python_documents_alone():
    plain, described = (
        [harem.Document("a", TEXT, [harem.Entity(0, 3, "PER")], metadata=own)] for own in ({}, {"x": "y"})
    )
    assert harem.evaluate(plain, plain).signature == harem.evaluate(described, plain).signature


def test_a_breakdown_is_no_scenario(run_harem, tmp_path):
    run_harem("evaluate", GOLD, GOOD, "--by", "genre", "--out", tmp_path)
    assert (tmp_path / "total/scores.json").is_file()
