"""The places that names may mean, by the gazetteer and by what labels have taught."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.methods.examples import Learned
from classifier.places.gazetteer import Gazetteer
from classifier.places.mentions import Mentions
from classifier.places.names import Names
from classifier.places.rows import as_tag
from classifier.places.words import Indexes, Keys, look_up
from classifier.tags import PlaceTag

TRAVEL_TEXT = 0.3  # Zipf; places come up more often on travel sites than in everyday language
PINNED = 5  # like a cue; enough for the town of Denmark, WA to beat the country
WORD_FAME = 1.5  # of a word that one label ties to a place; it grows with each further label


@dataclass(slots=True)
class Meanings:
    """One entry for each meaning of each name."""

    owners: Indexes  # which name
    rows: NDArray[Any]  # which place: see Lexicon.place
    places: NDArray[Any]
    odds: NDArray[Any]  # that the name means this place, against its meaning none
    guessed: NDArray[np.bool_]  # labels tie the word to this place only loosely

    def only(self, kept: Indexes) -> "Meanings":
        return Meanings(
            self.owners[kept],
            self.rows[kept],
            self.places[kept],
            self.odds[kept],
            self.guessed[kept],
        )

    def joined(self, other: "Meanings") -> "Meanings":
        return Meanings(
            np.append(self.owners, other.owners),
            np.append(self.rows, other.rows),
            np.append(self.places, other.places),
            np.append(self.odds, other.odds),
            np.append(self.guessed, other.guessed),
        )


class Lexicon:
    def __init__(self, gazetteer: Gazetteer, learned: "Learned | None") -> None:
        self._gazetteer = gazetteer
        self._learned = learned or {}
        self.taught_names = [Names(learned)] if learned else []

    def meanings_of(self, mentions: Mentions) -> tuple[Indexes, NDArray[Any], Meanings]:
        """For each mention the number of its name, for each name its weight, and their meanings."""
        keys, firsts, names = np.unique(mentions.keys, return_index=True, return_inverse=True)
        weights = np.bincount(names, mentions.weights)
        cues = np.log10(np.bincount(names, mentions.weights * 10**mentions.cues) / weights)
        return names, weights, self._meanings(keys, cues - mentions.zipfs[firsts], mentions.pins)

    def _meanings(self, keys: Keys, cues: NDArray[Any], pins: Sequence[int]) -> Meanings:
        """`cues` holds, for each name, all that is known of it but its meanings' fame."""
        cues = cues + TRAVEL_TEXT
        owners, rows, fames = self._gazetteer.names.meanings(keys)
        if pins:
            fames = fames + PINNED * np.isin(rows, pins)
        found = self._known(owners, rows, 10 ** (fames + cues[owners]))
        for names in self.taught_names:
            at, doubted = look_up(self._learned["doubted_keys"], keys)
            found.odds /= 10 ** (self._learned["doubts"][at] * doubted)[found.owners]
            owners, rows, fames = names.meanings(keys)
            places, odds = self._learned["places"][rows], 10 ** (fames + cues[owners])
            found = found.joined(Meanings(owners, ~rows, places, odds, fames <= WORD_FAME))
        return found

    def single(self, owner: int, row: int, odds: float) -> Meanings:
        return self._known(np.array([owner]), np.array([row]), np.array([odds]))

    def _known(self, owners: Indexes, rows: NDArray[Any], odds: NDArray[Any]) -> Meanings:
        return Meanings(owners, rows, self._gazetteer.places[rows], odds, np.zeros(len(rows), bool))

    def place(self, row: int) -> PlaceTag:
        """The gazetteer's rows count up from 0, and taught places' down from -1."""
        if row >= 0:
            return self._gazetteer.place(row)
        return as_tag(str(self._learned["titles"][~row]), self._learned["places"][~row])
