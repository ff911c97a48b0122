"""One rule for the units of every interval and test, and no verdict where no test could succeed."""

import numpy as np
import pytest

import harem
from harem.explain import statistics


def corpus(documents, sentences, tag):
    return "".join(
        f"# newdoc id = d{n}\n" + "".join(f"Rui{n}x{m} {tag}\nsaiu O\nFaro B-LOC\n\n" for m in range(sentences))
        for n in range(documents)
    )


@pytest.fixture
def files(file):
    def written(documents, sentences):
        tags = {"gold": "B-PER", "good": "B-PER", "bad": "O"}
        return [file(name, corpus(documents, sentences, tag)) for name, tag in tags.items()]

    return written


@pytest.mark.parametrize(("documents", "units"), [(1, "20 sentences"), (4, "80 sentences"), (12, "12 documents")])
def test_few_documents_are_tested_by_their_sentences(run_harem, files, documents, units):
    gold, *runs = files(documents, 20)
    compared = harem.compare(gold, runs)
    assert (compared.units, [each.groups for each in compared.ranking]) == (units, ["a", "b"])
    assert run_harem("diff", gold, *runs, "--json").json["measures"]["category"]["f"]["p"] == compared.tests[0].p
    assert harem.evaluate(gold, runs[1], intervals=True).measures["category"].interval["f"]


@pytest.mark.parametrize("sentences", [1, 5])
def test_where_no_test_could_succeed_that_is_said_instead(run_harem, files, sentences):
    paths = files(1, sentences)
    printed = run_harem("compare", *paths).out
    assert "No test can tell these runs apart" in printed and "do not differ" not in printed
    assert "No test can tell these runs apart" in run_harem("diff", *paths).err
    assert not harem.compare(paths[0], paths[1:]).tests[0].testable


def test_equal_runs_do_not_differ(files):
    gold, good, _ = files(1, 20)
    assert [each.groups for each in harem.compare(gold, [gold, good]).ranking] == ["a", "a"]


def test_among_hundreds_of_tests_a_collapse_is_still_significant():
    old, new = np.ones((100, 4)), np.tile([0.0, 1, 0, 1], (100, 1))
    for first, second in (old, new), (new, old):
        assert 1000 * statistics.paired_test(first, second, tests=1000)["f"] < statistics.LEVEL
