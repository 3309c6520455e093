from dataclasses import dataclass


@dataclass
class Clustering:
    """Clusters are numbered from 0, largest first, and none is empty."""

    assignments: list[int]  # each text's cluster
    terms: list[list[str]]  # each cluster's characterising words, most telling first
