"""Tag stored sites with the active model, and store the predictions."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.utils import timezone

from classifier.documents import Document, DocumentPage
from classifier.models import Prediction
from classifier.places.gazetteer import Gazetteer
from classifier.places.tagger import PlaceTagger
from classifier.profile import profile_of
from classifier.tags import PlaceTag, Tags
from classifier.topics.default import TopicTagger
from classifier.topics.types import TypeDefinition
from classifier.tour_types import TourTypes
from classifier.tours.extract import extract_tours
from crawler.models import Page
from crawler.outcomes import unpack
from travelsite.core.versions import active_version

MODEL_KIND = "tagger"


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer.load(settings.HOME / "cache")


class Tagger:
    def __init__(self, types: Sequence[TypeDefinition], version_id: int | None) -> None:
        self.version_id = version_id
        self.topics = TopicTagger(types)
        self.places = PlaceTagger(gazetteer())

    def tag(self, documents: Sequence[Document]) -> list[Tags]:
        topics, places = self.topics.tag(documents), self.places.tag(documents)
        return [Tags(*topic, found) for topic, found in zip(topics, places, strict=True)]


def active_tagger() -> Tagger:
    """Asked before each batch, so that workers take up a new model or type without a restart."""
    version = active_version(MODEL_KIND)
    return _tagger(TourTypes().definitions, version.pk if version else None)


_tagger = lru_cache(maxsize=1)(Tagger)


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
    return Prediction(
        site_id=site_id,
        is_operator=tags.verdict.is_operator,
        confidence=tags.verdict.confidence,
        evidence=asdict(tags.verdict)["evidence"],
        types=[asdict(tag) for tag in tags.types],
        places=[asdict(tag) for tag in tags.places],
        # Also for a site judged not to be an operator: a curator may say otherwise.
        tours=_tours(document, tags.places, tagger),
        version_id=tagger.version_id,
        made_at=timezone.now(),
        **asdict(profile_of(document)),
    )


def store_predictions(site_ids: Collection[int], predictions: Sequence[Prediction]) -> None:
    """Replace these sites' predictions. A site that gets none loses the one it had."""
    Prediction.objects.filter(site__in=site_ids).delete()
    Prediction.objects.bulk_create(predictions)


def _tours(document: Document, places: list[PlaceTag], tagger: Tagger) -> list[dict[str, Any]]:
    tours = extract_tours(document, places[0].country if places else None)
    texts = [f"{tour.name}\n{tour.summary}" for tour in tours]
    own_types, own_places = tagger.topics.tag_types(texts), tagger.places.tag_within(texts, places)
    return [
        asdict(tour) | {"types": [tag.slug for tag in types], "place": place and asdict(place)}
        for tour, types, place in zip(tours, own_types, own_places, strict=True)
    ]
