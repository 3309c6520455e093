"""Tags and tours in the form that the database's JSON columns hold."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Literal, NotRequired, TypedDict, cast

from classifier.tags import Contacts, Evidence, FoundTour, PlaceTag, PricePer, Support, TypeTag


class EvidenceRecord(TypedDict):
    sentence: str
    page: str


class Attribution(TypedDict, total=False):
    """Where a value comes from. Only a model's has confidence and evidence."""

    by: Literal["curator", "import", "model"]
    less_trusted: bool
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
    """A found tour has the keys that its pages state; a correction those that it changes.

    Without `types` or `place`, a tour has its operator's main one.
    """

    name: str
    url: str
    summary: str
    picture: str
    price: float | None
    currency: str | None
    price_per: PricePer | None
    duration_minutes: int | None
    types: list[str]
    place: PlaceRecord | None
    booking_url: str
    booking_provider: str
    description: str
    itinerary: list[str]
    inclusions: list[str]
    meeting_point: str
    group_size: int | None


class TourClues(TypedDict, total=False):
    """What a found tour's values rest on, and what else it can be recognised by."""

    support: dict[str, Attribution]  # by the name of the field
    types: list[TypeRecord]
    other_names: list[str]
    list_title: str
    text: str


class ContactsRecord(TypedDict, total=False):
    emails: list[str]
    telephones: list[str]
    whatsapp: str
    address: str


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
    return cast(PlaceRecord, label_place(place) | _attribution(place))


def place_tag(place: PlaceRecord) -> PlaceTag:
    """A labelled place, as the taggers take it."""
    level = place.get("level") or "town"
    return PlaceTag(place["name"], place.get("country"), place["lat"], place["lon"], level)


def predicted_type(tag: TypeTag) -> TypeRecord:
    return cast(TypeRecord, {"slug": tag.slug} | _attribution(tag))


def evidence_record(evidence: Evidence | None) -> EvidenceRecord | None:
    return EvidenceRecord(sentence=evidence.sentence, page=evidence.page) if evidence else None


def tour_record(tour: FoundTour) -> TourRecord:
    names = ("summary", "picture", "price", "currency", "price_per", "duration_minutes")
    stated = _filled({name: getattr(tour, name) for name in names} | asdict(tour.details))
    return cast(TourRecord, stated) | {
        "name": tour.name[:200],
        "url": tour.url,
        "types": [tag.slug for tag in tour.types],
        "place": predicted_place(tour.place) if tour.place else None,
    }


def tour_clues(tour: FoundTour) -> TourClues:
    clues = TourClues(
        support={name: _attribution(support) for name, support in tour.support.items()},
        types=[*map(predicted_type, tour.types)],
        other_names=tour.other_names,
        list_title=tour.list_title,
        text=tour.text,
    )
    return cast(TourClues, _filled(clues))


def contacts_record(contacts: Contacts) -> ContactsRecord:
    return cast(ContactsRecord, _filled(asdict(contacts)))


def _attribution(tag: PlaceTag | TypeTag | Support) -> Attribution:
    return Attribution(confidence=float(tag.confidence), evidence=evidence_record(tag.evidence))


def _filled(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
