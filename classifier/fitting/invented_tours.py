"""Made-up catalogues, for the kinds of operator that a hundred labelled sites hardly show.

Nearly every labelled tour is close to its operator, so a model fitted on them alone doubts an
agency's "Paris". The patterns are model-written, and the places are drawn by lot.
"""

import random
from collections.abc import Iterator

import numpy as np

from classifier.fitting.catalogues import Catalogue
from classifier.fitting.labelled_sites import TrueTour
from classifier.places.gazetteer import Gazetteer
from classifier.places.rows import REGION, TOWN, distances_km
from classifier.tags import PlaceTag, Tags, Verdict
from classifier.tour_wording import TourWording

_TRUST = 0.25
_OPERATOR = Verdict(True, 1)
_BLAND = (
    *("The classic", "Full day", "Morning departure", "Private trip", "Explorer", "Two hours"),
    *("Half day tour", "Private tour", "Excursion", "Three days", "Into the hills"),
)
_NAMED_AFTER = ("{}", "{}", "{} tour", "Best of {}", "{} in 5 days", "{} getaway", "Discover {}")
_LISTED_UNDER = ("{}", "{} tours", "{} packages", "Trips to {}")
_SAID_OF = ("", "", "Explore {} with a guide.", "We spend the day in {}.")
# A far place that is not where the tour goes.
_ASIDES = (
    ("Sunset sail on {}", "Step aboard our sloop {}."),
    ("The long loop", "Some call it the {} of the north."),
    ("Morning departure", "Your guide learned the trade in {}."),
    ("Half day with {} and friends", ""),
)


def invented_catalogues(gazetteer: Gazetteer, count: int) -> Iterator[Catalogue]:
    """In turn an agency that sends guests abroad, and an operator with trips around its base."""
    lot, places = random.Random(0), gazetteer.places
    is_town, is_region = places["level"] == TOWN, places["level"] == REGION
    towns = np.flatnonzero(is_town & (places["fame"] > 3.4))
    known = np.append(towns, np.flatnonzero(is_region & (places["radius"] < 90)))
    famous = np.flatnonzero(places["fame"] > np.where(is_town, 4.6, 4))  # with states and countries
    for number in range(count):
        base = gazetteer.place(row := lot.choice(towns))
        apart = distances_km(places[[row]], places[known])[0]
        nearby = known[
            (apart > 110) & (apart < 500) & (places["country"][known] == places[row]["country"])
        ]
        is_agency = number % 2 == 0 or not len(nearby)
        pool = np.append(famous, lot.choices(known, k=len(famous) // 2)) if is_agency else nearby
        goals = [gazetteer.place(x) for x in lot.choices(pool, k=lot.randint(1, 8))]
        tours = [_trip_to(lot, goal, base) for goal in goals]
        for _ in range(lot.randint(0, 2) if is_agency else lot.randint(2, 5)):
            far = gazetteer.place(lot.choice(known)).name
            name, text = (lot.choice(_BLAND), "") if is_agency else lot.choice(_ASIDES)
            tours.append(_tour(name.format(far), "", text.format(far)))
        labels: list[TrueTour | None] = [
            TrueTour("", place=goal, is_wide=goal.level == "country") for goal in goals
        ]
        labels += [TrueTour("", place=None if is_agency else base)] * (len(tours) - len(goals))
        listed = lot.choice([[base], [base, *goals[:2]], goals[:3] if is_agency else [base]])
        yield Catalogue(f"invented {number}", Tags(_OPERATOR, [], listed), tours, labels, _TRUST)


def _trip_to(lot: random.Random, goal: PlaceTag, base: PlaceTag) -> TourWording:
    name, text = (lot.choice(patterns).format(goal.name) for patterns in (_NAMED_AFTER, _SAID_OF))
    return lot.choice(
        [
            _tour(name, "", text),
            _tour(name.upper(), "", text),
            _tour(f"{name} from {base.name}", "", text),
            _tour(name, "", f"We leave from {base.name}. {text}"),
            _tour(lot.choice(_BLAND), f"{goal.name} tours", text),
            _tour(lot.choice(_BLAND), lot.choice(_LISTED_UNDER).format(goal.name), ""),
        ]
    )


def _tour(name: str, listed: str, text: str) -> TourWording:
    return TourWording((name, "", listed, text, f"{name}\n{text}"), listing=listed)
