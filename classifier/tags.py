"""What the tagging methods answer."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Evidence:
    sentence: str
    page: str = ""  # its address; empty for a loose text


@dataclass(frozen=True, slots=True)
class Verdict:
    is_operator: bool
    confidence: float  # the chance that the verdict is right, 0.5 to 1
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class TypeTag:
    slug: str
    confidence: float
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class PlaceTag:
    name: str
    country: str | None  # ISO 3166-1 alpha-2
    lat: float
    lon: float
    level: str = "town"  # "sight", "town", "region" or "country"
    confidence: float = 1.0
    evidence: Evidence | None = None


@dataclass(slots=True)
class Tags:
    """Types and places are ordered, main one first."""

    verdict: Verdict
    types: list[TypeTag] = field(default_factory=list)
    places: list[PlaceTag] = field(default_factory=list)


PricePer = Literal["person", "couple", "group", "hour", "day"]


@dataclass(frozen=True, slots=True)
class Support:
    """Why a field of a tour has its value."""

    confidence: float  # the chance that the value is right
    evidence: Evidence | None = None


@dataclass(slots=True)
class TourDetails:
    """What a tour's page states beyond its card. Empty where it states nothing."""

    booking_url: str = ""
    booking_provider: str = ""  # such as "FareHarbor"
    description: str = ""
    itinerary: list[str] = field(default_factory=list)
    inclusions: list[str] = field(default_factory=list)
    meeting_point: str = ""
    group_size: int | None = None  # the most people


@dataclass(slots=True)
class FoundTour:
    """A field whose confidence is below its threshold is left empty."""

    name: str
    url: str  # its own page, or else the page that lists it
    summary: str = ""
    picture: str = ""  # its address
    price: float | None = None
    currency: str | None = None  # ISO 4217
    duration_minutes: int | None = None
    price_per: PricePer | None = None
    types: list[TypeTag] = field(default_factory=list)
    place: PlaceTag | None = None
    details: TourDetails = field(default_factory=TourDetails)
    support: dict[str, Support] = field(default_factory=dict)  # by the name of the field

    score: float = 1.0  # the chance that it is a real tour
    is_doubtful: bool = False  # held back for a curator
    page: str = ""  # the address of the page that its name was read from
    position: int = 0  # among that page's tours
    other_names: list[str] = field(default_factory=list)  # as other pages call it
    design: str = ""  # equal for the tours of a site that are laid out alike
    list_title: str = ""  # the heading that it is listed under
    text: str = ""  # the opening of its own page or card


@dataclass(slots=True)
class Contacts:
    """An operator's published business contacts."""

    emails: list[str] = field(default_factory=list)
    telephones: list[str] = field(default_factory=list)  # E.164
    whatsapp: str = ""  # E.164
    address: str = ""
