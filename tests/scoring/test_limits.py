"""What is under a limit is scored, and what is past it is refused."""

import itertools
import random

import numpy as np
import pytest
from helpers import counts, scored

from harem.base import limits
from harem.base.errors import InputError
from harem.base.spans import overlapping
from harem.scoring.pairing import pair_off


def ring(size):
    return " ".join(f"[w{n}:LOCAL ID=e{n} COREL=e{(n + 1) % size} TIPOREL=ident]" for n in range(size))


def test_a_long_ring_of_identities_relates_every_pair():
    assert counts(scored(ring(300), ring(300), "harem2"), "relations") == (300 * 299,) * 3


def test_the_limit_on_relations_is_for_all_of_a_sides_documents(monkeypatch):
    monkeypatch.setattr(limits, "RELATIONS", 40)
    assert counts(scored([ring(5)] * 2, [ring(5)] * 2, "harem2"), "relations") == (40, 40, 40)
    with pytest.raises(InputError, match="limit of 40"):
        scored([ring(5)] * 3, [ring(5)] * 3, "harem2")


def test_the_limit_on_overlaps_spares_a_long_plain_collection():
    start = np.arange(100)
    assert len(overlapping(start, start + 1, start, start + 1, limit=10)[0]) == 100


def test_the_limit_on_overlaps_counts_every_pair_of_a_nest():
    start = np.arange(10)
    nest = start, 20 - start
    assert len(overlapping(*nest, *nest, limit=80)[0]) == 100
    with pytest.raises(InputError, match="limit of 79"):
        overlapping(*nest, *nest, limit=79)


@pytest.mark.parametrize("seed", range(40))
def test_a_tangle_is_paired_for_the_greatest_total(seed):
    chance = random.Random(seed)
    links = [link for link in itertools.product(range(12), range(8)) if chance.random() < 0.5]
    gains = {link: chance.randint(1, 2 + seed) / 50 for link in links}
    best = {0: 0.0}  # for each set of right ends in use
    for left in range(12):
        for used, total in list(best.items()):
            for right in (right for right in range(8) if (left, right) in gains and not used >> right & 1):
                best[used | 1 << right] = max(best.get(used | 1 << right, 0), total + gains[left, right])
    pairs = list(itertools.compress(links, pair_off(*np.array(links).T, np.array(list(gains.values())))))
    assert len({left for left, _ in pairs}) == len({right for _, right in pairs}) == len(pairs)
    assert sum(gains[link] for link in pairs) == pytest.approx(max(best.values()))


def test_a_tangle_past_the_limit_is_refused_before_it_is_paired():
    left, right = np.divmod(np.arange(500 * 500), 500)
    with pytest.raises(InputError, match="overlap one another"):
        pair_off(left, right, np.random.default_rng(1).random(len(left)))
