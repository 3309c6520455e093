"""What a search asks for. The pages and the API read the same parameters."""

import math
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BaseModel, Field

LONGEST_QUERY = 200
ANYWHERE_KM = 20_100.0  # half way round the world
HOUR, DAY = 60, 24 * 60
# Each band holds what lasts longer than the one before it, up to its own minutes.
DURATIONS = {
    "short": ("Up to 3 hours", 3 * HOUR),
    "half-day": ("3 to 6 hours", 6 * HOUR),
    "day": ("A full day", DAY),
    "few-days": ("2 to 3 days", 3 * DAY),
    "week": ("4 to 7 days", 7 * DAY),
    "longer": ("Over a week", math.inf),
}
_EDGES = [0, *(minutes for _, minutes in DURATIONS.values())]
BANDS = dict(zip(DURATIONS, pairwise(_EDGES), strict=True))  # above, and up to
SORTS = {
    "best": "Best match",
    "distance": "Nearest",
    "price": "Lowest price",
    "-price": "Highest price",
    "duration": "Shortest",
    "-duration": "Longest",
    "newest": "Newest",
}
_AMOUNT = r"([0-9]{1,12}(\.[0-9]{1,2})?)?"
_DEGREES = r"-?[0-9]{1,4}(\.[0-9]{1,20})?"

Code = Annotated[str, Field(max_length=50)]
Duration = Literal["short", "half-day", "day", "few-days", "week", "longer"]
Sort = Literal["best", "distance", "price", "-price", "duration", "-duration", "newest"]


class Criteria(BaseModel):
    q: str = Field(
        default="", max_length=LONGEST_QUERY, description='Words and a place: "kayak near Bergen".'
    )
    near: str = Field(
        default="",
        max_length=LONGEST_QUERY,
        description='A place by name, or "latitude,longitude".',
    )
    place: str = Field(default="", max_length=100, description='A place by its path: "no/bergen".')
    km: float | None = Field(
        default=None, ge=0, le=ANYWHERE_KM, description="How far from the place."
    )
    box: str = Field(
        default="",
        pattern=f"^({_DEGREES}(,{_DEGREES}){{3}})?$",
        description="Only inside west,south,east,north.",
    )
    kind: Literal["tours", "operators"] | None = Field(
        default=None, description="By default tours, or operators if only they match."
    )
    type: list[Code] = Field(default=[], max_length=50, description="Slugs; any of them.")
    country: list[Code] = Field(
        default=[], max_length=50, description="ISO 3166-1 codes; any of them."
    )
    language: list[Code] = Field(
        default=[], max_length=50, description="ISO 639-1 codes; any of them."
    )
    duration: list[Duration] = Field(default=[], max_length=10, description="Bands; any of them.")
    price: str = Field(
        default="",
        pattern=f"^({_AMOUNT}-{_AMOUNT}-[A-Z]{{3}})?$",
        description='Above, up to, and the currency: "50-100-EUR", "-500-NOK". Other currencies '
        "are converted at rough rates.",
    )
    currency: str = Field(
        default="",
        pattern="^([A-Z]{3})?$",
        description="The currency of the price bands that are counted.",
    )
    theme: str = Field(
        default="", max_length=LONGEST_QUERY, description="A theme's value; see /themes."
    )
    sort: Sort = Field(default="best", description="A minus sign reverses the order.")
