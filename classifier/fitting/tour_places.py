"""Fit the choice of a tour's place: boosted trees that score each candidate."""

from collections.abc import Callable, Sequence

import numpy as np

from classifier.fitting.boosting import Settings, fit_trees
from classifier.fitting.catalogues import Catalogue, figures
from classifier.fitting.labelled_sites import TrueTour
from classifier.places.tagger import PlaceTagger
from classifier.tags import PlaceTag
from classifier.tour_wording import PARTS
from classifier.trees import Table, Trees
from travelsite.core.geo import km

RIGHT_KM, RIGHT_KM_IF_WIDE = 100, 500
SETTINGS = Settings(
    rounds=140,
    depth=5,
    rate=0.06,
    column_share=0.5,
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


def fit_places(
    tagger: PlaceTagger, sites: Sequence[Catalogue], log: Callable[[str], None]
) -> Trees:
    choices = [tagger.tour_choice(site.tours, site.tags.places) for site in sites]
    answers, names, weights = [], [], []
    for site, choice in zip(sites, choices, strict=True):
        for label, weight, offered in zip(
            site.labels, site.weights, choice.candidates, strict=True
        ):
            answers += [bool(label and is_right(label, x.place)) for x in offered]
            weights += [weight] * len(offered)
            names += [site.site] * len(offered)
    tables = [choice.table.values for choice in choices]
    table = Table(choices[0].table.names, np.concatenate(tables))
    fit = fit_trees(table, answers, names, weights, SETTINGS)
    held_out = np.split(fit.held_out, np.cumsum([*map(len, tables)])[:-1])
    given = [choice.chosen(chances) for choice, chances in zip(choices, held_out, strict=True)]
    log(f"Tours' places: {figures(sites, given, is_right)}")
    return fit.trees


def is_right(label: TrueTour, tag: PlaceTag) -> bool:
    limit = RIGHT_KM_IF_WIDE if label.is_wide else RIGHT_KM
    return bool(label.place and km(label.place.lat, label.place.lon, tag.lat, tag.lon) <= limit)
