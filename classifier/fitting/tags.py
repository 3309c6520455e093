"""Fit the models that tag sites and tours."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from classifier.fitting.catalogues import catalogue_of
from classifier.fitting.invented_tours import invented_catalogues
from classifier.fitting.labelled_sites import LabelledSite
from classifier.fitting.operators import fit_verdict
from classifier.fitting.tour_places import fit_places
from classifier.fitting.tour_types import fit_types
from classifier.linear import Linear
from classifier.methods.model import Model
from classifier.methods.registry import Background
from classifier.places import tour_choice as tour_places
from classifier.places.gazetteer import Gazetteer
from classifier.topics import verdict
from classifier.topics.types import built_in_types
from classifier.tours.extract import extract_tours
from classifier.trees import Trees

INVENTED_CATALOGUES = 200


def fit(sites: Sequence[LabelledSite], log: Callable[[str], None]) -> dict[str, Trees | Linear]:
    with TemporaryDirectory() as folder:
        gazetteer = Gazetteer.load(Path(folder))  # its files stay mapped
    model = Model(Background(built_in_types(), gazetteer), {})
    catalogues = [
        catalogue_of(site, model.tag([site.document])[0], found)
        for site in sites
        if site.tours and (found := extract_tours(site.document, site.country))
    ]
    invented = invented_catalogues(gazetteer, INVENTED_CATALOGUES)
    return {
        verdict.MODEL: fit_verdict([x for x in sites if not x.is_written], log),
        **fit_types(model.topics, catalogues, log),
        tour_places.MODEL: fit_places(model.places, [*catalogues, *invented], log),
    }
