"""Names vote for each other's meanings, and then for the places that a document is about."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.places.rows import COUNTRY, REGION, SIGHT, TOWN, contains, distances_km
from classifier.places.words import Indexes

Floats = NDArray[np.floating[Any]]

# Settling what each name means. Support is a factor on the odds of a meaning.
ROUNDS = 2
REACH_KM = 1500  # two places this far apart say nothing about each other
CLOSE_KM = 40  # and any nearer than this say no more
ACROSS_A_BORDER = 0.3
NESTED = 15  # extra support between a place and an area that holds it, however large
MOST_SUPPORT = 500
QUALIFIED = 300  # for "Paris, Texas"
# Choosing the document's places.
MOST_PLACES = 6
NEAR_KM = 110  # about a day trip
FROM_ABOVE = 0.6  # the part of an area's votes that each place inside it shares
OWN_VOTES = 0.25  # the power to which its own votes count, beside its neighbourhood's
NARROWING = 0.55  # the share of the votes inside an area that a narrower answer must have
NARROWING_VAST = 0.25  # the same for an area so large that its centre says little
VAST_KM = 250
NARROWING_OWN = 0.15  # and its votes as a share of those for the area's own name
LEAST_LISTED_ODDS = 0.25  # a further place must look like one even without support
AT_HOME = 2  # a factor on the votes for the site's own side of a border
CLEAR_ODDS = 3  # and one that is alone in its country must clearly be one
SUREST, EVEN_LEAD = 0.97, 1.5  # the highest confidence, and the lead that gives half of it
# A site sends its guests abroad if the places that it stresses there have far more votes.
STRESSED, OUTBOUND, OFFICE = 1.1, 1.8, 0.1  # votes; their ratio; the factor on those at home
SEVERAL, LONE_ABROAD = 3, 0.5  # places at home; then the factor on a lone one abroad
NO_PLACE = 0.2  # votes for the document's being about none of them


@dataclass(slots=True)
class Candidates:
    """One entry for each meaning of each name."""

    names: Indexes
    places: NDArray[Any]
    odds: Floats  # that the name means this place, against its meaning none
    strengths: Floats  # how much the document makes of the name
    qualified: NDArray[np.bool_]  # by pairs: one name directly follows the other


def chances(names: Indexes, odds: Floats) -> Floats:
    """A name's meanings compete with each other, and with its being no place at all."""
    shares: Floats = odds / (1 + np.bincount(names, odds))[names]
    return shares


def support(
    a: NDArray[Any], b: NDArray[Any], distances: Floats, nested: NDArray[np.bool_] | None = None
) -> Floats:
    """How many times likelier each place of `a` is in a document that names each place of `b`."""
    if nested is None:
        nested = contains(a, b, distances) | contains(b, a, distances.T).T
    apart = distances * ~nested + np.maximum(a["radius"][:, None], b["radius"])
    factors: Floats = (REACH_KM / np.maximum(apart, CLOSE_KM)) ** 1.3
    factors[a["country"].view("u2")[:, None] != b["country"].view("u2")] *= ACROSS_A_BORDER
    return factors + nested * np.float32(NESTED)


class Election:
    def __init__(self, candidates: Candidates, home_countries: list[bytes]) -> None:
        self._at_home = np.isin(candidates.places["country"], np.array(home_countries, "S2"))
        self._candidates = candidates
        self._places = places = candidates.places
        self._distances = distances_km(places, places)
        self._holds = contains(places, places, self._distances)
        self._chances = self._settle_meanings()
        self._votes = self._chances * candidates.strengths

    def winners(self) -> list[tuple[int, float]]:
        """Candidates with their confidence, the main one first."""
        votes, holds, levels = self._votes, self._holds, self._places["level"]
        radius = self._places["radius"]
        apart = self._distances + np.maximum(radius - radius[:, None], 0)
        near = np.maximum(np.exp(-(np.minimum(apart / NEAR_KM, 6) ** 2)) * ~holds.T, holds)
        same = (self._distances < 0.5) & (levels[:, None] == levels) & (radius[:, None] == radius)
        its_sights = (self._distances < 0.5) & (levels[:, None] == TOWN) & (levels == SIGHT)
        own, local = (same | its_sights) @ votes, near @ votes
        total = local + FROM_ABOVE * (votes @ holds)
        if self._sends_abroad():
            total *= np.where(self._at_home, OFFICE, 1)
        total *= np.where(self._lone_abroad(same), LONE_ABROAD, 1)
        ranks = total * own**OWN_VOTES * np.where(levels == SIGHT, 0.7, 1)
        ranks *= 1 + votes / votes.max() / 1000  # of one place's names, the one most used

        main = self._on_the_right_side(int(ranks.argmax()), ranks)
        while (inner := self._narrower(main, ranks, local, own)) is not None:
            main = inner
        related = (near[main] > 0.1) | holds[:, main] | holds[holds[:, main]].any(axis=0)
        lead = total[main] / (total[~related].max(initial=0) / 2 + NO_PLACE)
        confidence = SUREST * lead**2 / (lead**2 + EVEN_LEAD**2)

        chosen = [main]
        worthy = (self._chances > 0.7) & (own > np.where(related, 0.35, 0.6) * votes[main])
        worthy &= self._candidates.odds > LEAST_LISTED_ODDS
        worthy &= related | ~self._strays(main)
        # The Andes are filed under one country, and their centre may be far from these tours.
        abroad = self._places["country"] != self._places["country"][main]
        worthy &= ~(abroad & (levels == REGION) & (radius > VAST_KM) & (self._places["state"] == 0))
        # The main place gives its country, which is listed too only if the tours roam it.
        worthy &= ~(holds[:, main] & (levels == COUNTRY) & (local[main] > (local - own) * 0.6))
        for other in np.flatnonzero(worthy)[np.argsort(-ranks[worthy], kind="stable")]:
            if len(chosen) < MOST_PLACES and not same[other, chosen].any():
                chosen.append(int(other))
        shares = np.minimum(own[chosen] / own[main], 1) ** 0.5 * self._chances[chosen]
        others = sorted(zip(chosen[1:], confidence * shares[1:], strict=True), key=lambda x: -x[1])
        return [(main, confidence), *others]

    def _sends_abroad(self) -> bool:
        """An agency's own town can outvote each of its destinations, but not all of them."""
        stressed = ~self._at_home & (self._votes > STRESSED)
        return bool(self._votes[stressed].sum() > OUTBOUND * self._votes[self._at_home].sum())

    def _lone_abroad(self, same: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """A foreign place with no other of its country, as in the name of "Kyoto Tours Peru"."""
        likely = self._chances > 0.7
        if (likely & self._at_home).sum() < SEVERAL:
            return np.zeros(len(likely), bool)
        countries = self._places["country"].view("u2")
        company = ((countries[:, None] == countries) & ~same) @ likely
        lone: NDArray[np.bool_] = ~self._at_home & ~company & (self._places["level"] != COUNTRY)
        return lone

    def _strays(self, main: int) -> NDArray[np.bool_]:
        """Places that are likelier to be a namesake, a person or a guest's home than a tour's."""
        places, names, holds = self._places, self._candidates.names, self._holds
        areas = holds[:, main] & (places["level"] != COUNTRY)
        areas[main] = places["level"][main] != COUNTRY
        nearby = (self._distances[main] < NEAR_KM) | holds[areas].any(axis=0)
        has_namesake = np.bincount(names, nearby)[names] > 0
        countries = places["country"].view("u2")
        compatriots = (countries[:, None] == countries) & (names[:, None] != names)
        alone = (compatriots @ self._chances < 0.7) & (places["level"] != COUNTRY)
        alone &= (self._candidates.odds < CLEAR_ODDS) | (self._votes < 0.8 * self._votes[main])
        strays: NDArray[np.bool_] = has_namesake | alone
        return strays

    def _on_the_right_side(self, main: int, ranks: Floats) -> int:
        """The Alps are filed under one country, and the document may be about another's part."""
        places = self._places
        ranges = (places["level"] == REGION) & (places["state"] == 0)
        if not ranges[main]:
            return main
        reach = places["radius"][main] + places["radius"] * (places["level"] == COUNTRY)
        touching = self._distances[main] < 1.2 * reach
        touching &= self._candidates.names != self._candidates.names[main]
        countries = places["country"].view("u2")
        votes = self._votes * touching * np.where(self._at_home, AT_HOME, 1)
        by_country = (countries[:, None] == countries) @ votes
        best = by_country.argmax()
        if by_country[best] < 2 * by_country[main] + 0.3 * self._votes[main]:
            return main
        return int((ranks * touching * (countries == countries[best])).argmax())

    def _narrower(self, area: int, ranks: Floats, local: Floats, own: Floats) -> int | None:
        """The place inside an area around which most of the area's named places lie, if any."""
        inside = self._holds[area]
        radius = self._places["radius"][area]
        share = NARROWING_VAST if radius > VAST_KM else NARROWING
        fits = inside & (local >= share * self._votes[inside].sum()) & (self._chances > 0.4)
        if radius < NEAR_KM:
            fits &= own > own[area]
        else:
            fits &= local > NARROWING_OWN * own[area]
        return int((ranks * fits).argmax()) if fits.any() else None

    def _settle_meanings(self) -> Floats:
        """The chance of each meaning, given the likely meanings of the other names."""
        candidates, names = self._candidates, self._candidates.names
        nested = self._holds | self._holds.T
        factors = support(self._places, self._places, self._distances, nested)
        factors *= names[:, None] != names
        qualified = (candidates.qualified & nested).astype(np.float32)
        voices = np.minimum(candidates.strengths, 2)
        likely = chances(names, candidates.odds)
        for _ in range(ROUNDS):
            backing = 1 + np.minimum(factors @ (likely * voices), MOST_SUPPORT)
            backing *= 1 + QUALIFIED * np.minimum(qualified @ likely, 1)
            likely = chances(names, candidates.odds * backing)
        return likely
