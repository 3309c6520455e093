"""Find groups of similar texts without labels, and name each with a few words."""

from collections.abc import Sequence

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
    from classifier.taggers import gazetteer, tagger_for

    if method not in METHODS or (count is not None and not 1 <= count <= MOST_CLUSTERS):
        raise ValueError(f"Cannot make {count} clusters by the method {method!r}")
    if not texts:
        return Clustering([], [])
    if method == "default":
        from classifier.clustering import default

        # Not the trained model: it takes twice as long, and a visitor may be waiting.
        return default.cluster(texts, count, tagger_for(None).topics, gazetteer())
    from classifier.paper import clusters

    algorithm = clusters.bisecting_k_means if method == "bisecting" else clusters.euclidean_k_means
    return clusters.cluster(texts, count, algorithm, gazetteer())
