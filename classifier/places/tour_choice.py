"""Choose each tour's place among those that it names, its operator's and the other tours'."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.places.election import MOST_SUPPORT, Floats, chances, support
from classifier.places.gazetteer import Gazetteer
from classifier.places.meanings import Lexicon
from classifier.places.rows import COUNTRY, PLACE, contains, distances_km
from classifier.places.tour_names import TourNames, tour_names
from classifier.places.words import Indexes
from classifier.tags import PlaceTag
from classifier.tour_wording import PARTS, TourWording
from classifier.trees import Table
from travelsite.core.geo import km

MODEL = "tour_place"
LEAST_CONFIDENCE = 0.4
NEAR_KM = 90  # a vote fades over about this distance
AWAY_KM = 700
MOST_NAMED, MOST_BORROWED = 24, 3  # candidates from a tour's own words, and from the other tours
SAME_AREA_KM, AS_SURE = 60, 0.12  # of places about as sure as the surest, the best named is given
# A first guess, from which the model learns where the other tours go.
_PART_WEIGHTS = np.array([1.0, 0.5, 0.3, 0.4, 0.25])
_DOUBT = 0.2
_OPERATORS_MERIT = 0.02  # a tour that names nothing shows its operator's place, not another tour's
_REMOTENESS = (
    *("from_main_km", "from_operator_km", "abroad"),
    *("other_tours_far", "other_tours_very_far", "same_list_far", "same_list_very_far"),
)


class Named(NamedTuple):
    """The places that one tour's words may mean."""

    meanings: Indexes
    chances: Floats
    votes: Floats  # by meaning and part
    offsets: Indexes  # of the clearest mention of each


class Candidate(NamedTuple):
    place: PlaceTag
    offset: int  # of its name in the tour's words; -1 for the operator's or another tour's place
    merit: float  # how much the tour makes of it


@dataclass
class PlaceChoice:
    names: TourNames
    candidates: list[list[Candidate]]  # by tour
    table: Table  # a row for each of them

    def chosen(self, chances: Floats) -> list[PlaceTag | None]:
        ends = np.cumsum([len(own) for own in self.candidates])
        return [*map(self._best, self.candidates, np.split(chances, ends))]

    def _best(self, candidates: list[Candidate], chances: Floats) -> PlaceTag | None:
        if chances.max(initial=0) < LEAST_CONFIDENCE:
            return None
        surest = candidates[chances.argmax()].place

        def is_as_sure(place: PlaceTag, chance: float) -> bool:
            is_near = km(place.lat, place.lon, surest.lat, surest.lon) < SAME_AREA_KM
            return chance >= max(chances.max() - AS_SURE / (1 if is_near else 4), LEAST_CONFIDENCE)

        scored = zip(candidates, chances.tolist(), strict=True)
        fitting = ((x, chance) for x, chance in scored if is_as_sure(x.place, chance))
        (place, offset, _), chance = max(fitting, key=lambda x: (x[0].merit, x[1]))
        evidence = self.names.excerpt.evidence(offset) if offset >= 0 else place.evidence
        return replace(place, confidence=round(chance, 3), evidence=evidence)


def place_choice(
    gazetteer: Gazetteer,
    lexicon: Lexicon,
    tours: Sequence[TourWording],
    operators: Sequence[PlaceTag],
    overruled: Sequence[PlaceTag] | None = None,
) -> PlaceChoice:
    """`operators` are the site's places. If a label gave them, `overruled` are the model's."""
    own = np.array(gazetteer.describe_all(operators), PLACE)
    names = tour_names(gazetteer, lexicon, tours, own, overruled is not None)
    meanings = names.meanings
    named = [_named(names, n) for n in range(len(tours))]
    guesses = np.array([_guess(meanings.places, x) for x in named])
    borrowed = [n for n, _ in Counter(guesses[guesses >= 0].tolist()).most_common(MOST_BORROWED)]
    is_away = np.zeros(len(tours), bool)
    from_main = distances_km(meanings.places[guesses[guesses >= 0]], own[:1])
    is_away[guesses >= 0] = from_main.min(axis=1, initial=20_000) > AWAY_KM
    listings = np.unique([tour.listing for tour in tours], return_inverse=True)[1]
    is_allowed = ~_ruled_out(
        meanings.places, own, np.array(gazetteer.describe_all(overruled or ()), PLACE)
    )
    tags = [*map(lexicon.place, meanings.rows)]

    candidates, rows = [], []
    for n, (tour, words) in enumerate(zip(tours, named, strict=True)):
        others = (guesses >= 0) & (np.arange(len(tours)) != n)
        mates = guesses[others & (listings == listings[n])]
        commonest = [x for x, _ in Counter(mates.tolist()).most_common(1)]
        extra = [x for x in dict.fromkeys(borrowed + commonest) if x not in words.meanings]
        picked = np.append(words.meanings, extra).astype(np.intp)
        places = np.concatenate([meanings.places[picked], own])
        columns = _by_own_words(places, meanings.places[words.meanings], words)
        columns |= _by_operator(places, own, operators)
        columns |= _by_other_tours("other_tours", places, meanings.places, guesses[others])
        columns |= _by_other_tours("same_list", places, meanings.places, mates)
        columns["bare_odds"] = _padded(np.log10(meanings.odds[words.meanings]), len(places), -9)
        columns["backing"] = _padded(names.backing[words.meanings], len(places), MOST_SUPPORT)
        columns |= _overall(columns)
        # Being far from the rest speaks against a place only as far as the other tours stay home.
        staying = 1 - is_away[others].sum() / max(1, len(tours) - 1)
        columns |= {name: columns[name] * staying for name in _REMOTENESS}
        columns["staying"] = np.full(len(places), staying)
        columns["name_words"] = np.full(len(places), len(tour.parts[0].split()))
        columns["days"] = np.full(len(places), tour.minutes / (24 * 60))
        kept = np.append(is_allowed[picked], np.ones(len(own), bool))
        offsets = _padded(words.offsets, len(places), -1)
        merits = columns["own_votes"] * _breadth(places)
        merits[len(picked) :] += _OPERATORS_MERIT / np.arange(1, len(own) + 1)
        offered = zip(
            [*(tags[x] for x in picked), *operators], offsets.tolist(), merits.tolist(), strict=True
        )
        candidates.append(
            [Candidate(*x) for x, is_kept in zip(offered, kept, strict=True) if is_kept]
        )
        rows.append(np.stack([*columns.values()], axis=1, dtype=np.float32)[kept])
    return PlaceChoice(names, candidates, Table([*columns], np.concatenate(rows)))


def _named(names: TourNames, tour: int) -> Named:
    mentions, meanings, span = names.mentions, names.meanings, names.of_tour(tour)
    picked = np.flatnonzero(np.isin(meanings.owners, names.names[span]))
    owners, places = meanings.owners[picked], meanings.places[picked]
    odds, backing = meanings.odds[picked], names.backing[picked]
    factors = support(places, places, distances_km(places, places)) * (owners[:, None] != owners)
    company = (np.maximum(factors - 1, 0) * chances(owners, odds * backing) ** 2).max(
        axis=1, initial=0
    )
    likely = chances(owners, odds * (backing + company))

    uses = (owners[:, None] == names.names[span]) * mentions.weights[span]
    parts = mentions.passages[span] % len(PARTS)
    counts = uses @ np.eye(len(PARTS))[parts]
    votes = likely[:, None] * np.minimum(counts, np.sqrt(counts))
    best = np.argsort(-votes @ _PART_WEIGHTS, kind="stable")[:MOST_NAMED]
    clearest = (uses[best] * _PART_WEIGHTS[parts]).argmax(axis=1) if len(best) else best
    return Named(picked[best], likely[best], votes[best], mentions.offsets[span][clearest])


def _guess(meanings: NDArray[Any], words: Named) -> int:
    """The meaning with the most votes around it, or -1."""
    places = meanings[words.meanings]
    votes = words.votes @ _PART_WEIGHTS * _breadth(places)
    ranks = (_nearness(distances_km(places, places)) @ votes) * votes**0.25
    is_clear = votes.max(initial=0) > _DOUBT / 2
    return int(words.meanings[ranks.argmax()]) if is_clear else -1


def _by_own_words(places: NDArray[Any], named: NDArray[Any], words: Named) -> dict[str, Floats]:
    apart = distances_km(places, named)
    holds, inside = contains(places, named, apart), contains(named, places, apart.T).T
    is_same = (apart < 1) & (places["radius"][:, None] == named["radius"])
    near = _nearness(apart)
    votes = np.column_stack([words.votes, words.votes @ _PART_WEIGHTS])
    sharp = votes * _breadth(named)[:, None]
    around, away = near @ sharp, ((1 - near) * ~holds * ~inside) @ votes
    columns = {}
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


def _ruled_out(
    places: NDArray[Any], labelled: NDArray[Any], predicted: NDArray[Any]
) -> NDArray[np.bool_]:
    """At a place, or in a country, that the model gave the operator and its label does not."""

    def touches(a: NDArray[Any], b: NDArray[Any]) -> NDArray[np.bool_]:
        apart = distances_km(a, b)
        return np.asarray(((apart < NEAR_KM) | contains(b, a, apart.T).T).any(axis=1))

    holds_a_label = contains(predicted, labelled).any(axis=1)
    dropped = predicted[~touches(predicted, labelled) & ~holds_a_label]
    countries = np.setdiff1d(dropped["country"], labelled["country"])
    is_there = touches(places, dropped) | np.isin(places["country"], countries)
    return is_there & ~touches(places, labelled)


def _nearness(apart: Floats) -> Floats:
    return np.asarray(1 / (1 + (apart / NEAR_KM) ** 4))


def _breadth(places: NDArray[Any]) -> Floats:
    """A factor on votes: the larger an area, the less its name says of where in it a tour goes."""
    return np.where(places["level"] == COUNTRY, 0.5, 1) / (1 + places["radius"] / 300)


def _padded(values: NDArray[Any], length: int, filler: int) -> NDArray[Any]:
    return np.append(values, np.full(length - len(values), filler))
