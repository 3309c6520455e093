"""Number the clusters by size, and find the words that tell each from the others."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.clustering.result import Clustering

TERMS_A_CLUSTER = 7


def named(assignments: NDArray[np.intp], vectors: csr_array, words: Sequence[str]) -> Clustering:
    """A word's merit is its weight in the centroid less its greatest weight in any other."""
    _, clusters, sizes = np.unique(assignments, return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    shares = csr_array((1 / sizes[clusters], (rank[clusters], np.arange(len(clusters)))))
    centroids = (shares @ vectors).toarray()
    second, first = np.sort(np.pad(centroids, ((1, 0), (0, 0))), axis=0)[-2:]
    merits = centroids - np.where(centroids == first, second, first)
    terms = [
        [words[n] for n in np.argsort(-merit, kind="stable")[:TERMS_A_CLUSTER] if merit[n] > 0]
        for merit in merits
    ]
    return Clustering(rank[clusters].tolist(), terms)
