"""The ensemble's base learners. Each gives its own opinion of every cluster on a shortlist.

- Area counts: shares in the destination, smoothed through market, country and continent.
- Local counts: how a kind of trip differs from the rest in this market or destination.
- Context: Naive Bayes factors for each circumstance, given the market.
- Affinity: clusters that share areas, or guests, with the ones seen here or by this user.
- History: what this user chose before.
"""

from typing import NamedTuple, Self

import numpy as np

from recommender import columns as c
from recommender.methods.affinity import fit_affinity, fit_factors
from recommender.methods.context import Category, Context, context_of
from recommender.methods.counts import Counts, pair, smooth
from recommender.methods.events import UNKNOWN, Array, Arrays, Events

SHORTLIST = 32
HEAD = 256  # dense tables cover only this many clusters, the most popular
# From wide to narrow: how many observations the wider area's shares count for.
_STRENGTHS = {c.CONTINENT: 50, c.COUNTRY: 30, c.LOOKALIKES: 100, c.MARKET: 30, c.DESTINATION: 20}
_AFFINITY_POWERS = {c.MARKET: 1.1, c.DESTINATION: 0.3}
_LOCAL = [
    *((c.MARKET, x) for x in (c.PACKAGE, "stay", "season", c.DESTINATION_TYPE, c.HOME_COUNTRY)),
    *((c.DESTINATION, x) for x in (c.MARKET, c.PACKAGE, "party", "stay")),
]
_LOCAL_STRENGTH = 20
_PROFILE_CATEGORIES = 12  # of each circumstance


class Opinions(NamedTuple):
    """Each array has a row for each search."""

    clusters: Array  # the shortlist
    slots: Array  # their places in the head, or HEAD
    values: Array  # (search, cluster, opinion); the first opinion is that of the area counts
    facts: Array  # a few numbers about the search, such as how much evidence there is
    profile: Array  # many more: the area's shares, and the circumstances one-hot

    def take(self, rows: Array) -> "Opinions":
        return Opinions(*(x[rows] for x in self))


class Learners:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        names = [*_STRENGTHS, *(f"{area} by {name}" for area, name in _LOCAL)]
        self._counts = {name: Counts.from_arrays(name, arrays) for name in names}
        self._slots = np.full(len(arrays["overall"]), HEAD)
        self._slots[arrays["head"]] = np.arange(len(arrays["head"]))

    @classmethod
    def fit(cls, log: Events, context: Context, weights: Array, head: Array) -> Self:
        """Rows of weight 0 are left out."""
        clusters, width = log[c.CLUSTER], log.cluster_count
        totals = np.bincount(clusters, weights, width) + 1
        overall = (totals / totals.sum()).astype(np.float32)
        traits = [np.bincount(clusters, weights * x, width) / totals for x in _traits(context)]
        arrays = {"overall": overall, "head": head, "traits": np.stack(traits, dtype=np.float32)}
        for area in _STRENGTHS:
            table = Counts.tally(log[area], clusters, width, weights * (log[area] != UNKNOWN))
            arrays |= table.to_arrays(area)
            if area in _AFFINITY_POWERS:
                arrays[f"{area} affinity"] = fit_affinity(table, log.sizes[area], head, overall)
        for area, name in _LOCAL:
            values, size = _category(log, context, name)
            known = weights * ((log[area] != UNKNOWN) & (values != UNKNOWN))
            table = Counts.tally(pair(log[area], values, size), clusters, width, known)
            arrays |= table.to_arrays(f"{area} by {name}")
        return cls(arrays | fit_factors(log, context, weights, head))

    def opinions(self, searches: Events, history: Arrays) -> tuple[Array, Opinions]:
        """A rough score for every cluster, and opinions of those that it puts first."""
        own, context = self.arrays, context_of(searches)
        shares, counts, affinities = self._area_shares(searches)
        rough = shares[c.DESTINATION] + history["recent nearby"] + history["anywhere"] / 100
        clusters = np.argsort(-rough, axis=1)[:, :SHORTLIST]
        cells = clusters + rough.shape[1] * np.arange(len(searches))[:, None]

        listed = {area: x.take(cells) for area, x in reversed(shares.items())}
        values = [*map(np.log, listed.values()), np.log(own["overall"])[clusters]]
        facts = []
        for table in (counts[c.MARKET], counts[c.DESTINATION], *history.values()):
            found, total = table.take(cells), table.sum(axis=1, keepdims=True)
            values += [np.log1p(found), found / (total + 2)]
            facts.append(np.log1p(total[:, 0]))
        for area, name in _LOCAL:
            keys = pair(searches[area], *_category(searches, context, name))
            table = self._counts[f"{area} by {name}"].rows(keys)
            found, total = table.take(cells), table.sum(axis=1, keepdims=True)
            values.append(
                np.log((found / listed[area] + _LOCAL_STRENGTH) / (total + _LOCAL_STRENGTH))
            )
            if name == c.MARKET:  # a destination may span markets, so this one says the most
                values.append(found / (total + 5))
                facts.append(np.log1p(total[:, 0]))
        liked = np.sqrt(history["anywhere"][:, own["head"]])
        taste = liked @ own["taste"] / (liked.sum(axis=1, keepdims=True) + 2)
        values += [x.take(cells) for x in (*affinities, self._widen(taste))]
        slots = self._slots[clusters]
        in_head = slots < HEAD
        for name, (categories, _) in context.items():
            values.append(own[f"{name} factors"][categories[:, None], slots * in_head] * in_head)
        values += [trait[clusters] for trait in own["traits"]]

        profile = [3 * np.sqrt(shares[c.DESTINATION][:, own["head"]])]
        profile += [
            x[:, None] == np.arange(1, min(n, _PROFILE_CATEGORIES)) for x, n in context.values()
        ]
        return rough, Opinions(
            clusters,
            slots,
            np.stack(values, axis=2),
            np.stack([*facts, *_traits(context), listed[c.DESTINATION].max(axis=1)], 1, dtype="f4"),
            np.concatenate(profile, axis=1, dtype=np.float32),
        )

    def _area_shares(self, searches: Events) -> tuple[Arrays, Arrays, list[Array]]:
        wider = np.tile(self.arrays["overall"], (len(searches), 1))
        shares, counts, affinities = {}, {}, []
        for area, strength in _STRENGTHS.items():
            here = counts[area] = self._counts[area].rows(searches[area])
            if area in _AFFINITY_POWERS:
                summed = here[:, self.arrays["head"]] @ self.arrays[f"{area} affinity"]
                affinities.append(self._widen(summed / (here.sum(axis=1, keepdims=True) + 3)))
                wider = wider * np.exp(_AFFINITY_POWERS[area] * affinities[-1])
                wider /= wider.sum(axis=1, keepdims=True)
            wider = shares[area] = smooth(here, wider, strength)
        return shares, counts, affinities

    def _widen(self, head_values: Array) -> Array:
        values = np.zeros((len(head_values), len(self._slots)), np.float32)
        values[:, self.arrays["head"]] = head_values
        return values


def _category(events: Events, context: Context, name: str) -> Category:
    return context.get(name) or Category(events[name], events.sizes[name])


def _traits(context: Context) -> list[Array]:
    """Of a trip; their means describe a cluster. What is not known counts as the usual."""
    stay, notice, party = (context[name].values for name in ("stay", "notice", "party"))
    return [
        context[c.PACKAGE].values == 2,
        np.where(stay == UNKNOWN, 2, stay),
        np.where(notice == UNKNOWN, 3, notice),
        party == 1,  # alone
        party == 4,  # with children
        context[c.DESTINATION_TYPE].values == 1,  # the type met first, likely the commonest
    ]
