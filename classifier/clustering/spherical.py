"""k-means by cosine on vectors of unit length, and the choice of k."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, ward
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

Vectors = NDArray[np.float64]
Assignments = NDArray[np.intp]

MOST_STEPS = 30
SAMPLE = 1500  # rows that are compared pair by pair; the cost grows with the square


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


def refine(vectors: Vectors, centres: Vectors) -> tuple[Assignments, float]:
    """Lloyd's steps. Also gives the summed cosine of the rows to their centres."""
    assignments = np.full(len(vectors), -1)
    for _ in range(MOST_STEPS):
        cosines = vectors @ centres.T
        assignments, before = cosines.argmax(axis=1), assignments
        if (assignments == before).all():
            break
        centres = centres_of(vectors, assignments, len(centres))
    return assignments, float(cosines.max(axis=1).sum())


def centres_of(vectors: Vectors, assignments: Assignments, count: int) -> Vectors:
    rows = np.arange(len(vectors) + 1)
    members = csr_array((np.ones(len(vectors)), assignments, rows), shape=(len(vectors), count))
    return unit(members.T @ vectors)


def k_means(vectors: Vectors, count: int, starts: int, *given: Vectors) -> Assignments:
    """The best result from several random starts and the `given` centres."""
    random = np.random.default_rng(0)
    seeds = [*given, *(_spread_centres(vectors, count, random) for _ in range(starts))]
    return max((refine(vectors, centres) for centres in seeds), key=lambda found: found[1])[0]


def best_centres(vectors: Vectors, counts: range) -> Vectors:
    """Cut Ward's tree of a sample at each count, and keep the cut with the best silhouette."""
    sample = vectors[np.random.default_rng(0).permutation(len(vectors))[: max(SAMPLE, counts[-1])]]
    distances = np.maximum(1 - sample @ sample.T, 0)
    np.fill_diagonal(distances, 0)
    tree = ward(np.sqrt(squareform(distances, checks=False)))

    def cut(count: int) -> Assignments:
        branches = fcluster(tree, count, "maxclust") - 1
        return refine(sample, centres_of(sample, branches, count))[0]

    best = max(map(cut, counts), key=lambda assignments: _silhouette(distances, assignments))
    return centres_of(sample, best, best.max() + 1)


def _spread_centres(vectors: Vectors, count: int, random: np.random.Generator) -> Vectors:
    """k-means++: a row is the likelier to be picked, the further it is from those picked."""
    picked, distances = [], np.ones(len(vectors))
    for _ in range(count):
        picked.append(random.choice(len(vectors), p=distances / distances.sum()))
        distances = np.minimum(distances, np.maximum(1 - vectors @ vectors[picked[-1]], 1e-12))
    return vectors[picked]


def _silhouette(distances: Vectors, assignments: Assignments) -> float:
    members = assignments[:, None] == np.unique(assignments)
    if members.shape[1] < 2:
        return -1.0
    sizes, totals = members.sum(axis=0), distances @ members
    others = members @ sizes - 1
    own = totals[members] / np.maximum(others, 1)
    nearest = np.where(members, np.inf, totals / sizes).min(axis=1)
    return float(np.mean((others > 0) * (nearest - own) / np.maximum(own, nearest).clip(1e-9)))
