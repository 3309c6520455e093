"""Group hotels by price, stars and setting, as the paper's clusters do, and name the groups."""

import math
from collections import Counter

import numpy as np

from recommender.hotels.table import NEAR_THE_CENTRE, OUTSIDE_THE_CENTRE, Hotels
from recommender.methods.events import Array

FEWEST_HOTELS = 10  # fewer are ranked one by one
_MOST_KINDS = 16
_MOST_SETTINGS = 6
_SETTING_WEIGHT = 1.2  # against one standard deviation of price or stars
_LEAST_SPREAD = (0.2, 0.5)  # of price levels and stars: smaller differences are not blown up
_PRICE_BANDS = {"Budget": 0.3, "Mid-range": 0.7, "Upscale": 1.0}  # up to this share of the hotels
_LUXURY_STARS = 5
_UNDESCRIBED = "Other hotels"
_SETTING_PHRASES = {
    "in the centre": "centre,center,central,city centre,city center,town centre,downtown,centro",
    "by the beach": "beach,beachfront,seafront,praia,playa,plage,strand",
    "by the sea": "seaside,coast,sea",
    "on the waterfront": "waterfront,harbour,harbor,riverside,lakeside",
    "near the airport": "airport",
    "near the station": "station",
    "in the old town": "old town",
    "in the countryside": "countryside,country,rural",
    "in the suburbs": "suburb,suburbs,outskirts",
    "in the mountains": "mountain,mountains",
    NEAR_THE_CENTRE: NEAR_THE_CENTRE,
    OUTSIDE_THE_CENTRE: OUTSIDE_THE_CENTRE,
}
_PHRASES = {word: phrase for phrase, words in _SETTING_PHRASES.items() for word in words.split(",")}


def kinds_of(hotels: Hotels, wanted: Array) -> list[str] | None:
    """The name of each wanted hotel's kind. None if the log says too little to form any."""
    from sklearn.cluster import KMeans

    levels, stars = hotels.price_levels[wanted], hotels.stars[wanted]
    settings = np.array([_phrase(hotels.settings[x]) for x in wanted])
    described = np.flatnonzero(~np.isnan(levels) | ~np.isnan(stars) | (settings != ""))
    if len(described) < max(FEWEST_HOTELS, len(wanted) / 2):
        return None
    points, bands = _points(levels, stars, settings), _price_bands(levels)
    wanted_kinds = min(_MOST_KINDS, math.sqrt(len(described)))
    names = np.full(len(wanted), _UNDESCRIBED, object)
    # Band by band, so that the word for a kind's price is true of each of its hotels.
    for band in np.unique(bands[described]).tolist():
        own = described[bands[described] == band]
        count = max(1, round(wanted_kinds * len(own) / len(described)))
        count = min(count, len(np.unique(points[own], axis=0)))
        labels = KMeans(count, n_init=5, random_state=0).fit_predict(points[own])
        for members in (own[labels == label] for label in np.unique(labels)):
            names[members] = _name(band, stars[members], settings[members])
    return names.tolist() if len(set(names)) > 1 else None


def _phrase(setting: str) -> str:
    return _PHRASES.get(setting) or (setting and f"({setting})")


def _points(levels: Array, stars: Array, settings: Array) -> Array:
    price, rating = map(_standardised, (levels, stars), _LEAST_SPREAD)
    common = Counter(filter(None, settings.tolist())).most_common(_MOST_SETTINGS)
    # Price and stars go together, so where one is missing the other stands in.
    columns = [np.where(np.isnan(x), other, x) for x, other in ((price, rating), (rating, price))]
    columns += [_SETTING_WEIGHT * (settings == setting) for setting, _ in common]
    points: Array = np.nan_to_num(np.stack(columns, axis=1))
    return points


def _standardised(values: Array, least_spread: float) -> Array:
    if not len(known := values[~np.isnan(values)]):
        return values
    standard: Array = (values - np.median(known)) / max(known.std(), least_spread)
    return standard.clip(-2.5, 2.5)


def _price_bands(levels: Array) -> Array:
    """Empty for a hotel without a price."""
    known = np.sort(levels[~np.isnan(levels)])
    ranks = known.searchsorted(levels) + known.searchsorted(levels, "right")
    numbers = np.searchsorted(list(_PRICE_BANDS.values()), ranks / max(1, 2 * len(known)))
    return np.where(np.isnan(levels), "", np.array(list(_PRICE_BANDS))[numbers])


def _name(band: str, stars: Array, settings: Array) -> str:
    if band == "Upscale" and (stars >= _LUXURY_STARS).all():
        band = "Luxury"
    name = " ".join(filter(None, [band, _star_range(stars), "hotels", _shared(settings)]))
    return _UNDESCRIBED if name == "hotels" else name[0].upper() + name[1:]


def _star_range(stars: Array) -> str:
    """Empty unless it is known of nearly all, and tells something."""
    known = stars[~np.isnan(stars)]
    if len(known) < 0.8 * len(stars) or np.ptp(known) > 2:
        return ""
    low, high = int(known.min()), int(known.max())
    return f"{low}-star" if low == high else f"{low}–{high}-star"


def _shared(settings: Array) -> str:
    return str(settings[0]) if (settings == settings[0]).all() else ""
