"""Where to stay."""

from dataclasses import asdict
from datetime import date
from typing import Self

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field, model_validator

from catalog.api.tokens import Scope, Token
from catalog.feeds import schemas
from catalog.models import Place
from catalog.views.stays import MOST_GUESTS, stays_near
from recommender import suggestions

_TEXT = r"^[^\x00]*$"

router = Router(tags=["Where to stay"])


class Wanted(BaseModel):
    q: str = Field("", max_length=200, pattern=_TEXT, description="Part of a name, or an id.")


class TripQuery(BaseModel):
    destination: str = Field(
        max_length=200, pattern=_TEXT, description="A destination's key or name."
    )
    check_in: date | None = None
    check_out: date | None = None
    adults: int = Field(2, ge=1, le=MOST_GUESTS)
    children: int = Field(0, ge=0, le=MOST_GUESTS)

    @model_validator(mode="after")
    def dates_in_order(self) -> Self:
        if self.check_in and self.check_out and self.check_out <= self.check_in:
            raise ValueError("check_out must be after check_in")
        return self

    def search(self) -> suggestions.Search:
        return suggestions.Search(self.check_in, self.check_out, self.adults, self.children)


class PersonalTripQuery(TripQuery):
    user: str = Field(max_length=200, pattern=_TEXT, description="A user's id in the booking log.")


@router.get("/destinations", response=list[schemas.Destination], summary="Find destinations")
def destinations(request: HttpRequest, wanted: Query[Wanted]) -> list[schemas.Destination]:
    """Those that match, or without `q` the most booked."""
    found = (
        suggestions.find_destinations(wanted.q) if wanted.q else suggestions.popular_destinations()
    )
    return [schemas.Destination(**asdict(place)) for place in found]


@router.get("/stays", response=schemas.Stays, summary="Suggest where to stay")
def stays(request: HttpRequest, trip: Query[TripQuery]) -> schemas.Stays:
    """At most five. An unknown destination gets the kinds of hotel that are popular everywhere."""
    answer = suggestions.suggest(trip.destination, trip.search())
    return _stays(suggestions.get_destination(trip.destination), answer)


@router.get(
    "/stays/personal", response=schemas.Stays, auth=Token(Scope.STAYS), summary="Suggest for a user"
)
def personal_stays(request: HttpRequest, trip: Query[PersonalTripQuery]) -> schemas.Stays:
    """Also goes by the user's own bookings. An unknown user gets the public answer."""
    answer = suggestions.suggest_for_user(trip.user, trip.destination, trip.search())
    return _stays(suggestions.get_destination(trip.destination), answer)


def nearest_stays(place: Place | None) -> schemas.Stays | None:
    found = stays_near(place)
    return _stays(found.destination, found.answer) if found else None


def _stays(
    destination: suggestions.StayDestination | None, answer: suggestions.Answer
) -> schemas.Stays:
    place = schemas.Destination(**asdict(destination)) if destination else None
    return schemas.Stays(**asdict(answer), destination=place)
