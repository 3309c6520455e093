"""The paper's text pipeline: alphabetic tokens, stop words, stems, bigrams and thresholds."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from classifier.documents import Document
from classifier.terms import ALPHABETIC, stemmed

MOST_PAGES = 20
MOST_CHARACTERS = 30_000
BIGRAM_WEIGHT = 2.0  # phrases are rarer than words, and must be able to compete
# A term is known by its hash: the bigrams of thousands of sites would not fit in memory as text.
_HASHER = FeatureHasher(2**30, input_type="pair", dtype=np.float32, alternate_sign=False)


@dataclass(frozen=True)
class Thresholds:
    lower: float = 3  # the least weighted count of a term in all documents
    upper: float = 0.8  # the greatest share of documents that may use it


def page_texts(document: Document) -> Iterator[tuple[str, str]]:
    """Each page's address and raw text. The pages share the room that the home page leaves."""
    pages, room = document.pages[:MOST_PAGES], MOST_CHARACTERS
    for number, page in enumerate(pages):
        share = room // (len(pages) - number if number else min(3, len(pages)))
        text = f"{page.title}\n{page.text[:share]}"[:share]
        room -= len(text)
        yield page.url, text


def text_of(document: Document) -> str:
    return "\n".join(text for _, text in page_texts(document))


def content_words(text: str) -> list[str]:
    words = ALPHABETIC.findall(text[:MOST_CHARACTERS].lower())
    return [word for word in words if word not in ENGLISH_STOP_WORDS]


def weighted_terms(text: str) -> list[tuple[str, float]]:
    stems = stemmed(content_words(text))
    bigrams = Counter(map(" ".join, pairwise(stems)))
    return [*Counter(stems).items(), *((term, BIGRAM_WEIGHT * n) for term, n in bigrams.items())]


def hashed_counts(texts: Iterable[str]) -> csr_array:
    """A row for each text."""
    return csr_array(_HASHER.transform(map(weighted_terms, chain([""], texts)))[1:])  # never none


def choose_terms(
    counts: csr_array, classes: Sequence[Hashable], thresholds: Thresholds
) -> NDArray[np.int32]:
    """The sorted hashes of the terms between the thresholds.

    A document of a small class counts as many times as the largest class is larger, so that the
    lower threshold does not cost that class its terms.
    """
    sizes = Counter(classes)
    largest = max(sizes.values())
    boosts = np.array([largest / sizes[name] for name in classes], np.float32)
    hashes, users = np.unique(counts.indices, return_counts=True)
    boosted = boosts @ with_terms(counts, hashes)
    is_bland = users > thresholds.upper * len(classes)
    # No boost makes a term of a single document worth keeping.
    return np.asarray(hashes[(boosted >= thresholds.lower) & (users > 1) & ~is_bland])


def with_terms(counts: csr_array, hashes: NDArray[np.int32]) -> csr_array:
    """The counts with one column for each of `hashes`, which is sorted and not empty."""
    columns = hashes.searchsorted(counts.indices).clip(max=len(hashes) - 1).astype(np.int32)
    parts = (counts.data * (hashes[columns] == counts.indices), columns, counts.indptr.copy())
    chosen = csr_array(parts, shape=(counts.shape[0], len(hashes)))
    chosen.eliminate_zeros()
    return chosen
