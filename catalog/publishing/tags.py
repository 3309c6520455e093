"""The types and places that a tour is published with, each with its true source."""

from collections.abc import Sequence
from typing import TypeVar

from catalog.curated import CuratedTour
from classifier.records import Attribution, PlaceRecord, TypeRecord
from classifier.tour_types import TourTypes
from travelsite.core.geo import km

Tag = TypeVar("Tag", Attribution, TypeRecord, PlaceRecord)

_SAME_PLACE_KM = 15


def tour_types(
    tour: CuratedTour, operators: list[TypeRecord], types: TourTypes
) -> list[TypeRecord]:
    slugs = types.current(tour.values.get("types", ()))
    if "types" in tour.changes or "types" not in tour.values:
        own = [TypeRecord(slug=slug, **_corrector(tour, "types")) for slug in slugs]
        return own or _inherited(operators)
    found = {tag["slug"]: tag for tag in tour.found.clues.get("types", ())} if tour.found else {}
    return [
        _attributed(found.get(slug, {"slug": slug}), [x for x in operators if x["slug"] == slug])
        for slug in slugs
    ]


def tour_places(
    tour: CuratedTour, operators: list[PlaceRecord], overruled: Sequence[PlaceRecord]
) -> list[PlaceRecord]:
    """`overruled` has the model's places for the site, if its tours were read before its label."""
    own = tour.values.get("place")
    if "place" in tour.changes or "place" not in tour.values:
        return [own | _corrector(tour, "place")] if own else _inherited(operators)  # type: ignore[operator]
    if not own:
        return []
    if overruled and not _is_among(own, operators):
        is_abroad = all(x.get("country") != own.get("country") for x in operators)
        if is_abroad or _is_among(own, overruled):
            return _inherited(operators)
    return [_attributed(own, [x for x in operators if _spot(x) == _spot(own)])]


def without_quotes(tags: list[Tag], hidden_names: Sequence[str]) -> list[Tag]:
    """A hidden tour must not come back as the evidence for a tag."""
    if not hidden_names:
        return tags

    def cleared(tag: Tag) -> Tag:
        sentence = evidence["sentence"].casefold() if (evidence := tag.get("evidence")) else ""
        return tag | {"evidence": None} if any(x in sentence for x in hidden_names) else tag

    return [*map(cleared, tags)]


def _corrector(tour: CuratedTour, field: str) -> Attribution:
    is_imported = tour.correction and field in tour.correction.imported
    return Attribution(by="import" if is_imported else "curator")


def _attributed(own: Tag, operators: list[Tag]) -> Tag:
    """A tag that has no words of the tour's own behind it is the operator's."""
    if operators and own.get("evidence") == operators[0].get("evidence"):
        return _inherited(operators)[0]
    return own | {"by": "model"}


def _inherited(tags: list[Tag]) -> list[Tag]:
    return [tag | {"inherited": True} for tag in tags[:1]]


def _spot(place: PlaceRecord) -> tuple[float, float]:
    return place["lat"], place["lon"]


def _is_among(place: PlaceRecord, others: Sequence[PlaceRecord]) -> bool:
    return any(km(*_spot(place), *_spot(other)) <= _SAME_PLACE_KM for other in others)
