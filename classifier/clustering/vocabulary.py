"""Choose the terms to cluster by."""

import numpy as np
from numpy.typing import NDArray

from classifier.terms import Terms

MID_FREQUENCY_TERMS = 2000
MOST_VARIED_TERMS = 1000
TOO_COMMON = 0.5  # the share of texts above which a term tells nothing


def most_varied(terms: Terms) -> NDArray[np.intp]:
    """The paper's choice: of the mid-frequency terms, those whose counts vary most."""
    texts, users = terms.counts.shape[0], terms.texts_with()
    middle = np.flatnonzero((users >= 2) & (users <= max(2, TOO_COMMON * texts)))
    middle = middle[np.argsort(-users[middle], kind="stable")[:MID_FREQUENCY_TERMS]]
    counts = terms.counts[:, middle]
    # The paper prints a plus here, which would rank by frequency and not by variance.
    variances = counts.power(2).sum(axis=0) - counts.sum(axis=0) ** 2 / texts
    return middle[np.argsort(-variances, kind="stable")[:MOST_VARIED_TERMS]]
