"""The hotels of a log. One name in two destinations is two hotels."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from recommender import columns as c
from recommender.destinations import DestinationPoint
from recommender.hotels.prices import Prices
from recommender.methods.counts import medians, pair, usual
from recommender.methods.events import UNKNOWN, Array, Codebook, Events
from travelsite.core.geo import km
from travelsite.core.text import fold_words

_CENTRAL_KM = 2
NEAR_THE_CENTRE, OUTSIDE_THE_CENTRE = "near the centre", "away from the centre"


@dataclass(frozen=True)
class Hotels:
    """By each hotel's number. Number 0 is "not known", and so is NaN or empty text."""

    of_rows: Array  # the number of each row's hotel
    names: list[str]
    destinations: Array
    stars: Array
    price_levels: Array
    settings: list[str]  # such as "beach"

    def __len__(self) -> int:
        return len(self.names)


def hotels_of(
    log: Events,
    codebook: Codebook,
    prices: Prices | None,
    positions: Mapping[str, DestinationPoint],
) -> Hotels | None:
    if c.HOTEL not in log.columns:
        return None
    spellings = codebook.ids[c.HOTEL]
    plain, _ = _plain_forms(spellings)
    cells = pair(log[c.DESTINATION], plain[log[c.HOTEL]], len(spellings)) * (
        log[c.HOTEL] != UNKNOWN
    )
    distinct, numbers = np.unique(np.append(0, cells), return_inverse=True)
    numbers, count, destinations = numbers[1:], len(distinct), distinct // len(spellings)
    names = [spellings[x] for x in usual(numbers, count, log[c.HOTEL], len(spellings))]
    levels = prices.levels() if prices else np.full(len(log), np.nan)
    centres = [positions.get(codebook.ids[c.DESTINATION][x]) for x in destinations]
    settings = _named_settings(log, codebook, numbers, destinations)
    distances = _centre_distances(log, numbers, centres)
    settings = [x or _setting_at(distance) for x, distance in zip(settings, distances, strict=True)]
    stars = medians(numbers, log.numbers(c.STARS), count)
    return Hotels(numbers, names, destinations, stars, medians(numbers, levels, count), settings)


def _plain_forms(texts: list[str]) -> tuple[Array, list[str]]:
    """A code for each text that its other spellings share, and each code's plain form."""
    codes: dict[str, int] = {}
    coded = [codes.setdefault(fold_words(text) or text, len(codes)) for text in texts]
    return np.array(coded), list(codes)


def _named_settings(
    log: Events, codebook: Codebook, numbers: Array, destinations: Array
) -> list[str]:
    """Only kinds of setting, which several destinations have: "Beach", but not "Alfama"."""
    if c.LOCATION not in log.columns:
        return [""] * len(destinations)
    codes, texts = _plain_forms(codebook.ids[c.LOCATION])
    own = usual(numbers, len(destinations), codes[log[c.LOCATION]], len(texts)).tolist()
    found_in = defaultdict(set)
    for code, destination in zip(own, destinations.tolist(), strict=True):
        found_in[code].add(destination)
    return [texts[code] if len(found_in[code]) > 1 else "" for code in own]


def _centre_distances(
    log: Events, numbers: Array, centres: list[DestinationPoint | None]
) -> list[float]:
    given, *degrees = (
        medians(numbers, log.numbers(name), len(centres)).tolist()
        for name in (c.CENTRE_KM, c.LATITUDE, c.LONGITUDE)
    )
    return [
        km(lat, lon, *centre[:2])
        if centre and centre.is_centre and np.isnan(distance) and not np.isnan(lat + lon)
        else distance
        for distance, lat, lon, centre in zip(given, *degrees, centres, strict=True)
    ]


def _setting_at(distance: float) -> str:
    if np.isnan(distance):
        return ""
    return NEAR_THE_CENTRE if distance <= _CENTRAL_KM else OUTSIDE_THE_CENTRE
