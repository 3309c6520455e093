"""Find groups of similar texts without labels, and give each a name and a few telling words."""

from collections.abc import Sequence
from dataclasses import replace

from classifier.clustering.result import Clustering

__all__ = ["METHODS", "MOST_CLUSTERS", "Clustering", "cluster_texts"]

METHODS = ("default", "bisecting", "k-means")
MOST_CLUSTERS = 200


def cluster_texts(
    texts: Sequence[str], count: int | None = None, method: str = "default"
) -> Clustering:
    """Without `count`, the method chooses. There are never more clusters than different texts.

    This is the door for the product: it hands the tour types and the gazetteer to the
    algorithms, which need no database.
    """
    from classifier.clustering.titles import titles
    from classifier.taggers import gazetteer, tagger_for

    if method not in METHODS or (count is not None and not 1 <= count <= MOST_CLUSTERS):
        raise ValueError(f"Cannot make {count} clusters by the method {method!r}")
    if not texts:
        return Clustering([], [])
    if method == "default":
        from classifier.clustering import default

        # Not the trained model, which takes twice as long.
        found = default.cluster(texts, count, tagger_for(None).topics, gazetteer())
    else:
        from classifier.paper import clusters

        is_bisecting = method == "bisecting"
        algorithm = clusters.bisecting_k_means if is_bisecting else clusters.euclidean_k_means
        found = clusters.cluster(texts, count, algorithm, gazetteer())
    return replace(found, names=titles(texts, found.assignments))
