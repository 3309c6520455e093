"""Names vote for each other's meanings, and then for the places that a document is about."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.places.places import COUNTRY, SIGHT, contains, distances_km
from classifier.places.words import Indexes

Floats = NDArray[np.floating[Any]]

MOST_PLACES = 6
ROUNDS = 2
NEAR_KM = 110  # about a day trip
REACH_KM = 1500  # two places this far apart say nothing about each other
CLOSE_KM = 40
MOST_SUPPORT = 500
QUALIFIED = 30
FROM_ABOVE = 0.6  # the part of an area's votes that each place inside it shares
OWN = 0.35
NARROW = 0.55
NARROW_OWN = 0.15


@dataclass(slots=True)
class Candidates:
    """One entry for each meaning of each name."""

    names: Indexes
    rows: NDArray[Any]  # of the places in the gazetteer
    places: NDArray[Any]
    odds: Floats  # that the name means this place, against its meaning none
    strengths: Floats  # how much the document makes of the name
    qualified: NDArray[np.bool_]  # by pairs: one name directly follows the other


class Election:
    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        places = candidates.places
        self._distances = distances_km(places, places)
        self._holds = contains(places, places, self._distances)
        self._other_name = candidates.names[:, None] != candidates.names
        self.chances = self._settle_meanings()
        self._votes = self.chances * candidates.strengths

    def winners(self) -> list[tuple[int, float]]:
        """Candidates with their confidence, the main one first."""
        places, votes, holds = self._candidates.places, self._votes, self._holds
        radius = places["radius"]
        apart = self._distances + np.maximum(radius - radius[:, None], 0)
        near = np.exp(-(np.minimum(apart / NEAR_KM, 6) ** 2)) * ~holds.T
        near = np.maximum(near, holds)
        local = near @ votes
        total = local + FROM_ABOVE * (votes @ holds)
        own = (self._candidates.rows[:, None] == self._candidates.rows) @ votes
        ranks = total * own**OWN * np.where(places["level"] == SIGHT, 0.85, 1)

        main = int(ranks.argmax())
        while (inner := self._narrower(main, ranks, local, own)) is not None:
            main = inner
        related = (near[main] > 0.1) | holds[:, main] | (holds[holds[:, main]]).any(axis=0)
        rival = total[~related].max(initial=0)
        confidence = total[main] / (total[main] + 0.5 * rival + 0.2)
        chosen = {self._candidates.rows[main]: (main, float(confidence))}
        worth = (self.chances > 0.7) & (own > np.where(related, 0.35, 0.6) * own[main])
        for other in np.flatnonzero(worth)[np.argsort(-own[worth], kind="stable")]:
            share = self.chances[other] * min(1, own[other] / own[main]) ** 0.5
            chosen.setdefault(self._candidates.rows[other], (int(other), float(confidence * share)))
        return list(chosen.values())[:MOST_PLACES]

    def _narrower(self, area: int, ranks: Floats, local: Floats, own: Floats) -> int | None:
        """The place inside an area around which most of the area's named places lie, if any."""
        inside = self._holds[area]
        if not inside.any():
            return None
        radius = self._candidates.places["radius"][area]
        small = radius < NEAR_KM
        fits = inside & (local >= NARROW * self._votes[inside].sum()) & (self.chances > 0.4)
        fits &= own > own[area] if small else local > NARROW_OWN * own[area]
        return int((ranks * fits).argmax()) if fits.any() else None

    def _settle_meanings(self) -> Floats:
        """The chance of each meaning, given the likely meanings of the other names."""
        candidates = self._candidates
        radius, country = candidates.places["radius"], candidates.places["country"].view("u2")
        nested = self._holds | self._holds.T
        apart = self._distances * ~nested + np.maximum(radius[:, None], radius)
        support = (REACH_KM / np.maximum(apart, CLOSE_KM)) ** 1.3
        support *= np.where(country[:, None] == country, np.float32(1), np.float32(0.3))
        is_country = candidates.places["level"] == COUNTRY
        support += nested * np.where(is_country, np.float32(5), np.float32(10))
        support *= 1 + np.float32(QUALIFIED) * (candidates.qualified & nested)
        support *= self._other_name
        voices = np.minimum(candidates.strengths, 2)
        chances = self._chances(candidates.odds)
        for _ in range(ROUNDS):
            backing = support @ (chances * voices)
            chances = self._chances(
                candidates.odds
                * (
                    1
                    + np.minimum(
                        backing, MOST_SUPPORT * (1 + 10 * candidates.qualified.any(axis=1))
                    )
                )
            )
        return chances

    def _chances(self, odds: Floats) -> Floats:
        names = self._candidates.names
        chances: Floats = odds / (1 + np.bincount(names, odds))[names]
        return chances
