"""What the tagging methods answer."""

from dataclasses import dataclass, field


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


@dataclass(slots=True)
class FoundTour:
    name: str
    url: str
    summary: str = ""
    picture: str = ""  # its address
    price: float | None = None
    currency: str | None = None  # ISO 4217
    duration_minutes: int | None = None
