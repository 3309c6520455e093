"""Where to stay: all that pages and the API need from the recommender.

    places = find_destinations("bergen")
    answer = suggest(places[0].key, Search(check_in, check_out, adults=2, children=1))
    for stay in answer.stays:
        print(stay.name, stay.hotels, stay.reason)

Everything here is safe to show to anyone, except the answer of `suggest_for_user`. All text is
plain, so escape it. Until a recommender is trained, lists are empty and lookups give None.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.utils import timezone

from recommender import columns as c
from recommender.models import HotelCluster
from recommender.names import cluster_title, is_name
from recommender.places import KnownPlace
from recommender.serve.lookup import (
    StayDestination,
    as_key,
    find_destinations,
    get_destination,
    logged_key,
    nearest_destination,
    popular_destinations,
    served_suggestions,
)
from recommender.serve.picks import Pick
from recommender.serve.trips import SHORT_STAY, TYPICAL_TRIPS, TripShape
from recommender.serve.versions import load_recommender, served_version

__all__ = [
    "Answer",
    "KnownPlace",
    "Search",
    "StayDestination",
    "SuggestedStay",
    "TypicalPrice",
    "find_destinations",
    "get_destination",
    "is_available",
    "nearest_destination",
    "popular_destinations",
    "suggest",
    "suggest_for_user",
]


@dataclass(frozen=True)
class Search:
    """Without dates, a short stay at this time of year is assumed."""

    check_in: date | None = None
    check_out: date | None = None
    adults: int = 2
    children: int = 0

    def trip(self) -> TripShape:
        nights = SHORT_STAY
        if self.check_in and self.check_out:
            nights = (self.check_out - self.check_in).days
        month = (self.check_in or self.check_out or timezone.now()).month
        return TripShape(self.adults, self.children, nights, month)


@dataclass(frozen=True)
class TypicalPrice:
    amount: float
    currency: str  # an ISO 4217 code or the log's own sign; empty if the log has neither
    per: str  # "night" or "booking"


@dataclass(frozen=True)
class SuggestedStay:
    cluster: str  # its key
    name: str  # "Hotel group 91" if the key is a mere id and no file has named it
    hotels: tuple[str, ...]
    reason: str
    typical_price: TypicalPrice | None = None
    hotels_are_examples: bool = False  # a file lists them without saying where they are


@dataclass(frozen=True)
class Answer:
    stays: tuple[SuggestedStay, ...] = ()  # at most five, best first
    invented: bool = False  # from the demo's generated log: the page must say so
    personalised: bool = False


class _Precomputed(NamedTuple):
    destination: str
    picks: list[Pick]
    rankings: list[list[int]]
    invented: bool


def is_available() -> bool:
    return served_version() is not None


def suggest(destination: str, search: Search | None = None) -> Answer:
    """The precomputed, public answer for a destination's key or name.

    An unknown one gets the kinds of hotel that are popular everywhere.
    """
    if not (found := _precomputed(destination)):
        return Answer()
    ranking = found.rankings[TYPICAL_TRIPS.index((search or Search()).trip().typical())]
    picks = [found.picks[position] for position in ranking]
    return Answer(_stays(found.destination, picks, [x.reason() for x in picks]), found.invented)


def suggest_for_user(user_id: str, destination: str, search: Search | None = None) -> Answer:
    """Personalised by the history of a user of the log: only for callers that hold a token.

    An unknown user gets the public answer. The first call in a process loads the model.
    """
    search, user = search or Search(), as_key(user_id)
    version, public = served_version(), _precomputed(destination)
    recommender = load_recommender(version) if version else None
    if not (public and recommender and recommender.codebook.code(c.USER, user)):
        return suggest(destination, search)
    from recommender.serve.personal import personal_reasons

    cells = {
        c.USER: user,
        c.DESTINATION: public.destination or as_key(destination),
        c.SEARCHED: timezone.now().date(),
        c.CHECK_IN: search.check_in or "",
        c.CHECK_OUT: search.check_out or "",
        c.ADULTS: min(max(search.adults, 1), 99),
        c.CHILDREN: min(max(search.children, 0), 99),
    }
    reasons = personal_reasons(recommender, {name: [str(x)] for name, x in cells.items()})
    known = {pick.cluster: pick for pick in public.picks}
    no_hotels = () if any(pick.hotels is not None for pick in public.picks) else None
    picks = [
        known.get(key) or Pick(key, "", 0, title=recommender.title(key), hotels=no_hotels)
        for key in reasons
    ]
    stays = _stays(public.destination, picks, list(reasons.values()))
    return Answer(stays, public.invented, personalised=True)


def _precomputed(destination: str) -> _Precomputed | None:
    # One query reads the active version and its rows, so a swap cannot come between them.
    rows = served_suggestions().filter(destination__in=[as_key(destination), ""])
    found = rows.values_list("destination", "picks", "rankings", "version__parameters")
    if not found:
        return None
    key, picks, rankings, parameters = max(found, key=lambda row: row[0])
    if not key and is_name(destination) and (other := logged_key(destination)):
        return _precomputed(other)
    key = key or as_key(destination)
    return _Precomputed(key, [Pick(*x) for x in picks], rankings, parameters["invented"])


def _stays(
    destination: str, picks: Sequence[Pick], reasons: list[str]
) -> tuple[SuggestedStay, ...]:
    files = HotelCluster.objects.filter(key__in=[pick.cluster for pick in picks])
    described = {cluster.key: cluster for cluster in files}
    stays = []
    for pick, reason in zip(picks, reasons, strict=True):
        cluster = described.get(pick.cluster) or HotelCluster()
        hotels = tuple(dict.fromkeys([*(pick.hotels or ()), *cluster.hotels_in(destination)]))
        examples = () if hotels or pick.hotels is not None else cluster.examples()
        name = cluster.name or pick.title or cluster_title(pick.cluster)
        price = TypicalPrice(*pick.price) if pick.price else None
        stays.append(
            SuggestedStay(pick.cluster, name, hotels or examples, reason, price, bool(examples))
        )
    return tuple(stays)
