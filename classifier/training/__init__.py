"""Train versions of the tagger, and score methods on labels that they have not seen."""

from classifier.tours.decisions import TourDecision
from classifier.training.evaluate import compare_methods, find_method, out_of_fold_tags
from classifier.training.report import (
    TITLES,
    rivalry_lines,
    tours_line,
    version_text,
    versions_text,
)
from classifier.training.scores import Figure, MethodScores, Point
from classifier.training.stored_labels import readable_labels, stored_corpus
from classifier.training.tours import FEWEST_DECISIONS, decisions_hash, teach_candidate
from classifier.training.train import FEWEST_LABELS, NewVersion, data_hash, train_candidate
from classifier.training.trials import is_worse

__all__ = [
    "FEWEST_DECISIONS",
    "FEWEST_LABELS",
    "TITLES",
    "Figure",
    "MethodScores",
    "NewVersion",
    "Point",
    "TourDecision",
    "compare_methods",
    "data_hash",
    "decisions_hash",
    "find_method",
    "is_worse",
    "out_of_fold_tags",
    "readable_labels",
    "rivalry_lines",
    "stored_corpus",
    "teach_candidate",
    "tours_line",
    "train_candidate",
    "version_text",
    "versions_text",
]
