from dataclasses import dataclass, field


@dataclass
class Clustering:
    """Clusters are numbered from 0, largest first, and none is empty."""

    assignments: list[int]  # each text's cluster
    terms: list[list[str]]  # each cluster's characterising words, most telling first
    names: list[str] = field(default_factory=list)  # "Diving"; empty where none would be true
