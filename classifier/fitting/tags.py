"""Fit the models that tag sites and tours."""

from collections.abc import Sequence

from classifier.fitting.labelled_sites import LabelledSite
from classifier.fitting.operators import fit_verdict
from classifier.linear import Linear
from classifier.topics import verdict
from classifier.trees import Trees
from travelsite.core.work.jobs import Log


def fit(sites: Sequence[LabelledSite], log: Log) -> dict[str, Trees | Linear]:
    return {verdict.MODEL: fit_verdict(sites, log)}
