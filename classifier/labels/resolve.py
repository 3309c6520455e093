"""What counts for a site: its label where that says something, else the prediction."""

from dataclasses import dataclass
from typing import TypeVar

from django.db.models import F, Q, QuerySet

from classifier.models import Label, Prediction, Statement
from classifier.records import Attribution, PlaceRecord, TypeRecord
from classifier.tour_types import TourTypes
from crawler.models import Site

Tag = TypeVar("Tag", TypeRecord, PlaceRecord)

SAYS_NOTHING = Q(is_operator=None, types=[], places=[])  # a label that was taken back


@dataclass
class Decided:
    is_operator: bool | None
    verdict: Attribution
    types: list[TypeRecord]
    places: list[PlaceRecord]
    has_changed_hands: bool  # the label is about what the site was before, and does not count


def changed_hands() -> QuerySet[Label]:
    """The labels of sites that have become others since. Saving such a label settles it."""
    outlived = Prediction.objects.filter(outlived_hash__gte="")  # unlike "is not null", by index
    return Label.objects.filter(
        site__in=outlived.values("pk"), content_hash=F("site__prediction__outlived_hash")
    ).exclude(SAYS_NOTHING)


def has_changed_hands(site: Site) -> bool:
    label, guess = getattr(site, "label", None), getattr(site, "prediction", None)
    if not (label and guess and label.content_hash == guess.outlived_hash):
        return False
    return bool(label.is_operator is not None or label.types or label.places)


def decide(site: Site, types: TourTypes) -> Decided:
    """Fetch sites with select_related("label", "prediction") for this to need no query."""
    is_outlived = has_changed_hands(site)
    label: Label = (not is_outlived and getattr(site, "label", None)) or Label()
    guess: Prediction = getattr(site, "prediction", None) or Prediction()

    is_operator: bool | None = guess.is_operator  # None in a blank one
    verdict = Attribution(by="model", confidence=guess.confidence, evidence=guess.evidence)
    if label.is_operator is not None:
        is_operator, verdict = label.is_operator, _source(label, "is_operator")

    type_tags: dict[str, TypeRecord] = {}
    labelled = [TypeRecord(slug=slug) for slug in label.types]
    for tag in _winners(labelled, _source(label, "types"), guess.types):
        if found := types.find(tag["slug"]):
            type_tags.setdefault(found.slug, tag | {"slug": found.slug})
    places = _winners(label.places, _source(label, "places"), guess.places)
    return Decided(is_operator, verdict, list(type_tags.values()), places, is_outlived)


def _source(label: Label, field: str) -> Attribution:
    is_imported = label.sources.get(field, label.source) == Statement.Source.IMPORT
    source = Attribution(by="import" if is_imported else "curator")
    return source | {"less_trusted": True} if field in label.less_trusted else source


def _winners(labelled: list[Tag], source: Attribution, predicted: list[Tag]) -> list[Tag]:
    if labelled:
        return [tag | source for tag in labelled]  # type: ignore[misc]
    return [tag | {"by": "model"} for tag in predicted]
