"""Choose each tour's place among those that it names, its operator's and the other tours'."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.places.election import Floats
from classifier.places.gazetteer import Gazetteer
from classifier.places.meanings import Lexicon
from classifier.places.rows import PLACE, contains, distances_km
from classifier.places.tour_features import NEAR_KM, Context, breadth
from classifier.places.tour_names import TourNames, tour_names
from classifier.places.words import Indexes
from classifier.tags import PlaceTag
from classifier.tour_wording import TourWording
from classifier.trees import Table
from travelsite.core.geo import km

MODEL = "tour_place"
LEAST_CONFIDENCE = 0.4
MOST_BORROWED = 3  # candidates from the other tours
SAME_AREA_KM, AS_SURE = 60, 0.12  # of places about as sure as the surest, the best named is given
_OPERATORS_MERIT = 0.02  # a tour that names nothing shows its operator's place, not another tour's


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
    context = Context(names, tours, operators, own)
    predicted = np.array(gazetteer.describe_all(overruled or ()), PLACE)
    is_allowed = ~_ruled_out(names.meanings.places, own, predicted)
    tags = [*map(lexicon.place, names.meanings.rows)]
    commonest = _commonest(context.guesses, MOST_BORROWED)

    candidates, rows = [], []
    for n, words in enumerate(context.named):
        borrowed = [*commonest, *_commonest(context.guesses[context.list_mates(n)], 1)]
        offsets = dict.fromkeys(borrowed, -1) | dict(
            zip(words.meanings, words.offsets, strict=True)
        )
        picked = np.array([x for x in offsets if is_allowed[x]], np.intp)
        places = np.concatenate([names.meanings.places[picked], own])
        columns = context.features(n, picked)
        merits = columns["own_votes"] * breadth(places)
        merits[len(picked) :] = _OPERATORS_MERIT / np.arange(1, len(own) + 1)
        offered = [(tags[x], offsets[x]) for x in picked] + [(tag, -1) for tag in operators]
        candidates.append([Candidate(*x, y) for x, y in zip(offered, merits.tolist(), strict=True)])
        rows.append(np.stack([*columns.values()], axis=1, dtype=np.float32))
    return PlaceChoice(names, candidates, Table([*columns], np.concatenate(rows)))


def _commonest(guesses: Indexes, count: int) -> list[int]:
    return [x for x, _ in Counter(guesses[guesses >= 0].tolist()).most_common(count)]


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
