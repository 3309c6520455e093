"""The contract that every method keeps."""

import io

import numpy as np
import pytest

from recommender import columns as c
from recommender.evaluation.comparison import split
from recommender.evaluation.metrics import average_precisions
from recommender.methods import METHODS
from recommender.methods.engine import Recommender
from tests.recommender.logs import dataset


def stored_and_loaded(method, recommender):
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **recommender.to_arrays())
    file.seek(0)
    return Recommender.from_arrays(method, dict(np.load(file, allow_pickle=False)))


@pytest.mark.parametrize("method", METHODS)
def test_contract(method, invented):
    parts = split(invented, "time", 0.2, 1_000)
    recommender, test = Recommender.fit(method, parts.train), parts.test
    ranked = recommender.rank(test, 5)

    assert all(len(set(row)) == 5 for row in ranked.tolist())
    by_chance = sum(1 / rank for rank in range(1, 6)) / test.cluster_count
    assert average_precisions(ranked, test[c.CLUSTER]).mean() > 1.2 * by_chance
    assert (stored_and_loaded(method, recommender).rank(test, 5) == ranked).all()
    assert (recommender.rank(test.take(slice(7, 8)), 5) == ranked[7]).all()
    assert len(recommender.rank(test.take(slice(0)), 5)) == 0
    disguised = test.having({c.CLUSTER: test[c.CLUSTER][::-1], c.BOOKED: 0 * test[c.BOOKED]})
    assert (recommender.rank(disguised, 5) == ranked).all()
    strangers = {c.DESTINATION: ["nowhere", ""], c.USER: ["nobody", ""], c.ADULTS: ["9999", ""]}
    assert [len(set(row)) for row in recommender.recommend(strangers)] == [5, 5]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("clusters", "booked"), [("a", ""), ("ab", "0")])
def test_the_smallest_logs(method, clusters, booked):
    data = dataset([{c.MARKET: "m", c.CLUSTER: x, c.BOOKED: booked} for x in clusters])
    [answer] = Recommender.fit(method, data).recommend({c.MARKET: ["m"]})
    assert sorted(answer) == list(clusters)
