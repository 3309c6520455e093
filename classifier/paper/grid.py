"""The paper's geolocation: a word distribution for each one-degree cell of the globe."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.clustering.vocabulary import most_varied
from classifier.methods.examples import Example, Learned
from classifier.methods.registry import Background
from classifier.paper.bag_of_words import content_words, text_of
from classifier.tags import PlaceTag
from classifier.terms import count_terms, stemmed

MOST_PLACE_NAMES = 20_000
_LONGEST_STEM = 30  # an array gives every stem the room of the longest


def cell_of(place: PlaceTag) -> tuple[float, float]:
    """The centre of the cell."""
    return min(math.floor(place.lat), 89) + 0.5, (math.floor(place.lon) + 180) % 360 - 179.5


def train(background: Background, examples: Iterable[Example]) -> Learned:
    """A document's words count in every cell that one of its places is in."""
    cells: dict[tuple[float, float], int] = {}
    members: list[tuple[int, int, float]] = []

    def texts() -> Iterator[list[str]]:
        for number, example in enumerate(examples):
            own = {cells.setdefault(cell_of(place), len(cells)) for place in example.places}
            members.extend((cell, number, example.weight) for cell in own)
            yield content_words(text_of(example.document))

    terms = count_terms(texts())
    if not terms.stems:
        return {}
    names = np.flatnonzero(background.gazetteer.are_place_names(terms.words))[:MOST_PLACE_NAMES]
    columns = [n for n in {*most_varied(terms), *names} if len(terms.stems[n]) <= _LONGEST_STEM]
    if not columns:
        return {}
    terms = terms.only(np.array(sorted(columns, key=terms.stems.__getitem__)))
    rows, documents, weights = zip(*members, strict=True)
    counts = (csr_array((weights, (rows, documents))) @ terms.counts).T.tocsr()
    return {
        "stems": np.array(terms.stems),
        "centres": np.array([*cells]),
        "totals": counts.sum(axis=0),
        "counts": counts.data.astype(np.float32),
        "cells": counts.indices,
        "starts": counts.indptr,
    }


def log_likelihoods(grid: Learned, texts: Sequence[str]) -> NDArray[np.float64]:
    """A row for each text and a column for each cell, by Laplace-smoothed word distributions.

    KL(text ‖ cell) is the text's negative entropy less this divided by its length, so the cell
    of least divergence is the one with the greatest value here.
    """
    stems, totals = grid["stems"], grid["totals"]
    by_stem = csr_array((grid["counts"], grid["cells"], grid["starts"]), (len(stems), len(totals)))
    found = []
    for text in texts:
        own, uses = np.unique(np.array(stemmed(content_words(text)), str), return_counts=True)
        rows = stems.searchsorted(own).clip(max=len(stems) - 1)
        known = stems[rows] == own
        smoothed = uses[known] @ by_stem[rows[known]].log1p()
        found.append(smoothed - uses[known].sum() * np.log(totals + len(stems)))
    return np.array(found)
