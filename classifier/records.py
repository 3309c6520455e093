"""Tags and tours in the form that the database's JSON columns hold."""

from dataclasses import asdict
from typing import Literal, NotRequired, TypedDict, cast

from classifier.tags import PlaceTag


class EvidenceRecord(TypedDict):
    sentence: str
    page: str


class Attribution(TypedDict, total=False):
    """Where a value comes from. Only a model's has confidence and evidence."""

    by: Literal["curator", "model"]
    confidence: float
    evidence: EvidenceRecord | None
    inherited: bool  # a tour has it from its operator


class TypeRecord(Attribution):
    slug: str


class PlaceRecord(Attribution):
    name: str
    country: str | None
    lat: float
    lon: float
    level: str
    path: NotRequired[str]  # of its page, once it is published


class TourRecord(TypedDict, total=False):
    """A found tour has every key; a curator's correction only those that it changes."""

    name: str
    url: str
    summary: str
    picture: str
    price: float | None
    currency: str | None
    duration_minutes: int | None
    types: list[str]
    place: PlaceRecord | None


class LabelValues(TypedDict, total=False):
    is_operator: bool | None
    types: list[str]
    places: list[PlaceRecord]


def label_place(place: PlaceTag) -> PlaceRecord:
    """A place as a label stores it: without confidence or evidence."""
    return PlaceRecord(
        name=place.name, country=place.country, lat=place.lat, lon=place.lon, level=place.level
    )


def predicted_place(place: PlaceTag) -> PlaceRecord:
    return cast(PlaceRecord, asdict(place))
