"""Fit the choice of a tour's type and place, on the labelled tours that the extractor finds."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from classifier.fitting.boosting import Fit, Settings, calibration, fit_trees
from classifier.fitting.invented_tours import Catalogue
from classifier.fitting.labelled_sites import LabelledSite, TrueTour
from classifier.fitting.matching import MOST_WEIGHT, match_tours, share_by_site
from classifier.methods.model import Model
from classifier.site_name import site_name
from classifier.tags import FoundTour, PlaceTag, Tags, TypeTag
from classifier.tour_wording import PARTS, wordings_of
from classifier.trees import Floats, Table
from travelsite.core.geo import km
from travelsite.core.work.jobs import Log

INVENTED_WEIGHT = 0.25  # of a made-up tour, beside a labelled one
RIGHT_KM, RIGHT_KM_IF_WIDE = 100, 500

TYPE_SETTINGS = Settings(
    rounds=140,
    depth=3,
    rate=0.05,
    column_share=0.35,
    rising=(
        *("guess", "guess_lead", "other_tours", "other_tours_lead", "same_list"),
        *(
            "overall",
            "overall_lead",
            "distinct",
            "distinct_lead",
            "distinct_name_lead",
            "name_lead",
        ),
        *("operator", "operators_main", "operators_share"),
        *(f"{part}_{name}" for part in PARTS for name in ("score", "share")),
    ),
    falling=tuple(f"{part}_rival" for part in PARTS),
)
PLACE_SETTINGS = Settings(
    rounds=140,
    depth=5,
    rate=0.05,
    column_share=0.35,
    rising=(
        *("lead", "own_votes", "inside_named", "holds_named", "wider_share", "chance", "bare_odds"),
        *(
            "guess",
            "guess_lead",
            "clear_near",
            "near_main",
            "backing",
            "names_near",
            "near_operator",
            "other_tours_near",
            "same_list_near",
        ),
        *(f"{part}_{name}" for part in (*PARTS, "all") for name in ("near", "share")),
    ),
    falling=(
        *(
            "abroad",
            "clear_elsewhere",
            "from_operator_km",
            "other_tours_far",
            "other_tours_very_far",
        ),
        *("same_list_far", "same_list_very_far"),
        *(f"{part}_elsewhere" for part in (*PARTS, "all")),
    ),
)

Tag = TypeVar("Tag", TypeTag, PlaceTag)


def catalogue_of(site: LabelledSite, tags: Tags, found: Sequence[FoundTour]) -> Catalogue:
    labels = {id(x.found): x.true for x in match_tours(site.tours, found)}
    tours = wordings_of(site.document, site_name(site.document), found)
    return Catalogue(site.name, tags, tours, [labels[id(tour)] for tour in found])


def fit_types(
    model: Model, sites: Sequence[Catalogue], log: Log
) -> tuple[Fit, list[list[TypeTag | None]]]:
    """Also gives each tour's main type by a model that never saw its site."""
    choices = [model.topics.tour_choice(x.tours, x.tags.types) for x in sites]
    offered = [[[TypeTag(slug, 0) for slug in x.slugs]] * len(x.read) for x in choices]
    fit, held_out = _fit(sites, [x.table for x in choices], offered, _is_its_type, TYPE_SETTINGS)
    given = [
        [next(iter(types), None) for types in choice.chosen(chances)]
        for choice, chances in zip(choices, held_out, strict=True)
    ]
    log(f"Tours' types: {_figures(sites, given, _is_its_type)}")
    return fit, given


def fit_places(
    model: Model, sites: Sequence[Catalogue], log: Log
) -> tuple[Fit, list[list[PlaceTag | None]]]:
    """Also gives each tour's place by a model that never saw its site."""
    choices = [model.places.tour_choice(x.tours, x.tags.places) for x in sites]
    offered = [[[x.place for x in own] for own in choice.candidates] for choice in choices]
    fit, held_out = _fit(sites, [x.table for x in choices], offered, _is_its_place, PLACE_SETTINGS)
    given = [choice.chosen(chances) for choice, chances in zip(choices, held_out, strict=True)]
    log(f"Tours' places: {_figures(sites, given, _is_its_place)}")
    return fit, given


def _is_its_type(label: TrueTour, tag: TypeTag) -> bool:
    return tag.slug in label.types


def _is_its_place(label: TrueTour, tag: PlaceTag) -> bool:
    limit = RIGHT_KM_IF_WIDE if label.is_wide else RIGHT_KM
    return bool(label.place and km(label.place.lat, label.place.lon, tag.lat, tag.lon) <= limit)


def _fit(
    sites: Sequence[Catalogue],
    tables: Sequence[Table],
    offered: Sequence[Sequence[Sequence[Tag]]],
    is_right: Callable[[TrueTour, Tag], bool],
    settings: Settings,
) -> tuple[Fit, list[Floats]]:
    """`offered` has the candidates by site and tour. A false tour's rows weigh nothing."""
    answers, names, weights = [], [], []
    for site, candidates in zip(sites, offered, strict=True):
        weight = INVENTED_WEIGHT if site.is_invented else min(1, MOST_WEIGHT / len(site.tours))
        for label, tags in zip(site.labels, candidates, strict=True):
            answers += [bool(label and is_right(label, tag)) for tag in tags]
            weights += [weight if label else 0] * len(tags)
            names += [site.site] * len(tags)
    table = Table(tables[0].names, np.concatenate([x.values for x in tables]))
    fit = fit_trees(table, answers, names, weights, settings)
    return fit, np.split(fit.held_out, np.cumsum([len(x.values) for x in tables])[:-1])


def _figures(
    sites: Sequence[Catalogue],
    given: Sequence[Sequence[Tag | None]],
    is_right: Callable[[TrueTour, Tag], bool],
) -> str:
    pairs = [
        [(label, tag) for label, tag in zip(site.labels, tags, strict=True) if label]
        for site, tags in zip(sites, given, strict=True)
        if not site.is_invented
    ]
    right = share_by_site([is_right(x, tag) for x, tag in site if tag] for site in pairs)
    whole = share_by_site([bool(tag and is_right(x, tag)) for x, tag in site] for site in pairs)
    said = [(tag.confidence, is_right(x, tag)) for site in pairs for x, tag in site if tag]
    return (
        f"{right:.3f} of those given are right, and {whole:.3f} of tours have a right one. "
        f"Chances: {calibration([x for x, _ in said], [x for _, x in said])}"
    )
