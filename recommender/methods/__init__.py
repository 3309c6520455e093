"""The recommending methods by name. Each is imported when first used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from recommender.methods.base import Method

DEFAULT_METHOD = "ensemble"
METHODS = {
    "popularity": "popularity.Popularity",
    "naive-bayes": "naive_bayes.NaiveBayes",
    "svm": "svm.Svm",
    "boosting": "boosting.Boosting",
    "similarity-1": "similarity.RankWeighted",
    "similarity-2": "similarity.SimilarityWeighted",
    "similarity-3": "similarity.MixedKernel",
    "similarity-4": "similarity.MarketAndPackage",
    DEFAULT_METHOD: "ensemble.Ensemble",
}


def method_class(name: str) -> "type[Method]":
    module, _, attribute = METHODS[name].partition(".")
    found: type[Method] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found
