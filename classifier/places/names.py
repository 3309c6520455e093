"""A table from names to the places they may mean, and the search for its names in a text."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.places.words import LONGEST_NAME, STOP, Indexes, Keys, Words, extended, look_up

MOST_NAMESAKES = 40


def build(
    keys: Keys, beginnings: Keys, places: NDArray[Any], fames: NDArray[Any]
) -> dict[str, NDArray[Any]]:
    """Sorted keys, each with a run of meanings, best known first. A mere beginning has none."""
    order = np.argsort(-fames, kind="stable")
    order = order[keys[order] != 0]
    pairs = extended(keys[order], places[order].astype(np.uint64))
    order = order[np.sort(np.unique(pairs, return_index=True)[1])]
    order = order[np.argsort(keys[order], kind="stable")]
    table = np.sort(np.concatenate([keys, beginnings, np.zeros(1, np.uint64)]))
    table = table[np.append(True, table[1:] != table[:-1])]
    return {
        "name_keys": table,
        "name_runs": np.append(keys[order].searchsorted(table), len(order)).astype(np.int32),
        "meaning_places": places[order].astype(np.int32),
        "meaning_fames": fames[order].astype(np.float32),
    }


class Names:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._keys, self._runs = arrays["name_keys"], arrays["name_runs"]
        self._places, self._fames = arrays["meaning_places"], arrays["meaning_fames"]

    def find(self, words: Words, starts: Indexes) -> tuple[Indexes, Indexes, Keys]:
        """Every name that begins at one of `starts`: its first word, word count and key."""
        found = []
        keys = words.keys[starts]
        for size in range(1, LONGEST_NAME + 1):
            rows, known = look_up(self._keys, keys)
            whole = known & (self._runs[rows + 1] > self._runs[rows])
            found.append((starts[whole], np.full(whole.sum(), size), keys[whole]))
            known &= words.gap[starts + size] < STOP
            starts = starts[known]
            if not len(starts):
                break
            keys = extended(keys[known], words.keys[starts + size])
        firsts, sizes, names = map(np.concatenate, zip(*found, strict=True))
        return firsts, sizes, names

    def best_fames(self, keys: Keys) -> NDArray[np.float32]:
        """The fame of each name's best known meaning; minus infinity where it has none."""
        rows, known = look_up(self._keys, keys)
        first = self._runs[rows]
        known &= self._runs[rows + 1] > first
        return np.where(known, self._fames.take(first, mode="clip"), np.float32(-np.inf))

    def meanings(self, keys: Keys) -> tuple[Indexes, NDArray[np.int32], NDArray[np.float32]]:
        """One row for each meaning: which of `keys` has it, the place, and the fame."""
        rows, known = look_up(self._keys, keys)
        first = self._runs[rows]
        counts = np.minimum(self._runs[rows + 1] - first, MOST_NAMESAKES) * known
        owners = np.repeat(np.arange(len(keys)), counts)
        at = np.arange(len(owners)) + (first - np.cumsum(counts) + counts)[owners]
        return owners, self._places[at], self._fames[at]
