"""The tagger's stored versions, and the one that is active."""

from collections.abc import Sequence
from functools import cache, lru_cache

from django.conf import settings
from django.db.models import QuerySet

from classifier.methods.model import Model
from classifier.methods.registry import Background, part_of
from classifier.places.gazetteer import Gazetteer
from classifier.topics.types import TypeDefinition
from classifier.tour_types import TourTypes
from travelsite.core.errors import InputError
from travelsite.core.models import StoredModel
from travelsite.core.versions import load_arrays

MODEL_KIND = "tagger"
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
