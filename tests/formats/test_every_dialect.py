"""Every dialect, way of counting and order gives the right entities or a refusal, and never others."""

import random
from itertools import permutations

import pytest
from formats import dialects, dialects_of_corpora, dialects_of_tables, dialects_of_tools
from formats.dialects import COUNTINGS, Style, corpus, json_spans, reordered
from helpers import counts

import harem
from harem.formats.registry import all_dialects

WRITERS = dialects.WRITERS | dialects_of_corpora.WRITERS | dialects_of_tables.WRITERS | dialects_of_tools.WRITERS
FREE = dialects.FREE + dialects_of_tables.FREE
SEEDS = range(6)
ORDERS = ["as it is", "documents shuffled", "sentences by length"]


@pytest.fixture
def written(file):
    def write(name, writer, documents, layers, style=Style(quoted=True)):  # noqa: B008
        content = writer(documents, layers, style)
        if isinstance(content, str | bytes):
            return file(name, content)
        return [file(f"{name}/{each}", text) for each, text in content.items()][0].parent  # noqa: RUF015

    return write


def any_style(seed):
    chance = random.Random(seed)
    return Style(chance.choice(list(COUNTINGS)), chance.random() < 0.3, chance.random() < 0.5)


def scores(gold, run):
    return counts(harem.evaluate(gold, run, contest="exact"))


def size(documents, layer):
    return sum(len(sentence.layers[layer]) for document in documents for sentence in document)


def test_every_dialect_has_a_writer_here(written):
    titles = set()
    for name, writer in WRITERS.items():
        path = written(name, writer, corpus(0), ["gold"])
        titles.add(harem.evaluate(path, path).inputs["gold"].dialect)
    assert titles == {dialect.title for dialect in all_dialects() if dialect.name not in ("answers", "tags")}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("dialect", WRITERS)
def test_a_file_with_one_layer_is_read_rightly_on_either_side(written, dialect, order):
    for seed in SEEDS:
        documents, perfect = corpus(seed), (size(corpus(seed), "gold"),) * 3
        clean = written(f"clean-{seed}", json_spans, documents, ["gold"])
        style = any_style(f"{seed} {dialect} {order}")
        own = written(f"own-{seed}", WRITERS[dialect], reordered(documents, order, seed), ["gold"], style)
        assert (scores(clean, own), scores(own, clean)) == (perfect, perfect), (seed, style)


@pytest.mark.parametrize("quoted", [False, True])
@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("counting", COUNTINGS)
def test_every_way_of_counting_is_found(written, counting, inclusive, quoted):
    for seed in SEEDS:
        documents = corpus(seed)
        clean = written("clean", json_spans, documents, ["gold"])
        own = written("own", json_spans, documents, ["gold"], Style(counting, inclusive, quoted))
        assert scores(own, clean) == scores(clean, own) == (size(documents, "gold"),) * 3, seed


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("writer", FREE, ids=lambda writer: writer.__name__)
def test_a_run_with_the_gold_beside_it_gets_its_own_score(written, writer, order):
    for seed in SEEDS:
        documents = corpus(seed)
        gold = written("gold", writer if seed % 2 else json_spans, documents, ["gold"])
        expected = scores(gold, written("clean", json_spans, documents, ["run"]))
        for layers in permutations(["gold", "run"]):
            run = written("run", writer, reordered(documents, order, seed), layers, any_style(seed))
            assert scores(gold, run) == expected, (seed, layers)


@pytest.mark.parametrize("writer", FREE, ids=lambda writer: writer.__name__)
def test_layers_that_nothing_tells_apart_are_refused(written, writer):
    documents = corpus(1)
    clean = written("clean", json_spans, documents, ["gold"])
    for layers in permutations(["gold", "run", "third"]):
        several = written("several", writer, documents, layers)
        for gold, run, option in (several, clean, "--gold-column"), (clean, several, "--run-column"):
            with pytest.raises(harem.InputError, match=option):
                harem.evaluate(gold, run)


@pytest.mark.parametrize("dialect", [name for name, writer in WRITERS.items() if writer not in FREE])
def test_a_dialect_takes_its_own_layer_from_among_decoys(written, dialect):
    for seed in SEEDS:
        documents, perfect = corpus(seed), (size(corpus(seed), "run"),) * 3
        clean = written(f"clean-{seed}", json_spans, documents, ["run"])
        own = written(f"own-{seed}", WRITERS[dialect], documents, ["run", "gold", "third"], any_style(seed))
        assert (scores(own, own), scores(own, clean)) == (perfect, perfect), seed
        if dialect != "spacy":  # in a run, `ents` that copy the gold give way to the span groups
            assert scores(clean, own) == perfect, seed


@pytest.mark.parametrize("between", [" ", "\n"])
def test_tags_alone_are_read_on_the_gold_s_tokens_or_refused(written, file, between):
    for seed in SEEDS:
        documents = corpus(seed)
        gold = written("gold", dialects.plain_columns, documents, ["gold"])
        rows = [between.join(each.tags("run")) + between + "\n" for document in documents for each in document]
        assert scores(gold, file("run", "".join(rows))) == scores(
            gold, written("clean", json_spans, documents, ["run"])
        )
        with pytest.raises(harem.InputError, match="one for one"):
            harem.evaluate(gold, file("run", "".join(rows).replace("O" + between, "", 1)))
