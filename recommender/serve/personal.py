"""One user's suggestions, each with what in that user's history speaks for it."""

from recommender import columns as c
from recommender.methods.engine import Recommender
from recommender.methods.events import UNKNOWN, part
from recommender.methods.geography import complete
from recommender.methods.history import History


def personal_reasons(recommender: Recommender, cells: c.Cells) -> dict[str, str]:
    """For a single search to the ensemble: the best clusters in order, with their reasons."""
    search = complete(recommender.codebook.encode(cells), recommender.geography)
    past = History(part("history", recommender.method.arrays)).of_user(search[c.USER][0])
    here = (past[c.DESTINATION] == search[c.DESTINATION]) | (
        (past[c.MARKET] == search[c.MARKET]) & (past[c.MARKET] != UNKNOWN)
    )
    booked = past[c.BOOKED] == 1
    evidence = {
        "You booked this in the area before": past[c.CLUSTER][booked & here],
        "You booked this on another trip": past[c.CLUSTER][booked],
        "You looked at this before": past[c.CLUSTER],
    }
    names = recommender.codebook.ids[c.CLUSTER]
    return {
        names[cluster]: next(
            (reason for reason, clusters in evidence.items() if cluster in clusters),
            "Often chosen for trips like yours",
        )
        for cluster in recommender.best(search)[0]
    }
