"""A cluster that may be named in public, as it is stored, and the reason that is given for it."""

from collections.abc import Sequence
from typing import NamedTuple

from recommender import columns as c

ANYWHERE = "anywhere"  # the widest area

# What a figure counts, and the least that may be shown. Rows that name no guest may all be one
# regular's, so it takes many more of them.
TRAVELLERS, BOOKINGS, VIEWERS, VIEWS = "travellers", "bookings", "viewers", "views"
FLOORS = {TRAVELLERS: 5, BOOKINGS: 25, VIEWERS: 5, VIEWS: 100}

_CLAIMS = {
    TRAVELLERS: "Booked by at least {:,} travellers",
    BOOKINGS: "At least {:,} bookings",
    VIEWERS: "Viewed by at least {:,} travellers",
    VIEWS: "At least {:,} views",
}
_AREAS = {
    c.DESTINATION: "{} this destination",
    c.MARKET: "in the surrounding area",
    c.COUNTRY: "in this country",
    c.CONTINENT: "on this continent",
    c.LOOKALIKES: "{} similar destinations",
    ANYWHERE: "across all destinations",
}


class Pick(NamedTuple):
    cluster: str
    area: str  # the narrowest kind of area in which it passes the floor
    figure: int
    counted: str = TRAVELLERS
    title: str = ""  # where the key is not its name
    hotels: Sequence[str] | None = None  # those here that pass the floor; None if the log has none
    price: tuple[float, str, str] | None = None  # the fields of a TypicalPrice

    def reason(self) -> str:
        where = _AREAS[self.area].format("to" if self.counted in (TRAVELLERS, VIEWERS) else "in")
        return f"{_CLAIMS[self.counted].format(self.figure)} {where}"
