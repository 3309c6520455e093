"""Tag stored sites, and store the predictions."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import cast

from django.utils import timezone

from classifier.documents import Document, DocumentPage
from classifier.models import Prediction
from classifier.profile import profile_of
from classifier.records import (
    TourRecord,
    predicted_place,
)
from classifier.taggers import Tagger, active_tagger
from classifier.tags import PlaceTag
from classifier.tours.extract import extract_tours
from crawler.models import Page
from crawler.outcomes import unpack

_SURE = 0.7


def stored_documents(site_ids: Collection[int]) -> dict[int, Document]:
    """The sites that have pages."""
    documents: dict[int, Document] = {}
    rows = Page.objects.filter(site__in=site_ids)
    for site, url, title, text, links, html in rows.values_list(
        "site", "url", "title", "text", "links", "html"
    ):
        targets = [line.partition("\t")[0] for line in links.split("\n") if line]
        page = DocumentPage(url, title, text, targets, unpack(html))
        documents.setdefault(site, Document([], url)).pages.append(page)
    return documents


def predict(site_id: int, document: Document, tagger: Tagger) -> Prediction:
    [tags] = tagger.tag([document])
    # A doubtful site's tours help the curator to decide.
    may_be_operator = tags.verdict.is_operator or tags.verdict.confidence < _SURE
    return Prediction(
        site_id=site_id,
        is_operator=tags.verdict.is_operator,
        confidence=tags.verdict.confidence,
        evidence=asdict(tags.verdict)["evidence"],
        types=[asdict(tag) for tag in tags.types],
        places=[predicted_place(tag) for tag in tags.places],
        tours=_tours(document, tags.places, tagger) if may_be_operator else None,
        version_id=tagger.version_id,
        made_at=timezone.now(),
        **asdict(profile_of(document)),
    )


def add_tours(site_ids: Collection[int]) -> None:
    """Look for the tours of sites that were passed over as non-operators."""
    tagger = active_tagger()
    for pk in site_ids:
        if document := stored_documents([pk]).get(pk):
            [tags] = tagger.tag([document])
            Prediction.objects.filter(pk=pk).update(tours=_tours(document, tags.places, tagger))


def store_predictions(site_ids: Collection[int], predictions: Sequence[Prediction]) -> None:
    """Replace these sites' predictions. A site that gets none loses the one it had."""
    Prediction.objects.filter(site__in=site_ids).delete()
    Prediction.objects.bulk_create(predictions)


def _sure_country(places: list[PlaceTag]) -> str | None:
    """A doubtful country must not turn "$" into its own currency."""
    if not places:
        return None
    is_backed = len(places) > 1 and all(x.country == places[0].country for x in places)
    return places[0].country if is_backed or places[0].confidence >= _SURE else None


def _tours(document: Document, places: list[PlaceTag], tagger: Tagger) -> list[TourRecord]:
    tours = extract_tours(document, _sure_country(places))
    texts = [f"{tour.name}\n{tour.summary}" for tour in tours]
    own_types, own_places = tagger.topics.tag_types(texts), tagger.places.tag_within(texts, places)
    return [
        cast(TourRecord, asdict(tour))
        | {"types": [x.slug for x in types], "place": predicted_place(place) if place else None}
        for tour, types, place in zip(tours, own_types, own_places, strict=True)
    ]
