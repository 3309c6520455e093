"""The features by which a place is judged as a tour's: what its words and its site say."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.places.election import MOST_SUPPORT, Floats
from classifier.places.rows import COUNTRY, contains, distances_km
from classifier.places.tour_names import PART_WEIGHTS, Named, TourNames
from classifier.places.words import Indexes
from classifier.tags import PlaceTag
from classifier.tour_wording import PARTS, TourWording

NEAR_KM = 90  # a vote fades over about this distance
AWAY_KM = 700
_DOUBT = 0.2  # added to a sum of votes, so that a faint one has no large share of it
_REMOTENESS = (
    *("from_main_km", "from_operator_km", "abroad"),
    *("other_tours_far", "other_tours_very_far", "same_list_far", "same_list_very_far"),
)


class Context:
    """A site's tours, each with a first guess at its place, by which the others are judged."""

    def __init__(
        self,
        names: TourNames,
        tours: Sequence[TourWording],
        operators: Sequence[PlaceTag],
        operators_rows: NDArray[Any],
    ) -> None:
        self._names, self._tours = names, tours
        self._operators, self._own = operators, operators_rows
        self._places = names.meanings.places
        self.named = [*map(names.of_tour, range(len(tours)))]
        self.guesses = np.array([_guess(self._places, x) for x in self.named])
        self._listings = np.unique([tour.listing for tour in tours], return_inverse=True)[1]
        self._is_away, has_guess = np.zeros(len(tours), bool), self.guesses >= 0
        from_main = distances_km(self._places[self.guesses[has_guess]], operators_rows[:1])
        self._is_away[has_guess] = from_main.min(axis=1, initial=20_000) > AWAY_KM

    def list_mates(self, tour: int) -> NDArray[np.bool_]:
        return np.asarray(self._others(tour) & (self._listings == self._listings[tour]))

    def features(self, tour: int, meanings: Indexes) -> dict[str, Floats]:
        """A row for each of these meanings, and then for each of the operator's places."""
        words, others, known = self.named[tour], self._others(tour), self._places
        places = np.concatenate([known[meanings], self._own])
        columns = _by_own_words(places, known[words.meanings], words)
        columns |= _by_operator(places, self._own, self._operators)
        for name, tours in ("other_tours", others), ("same_list", self.list_mates(tour)):
            columns |= _by_other_tours(name, places, known, self.guesses[tours])
        columns |= _overall(columns)
        # Being far from the rest speaks against a place only as far as the other tours stay home.
        staying = 1 - self._is_away[others].sum() / max(1, len(others) - 1)
        columns |= {name: columns[name] * staying for name in _REMOTENESS}
        is_named = (meanings[:, None] == words.meanings).any(axis=1)
        for name, values, unnamed in (
            ("bare_odds", np.log10(self._names.meanings.odds[meanings]), -9),
            ("backing", self._names.backing[meanings], MOST_SUPPORT),
        ):
            columns[name] = np.append(
                np.where(is_named, values, unnamed), [unnamed] * len(self._own)
            )
        wording = self._tours[tour]
        days, name_words = wording.minutes / (24 * 60), len(wording.parts[0].split())
        constants = {"staying": staying, "days": days, "name_words": name_words}
        return columns | {name: np.full(len(places), x) for name, x in constants.items()}

    def _others(self, tour: int) -> NDArray[np.bool_]:
        """Those with a guess."""
        return np.asarray((self.guesses >= 0) & (np.arange(len(self.guesses)) != tour))


def _guess(meanings: NDArray[Any], words: Named) -> int:
    """The meaning with the most votes around it, or -1."""
    places = meanings[words.meanings]
    votes = words.votes @ PART_WEIGHTS * breadth(places)
    ranks = (_nearness(distances_km(places, places)) @ votes) * votes**0.25
    is_clear = votes.max(initial=0) > _DOUBT / 2
    return int(words.meanings[ranks.argmax()]) if is_clear else -1


def _by_own_words(places: NDArray[Any], named: NDArray[Any], words: Named) -> dict[str, Floats]:
    apart = distances_km(places, named)
    holds, inside = contains(places, named, apart), contains(named, places, apart.T).T
    is_same = (apart < 1) & (places["radius"][:, None] == named["radius"])
    near = _nearness(apart)
    votes = np.column_stack([words.votes, words.votes @ PART_WEIGHTS])
    sharp = votes * breadth(named)[:, None]
    around, away = near @ sharp, ((1 - near) * ~holds * ~inside) @ votes
    columns: dict[str, Floats] = {}
    for n, part in enumerate([*PARTS, "all"]):
        columns[f"{part}_near"] = around[:, n]
        columns[f"{part}_elsewhere"] = away[:, n]
        columns[f"{part}_share"] = around[:, n] / (sharp[:, n].sum() + _DOUBT)
    total = sharp[:, -1]
    clear = total * words.chances**2
    return columns | {
        "clear_near": near @ clear,
        "clear_elsewhere": ((1 - near) * ~inside) @ clear,
        "lead": around[:, -1] - around[:, -1].max(initial=0),
        "own_votes": is_same @ votes[:, -1],
        "inside_named": inside @ votes[:, -1],
        "holds_named": holds @ total / (total.sum() + _DOUBT),
        "wider_share": _nearness(apart / 4) @ total / (total.sum() + _DOUBT),
        "chance": (is_same * words.chances).max(axis=1, initial=0),
        "names_near": near @ words.chances,
        "radius": places["radius"],
        "fame": places["fame"],
    }


def _overall(columns: dict[str, Floats]) -> dict[str, Floats]:
    """The tour's own clear names decide, and its surroundings as far as it has none."""
    around = (columns["near_main"] + columns["other_tours_near"] + columns["same_list_near"]) / 3
    heard = columns["clear_near"] + columns["clear_elsewhere"]
    guess = (columns["clear_near"] + _DOUBT * around) / (heard + _DOUBT)
    return {"guess": guess, "guess_lead": guess - guess.max(initial=0)}


def _by_operator(
    places: NDArray[Any], own: NDArray[Any], tags: Sequence[PlaceTag]
) -> dict[str, Floats]:
    apart = distances_km(places, own)
    sureness = np.array([tag.confidence for tag in tags])
    is_within = contains(own, places, apart.T).T
    outside = np.where(is_within, 0, apart)
    return {
        "from_main_km": apart[:, :1].min(axis=1, initial=20_000),
        "from_operator_km": outside.min(axis=1, initial=20_000),
        "near_main": _nearness(apart[:, :1]).max(axis=1, initial=0),
        "near_operator": (_nearness(apart) * sureness).max(axis=1, initial=0),
        "abroad": ~(places["country"][:, None] == own["country"]).any(axis=1),
        "operators_spread": np.full(len(places), distances_km(own[:1], own).max(initial=0)),
    }


def _by_other_tours(
    name: str, places: NDArray[Any], meanings: NDArray[Any], guesses: Indexes
) -> dict[str, Floats]:
    distinct, counts = np.unique(guesses, return_counts=True)
    apart = distances_km(places, meanings[distinct])
    shares = counts / (len(guesses) + 0.5)
    return {
        f"{name}_near": _nearness(apart) @ shares,
        f"{name}_far": (1 - _nearness(apart)) @ shares,
        f"{name}_very_far": (1 - _nearness(apart / 8)) @ shares,
    }


def _nearness(apart: Floats) -> Floats:
    return np.asarray(1 / (1 + (apart / NEAR_KM) ** 4))


def breadth(places: NDArray[Any]) -> Floats:
    """A factor on votes: the larger an area, the less its name says of where in it a tour goes."""
    return np.asarray(np.where(places["level"] == COUNTRY, 0.5, 1) / (1 + places["radius"] / 300))
