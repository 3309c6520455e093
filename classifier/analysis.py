"""All that the models make of one site: its tags, profile, tours and contacts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from classifier.contacts import contacts_of
from classifier.documents import Document
from classifier.methods.model import Model
from classifier.profile import Profile, profile_of
from classifier.tags import Contacts, FoundTour, PlaceTag, Tags, TypeTag
from classifier.tour_wording import TourWording, wordings_of
from classifier.tours.extract import extract_tours

_SURE = 0.7


@dataclass(frozen=True)
class Known:
    """What a label says of the site. Tours are read in its light; the tags stay the model's."""

    is_operator: bool | None = None
    types: tuple[str, ...] = ()
    places: tuple[PlaceTag, ...] = ()


@dataclass
class Analysis:
    tags: Tags
    profile: Profile
    tours: list[FoundTour] | None  # None when they were not looked for
    contacts: Contacts = field(default_factory=Contacts)


def analyse(document: Document, model: Model, known: Known | None = None) -> Analysis:
    known = known or Known()
    [tags] = model.tag([document])
    # A doubtful site's tours help the curator to decide.
    may_be_operator = (
        known.is_operator or tags.verdict.is_operator or tags.verdict.confidence < _SURE
    )
    if not may_be_operator:
        return Analysis(tags, profile_of(document), None)
    profile = profile_of(document)
    country = known.places[0].country if known.places else _sure_country(tags.places)
    contacts = contacts_of(document, country)
    tours = extract_tours(document, country, model.finder)
    _tag_tours(tours, wordings_of(document, profile.name, tours), model, tags, known)
    return Analysis(tags, profile, tours, contacts)


def _sure_country(places: Sequence[PlaceTag]) -> str | None:
    """A doubtful country must not turn "$" into its own currency."""
    if not places:
        return None
    is_backed = len(places) > 1 and all(x.country == places[0].country for x in places)
    return places[0].country if is_backed or places[0].confidence >= _SURE else None


def _tag_tours(
    tours: Sequence[FoundTour],
    wordings: Sequence[TourWording],
    model: Model,
    tags: Tags,
    known: Known,
) -> None:
    own_types = model.topics.tag_tours(wordings, [TypeTag(x, 1) for x in known.types] or tags.types)
    overruled = tags.places if known.places else None
    own_places = model.places.tag_tours(wordings, known.places or tags.places, overruled)
    for tour, types, place in zip(tours, own_types, own_places, strict=True):
        tour.types, tour.place = types, place
