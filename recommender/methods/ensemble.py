"""The default: a stacked ensemble.

The base learners judge a shortlist of clusters. A conditional logit weighs their opinions, and
boosted trees correct it. Both learn from opinions that were formed without the user in question,
and from that user's earlier history only, which is how a new search meets them.
"""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import xgboost

from recommender import columns as c
from recommender.events import Array, Arrays, Events, nested, part
from recommender.methods.base import Method, softmax
from recommender.methods.context import Context, context_of
from recommender.methods.counts import pair
from recommender.methods.history import CLICK_WEIGHT, History
from recommender.methods.learners import Learners
from recommender.methods.trees import pack_trees, unpack_trees

FOLDS = 10
# The base learners count every row. Weighing their few dozen opinions takes no more than this.
STACKED_BOOKINGS = 100_000
_LONGEST_GAP_DAYS = 60  # between the end of the log and a search
_HALF_LIFE_DAYS = 700
_REPEAT_DISCOUNT = 0.7
_PENALTY = 3.0
_ROUNDS = 80
_TREES = {
    "max_depth": 5,
    "eta": 0.08,
    "min_child_weight": 20,
    "colsample_bytree": 0.5,
    "lambda": 30,
    "max_bin": 64,
    "base_score": 0,
}
_BATCH_CELLS = 200_000


class Ensemble(Method):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._learners = Learners(part("learners", arrays))
        self._history = History(part("history", arrays))
        self._trees = unpack_trees(arrays["trees"]) if "trees" in arrays else None
        if self._trees is not None:
            self._trees.set_param({"nthread": 1})  # waking threads costs more than an answer

    @classmethod
    def fit(cls, log: Events) -> Self:
        context, weights, history = context_of(log), _row_weights(log), History.fit(log)
        batches = zip(*_held_out_opinions(log, context, weights, history), strict=True)
        opinions, facts, chosen, people = map(np.concatenate, batches)
        _, person, bookings = np.unique(people, return_inverse=True, return_counts=True)
        say = (bookings[person] ** -0.5).astype(np.float32)  # so that a few regulars do not decide
        blend = _fit_blend(opinions, chosen, say)
        arrays = {"blend": blend, "stacked_bookings": np.array(len(chosen))}
        if len(chosen):
            arrays["trees"] = pack_trees(_fit_trees(opinions, facts, chosen, say, blend))
        learners = Learners.fit(log, context, weights)
        return cls(arrays | nested("learners", learners.arrays) | nested("history", history.arrays))

    def scores(self, searches: Events) -> Array:
        history = self._history.weights(searches, searches[c.SEARCHED])
        first, candidates, opinions, facts = self._learners.opinions(searches, history)
        margins, features = _tree_inputs(opinions, facts, self.arrays["blend"])
        if self._trees is not None:
            margins = margins + self._trees.inplace_predict(features).reshape(margins.shape)
        scores: Array = -1 / first  # the rest follow the shortlist, in their first order
        np.put_along_axis(scores, candidates, softmax(margins), axis=1)
        return scores


def _row_weights(log: Events) -> Array:
    """Clicks, old rows and a user's repeats of the same choice count for less."""
    weights = np.where(log[c.BOOKED], np.float32(1), np.float32(CLICK_WEIGHT))
    area = c.MARKET if log.sizes[c.MARKET] > 1 else c.DESTINATION
    choices = pair(
        pair(log.people(), log[area], log.sizes[area]), log[c.CLUSTER], log.cluster_count
    )
    same = np.unique(choices, return_inverse=True)[1]
    weights /= (np.bincount(same, weights).clip(1) ** _REPEAT_DISCOUNT)[same]
    days = log.days()
    latest = np.float32(np.quantile(days, 0.99))  # a stray date in the future is not the end
    weights *= 0.5 ** ((latest - days) / _HALF_LIFE_DAYS).clip(0, 4)
    weights /= weights[log.booking_rows()].mean()
    return weights


def _held_out_opinions(
    log: Events, context: Context, weights: Array, history: History
) -> Iterator[tuple[Array, Array, Array, Array]]:
    """For bookings that made the shortlist: opinions, facts, the choice and the person."""
    random = np.random.default_rng(0)
    people, days, bookings = log.people(), log.days(), log.booking_rows()
    folds = random.integers(FOLDS, size=people.max() + 1, dtype=np.int8)[people]
    wanted, step = STACKED_BOOKINGS, max(1, _BATCH_CELLS // log.cluster_count)
    for fold in range(FOLDS):
        rows = random.permutation(bookings[folds[bookings] == fold])[:wanted]
        if not len(rows):
            continue
        wanted -= len(rows)
        learners = Learners.fit(log, context, weights * (folds != fold))
        for batch in np.split(rows, range(step, len(rows), step)):
            searches = log.take(batch).as_searches()
            before = days[batch] - random.integers(_LONGEST_GAP_DAYS, size=len(batch))
            own = history.weights(searches, days[batch], before)
            _, candidates, opinions, facts = learners.opinions(searches, own)
            chosen = candidates == log[c.CLUSTER][batch, None]
            listed = chosen.any(axis=1)
            yield opinions[listed], facts[listed], chosen[listed], people[batch][listed]


def _fit_blend(opinions: Array, chosen: Array, say: Array) -> Array:
    """A conditional logit by Newton's method. With little data it stays near the area counts."""
    count = opinions.shape[2]
    start = np.eye(count, dtype=np.float32)[0]

    def loss(blend: Array) -> float:
        likelihood = say @ np.log(softmax(opinions @ blend)[chosen].clip(1e-30), dtype=float)
        return float(_PENALTY / 2 * ((blend - start) ** 2).sum() - likelihood)

    blend: Array = start
    best = loss(start)
    for _ in range(20):
        gradient, hessian = _PENALTY * (blend - start), _PENALTY * np.eye(count)
        for at in range(0, len(say), 2_000):
            x, y, w = opinions[at : at + 2_000], chosen[at : at + 2_000], say[at : at + 2_000]
            shares = softmax(x @ blend)
            centred = x - shares[:, None, :] @ x
            gradient -= w @ centred[y]
            scaled = (centred * np.sqrt(shares * w[:, None])[:, :, None]).reshape(-1, count)
            hessian += scaled.T @ scaled
        step = np.linalg.solve(hessian, gradient).astype(np.float32)
        trials = (blend - step / 2**halvings for halvings in range(6))
        better = next(((x, new) for x in trials if (new := loss(x)) < best - 0.01), None)
        if better is None:
            break
        blend, best = better
    return blend


def _tree_inputs(opinions: Array, facts: Array, blend: Array) -> tuple[Array, Array]:
    margins = np.log(softmax(opinions @ blend).clip(1e-30))
    repeated = np.broadcast_to(facts[:, None, :], (*margins.shape, facts.shape[1]))
    features = np.concatenate([opinions, repeated, margins[:, :, None]], axis=2)
    return margins, features.reshape(margins.size, -1)


def _fit_trees(
    opinions: Array, facts: Array, chosen: Array, say: Array, blend: Array
) -> xgboost.Booster:
    margins, features = _tree_inputs(opinions, facts, blend)

    def objective(corrections: Array, _: Any) -> tuple[Array, Array]:
        """Gradient and curvature of the softmax loss over each shortlist."""
        shares, weight = softmax(margins + corrections.reshape(margins.shape)), say[:, None]
        return ((shares - chosen) * weight).ravel(), (shares * (1 - shares) * weight).ravel()

    data = xgboost.QuantileDMatrix(features, max_bin=int(_TREES["max_bin"]))
    return xgboost.train(_TREES, data, _ROUNDS, obj=objective)
