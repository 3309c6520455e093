"""Turn topic scores into log-odds, from the built-in knowledge alone."""

import math
from collections.abc import Sequence

from classifier.topics.curated import CATCH_ALL
from classifier.topics.findings import TopicScores
from classifier.topics.knowledge import OFFER, OPERATOR, OWN_ROLES, TOUR_TALK
from classifier.topics.types import TypeDefinition

# These talk about tours as much as operators do, so their own marks count for more.
RIVAL_WEIGHTS = {"blog": 1.5, "directory": 1.5, "destination_guide": 1.4}
# On a site these count for less: many operators also rent gear, sell it and post news.
SIDELINES = {"rental": 0.6, "shop": 0.7, "publication": 0.7}
LESSER_RIVALS = 0.4  # the weight of every rival but the strongest
ACTIVITY = 0.25  # naming an activity is a faint kind of tour talk
OWN_VOICE, SITE_TALK = 1.8, 1.2  # what an operator's own words, and tour talk, weigh on a site
TALK_PER_SALE = 10.0  # the most tour talk that one unit of selling makes credible on a site
# Added to each side, so that little evidence gives little confidence and none gives "no".
OPERATOR_DOUBT, RIVAL_DOUBT = 0.3, 0.7
OPERATOR_SLOPE = 2.8
SILENCE = 0.3

# The share of the strongest type's score at which another type is as likely as not.
SITE_SHARE, TEXT_SHARE = 0.35, 0.7
TYPE_FLOOR, TYPE_DOUBT = 0.02, 0.3
# A single tour is known by how it travels before what it sees: a city tour by bike is cycling.
SIGHTSEEING, SIGHTSEEING_WEIGHT = "cultural", 0.7
CATCH_ALL_WEIGHT = 0.4  # on a site, transfers and photo shoots are mostly sidelines
TYPE_SLOPE = 2.0
SUREST_OPERATOR, SUREST_TYPE = 6.0, 3.0  # log-odds; phrases alone never justify more


def rival_scores(scored: TopicScores) -> dict[str, float]:
    weights = RIVAL_WEIGHTS | SIDELINES if scored.is_site else RIVAL_WEIGHTS
    return {
        kind: score * weights.get(kind, 1.0)
        for kind, score in scored.roles.scores.items()
        if kind not in OWN_ROLES
    }


def wording_odds(scored: TopicScores) -> float:
    """The case for an operator against the strongest case for something else."""
    own, talk, offer = (scored.roles.scores.get(role, 0) for role in (OPERATOR, TOUR_TALK, OFFER))
    talk += ACTIVITY * max(scored.types.scores.values(), default=0)
    if scored.is_site:  # a whole site that never sells anything only mentions its tours
        credible = TALK_PER_SALE * (own + offer / 2 + OPERATOR_DOUBT / 2)
        own, talk = OWN_VOICE * own, SITE_TALK * talk * credible / (talk + credible)
    rivals = rival_scores(scored).values()
    strongest = max(rivals, default=0)
    against = strongest + LESSER_RIVALS * (sum(rivals) - strongest)
    odds = OPERATOR_SLOPE * math.log((own + talk + OPERATOR_DOUBT) / (against + RIVAL_DOUBT))
    return _capped(odds, SUREST_OPERATOR) * audibility(own + talk + against)


def audibility(heard: float) -> float:
    """A factor on log-odds. Next to nothing is heard on an empty site or in an unknown language."""
    return (heard + SILENCE / 4) / (heard + SILENCE)


def type_odds(scored: TopicScores, types: Sequence[TypeDefinition]) -> list[float]:
    """Each type against the strongest of the others."""
    scores = [scored.types.scores.get(kind.slug, 0) for kind in types]
    for number, kind in enumerate(types):
        if not scored.is_site and SIGHTSEEING in (kind.slug, *kind.formerly):
            scores[number] *= SIGHTSEEING_WEIGHT
        elif scored.is_site and kind.slug == CATCH_ALL:
            scores[number] *= CATCH_ALL_WEIGHT
    first, second, *_ = sorted([*scores, 0, 0], reverse=True)
    share = SITE_SHARE if scored.is_site else TEXT_SHARE
    odds = []
    for score in scores:
        rival = second if score == first else first
        value = TYPE_SLOPE * math.log((score + TYPE_FLOOR) / (share * rival + TYPE_DOUBT))
        odds.append(_capped(value, SUREST_TYPE if value > 0 else 2 * SUREST_TYPE))
    return odds


def _capped(odds: float, limit: float) -> float:
    return limit * math.tanh(odds / limit)
