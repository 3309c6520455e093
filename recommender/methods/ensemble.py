"""The default: a stacked ensemble.

The base learners judge a shortlist of clusters, and the stack combines their opinions. It learns
from opinions that were formed without the user in question, and from that user's earlier history
only, which is how a new search meets them.
"""

from collections.abc import Iterator
from typing import Self

import numpy as np

from recommender import columns as c
from recommender.methods.base import Method, by_popularity
from recommender.methods.context import Context, context_of
from recommender.methods.counts import pair
from recommender.methods.events import MISSING, UNKNOWN, Array, Arrays, Events, nested, part
from recommender.methods.history import CLICK_WEIGHT, History
from recommender.methods.learners import HEAD, Learners, Opinions
from recommender.methods.stack import Stack

FOLDS = 10
# The base learners count every row. Combining their few dozen opinions takes no more than this.
STACKED_BOOKINGS = 50_000
_LONGEST_GAP_DAYS = 60  # between the end of the log and a search
_HALF_LIFE_DAYS = 700
_REPEAT_DISCOUNT = 0.7
_VAGUE_SHARE = 0.2
_AREAS_HIDDEN = (0.3, 0.45, 0.1, 0.05, 0.1)  # how often none is, only the narrowest, and so on
_BATCH_CELLS = 200_000


class Ensemble(Method):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._learners = Learners(part("learners", arrays))
        self._history = History(part("history", arrays))
        self._stack = Stack(part("stack", arrays))

    @classmethod
    def fit(cls, log: Events) -> Self:
        context, weights, history = context_of(log), _row_weights(log), History.fit(log)
        head = by_popularity(log)[:HEAD]
        batches = zip(*_held_out(log, context, weights, head, history), strict=True)
        chosen, people, *opinions = map(np.concatenate, batches)
        del batches
        _, person, bookings = np.unique(people, return_inverse=True, return_counts=True)
        say = (bookings[person] ** -0.5).astype(np.float32)  # so that a few regulars do not decide
        stack = Stack.fit(Opinions(*opinions), chosen, say)
        del opinions
        return cls(
            nested("learners", Learners.fit(log, context, weights, head).arrays)
            | nested("history", history.arrays)
            | nested("stack", stack.arrays)
            | {"stacked_searches": np.array(len(chosen))}
        )

    def scores(self, searches: Events) -> Array:
        history = self._history.weights(searches, searches[c.SEARCHED])
        rough, opinions = self._learners.opinions(searches, history)
        scores: Array = -1 / rough  # the rest follow the shortlist, in their rough order
        np.put_along_axis(scores, opinions.clusters, self._stack.probabilities(opinions), axis=1)
        return scores


def _row_weights(log: Events) -> Array:
    """Clicks, old rows and a user's repeats of the same choice count for less."""
    weights = np.where(log[c.BOOKED], np.float32(1), np.float32(CLICK_WEIGHT))
    area = log.market_column()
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


def _held_out(
    log: Events, context: Context, weights: Array, head: Array, history: History
) -> Iterator[tuple[Array, ...]]:
    """For bookings that made the shortlist: the choice, the person, and the fields of Opinions."""
    random = np.random.default_rng(0)
    people, days, bookings = log.people(), log.days(), log.booking_rows()
    folds = random.integers(FOLDS, size=int(people.max()) + 1, dtype=np.int8)[people]
    wanted, step = STACKED_BOOKINGS, max(1, _BATCH_CELLS // log.cluster_count)
    for fold in range(FOLDS):
        rows = random.permutation(bookings[folds[bookings] == fold])[:wanted]
        if not len(rows):
            continue
        wanted -= len(rows)
        learners = Learners.fit(log, context, weights * (folds != fold), head)
        for batch in np.split(rows, range(step, len(rows), step)):
            vague = random.choice(batch, int(_VAGUE_SHARE * len(batch)), replace=False)
            for asked, searches in (
                (batch, log.take(batch)),
                (vague, _vague(log.take(vague), random)),
            ):
                before = days[asked] - random.integers(_LONGEST_GAP_DAYS, size=len(asked))
                past = history.weights(searches, days[asked], before)
                _, opinions = learners.opinions(searches.as_searches(), past)
                chosen = opinions.clusters == log[c.CLUSTER][asked, None]
                listed = chosen.any(axis=1)
                yield chosen[listed], people[asked][listed], *opinions.take(listed)


def _vague(searches: Events, random: np.random.Generator) -> Events:
    """As the public page asks: with only party and dates, and often for a wider area.

    A log has no such searches, and a stack that never met them may answer them wildly.
    """
    blank = {name: np.full(len(searches), UNKNOWN) for name in c.IDS}
    blank |= {name: np.full(len(searches), MISSING) for name in (*c.FLAGS, c.ROOMS, c.SEARCHED)}
    hidden = random.choice(len(_AREAS_HIDDEN), len(searches), p=_AREAS_HIDDEN)
    levels = {name: level for level, name in enumerate(c.AREAS)}
    for name, level in (levels | {c.LOOKALIKES: 0, c.DESTINATION_TYPE: 0}).items():
        blank[name] = np.where(level < hidden, UNKNOWN, searches[name])
    return searches.having(blank)
