"""The types and places that a tour is published with, each with its true source."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from catalog.curated import CuratedTour
from classifier.labels import Decided
from classifier.records import Attribution, PlaceRecord, TypeRecord
from classifier.tour_types import TourTypes
from travelsite.core.geo import km

Tag = TypeVar("Tag", Attribution, TypeRecord, PlaceRecord)

_SAME_PLACE_KM = 15


@dataclass(frozen=True)
class Context:
    """A tour's operator: what counts for it, and what the model said."""

    decided: Decided
    predicted_types: list[TypeRecord]
    predicted_places: list[PlaceRecord]
    is_pending: bool  # its tours have not yet been read in the light of its label


def tour_types(tour: CuratedTour, context: Context, types: TourTypes) -> list[TypeRecord]:
    slugs, operators = types.current(tour.values.get("types", ())), context.decided.types
    if "types" in tour.changes or "types" not in tour.values:
        own = [TypeRecord(slug=slug, **_corrector(tour, "types")) for slug in slugs]
        return own or _inherited(operators)
    found = {tag["slug"]: tag for tag in tour.found.clues.get("types", ())} if tour.found else {}
    tags = (
        _attributed(found.get(x, {"slug": x}), operators, context.predicted_types) for x in slugs
    )
    return list({tag["slug"]: tag for tag in tags}.values())


def tour_places(tour: CuratedTour, context: Context) -> list[PlaceRecord]:
    own, operators = tour.values.get("place"), context.decided.places
    if "place" in tour.changes or "place" not in tour.values:
        corrected = own and cast(PlaceRecord, {**own, **_corrector(tour, "place")})
        return [corrected] if corrected else _inherited(operators)
    if not own:
        return []
    is_labelled = operators and operators[0]["by"] != "model"
    if is_labelled and context.is_pending and not _is_among(own, operators):
        is_abroad = all(x.get("country") != own.get("country") for x in operators)
        if is_abroad or _is_among(own, context.predicted_places):
            return _inherited(operators)
    return [_attributed(own, operators, context.predicted_places)]


def without_quotes(tags: list[Tag], hidden_names: Sequence[str]) -> list[Tag]:
    """A hidden tour must not come back as the evidence for a tag."""
    if not hidden_names:
        return tags

    def cleared(tag: Tag) -> Tag:
        sentence = evidence["sentence"].casefold() if (evidence := tag.get("evidence")) else ""
        return tag | {"evidence": None} if any(x in sentence for x in hidden_names) else tag

    return [cleared(tag) for tag in tags]


def _corrector(tour: CuratedTour, field: str) -> Attribution:
    is_imported = tour.correction and field in tour.correction.imported
    return Attribution(by="import" if is_imported else "curator")


def _attributed(own: Tag, decided: list[Tag], predicted: list[Tag]) -> Tag:
    """A tag with no words of the tour's own behind it is the operator's, and follows its label."""

    def name(tag: Tag) -> object:
        return tag.get("slug") or tag.get("name")

    def is_origin(tag: Tag) -> bool:
        return name(tag) == name(own) and tag.get("evidence") == own.get("evidence")

    if decided and any(is_origin(tag) for tag in decided + predicted):
        return _inherited([x for x in decided if name(x) == name(own)] or decided)[0]
    return own | {"by": "model"}


def _inherited(tags: list[Tag]) -> list[Tag]:
    return [tag | {"inherited": True} for tag in tags[:1]]


def _spot(place: PlaceRecord) -> tuple[float, float]:
    return place["lat"], place["lon"]


def _is_among(place: PlaceRecord, others: Sequence[PlaceRecord]) -> bool:
    return any(km(*_spot(place), *_spot(other)) <= _SAME_PLACE_KM for other in others)
