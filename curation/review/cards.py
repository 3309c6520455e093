"""Everything that the review screen shows of a site, as JSON."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from django.db.models.functions import Left
from django.urls import reverse

from catalog.curated import State, site_tours
from catalog.place_chooser import place_title
from classifier.labels import decide, has_changed_hands
from classifier.models import Label, Prediction
from classifier.records import (
    EvidenceRecord,
    LabelValues,
    PlaceRecord,
    TourRecord,
    TypeRecord,
)
from classifier.tour_types import TourTypes
from crawler.models import Page, Site
from curation.models import Dispute
from curation.review.queues import Queue

_PAGE_CHARACTERS = 2500
_MOST_TOURS = 30


class TitledPlace(PlaceRecord):
    title: str


class Guess(TypedDict):
    is_operator: bool | None
    confidence: float | None
    evidence: EvidenceRecord | None
    types: list[TypeRecord]
    places: list[PlaceRecord]


class ReviewCard(TypedDict):
    id: int
    url: str
    page: str  # in the admin
    tours_page: str
    name: str
    summary: str
    language: str
    revision: int
    note: str
    label: LabelValues  # what the form starts with
    guess: Guess
    pages: list[Mapping[str, object]]  # url, title and the start of the text
    tours: list[TourRecord]
    tour_count: int


def cards(site_ids: Sequence[int], queue: Queue) -> list[ReviewCard]:
    sites = Site.objects.select_related("label__author", "prediction").in_bulk(site_ids)
    types = TourTypes()
    return [_card(sites[pk], queue, types) for pk in site_ids if pk in sites]


def _card(site: Site, queue: Queue, types: TourTypes) -> ReviewCard:
    label: Label = getattr(site, "label", None) or Label()
    guess: Prediction = getattr(site, "prediction", None) or Prediction()
    decided = decide(site, types)
    tours = [x.values for x in site_tours(site.pk) if x.state is State.PUBLISHED]
    filled: LabelValues = {
        "is_operator": decided.is_operator,
        "types": [tag["slug"] for tag in decided.types],
        "places": decided.places,
    }
    # An audit judges what stood at the draw, though the model may have changed its mind since.
    is_newer = queue.audit and label.revision and label.made_at > queue.audit.made_at
    if queue.audit and not is_newer and (item := queue.audit.items.filter(site=site).first()):
        filled = {"is_operator": True, "types": types.current(item.types), "places": item.places}
    filled["places"] = [TitledPlace(**x, title=place_title(x)) for x in filled["places"]]
    pages = Page.objects.filter(site=site).values(
        "url", "title", start=Left("text", _PAGE_CHARACTERS)
    )
    return {
        "id": site.pk,
        "url": site.home or site.url,
        "page": reverse("admin:crawler_site_change", args=[site.pk]),
        "tours_page": reverse("admin:operator_tours", args=[site.pk]),
        "name": guess.name or site.title or site.url,
        "summary": guess.summary,
        "language": guess.language,
        "revision": label.revision,
        "note": _note(label, site),
        "label": filled,
        "guess": {
            "is_operator": guess.is_operator,
            "confidence": guess.confidence,
            "evidence": guess.evidence,
            "types": [x | {"slug": y.slug} for x in guess.types if (y := types.find(x["slug"]))],
            "places": guess.places,
        },
        "pages": list(pages),
        "tours": tours[:_MOST_TOURS],
        "tour_count": len(tours),
    }


def _note(label: Label, site: Site) -> str:
    if label.is_operator is None and not label.types and not label.places:
        return ""
    notes = [
        f"Labelled by {label.author or label.origin or 'an import'} on {label.made_at:%d %b %Y}."
    ]
    if label.less_trusted:
        notes.append("The label is marked as less trusted.")
    if has_changed_hands(site):
        notes.append("The site seems to have changed hands since, so the label does not count.")
    elif label.content_hash not in ("", site.content_hash):
        notes.append("The pages have changed since.")
    if dispute := Dispute.objects.filter(site=site, revision=label.revision).first():
        notes.append(dispute.claim)
    return " ".join(notes)
