"""The paper's clustering: bisecting k-means by cosine, and the plain k-means that it replaced."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from classifier.clustering.names import named
from classifier.clustering.result import Clustering
from classifier.clustering.spherical import Assignments, k_means
from classifier.clustering.vocabulary import most_varied
from classifier.paper.bag_of_words import content_words
from classifier.places.gazetteer import Gazetteer
from classifier.terms import count_terms, unit_tf_idf

USUAL_COUNT = 5  # the paper found 3 to 8 the most consistent
STARTS = 10


def cluster(
    texts: Sequence[str],
    count: int | None,
    algorithm: Callable[[csr_array, int], Assignments],
    gazetteer: Gazetteer,
) -> Clustering:
    terms = count_terms(map(content_words, texts))
    terms = terms.only(most_varied(terms))
    terms = terms.only(np.flatnonzero(~gazetteer.are_place_names(terms.words)))
    if not terms.words:
        return Clustering([0] * len(texts), [[]])
    assignments = algorithm(terms.counts, min(count or USUAL_COUNT, len(texts)))
    return named(assignments, unit_tf_idf(terms.counts), terms.words)


def bisecting_k_means(counts: csr_array, count: int) -> Assignments:
    """Split the largest cluster in two until there are enough.

    scikit-learn's own BisectingKMeans leaves its centres unnormalised, so is not by cosine.
    """
    vectors = unit_tf_idf(counts).toarray()
    assignments = np.zeros(len(vectors), np.intp)
    divisible = [0]
    while divisible and (new := int(assignments.max()) + 1) < count:
        largest = max(divisible, key=np.bincount(assignments).item)
        rows = np.flatnonzero(assignments == largest)
        halves = k_means(vectors[rows], 2, STARTS)
        if halves.min() == halves.max():  # its texts are all alike
            divisible.remove(largest)
        else:
            assignments[rows[halves == 1]] = new
            divisible.append(new)
    return assignments


def euclidean_k_means(counts: csr_array, count: int) -> Assignments:
    """The baseline, on raw counts."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # equal texts
        return np.asarray(
            KMeans(count, n_init=STARTS, random_state=0).fit_predict(counts.toarray())
        )
