"""An operator's found tours beside their labels, to fit and score the choice of their tags on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from classifier.fitting.boosting import calibration
from classifier.fitting.labelled_sites import LabelledSite, TrueTour
from classifier.fitting.matches import MOST_WEIGHT, match_tours, share_by_site
from classifier.site_name import site_name
from classifier.tags import FoundTour, PlaceTag, Tags, TypeTag
from classifier.tour_wording import TourWording, wordings_of

_WRITTEN_TRUST = 0.6

Tag = TypeVar("Tag", TypeTag, PlaceTag)


class Catalogue(NamedTuple):
    site: str
    tags: Tags  # the site's, as the model gives them
    tours: list[TourWording]
    labels: list[TrueTour | None]  # None for a false tour
    trust: float = 1  # less for a site that is made up, which counts in no figure

    @property
    def weights(self) -> list[float]:
        """A false tour weighs nothing, though it stays among the others as their context."""
        weight = self.trust * min(1, MOST_WEIGHT / len(self.tours))
        return [weight if label else 0 for label in self.labels]


def catalogue_of(site: LabelledSite, tags: Tags, found: Sequence[FoundTour]) -> Catalogue:
    labels = {id(x.found): x.true for x in match_tours(site.tours, found)}
    tours = wordings_of(site.document, site_name(site.document), found)
    trust = _WRITTEN_TRUST if site.is_written else 1
    return Catalogue(site.name, tags, tours, [labels[id(tour)] for tour in found], trust)


def figures(
    sites: Sequence[Catalogue],
    given: Sequence[Sequence[Tag | None]],
    is_right: Callable[[TrueTour, Tag], bool],
) -> str:
    """Over the labelled tours. `given` has a tag or None for each tour of each site."""
    pairs = [
        [(label, tag) for label, tag in zip(site.labels, tags, strict=True) if label]
        for site, tags in zip(sites, given, strict=True)
        if site.trust == 1
    ]
    right = share_by_site([is_right(x, tag) for x, tag in site if tag] for site in pairs)
    whole = share_by_site([bool(tag and is_right(x, tag)) for x, tag in site] for site in pairs)
    said = [(tag.confidence, is_right(x, tag)) for site in pairs for x, tag in site if tag]
    return (
        f"{right:.3f} of those given are right, and {whole:.3f} of tours have a right one. "
        f"Chances: {calibration([x for x, _ in said], [x for _, x in said])}"
    )
