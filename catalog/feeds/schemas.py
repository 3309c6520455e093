"""The shapes of the API's answers."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from catalog.models import Reason
from classifier.tags import PricePer

Timestamp = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
_REASONS = ", ".join(Reason.values)


class Evidence(BaseModel):
    sentence: str
    page: str = Field("", description="Empty when it is the tour's own text, or a loose text.")


class Source(BaseModel):
    by: Literal["curator", "import", "model"] = "model"
    less_trusted: bool = Field(False, description="From a label that was marked as less trusted.")
    confidence: float | None = None
    evidence: Evidence | None = None
    inherited: bool = Field(False, description="The tour has this tag from its operator.")


class TypeTag(Source):
    slug: str
    name: str


class Position(BaseModel):
    name: str
    country: str | None
    level: str | None = Field(description="sight, town, region or country")
    lat: float
    lon: float
    path: str | None = Field(None, description="For /places/{path} and the `place` filter.")


class PlaceTag(Source, Position):
    pass


class Entry(BaseModel):
    id: int = Field(description="Stays the same across crawls.")
    name: str
    url: str = Field(description="On the operator's website.")
    page: str = Field(description="In this directory.")
    summary: str
    language: str | None
    thumbnail: str | None
    price: float | None = Field(
        description="For an operator, its lowest for one person, if it has any such price."
    )
    currency: str | None
    price_per: PricePer | None = Field(description="Null where the website does not say.")
    types: list[TypeTag]
    places: list[PlaceTag]
    corrected: list[str] = Field(description="The fields that a curator has corrected.")
    checked_at: Timestamp | None
    changed_at: Timestamp
    distance_km: float | None = Field(None, description="In searches around a place, and nearby.")


class Texts(BaseModel):
    description: str = ""
    itinerary: list[str] = []
    inclusions: list[str] = []


class Contacts(BaseModel):
    emails: list[str] = []
    telephones: list[str] = Field([], description="E.164")
    whatsapp: str | None = Field(None, description="E.164")
    address: str | None = None


class Tour(Entry):
    duration_minutes: int | None
    picture: str | None = Field(description="The original, on the operator's server.")
    booking_url: str | None
    booking_provider: str | None = Field(description="Such as FareHarbor.")
    meeting_point: str | None
    group_size: int | None = Field(description="The most people.")
    excerpt: str = Field(description="The opening of its description.")
    details: Texts | None = Field(None, description="For a token with the `details` scope.")
    operator_id: int
    operator_name: str


class Operator(Entry):
    tour_count: int
    verdict: Source = Field(description="Why it counts as a tour operator.")
    complete: bool = Field(description="False if pages that may hold tours are unread.")
    unread_pages: int
    rendered: bool = Field(description="A browser was used to read it.")
    contacts: Contacts | None = Field(None, description="For a token with the `contacts` scope.")


class Destination(BaseModel):
    key: str
    name: str
    latitude: float | None
    longitude: float | None


class StayPrice(BaseModel):
    amount: float
    currency: str = Field(description="An ISO 4217 code, or the log's own sign; empty if unknown.")
    per: str = Field(description='"night" or "booking".')


class Stay(BaseModel):
    cluster: str
    name: str
    hotels: list[str]
    reason: str
    typical_price: StayPrice | None = None


class Stays(BaseModel):
    destination: Destination | None = Field(description="Null when it is not known.")
    stays: list[Stay]
    invented: bool = Field(description="From the demo's generated booking log.")
    personalised: bool


class TourDetails(Tour):
    similar: list[Tour]
    nearby: list[Tour]
    where_to_stay: Stays | None


class OperatorDetails(Operator):
    similar: list[Tour]
    nearby: list[Tour]


class Withdrawn(BaseModel):
    id: int
    changed_at: Timestamp
    reason: str | None = Field(description=_REASONS)
    merged_into: int | None = Field(description="The tour that takes its place.")


class Difference(BaseModel):
    old: Any
    new: Any


class Change(BaseModel):
    id: int
    changed_at: Timestamp
    kind: Literal["new", "repriced", "changed", "withdrawn"]
    operator_id: int
    tour_id: int | None = Field(description="Null for a change of the operator itself.")
    name: str
    differences: dict[str, Difference] = Field(description="By the name of the field.")
    reason: str | None = Field(description=f"Of a withdrawal: {_REASONS}")


class ChangeLog(BaseModel):
    results: list[Change]
    next_cursor: str | None = Field(description="Null on the last page.")


class Changes(BaseModel):
    withdrawn: list[Withdrawn] = Field(description="Filled only with `changed_since`.")
    next_cursor: str | None = Field(description="Null on the last page.")
    as_of: Timestamp | None = Field(description="From the last page: your next `changed_since`.")


class Tours(Changes):
    results: list[Tour]


class Operators(Changes):
    results: list[Operator]


class Choice(BaseModel):
    value: str = Field(description="What to give the parameter to choose this.")
    label: str
    count: int
    is_chosen: bool


class Marker(BaseModel):
    lat: float
    lon: float
    count: int
    name: str = Field(description="Of its place with the most results.")
    path: str
    places: int
    bounds: list[float] = Field(description="West, south, east, north; fits the `box` filter.")


class Map(BaseModel):
    kind: Literal["tours", "operators"]
    markers: list[Marker]
    towns: list[Position] = Field(description="Well-known towns in view, to label the map.")
    extent: list[float] | None = Field(description="The box around all results.")


class TourType(BaseModel):
    slug: str
    name: str
    description: str
    tours: int


class Style(BaseModel):
    slug: str
    name: str
    count: int
    share: float
    lift: float = Field(description="Its share here, divided by its share of the directory.")


class CountedPlace(Position):
    count: int


class Overview(BaseModel):
    totals: dict[str, int]
    styles: list[Style]
    top_places: list[CountedPlace]


class TypeDetails(Overview):
    slug: str
    name: str
    description: str


class PlaceDetails(Overview, Position):
    where_to_stay: Stays | None


class Places(BaseModel):
    countries: list[Choice]
    top_places: list[CountedPlace]
