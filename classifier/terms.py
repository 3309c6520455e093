"""Count the word stems of many texts, and remember a readable word for each stem."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
import snowballstemmer
from numpy.typing import NDArray
from scipy.sparse import csr_array

ALPHABETIC = re.compile(r"[^\W\d_]{2,}")


@dataclass
class Terms:
    counts: csr_array  # a row for each text, a column for each stem
    stems: list[str]
    words: list[str]  # the commonest word with each stem

    def texts_with(self) -> NDArray[np.intp]:
        """For each stem, the number of texts that use it."""
        return np.bincount(self.counts.indices, minlength=len(self.stems))

    def only(self, columns: NDArray[np.intp]) -> "Terms":
        stems, words = ([names[n] for n in columns] for names in (self.stems, self.words))
        return Terms(self.counts[:, columns], stems, words)


def stemmed(words: list[str]) -> list[str]:
    stems: list[str] = snowballstemmer.stemmer("english").stemWords(words)
    return stems


def count_terms(
    texts: Iterable[list[str]], stem: Callable[[list[str]], list[str]] = stemmed
) -> Terms:
    """Takes each text as its words. A word whose stem is empty is left out."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    columns, values, starts = array("i"), array("f"), array("i", [0])
    for text in texts:
        counted = Counter(text)
        columns.extend(map(numbers.__getitem__, counted))
        values.extend(counted.values())
        starts.append(len(columns))
    words = list(numbers)
    by_word = csr_array((values, columns, starts), shape=(len(starts) - 1, len(words)))

    stems = stem(words)
    commonest = np.argsort(-by_word.sum(axis=0), kind="stable").tolist()
    kept = [n for n in commonest if stems[n]]
    readable: dict[str, str] = {}
    for n in kept:
        readable.setdefault(stems[n], words[n])
    column_of = {name: column for column, name in enumerate(readable)}
    cells = np.array([kept, [column_of[stems[n]] for n in kept]], np.int32)
    merge = csr_array((np.ones(len(kept), np.float32), cells), shape=(len(words), len(readable)))
    return Terms(by_word @ merge, list(readable), list(readable.values()))


def unit_rows(matrix: csr_array) -> csr_array:
    """A row of zeros stays as it is."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return csr_array(matrix * (1 / np.maximum(lengths, 1e-9))[:, None])


def unit_tf_idf(frequencies: csr_array) -> csr_array:
    texts, terms = frequencies.shape
    rarity = np.log((1 + texts) / (1 + np.bincount(frequencies.indices, minlength=terms))) + 1
    return unit_rows(csr_array(frequencies * rarity))
