"""What counts for a site: its label where that says something, else the prediction."""

from dataclasses import dataclass
from typing import TypeVar

from classifier.models import Label, Prediction
from classifier.records import (
    Attribution,
    PlaceRecord,
    TourRecord,
    TypeRecord,
)
from classifier.tour_types import TourTypes
from crawler.models import Site

Tag = TypeVar("Tag", TypeRecord, PlaceRecord)


@dataclass
class Decided:
    is_operator: bool | None
    verdict: Attribution
    types: list[TypeRecord]
    places: list[PlaceRecord]
    tours: list[TourRecord]


def decide(site: Site, types: TourTypes) -> Decided:
    """Fetch sites with select_related("label", "prediction") for this to need no query."""
    label: Label = getattr(site, "label", None) or Label()
    guess: Prediction = getattr(site, "prediction", None) or Prediction()

    is_operator: bool | None = guess.is_operator  # None in a blank one
    verdict = Attribution(by="model", confidence=guess.confidence, evidence=guess.evidence)
    if label.is_operator is not None:
        is_operator, verdict = label.is_operator, Attribution(by="curator")

    type_tags: dict[str, TypeRecord] = {}
    for tag in _winners([TypeRecord(slug=slug) for slug in label.types], guess.types):
        if found := types.find(tag["slug"]):
            type_tags.setdefault(found.slug, tag | {"slug": found.slug})
    tours = [tour | {"types": types.current(tour["types"])} for tour in guess.tours or ()]
    places = _winners(label.places, guess.places)
    return Decided(
        is_operator, verdict, list(type_tags.values()), places, tours if is_operator else []
    )


def _winners(labelled: list[Tag], predicted: list[Tag]) -> list[Tag]:
    if labelled:
        return [tag | {"by": "curator"} for tag in labelled]
    return [tag | {"by": "model"} for tag in predicted]
