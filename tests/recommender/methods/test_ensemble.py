from dataclasses import replace

import numpy as np

from recommender import columns as c
from recommender.demo.invented_log import InventedLog
from recommender.evaluation.comparison import assess, split
from recommender.methods.engine import Dataset, Recommender
from recommender.methods.events import encode_log
from recommender.methods.history import History
from tests.recommender.logs import cells, dataset


def test_it_beats_the_papers_best(invented):
    parts = split(invented, "time", 0.2, 1_000)
    assert assess("ensemble", parts)["map5"] > assess("similarity-4", parts)["map5"]


def test_an_unseen_destination_backs_off_area_by_area():
    def rows(count, market, country, cluster):
        return [{c.MARKET: market, c.COUNTRY: country, c.CLUSTER: cluster}] * count

    log = rows(40, "m", "x", "market") + rows(60, "n", "x", "country") + rows(90, "o", "y", "all")
    searches = [{c.MARKET: "m"}, {c.MARKET: "new", c.COUNTRY: "x"}, {}]
    answers = Recommender.fit("ensemble", dataset(log)).recommend(
        cells([x | {c.DESTINATION: "new"} for x in searches])
    )
    assert [answer[0] for answer in answers] == ["market", "country", "all"]


def test_a_destination_without_bookings_borrows_from_those_with_like_features():
    kinds = {f"beach {n}": "resort" for n in range(5)} | {f"city {n}": "hostel" for n in range(6)}
    rows = [{c.DESTINATION: key, c.CLUSTER: cluster} for key, cluster in kinds.items()] * 20
    log, codebook = encode_log([cells(rows)], ["beach 9"])
    features = {
        codebook.code(c.DESTINATION, key): [float("beach" in key)] for key in [*kinds, "beach 9"]
    }
    recommender = Recommender.fit("ensemble", Dataset(log, codebook, features))
    answers = recommender.recommend({c.DESTINATION: ["beach 9", "unknown"]})
    assert [answer[0] for answer in answers] == ["resort", "hostel"]


def test_history_for_training_is_only_what_came_before():
    days = {"early": "2014-01-01", "same": "2014-02-01", "late": "2014-03-01"}
    log = dataset([{c.USER: "u", c.CLUSTER: x, c.SEARCHED: day} for x, day in days.items()]).log
    search = log.take(slice(1, 2))
    seen = History.fit(log).weights(search, search[c.SEARCHED], before=search[c.SEARCHED])
    assert seen["anywhere"].tolist() == [[1, 0, 0]]


def test_more_clusters_than_the_dense_tables_cover():
    data = Dataset(*encode_log(InventedLog(2_400, 300, 2_000, 0.25).chunks()), {})
    assert data.log.cluster_count > 500
    everyone = replace(data, log=data.log.having({c.BOOKED: np.ones(2_400, np.int8)}))
    results = [assess(x, split(everyone, "time", 0.2, 300)) for x in ("ensemble", "popularity")]
    assert results[0]["map5"] > results[1]["map5"]


def test_the_invented_log_has_the_real_ones_shape():
    log, _ = encode_log(InventedLog(20_000).chunks())
    searches = np.sort(np.bincount(log[c.DESTINATION]))[::-1]
    assert 0.07 < log[c.BOOKED].mean() < 0.09
    assert searches[: len(searches) // 10].sum() > len(log) / 2
