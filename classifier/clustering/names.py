"""Number the clusters by size, and find the words that tell each from the others."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.clustering.result import Clustering

FEWEST_TERMS, MOST_TERMS = 3, 7


def named(
    assignments: NDArray[np.intp],
    vectors: csr_array,
    words: Sequence[str],
    support: float = 0,
    voices: NDArray[np.bool_] | None = None,
) -> Clustering:
    """A word's merit is its weight in the centroid less its greatest weight in any other.

    Words that fewer than the share `support` of a cluster's texts use only fill a short name.
    With `voices`, only those texts count, so that a cluster's words are of one language.
    """
    _, clusters, sizes = np.unique(assignments, return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    weights = np.ones(len(clusters)) if voices is None else voices.astype(float)
    weights /= np.bincount(clusters, weights)[clusters]
    shares = csr_array((weights, (rank[clusters], np.arange(len(clusters)))))
    centroids, users = (shares @ vectors).toarray(), (shares @ vectors.sign()).toarray()
    second, first = np.sort(np.pad(centroids, ((1, 0), (0, 0))), axis=0)[-2:]
    merits = centroids - np.where(centroids == first, second, first)
    terms = []
    for merit, is_usual in zip(merits, users >= support, strict=True):
        order = np.lexsort((-merit, ~is_usual))
        telling = order[merit[order] > 0]
        size = np.clip(is_usual[telling].sum(), FEWEST_TERMS, MOST_TERMS)
        terms.append([words[n] for n in telling[:size]])
    return Clustering(rank[clusters].tolist(), terms)
