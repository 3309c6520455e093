"""How common a word is in everyday language, which tells Nice and Reading from Nairobi.

Frequencies are on the Zipf scale: the base-10 logarithm of uses in a billion words.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.places.words import Keys, look_up, name_keys

LANGUAGES = (
    *("en", "es", "fr", "de", "it", "pt", "nl", "ru", "ja", "zh", "pl", "cs", "tr", "id"),
    *("sv", "nb", "da", "fi", "el", "ko", "hu", "ro", "sh", "uk", "vi", "ar", "he", "is"),
    *("sk", "sl", "lt", "lv", "bg"),
)
RAREST = 1.5
_WORDS_KEPT = {"en": 150_000, "es": 60_000, "ja": 40_000, "zh": 40_000}
_WORDS_KEPT_OTHERWISE = 20_000
_FEWEST_MARKERS = 6
_MARKERS = 150  # of a language's commonest words, to recognise it by


def build() -> dict[str, NDArray[Any]]:
    import wordfreq  # slow to import, and only a build needs it

    files = wordfreq.available_languages("small") | {
        language: wordfreq.available_languages("large")[language] for language in ("en", "es")
    }
    keys, zipfs, markers = [], [], []
    for number, language in enumerate(LANGUAGES):
        bands = wordfreq.read_cBpack(files[language])  # band n holds the words of Zipf 9 - n/100
        kept = _WORDS_KEPT.get(language, _WORDS_KEPT_OTHERWISE)
        found = name_keys([word for band in bands for word in band][:kept])
        keys.append(found + np.uint64(number))  # one table: the language is added to the key
        zipfs.append(np.repeat(9 - np.arange(len(bands)) / 100, list(map(len, bands)))[:kept])
        markers.append(found[:_MARKERS])
    word_keys, commonest = np.unique(np.concatenate(keys), return_index=True)
    return {
        "word_keys": word_keys,
        "word_zipfs": np.concatenate(zipfs)[commonest].astype(np.float32),
        "marker_keys": np.unique(np.concatenate(markers)),
    }


class Frequencies:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._keys, self._zipfs = arrays["word_keys"], arrays["word_zipfs"]
        self._markers = arrays["marker_keys"]
        by_language = [self._zipf(self._markers, language) for language in LANGUAGES]
        self._marker_zipfs = np.maximum(np.stack(by_language, axis=1), 3.5)

    def language(self, words: Keys, is_ascii: bool) -> str:
        """The language that makes these words likeliest; English when nothing tells."""
        rows, found = look_up(self._markers, words[:400])
        scores = self._marker_zipfs[rows[found]].sum(axis=0)
        scores[0] += 1
        if not is_ascii and found.sum() < _FEWEST_MARKERS:  # then every word has to tell
            in_each = np.add.outer(words[:30], np.arange(len(LANGUAGES), dtype=np.uint64))
            scores = self._stored(in_each.ravel()).reshape(in_each.shape).sum(axis=0)
        return LANGUAGES[int(scores.argmax())]

    def zipf(self, keys: Keys, language: str) -> NDArray[np.float32]:
        """English counts in every language, since sites everywhere borrow its words."""
        english = self._zipf(keys, "en")
        return english if language == "en" else np.maximum(english, self._zipf(keys, language))

    def _zipf(self, keys: Keys, language: str) -> NDArray[np.float32]:
        return self._stored(keys + np.uint64(LANGUAGES.index(language)))

    def _stored(self, keys_with_language: Keys) -> NDArray[np.float32]:
        rows, found = look_up(self._keys, keys_with_language)
        return np.where(found, self._zipfs[rows], np.float32(RAREST))

    def in_any_language(self, keys: Keys) -> NDArray[np.bool_]:
        next_keys: Keys = self._keys[look_up(self._keys, keys)[0]]
        return next_keys - keys < len(LANGUAGES)

    def highest_abroad(self, keys: Keys) -> NDArray[np.float32]:
        """The frequency in a text of unknown language; a place is common in its own, so less."""
        zipfs = np.stack([self._zipf(keys, language) for language in LANGUAGES[:10]])
        highest: NDArray[np.float32] = np.maximum(zipfs[0], zipfs.max(axis=0) - 0.5)
        return highest
