"""Keep words that labels taught only loosely from drowning out better evidence."""

import numpy as np

from classifier.places.election import Floats, chances
from classifier.places.learner import AGREE_KM
from classifier.places.meanings import Meanings
from classifier.places.rows import contains, distances_km

CLEAR_VOTES = 0.4  # that a name gets by itself, before others support it
MOST_GUESSES = 50  # that are compared with each other


def without_weak_guesses(meanings: Meanings, strengths: Floats) -> Meanings:
    """A guess may narrow down what the clear names say, but not contradict it.

    Guesses at one area may all come from the same label, so only the strongest of them stays.
    """
    if not meanings.guessed.any():
        return meanings
    owners, places, kept = meanings.owners, meanings.places, ~meanings.guessed
    votes = chances(owners, meanings.odds) * np.minimum(strengths[owners], 1)
    clear = kept & (np.bincount(owners, votes * kept)[owners] > CLEAR_VOTES)
    guesses = np.flatnonzero(meanings.guessed)
    guesses = guesses[np.argsort(-votes[guesses], kind="stable")[:MOST_GUESSES]]

    by_name = np.unique(owners[clear])[:, None] == owners[clear]
    guesses = guesses[(by_name @ contains(places[clear], places[guesses])).all(axis=0)]
    near_a_stronger = np.tril(distances_km(places[guesses], places[guesses]) < AGREE_KM, -1)
    kept[guesses[~near_a_stronger.any(axis=1)]] = True
    return meanings.only(np.flatnonzero(kept))
