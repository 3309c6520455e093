"""The same answer for everyone: the clusters that were booked most."""

from typing import Self

import numpy as np

from recommender.methods.base import Method, booking_counts
from recommender.methods.events import Array, Events


class Popularity(Method):
    @classmethod
    def fit(cls, log: Events) -> Self:
        return cls({"counts": booking_counts(log)})

    def scores(self, searches: Events) -> Array:
        return np.tile(self.arrays["counts"], (len(searches), 1))
