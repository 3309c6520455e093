"""One comparable price for each row of a log."""

from dataclasses import dataclass

import numpy as np

from recommender import columns as c
from recommender.methods.counts import medians
from recommender.methods.events import UNKNOWN, Array, Codebook, Events


@dataclass(frozen=True)
class Prices:
    amounts: Array  # for each row; NaN where it is not known
    currencies: Array  # for each row, a position in `currency_names`
    currency_names: list[str]
    per: str  # "night", or "booking" if the log does not tell the nights

    def levels(self) -> Array:
        """The logarithm of each amount over the usual one in its currency."""
        usual = medians(self.currencies, self.amounts, len(self.currency_names))
        levels: Array = np.log(self.amounts / usual[self.currencies])
        return levels


def prices_of(log: Events, codebook: Codebook) -> Prices | None:
    nightly, total = log.numbers(c.NIGHT_PRICE), log.numbers(c.TOTAL_PRICE)
    room_nights = np.where(log.nights() > 0, log.nights(), np.nan) * log[c.ROOMS].clip(1)
    nightly = np.where(np.isnan(nightly), total / room_nights, nightly)
    amounts, per = (total, "booking") if np.isnan(nightly).all() else (nightly, "night")
    if np.isnan(amounts).all():
        return None
    names = codebook.ids.get(c.CURRENCY, [""])
    currencies = log.columns.get(c.CURRENCY, np.zeros(len(log), np.int8))
    if len(names) == 2:  # a log with one currency need not repeat it
        currencies = np.where(currencies == UNKNOWN, 1, currencies)
    return Prices(amounts, currencies, names, per)
