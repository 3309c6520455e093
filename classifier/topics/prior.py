"""Turn a reading into log-odds, from the built-in knowledge alone."""

import math
from collections.abc import Sequence

from classifier.topics.knowledge import OFFER, OPERATOR
from classifier.topics.reading import Reading

# These talk about tours as much as operators do, so their own marks count for more.
RIVAL_WEIGHTS = {"blog": 1.5, "directory": 1.5, "destination_guide": 1.2}
ACTIVITY = 0.25  # what naming an activity adds to an operator's own words
LESSER_RIVALS = 0.3
OPERATOR_DOUBT = 0.3
RIVAL_DOUBT = 0.6
OPERATOR_SLOPE = 2.2
SITE_BAR = 1.0

TYPE_DOUBT = 0.15
TYPE_SLOPE = 2.0
TEXT_SHARE = 0.7
SITE_SHARE = 0.4


def rival_scores(reading: Reading) -> dict[str, float]:
    return {
        kind: score * RIVAL_WEIGHTS.get(kind, 1.0)
        for kind, score in reading.roles.scores.items()
        if kind not in (OPERATOR, OFFER)
    }


def operator_odds(reading: Reading) -> float:
    """The case for an operator against the strongest case for something else."""
    rivals = rival_scores(reading).values()
    strongest = max(rivals, default=0)
    against = strongest + LESSER_RIVALS * (sum(rivals) - strongest)
    activity = max(reading.types.scores.values(), default=0)
    support = reading.roles.scores.get(OPERATOR, 0) + ACTIVITY * activity
    bar = SITE_BAR if reading.is_site else 1
    return OPERATOR_SLOPE * math.log((support + OPERATOR_DOUBT) / (bar * against + RIVAL_DOUBT))


def type_odds(reading: Reading, slugs: Sequence[str]) -> list[float]:
    """Each type against the strongest of the others."""
    scores = [reading.types.scores.get(slug, 0) for slug in slugs]
    first, second, *_ = sorted([*scores, 0, 0], reverse=True)
    share = SITE_SHARE if reading.is_site else TEXT_SHARE
    return [
        TYPE_SLOPE
        * math.log((score + 0.02) / (share * (second if score == first else first) + TYPE_DOUBT))
        for score in scores
    ]
