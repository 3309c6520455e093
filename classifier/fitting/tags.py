"""Fit the models that tag sites and tours."""

from collections.abc import Sequence

from classifier.fitting.invented_tours import invented_for_places, invented_for_types
from classifier.fitting.labelled_sites import LabelledSite
from classifier.fitting.operators import fit_verdict
from classifier.fitting.tour_tags import catalogue_of, fit_places, fit_types
from classifier.linear import Linear
from classifier.methods.model import Model
from classifier.methods.registry import Background
from classifier.places import tour_choice as tour_places
from classifier.taggers import gazetteer
from classifier.topics import tour_choice as tour_types
from classifier.topics import verdict
from classifier.topics.types import built_in_types
from classifier.tours.extract import extract_tours
from classifier.trees import Trees
from travelsite.core.work.jobs import Log

INVENTED_FOR_TYPES, INVENTED_FOR_PLACES = 60, 120  # catalogues


def fit(sites: Sequence[LabelledSite], log: Log) -> dict[str, Trees | Linear]:
    model = Model(Background(built_in_types(), gazetteer()), {})
    catalogues = [
        catalogue_of(site, model.tag([site.document])[0], found)
        for site in sites
        if site.tours and (found := extract_tours(site.document, site.country))
    ]
    for_types = [*catalogues, *invented_for_types(INVENTED_FOR_TYPES)]
    for_places = [*catalogues, *invented_for_places(gazetteer(), INVENTED_FOR_PLACES)]
    return {
        verdict.MODEL: fit_verdict(sites, log),
        tour_types.MODEL: fit_types(model, for_types, log)[0].trees,
        tour_places.MODEL: fit_places(model, for_places, log)[0].trees,
    }
