"""Which place on Earth a destination's name means. The gazetteer is handed in."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

_WIDEST_FAME_GAP = 2.75  # Lagos in Portugal is a rival to Nigeria's; Paris in Texas is none
_LEAST_SCORE, _LEAST_LEAD = 2.0, 0.7
_HOME_BONUS = 3.0  # if all the log's other destinations are in the same country
_REMOTE_KM, _REMOTE_PENALTY = 2_000, 1.0
SAME_AREA_KM = 100
_MOST_NEIGHBOURS = 200


class KnownPlace(NamedTuple):
    name: str
    country: str
    latitude: float
    longitude: float
    level: str  # "sight", "town", "region" or "country"
    fame: float  # one more is about ten times as well known

    def km_to(self, latitude: float, longitude: float) -> float:
        from travelsite.core.geo import km

        return km(self.latitude, self.longitude, latitude, longitude)


# The places with a whole name, best known first. A region or country may follow after a comma.
PlaceLookup = Callable[[str], list[KnownPlace]]


def likely(namesakes: Sequence[KnownPlace]) -> list[KnownPlace]:
    return [x for x in namesakes if x.fame > namesakes[0].fame - _WIDEST_FAME_GAP]


def is_notable(place: KnownPlace) -> bool:
    return place.fame >= _LEAST_SCORE


class LogArea:
    """Where a log's destinations lie, which tells what its ambiguous names mean."""

    def __init__(self, meanings: Sequence[Sequence[KnownPlace]]) -> None:
        """`meanings` has the namesakes of each destination, the most booked first."""
        best = dict.fromkeys(namesakes[0] for namesakes in meanings if namesakes)
        self._places = list(best)[:_MOST_NEIGHBOURS]

    def choose(self, namesakes: Sequence[KnownPlace]) -> KnownPlace | None:
        """None unless one is clearly meant."""
        others = [x for x in self._places if x not in namesakes[:1]]
        countries = Counter(x.country for x in others)

        def score(place: KnownPlace) -> float:
            share = countries[place.country] / (len(others) + 1)
            distances = (place.km_to(x.latitude, x.longitude) for x in others)
            is_remote = len(others) > 2 and all(km > _REMOTE_KM for km in distances)
            return place.fame + _HOME_BONUS * math.sqrt(share) - _REMOTE_PENALTY * is_remote

        scores = {place: score(place) for place in likely(namesakes)}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] < _LEAST_SCORE:
            return None
        rivals = (x for x in scores if best.km_to(x.latitude, x.longitude) > SAME_AREA_KM)
        return None if any(scores[x] > scores[best] - _LEAST_LEAD for x in rivals) else best
