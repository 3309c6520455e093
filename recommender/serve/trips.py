"""What suggestions are precomputed for: each kind of party, length of stay and season."""

from itertools import product
from typing import NamedTuple

SUGGESTIONS = 5

# A typical party of each kind, as adults and children.
PARTIES = {"solo": (1, 0), "couple": (2, 0), "group": (4, 0), "family": (2, 2)}
SHORT_STAY, LONG_STAY = 2, 6  # typical nights
LONGEST_SHORT_STAY = 3
SEASON_MONTHS = (1, 4, 7, 10)  # the middle of December to February, and so on


class TripShape(NamedTuple):
    adults: int
    children: int
    nights: int
    month: int

    def typical(self) -> "TripShape":
        """The one of TYPICAL_TRIPS that stands for this trip."""
        party = "family" if self.children else {1: "solo", 2: "couple"}.get(self.adults, "group")
        nights = SHORT_STAY if self.nights <= LONGEST_SHORT_STAY else LONG_STAY
        return TripShape(*PARTIES[party], nights, SEASON_MONTHS[self.month % 12 // 3])


TYPICAL_TRIPS = [
    TripShape(*party, nights, month)
    for party, nights, month in product(PARTIES.values(), (SHORT_STAY, LONG_STAY), SEASON_MONTHS)
]
