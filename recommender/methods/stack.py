"""The ensemble's second level, which turns the base learners' opinions into one ranking.

A conditional logit weighs the opinions. Boosted trees and small networks each learn to correct it.
"""

from itertools import count, takewhile
from typing import Any, Self

import numpy as np
import xgboost

from recommender.methods.base import softmax
from recommender.methods.events import Array, Arrays, nested, part
from recommender.methods.learners import Opinions
from recommender.methods.network import corrections, fit_network, standardise
from recommender.methods.trees import pack_trees, unpack_trees

_PENALTY = 3.0
_FEWEST_TO_CORRECT = 500  # bookings
_NETWORKS = 5
_NETWORK_SHARE, _TREE_SHARE = 0.8, 0.35
_ROUNDS = 60
_TREES = {
    "max_depth": 6,
    "eta": 0.1,
    "min_child_weight": 8,
    "colsample_bytree": 0.3,
    "lambda": 30,
    "max_bin": 64,
    "base_score": 0,
    "nthread": 1,  # on a busy machine, threads that wait for each other are many times slower
}


class Stack:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._trees = unpack_trees(arrays["trees"]) if "trees" in arrays else None
        self._networks = list(takewhile(bool, (part(f"network {n}", arrays) for n in count())))
        if self._trees is not None:
            self._trees.set_param({"nthread": 1})  # waking threads costs more than an answer

    @classmethod
    def fit(cls, opinions: Opinions, chosen: Array, say: Array) -> Self:
        """`chosen` marks the booked cluster on each shortlist, and `say` weighs each booking."""
        arrays = {"blend": _fit_blend(opinions.values, chosen, say)}
        if len(chosen) < _FEWEST_TO_CORRECT:
            return cls(arrays)
        margins, features = _corrector_inputs(opinions, arrays["blend"])
        sample = features[:: 1 + len(features) // 5_000]
        arrays |= {"mean": sample.mean(axis=(0, 1)), "scale": sample.std(axis=(0, 1)) + 0.02}
        arrays["trees"] = pack_trees(_fit_trees(features, margins, chosen, say))
        features = standardise(features, arrays["mean"], arrays["scale"])
        for number in range(_NETWORKS):
            network = fit_network(features, opinions, margins, chosen, say, seed=number)
            arrays |= nested(f"network {number}", network)
        return cls(arrays)

    def probabilities(self, opinions: Opinions) -> Array:
        margins, features = _corrector_inputs(opinions, self.arrays["blend"])
        if self._trees is not None:
            by_trees = self._trees.inplace_predict(features.reshape(margins.size, -1))
            margins += _TREE_SHARE * by_trees.reshape(margins.shape)
            features = standardise(features, self.arrays["mean"], self.arrays["scale"])
            for network in self._networks:
                by_network = corrections(network, features, opinions.slots, opinions.profile)
                margins += _NETWORK_SHARE / len(self._networks) * by_network
        return softmax(margins)


def _fit_blend(values: Array, chosen: Array, say: Array) -> Array:
    """A conditional logit by Newton's method. With little data it stays near the area counts."""
    size = values.shape[2]
    start = np.eye(size, dtype=np.float32)[0]

    def loss(blend: Array) -> float:
        likelihood = say @ np.log(softmax(values @ blend)[chosen].clip(1e-30), dtype=float)
        return float(_PENALTY / 2 * ((blend - start) ** 2).sum() - likelihood)

    blend: Array = start
    best = loss(start)
    for _ in range(20):
        gradient, hessian = _PENALTY * (blend - start), _PENALTY * np.eye(size)
        for at in range(0, len(say), 2_000):
            x, y, w = values[at : at + 2_000], chosen[at : at + 2_000], say[at : at + 2_000]
            shares = softmax(x @ blend)
            centred = x - shares[:, None, :] @ x
            gradient -= w @ centred[y]
            scaled = (centred * np.sqrt(shares * w[:, None])[:, :, None]).reshape(-1, size)
            hessian += scaled.T @ scaled
        step = np.linalg.solve(hessian, gradient).astype(np.float32)
        trials = (blend - step / 2**halvings for halvings in range(6))
        better = next(((x, new) for x in trials if (new := loss(x)) < best - 0.01), None)
        if better is None:
            break
        blend, best = better
    return blend


def _corrector_inputs(opinions: Opinions, blend: Array) -> tuple[Array, Array]:
    margins = np.log(softmax(opinions.values @ blend).clip(1e-30))
    facts = np.broadcast_to(opinions.facts[:, None, :], (*margins.shape, opinions.facts.shape[1]))
    return margins, np.concatenate([opinions.values, facts, margins[:, :, None]], axis=2)


def _fit_trees(features: Array, margins: Array, chosen: Array, say: Array) -> xgboost.Booster:
    def objective(changes: Array, _: Any) -> tuple[Array, Array]:
        """Gradient and curvature of the softmax loss over each shortlist."""
        shares, weight = softmax(margins + changes.reshape(margins.shape)), say[:, None]
        return ((shares - chosen) * weight).ravel(), (shares * (1 - shares) * weight).ravel()

    flat = features.reshape(margins.size, -1)
    data = xgboost.QuantileDMatrix(flat, max_bin=int(_TREES["max_bin"]), nthread=1)
    return xgboost.train(_TREES, data, _ROUNDS, obj=objective)
