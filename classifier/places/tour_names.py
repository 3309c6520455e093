"""The places that a site's tours name, each name settled in the light of all the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.places.context import FAMOUS
from classifier.places.election import Floats, chances, support
from classifier.places.excerpt import Excerpt, Weighted
from classifier.places.gazetteer import Gazetteer
from classifier.places.guesses import without_weak_guesses
from classifier.places.meanings import Lexicon, Meanings
from classifier.places.mentions import Mentions, Scan
from classifier.places.rows import distances_km
from classifier.places.words import Indexes
from classifier.tour_wording import PARTS, TourWording

MOST_ANCHORS = 60  # the likeliest names, by which the others are judged
ANCHORS_VOICE = 0.5  # of a name that one tour uses; the operator's own places have 1
LEAST_ROAMING, ROAMING_NAMES = 0.3, 3  # this many far names show an operator that goes anywhere
OBSCURE = 0.02
DEPARTURE = 0.35  # a factor on the weight of the place that a tour starts from
MOST_NAMED = 24  # meanings that are kept for one tour
PART_WEIGHTS = np.array([1.0, 0.5, 0.3, 0.4, 0.25])  # for a first guess; the model weighs anew
LEAST_CHANCE = 0.02
LABELLED_KM, LABELLED = 100, 1000  # a namesake this near a curator's place gains this factor


class Named(NamedTuple):
    """The places that one tour's words may mean."""

    meanings: Indexes
    chances: Floats
    votes: Floats  # by meaning and part
    offsets: Indexes  # of the clearest mention of each


@dataclass
class TourNames:
    excerpt: Excerpt  # a passage for each part of each tour
    mentions: Mentions
    names: Indexes  # of each mention, as in `meanings.owners`
    meanings: Meanings  # the plausible ones
    backing: Floats  # a factor on the odds of each, from the rest of the site

    def of_tour(self, tour: int) -> Named:
        """Its own names settle each other once more."""
        mentions, meanings = self.mentions, self.meanings
        span = slice(*mentions.passages.searchsorted(np.array([tour, tour + 1]) * len(PARTS)))
        picked = np.flatnonzero(np.isin(meanings.owners, self.names[span]))
        owners, places = meanings.owners[picked], meanings.places[picked]
        odds, backing = meanings.odds[picked], self.backing[picked]
        factors = support(places, places, distances_km(places, places)) * (
            owners[:, None] != owners
        )
        company = (np.maximum(factors - 1, 0) * chances(owners, odds * backing) ** 2).max(
            axis=1, initial=0
        )
        likely = chances(owners, odds * (backing + company))

        uses = (owners[:, None] == self.names[span]) * mentions.weights[span]
        parts = mentions.passages[span] % len(PARTS)
        counts = uses @ np.eye(len(PARTS))[parts]
        votes = likely[:, None] * np.minimum(counts, np.sqrt(counts))
        best = np.argsort(-votes @ PART_WEIGHTS, kind="stable")[:MOST_NAMED]
        clearest = (uses[best] * PART_WEIGHTS[parts]).argmax(axis=1) if len(best) else best
        return Named(picked[best], likely[best], votes[best], mentions.offsets[span][clearest])


def tour_names(
    gazetteer: Gazetteer,
    lexicon: Lexicon,
    tours: Sequence[TourWording],
    operators: NDArray[Any],
    is_labelled: bool,
) -> TourNames:
    """`operators` are the site's places, as rows."""
    excerpt = Excerpt(Weighted(part, 1, tour.page) for tour in tours for part in tour.parts)
    mentions = Scan(excerpt, gazetteer).mentions(*lexicon.taught_names)
    names, weights, meanings = lexicon.meanings_of(mentions)
    mentions.weights *= np.where(mentions.departs, DEPARTURE, 1)
    meanings = without_weak_guesses(meanings, weights)
    places, owners = meanings.places, meanings.owners
    apart = distances_km(places, operators)
    if is_labelled:
        meanings.odds *= np.where((apart < LABELLED_KM).any(axis=1), LABELLED, 1)
    by_operator = support(places, operators, apart).max(axis=1, initial=0)
    # Tours far from the operator's places go to famous ones, and only some operators have any.
    is_famous = places["fame"] > FAMOUS
    far_votes = chances(owners, meanings.odds) ** 2 * is_famous * (by_operator < 1)
    roaming = min(1, LEAST_ROAMING + far_votes.sum() / ROAMING_NAMES)
    anywhere = roaming * np.where(is_famous, 1, OBSCURE) if len(operators) else 1
    backing = anywhere + np.maximum(by_operator - 1, 0)
    likely = chances(owners, meanings.odds * backing)
    votes = likely**2 * np.minimum(ANCHORS_VOICE * weights[owners], 1)
    anchors = np.argsort(-votes, kind="stable")[:MOST_ANCHORS]
    factors = support(places, places[anchors], distances_km(places, places[anchors]))
    factors *= owners[:, None] != owners[anchors]
    backing += (np.maximum(factors - 1, 0) * votes[anchors]).max(axis=1, initial=0)

    plausible = np.maximum(chances(owners, meanings.odds * backing), chances(owners, meanings.odds))
    kept = np.flatnonzero(plausible > LEAST_CHANCE)
    return TourNames(excerpt, mentions, names, meanings.only(kept), backing[kept])
