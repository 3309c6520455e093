"""Find the place in what a traveller typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.search.areas import Area, Atlas, Spot, area_of
from catalog.search.terms import words_of
from catalog.search.vocabulary import FILLER, NEAR, WITHIN
from catalog.search.wide_areas import wide_area
from classifier.places.gazetteer import Gazetteer
from classifier.places.rows import contains

AROUND_KM = 50
NEAR_KM = 100
_LONGEST_NAME = 5  # words
_NAMESAKES = 6
_WELL_KNOWN = 3.0  # fame
_FAME_GAP = 2.0  # a namesake that has tours is preferred unless it is this much less known
_POSITION = re.compile(r"\s*(-?\d{1,2}(?:\.\d+)?)\s*,\s*(-?\d{1,3}(?:\.\d+)?)\s*", re.ASCII)


@dataclass
class Mention:
    area: Area
    start: int  # among the tokens
    stop: int
    is_marked: bool  # by "in" or "near" before it
    says_near: bool

    def is_part_of(self, other: "Mention") -> bool:
        if (self.start, self.stop) == (other.start, other.stop):
            return other.area.spot.level == "wide" and other is not self
        return other.start <= self.start and self.stop <= other.stop


def position(text: str, gazetteer: Gazetteer) -> Area | None:
    """The area for "60.4, 5.3"."""
    found = _POSITION.fullmatch(text)
    if not found or abs(lat := float(found[1])) > 90 or abs(lon := float(found[2])) > 180:
        return None
    return area_of(Spot("", f"{lat:g}, {lon:g}", "", "town", lat, lon), gazetteer)


def find_place(tokens: list[str], atlas: Atlas, gazetteer: Gazetteer) -> Mention | None:
    """The first name that is meant as a place. One after "near" or "in" goes before the others."""
    plain = [" ".join(words_of(token)) for token in tokens]
    found = []
    for start, stop, rows in _names(tokens, plain, gazetteer):
        before = [word for word in plain[:start] if word not in ("the", "de")]
        says_near = bool(NEAR.intersection(before[-1:])) or before[-2:] == ["close", "to"]
        is_marked = says_near or bool(WITHIN.intersection(before[-1:]))
        is_plain_name = gazetteer.is_place_name(" ".join(tokens[start:stop]))  # unlike Nice
        if not (is_marked or is_plain_name):
            continue
        rows, end = _qualified(rows, stop, tokens, plain, gazetteer)
        area, has_tours = _likeliest(rows, atlas, gazetteer)
        is_well_known = gazetteer.places["fame"][rows[0]] >= _WELL_KNOWN
        if says_near or is_well_known or end > stop or (is_plain_name and (has_tours or is_marked)):
            found.append(Mention(area, start, end, is_marked, says_near))
    for start, stop in _spans(plain):
        if wide := wide_area(" ".join(plain[start:stop])):
            found.append(Mention(wide, start, stop, is_marked=False, says_near=False))
    # The longest of overlapping names counts: South Africa, not Africa. A wide area wins a tie.
    whole = [x for x in found if not any(x.is_part_of(other) for other in found)]
    chosen = min(whole, key=_precedence, default=None)
    for other in whole:  # "Cape Town, Africa"
        if chosen and other.start == chosen.stop and other.area.spot.level == "wide":
            chosen.stop = other.stop
    return chosen


def _precedence(mention: Mention) -> tuple[bool, int]:
    return not mention.is_marked, mention.start


def _spans(plain: list[str]) -> list[tuple[int, int]]:
    return [
        (start, stop)
        for start in range(len(plain))
        for stop in range(start + 1, min(start + _LONGEST_NAME, len(plain)) + 1)
        if not FILLER.issuperset(plain[start:stop]) and plain[start] and plain[stop - 1]
    ]


def _names(
    tokens: list[str], plain: list[str], gazetteer: Gazetteer
) -> Iterator[tuple[int, int, list[int]]]:
    """Every run of tokens that is a name, with the places that it may mean, best known first."""
    if spans := _spans(plain):
        owners, rows = gazetteer.meanings([" ".join(tokens[start:stop]) for start, stop in spans])
        for owner in sorted(set(owners.tolist())):
            yield *spans[owner], rows[owners == owner].tolist()


def _qualified(
    rows: list[int], stop: int, tokens: list[str], plain: list[str], gazetteer: Gazetteer
) -> tuple[list[int], int]:
    """In "Portland, Maine" the second name chooses among the meanings of the first."""
    for start, length, areas in _names(tokens[stop:], plain[stop:], gazetteer):
        if start == 0:
            held = contains(gazetteer.places[areas], gazetteer.places[rows])
            if held.any():
                return [row for at, row in enumerate(rows) if held[:, at].any()], stop + length
    return rows, stop


def _likeliest(rows: list[int], atlas: Atlas, gazetteer: Gazetteer) -> tuple[Area, bool]:
    """The best known that the directory has something in, and whether there is such a one."""
    fames, areas = gazetteer.places["fame"], []
    for row in rows[:_NAMESAKES]:
        if fames[row] >= fames[rows[0]] - _FAME_GAP:
            x = gazetteer.place(row)
            spot = Spot("", x.name, x.country or "", x.level, x.lat, x.lon)
            areas.append(area := Area(spot, gazetteer.places[[row]]))
            if atlas.inside(area, AROUND_KM if area.is_point else 0).any():
                return area, True
    return areas[0], False
