"""Tag stored sites, and store the predictions."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

from django.utils import timezone

from classifier.analysis import Known, analyse
from classifier.documents import Document, DocumentPage
from classifier.models import Prediction
from classifier.records import (
    TourRecord,
    predicted_place,
)
from classifier.taggers import Tagger, active_tagger
from classifier.tags import FoundTour
from crawler.models import Page
from crawler.outcomes import unpack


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
    analysis = analyse(document, tagger)
    tags = analysis.tags
    return Prediction(
        site_id=site_id,
        is_operator=tags.verdict.is_operator,
        confidence=tags.verdict.confidence,
        evidence=asdict(tags.verdict)["evidence"],
        types=[asdict(tag) for tag in tags.types],
        places=[predicted_place(tag) for tag in tags.places],
        tours=None if analysis.tours is None else [*map(_tour_record, analysis.tours)],
        version_id=tagger.version_id,
        made_at=timezone.now(),
        **asdict(analysis.profile),
    )


def add_tours(site_ids: Collection[int]) -> None:
    """Look for the tours of sites that were passed over as non-operators."""
    tagger = active_tagger()
    for pk in site_ids:
        if document := stored_documents([pk]).get(pk):
            tours = analyse(document, tagger, Known(is_operator=True)).tours or []
            Prediction.objects.filter(pk=pk).update(tours=[*map(_tour_record, tours)])


def store_predictions(site_ids: Collection[int], predictions: Sequence[Prediction]) -> None:
    """Replace these sites' predictions. A site that gets none loses the one it had."""
    Prediction.objects.filter(site__in=site_ids).delete()
    Prediction.objects.bulk_create(predictions)


def _tour_record(tour: FoundTour) -> TourRecord:
    return TourRecord(
        name=tour.name,
        url=tour.url,
        summary=tour.summary,
        picture=tour.picture,
        price=tour.price,
        currency=tour.currency,
        duration_minutes=tour.duration_minutes,
        types=[tag.slug for tag in tour.types],
        place=predicted_place(tour.place) if tour.place else None,
    )
