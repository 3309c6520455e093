"""Tag stored sites with the active model, and store the predictions."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from classifier.documents import Document, DocumentPage
from classifier.methods.model import Model
from classifier.methods.registry import Background, part_of
from classifier.models import Prediction
from classifier.places.gazetteer import Gazetteer
from classifier.profile import profile_of
from classifier.tags import PlaceTag
from classifier.topics.types import TypeDefinition
from classifier.tour_types import TourTypes
from classifier.tours.extract import extract_tours
from crawler.models import Page
from crawler.outcomes import unpack
from travelsite.core.errors import InputError
from travelsite.core.models import StoredModel
from travelsite.core.versions import load_arrays

MODEL_KIND = "tagger"
_SURE = 0.7
# A version holds two models: the one that tags, and its twin that never saw the held-out labels.
WHOLE, TWIN = "whole", "twin"


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer.load(settings.HOME / "cache")


class Tagger(Model):
    """A stored version, or the built-in knowledge alone."""

    def __init__(self, types: Sequence[TypeDefinition], version: StoredModel | None) -> None:
        self.version_id = version.pk if version else None
        learned = part_of(WHOLE, load_arrays(version.pk)) if version else {}
        super().__init__(Background(types, gazetteer()), learned)


def background() -> Background:
    return Background(TourTypes().definitions, gazetteer())


def versions() -> QuerySet[StoredModel]:
    return StoredModel.objects.filter(kind=MODEL_KIND).defer("arrays").order_by("pk")


def find_version(version_id: int) -> StoredModel:
    if not (version := versions().filter(pk=version_id).first()):
        raise InputError(f"The tagger has no version {version_id}.")
    return version


def active_tagger() -> Tagger:
    """Asked before each batch, so that workers take up a new model or type without a restart."""
    return _cached(versions().defer("scores").filter(is_active=True).first())


def tagger_for(version_id: int | None) -> Tagger:
    return _cached(None if version_id is None else find_version(version_id))


def _cached(version: StoredModel | None) -> Tagger:
    # A restored database may give an old number to another version.
    return _tagger(TourTypes().definitions, version, version and version.created_at)


@lru_cache(maxsize=2)
def _tagger(types: Sequence[TypeDefinition], version: StoredModel | None, made: object) -> Tagger:
    return Tagger(types, version)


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
        places=[asdict(tag) for tag in tags.places],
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


def _tours(document: Document, places: list[PlaceTag], tagger: Tagger) -> list[dict[str, Any]]:
    tours = extract_tours(document, _sure_country(places))
    texts = [f"{tour.name}\n{tour.summary}" for tour in tours]
    own_types, own_places = tagger.topics.tag_types(texts), tagger.places.tag_within(texts, places)
    return [
        asdict(tour) | {"types": [tag.slug for tag in types], "place": place and asdict(place)}
        for tour, types, place in zip(tours, own_types, own_places, strict=True)
    ]
