"""Make one destination of a log's spellings of it, and find where it lies."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from recommender import columns as c
from recommender.methods.counts import medians, pair
from recommender.methods.events import Codebook, Events, narrow
from recommender.names import destination_name, is_name
from recommender.places import SAME_AREA_KM, KnownPlace, LogArea, PlaceLookup
from travelsite.core.text import fold_words

_SHORTEST_MISSPELT = 5  # letters
_TIMES_COMMONER = 5  # than a misspelling, the right spelling is at least


class DestinationPoint(NamedTuple):
    latitude: float
    longitude: float
    is_centre: bool  # of a town, or of its hotels; a region's middle is no centre


class Destinations(NamedTuple):
    log: Events
    codebook: Codebook
    positions: dict[str, DestinationPoint]  # by key


@dataclass
class _Spelling:
    key: str
    name: str  # empty for a mere id
    country: str
    rows: int
    hotels_at: DestinationPoint | None
    place: KnownPlace | None = None
    is_unheard_of: bool = False


def merge_destinations(
    log: Events, codebook: Codebook, given_names: Mapping[str, str], look_up: PlaceLookup
) -> Destinations:
    """`given_names` has every key of a destinations file, with its name if it has one.

    Mere ids are never merged, and neither are two destinations that the file describes.
    """
    keys, countries = codebook.ids[c.DESTINATION], codebook.ids[c.COUNTRY]
    names = [given_names.get(key) or destination_name(key) for key in keys]
    if not any(names) and c.LATITUDE not in log.columns:
        return Destinations(log, codebook, {})
    pairs = pair(log[c.DESTINATION], log[c.COUNTRY], len(countries))
    cells, numbers, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    degrees = (log.columns.get(x, np.full(len(log), np.nan)) for x in (c.LATITUDE, c.LONGITUDE))
    points = zip(*(medians(numbers, x, len(cells)).round(2).tolist() for x in degrees), strict=True)
    spellings = [
        _Spelling(keys[code], names[code], countries[country], rows, _position(*point))
        for code, country, rows, point in zip(
            *np.divmod(cells, len(countries)), counts.tolist(), points, strict=True
        )
    ]
    unbooked = sorted(set(keys).difference(x.key for x in spellings))
    # A file may spell a destination otherwise than the log.
    described = [
        _Spelling(key, name, "", 0, None) for key in unbooked if (name := destination_name(key))
    ]
    by_rows = sorted(spellings + described, key=lambda x: -x.rows)
    _locate(by_rows, look_up)
    groups = _keyed(_grouped(by_rows), given_names)

    merged = {id(x): key for key, group in groups.items() for x in group}
    codes = {key: n for n, key in enumerate(dict.fromkeys(["", *groups, *unbooked]))}
    recoded = narrow(np.array([codes[merged[id(x)]] for x in spellings]))[numbers]
    aliases = {
        fold_words(text): merged[id(x)]
        for x in reversed(by_rows)
        if destination_name(x.key)
        for text in (x.key, f"{x.key} {x.country}")
    }
    codebook = Codebook({**codebook.ids, c.DESTINATION: list(codes)}, aliases)
    positions = {key: at for key, group in groups.items() if (at := _position_of(group))}
    columns = log.columns | {c.DESTINATION: recoded}
    return Destinations(Events(columns, codebook.sizes), codebook, positions)


def _position(latitude: float, longitude: float) -> DestinationPoint | None:
    is_known = not math.isnan(latitude + longitude) and (latitude, longitude) != (0, 0)
    return DestinationPoint(latitude, longitude, True) if is_known else None


def _locate(spellings: list[_Spelling], look_up: PlaceLookup) -> None:
    def namesakes(spelling: _Spelling) -> list[KnownPlace]:
        country = spelling.country
        if not spelling.name:
            return []
        if not (is_name(country) or country.isalpha()):
            return look_up(spelling.name)
        # Codes of three letters are not in the gazetteer.
        found = look_up(f"{spelling.name}, {country}")
        return found or (look_up(spelling.name) if len(country) == 3 else [])

    meanings = list(map(namesakes, spellings))
    log_area = LogArea(meanings)
    for spelling, places in zip(spellings, meanings, strict=True):
        spelling.is_unheard_of = not places
        if at := spelling.hotels_at:
            near = (x for x in places if x.km_to(at.latitude, at.longitude) < SAME_AREA_KM)
            spelling.place = next(near, None)
        elif places:
            spelling.place = log_area.choose(places)


def _grouped(spellings: list[_Spelling]) -> list[list[_Spelling]]:
    """By the place meant, or else by the plain form of the name. The commonest comes first."""
    groups: dict[object, list[_Spelling]] = defaultdict(list)
    located: dict[str, _Spelling] = {}
    for x in spellings:
        if x.place and destination_name(x.key):
            located.setdefault(fold_words(x.name), x)
    for x in spellings:
        if not destination_name(x.key):
            groups[x.key].append(x)
        elif place := (x if x.place else _respelt(x, located)).place:
            groups[place._replace(fame=0)].append(x)
        else:
            groups[(fold_words(x.key) or x.key,)].append(x)
    return list(groups.values())


def _respelt(spelling: _Spelling, located: Mapping[str, _Spelling]) -> _Spelling:
    """The located spelling that this one equals, or is a rare slip of the finger from."""
    folded = fold_words(spelling.name)
    if folded in located:
        return located[folded]
    if spelling.is_unheard_of and len(folded) >= _SHORTEST_MISSPELT:
        found = process.extractOne(folded, located.keys(), scorer=OSA.distance, score_cutoff=1)
        if found and located[found[0]].rows >= _TIMES_COMMONER * spelling.rows:
            return located[found[0]]
    return spelling


def _keyed(
    groups: list[list[_Spelling]], given_names: Mapping[str, str]
) -> dict[str, list[_Spelling]]:
    """By the commonest well-written spelling. Namesakes in two countries are told apart."""
    from travelsite.core.geo import country_name

    def merit(x: _Spelling) -> tuple[bool, bool, int]:
        return (
            x.key in given_names,
            not (x.key.islower() or x.key.isupper() or x.is_unheard_of),
            x.rows,
        )

    best = [max(group, key=merit) for group in groups]
    uses = Counter(x.key for x in best)
    keyed: dict[str, list[_Spelling]] = defaultdict(list)
    for x, group in zip(best, groups, strict=True):
        key = f"{x.key}, {country_name(x.place.country)}" if uses[x.key] > 1 and x.place else x.key
        for y in group:
            keyed[y.key if y.key in given_names and y.key != x.key else key].append(y)
    return keyed


def _position_of(group: list[_Spelling]) -> DestinationPoint | None:
    place = next((x.place for x in group if x.place and x.place.level != "country"), None)
    if place:
        return DestinationPoint(place.latitude, place.longitude, place.level != "region")
    return next((x.hotels_at for x in group if x.hotels_at), None)
