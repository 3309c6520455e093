"""The paper's gradient boosting: six rounds of trees under a softmax over the clusters."""

from typing import Self

import numpy as np
import xgboost

from recommender import columns as c
from recommender.methods.base import Method, feature_matrix, sample_bookings, spread
from recommender.methods.events import Array, Arrays, Events
from recommender.methods.trees import pack_trees, unpack_trees

ROUNDS = 6
# Training holds a gradient for every row and cluster, so both are limited.
SAMPLE_SIZE = 500_000
MOST_CLUSTERS = 200


class Boosting(Method):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._trees = unpack_trees(arrays["trees"])

    @classmethod
    def fit(cls, log: Events) -> Self:
        sample = sample_bookings(log, SAMPLE_SIZE, MOST_CLUSTERS)
        clusters, labels = np.unique(sample[c.CLUSTER], return_inverse=True)
        settings = {"objective": "multi:softprob", "num_class": max(2, len(clusters))}
        trees = xgboost.train(settings, xgboost.DMatrix(feature_matrix(sample), labels), ROUNDS)
        size = np.array(len(sample))
        return cls({"trees": pack_trees(trees), "clusters": clusters, "sample_size": size})

    def scores(self, searches: Events) -> Array:
        clusters = self.arrays["clusters"]
        probabilities = self._trees.inplace_predict(feature_matrix(searches))
        return spread(probabilities[:, : len(clusters)], clusters, searches.cluster_count)
