"""Fit the verdict on a site: a logistic regression that starts from expected weights."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from classifier.documents import Document
from classifier.fitting.boosting import FOLDS, calibration, fold_of
from classifier.fitting.labelled_sites import LabelledSite
from classifier.linear import Linear
from classifier.topics.findings import TopicScorer
from classifier.topics.structure import MOST_PAGES
from classifier.topics.types import built_in_types
from classifier.topics.verdict import site_features
from classifier.trees import Table
from crawler.urls.page_kind import PageKind

# A hundred sites hold few clubs or affiliates, so each weight is drawn towards a guess, and
# keeps that guess's sign.
EXPECTED = {
    "wording": 1.0,
    "selling": 0.5,
    "club": -1.0,
    "out_of_reach": -0.7,
    "sent_elsewhere": -1.0,
    "advice_pages": -2.5,
    "dated_pages": -1.0,
}
# The phrases were written with some of these sites in view, so they err more on others.
WORDING_ERROR = 1.5
_READ_FIRST = (PageKind.TOUR, PageKind.OFFER, PageKind.ABOUT)
_READ_LAST = (PageKind.OPINIONS, PageKind.ARTICLE, PageKind.SMALL_PRINT)


def fit_verdict(sites: Sequence[LabelledSite], log: Callable[[str], None]) -> Linear:
    """Each site is seen twice: as its first pages, and whole."""
    scorer = TopicScorer(built_in_types())
    views = [view for site in sites for view in _views(site.document)]
    rows = Table.of([site_features(scorer.read(view)) for view in views], list(EXPECTED))
    truth = np.repeat([site.is_operator for site in sites], 2)
    folds = np.repeat([fold_of(site.name) for site in sites], 2)
    odds = np.zeros(len(truth))
    for held in (folds == fold for fold in range(FOLDS)):
        odds[held] = _regression(rows.values[~held], truth[~held]).log_odds(rows)[held]
    for name, part in ("first pages", slice(0, None, 2)), ("all pages", slice(1, None, 2)):
        said, true = odds[part] > 0, truth[part]
        log(
            f"Verdict on {name}: {np.mean(said == true):.3f} right; {said[true].sum()} of "
            f"{true.sum()} operators and {said[~true].sum()} of {(~true).sum()} others listed."
        )
    log(f"Verdict's chances: {calibration(expit(odds), truth)}")
    return _regression(rows.values, truth)


def _views(document: Document) -> list[Document]:
    """The pages in about the order that a crawl reads them."""
    home, *others = document.pages
    others.sort(
        key=lambda x: ((kind := document.kind_of(x)) in _READ_LAST, kind not in _READ_FIRST)
    )
    return [Document([home, *pages], document.url) for pages in (others[: MOST_PAGES - 1], others)]


def _regression(values: NDArray[np.float32], truth: NDArray[np.bool_]) -> Linear:
    expected = np.array([*EXPECTED.values()])
    error = WORDING_ERROR * (np.array([*EXPECTED]) == "wording")
    shifted = np.vstack([values - error, values, values + error])
    answers, share = np.tile(truth, 3), 1 / 6  # the six rows of a site count as one

    def loss(point: NDArray[np.float64]) -> float:
        odds = shifted @ point[1:] + point[0]
        surprise = np.sum((point[1:] / expected - 1) ** 2)
        return float(share * np.sum(np.logaddexp(0, odds) - answers * odds) + 2 * surprise)

    signs = [(0, None) if weight > 0 else (None, 0) for weight in expected]
    best = minimize(loss, np.append(0, expected), bounds=[(None, None), *signs]).x.round(3).tolist()
    return Linear(dict(zip(EXPECTED, best[1:], strict=True)), best[0])
