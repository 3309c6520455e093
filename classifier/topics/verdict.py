"""The built-in verdict: a text's by its wording, and a site's by that and its structure."""

import math

from classifier.linear import shipped_linear
from classifier.tags import Evidence
from classifier.topics.findings import TopicScores
from classifier.topics.knowledge import OFFER, OPERATOR
from classifier.topics.prior import audibility, wording_odds

MODEL = "operator"
CLUB = "club"
_OBJECTIONS = {
    "out_of_reach": "Gives no telephone number, messenger or booking form",
    "sent_elsewhere": "Sends buyers to marketplaces or through paid links",
    "advice_pages": "Many of its pages are advice articles",
    "dated_pages": "Many of its pages are dated or signed articles",
}


def operator_odds(scored: TopicScores) -> float:
    if not scored.is_site:
        return wording_odds(scored)
    [odds] = shipped_linear(MODEL).log_odds([site_features(scored)])
    return float(odds) * audibility(sum(scored.roles.scores.values()))


def site_features(scored: TopicScores) -> dict[str, float]:
    built, roles = scored.structure, scored.roles.scores
    has_widget = any(signal.role == OPERATOR for signal in scored.signals)
    reach = 1 if built.takes_bookings or has_widget else built.takes_messages / 2
    return {
        "wording": wording_odds(scored),
        "selling": math.log1p(roles.get(OFFER, 0)),
        "club": math.log1p(roles.get(CLUB, 0)),
        # One page may well lack a way to book; twenty do not by chance.
        "out_of_reach": (1 - reach) * math.log(built.pages),
        "sent_elsewhere": math.log1p(built.marketplace_links / built.pages),
        "advice_pages": built.advice_share,
        "dated_pages": built.dated_share,
    }


def structure_evidence(scored: TopicScores) -> Evidence | None:
    """For a site that talks like an operator, the strongest reason why it is none."""
    if not (scored.is_site and scored.passages) or wording_odds(scored) <= 0:
        return None
    features, weights = site_features(scored), shipped_linear(MODEL).weights
    name = min(_OBJECTIONS, key=lambda name: features[name] * weights[name])
    return Evidence(_OBJECTIONS[name], scored.passages[0].page) if features[name] else None
