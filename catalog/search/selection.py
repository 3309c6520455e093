"""Choose the rows for a query. What cannot be met in full is relaxed, the weakest wish first."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from catalog.search.columns import Mask, Numbers, count, lowest
from catalog.search.matches import Match, match_of, rows_within
from catalog.search.query import ActivityWish, BudgetWish, PlaceWish, Query, Wish, WordWish
from catalog.search.snapshot import Snapshot

FURTHER_KM = 150
FEW = 6  # a list of fewer tours is filled up with close matches

Relaxed = Literal["loosened", "widened", "dropped"]


@dataclass
class Kept:
    rows: Mask
    relaxed: dict[Wish, Relaxed] = field(default_factory=dict)


class Selection:
    """Filters play no part here, so each of their counts is what choosing it gives."""

    def __init__(self, query: Query, snapshot: Snapshot) -> None:
        self._snapshot, self._columns, self._place = snapshot, snapshot.columns, query.place
        self.matches = sorted((match_of(x, snapshot) for x in query.wishes), key=_weakness)
        has_subject = any(map(_says_what, query.wishes))
        self._needed = [x for x in self.matches if not _only_ranks(x.wish, has_subject)]

    def merits(self, rows: Numbers) -> Numbers:
        return sum((match.merits(rows) for match in self.matches), np.zeros(len(rows)))

    @cached_property
    def tours(self) -> Kept:
        """At the place's usual distance, or a little further if only that meets the wishes."""
        kept, place = _kept(self._needed, self._columns.is_tour), self._place
        if place is None:
            return kept
        if not place.typed:  # chosen from a list or given as a position, so meant exactly
            return Kept(self._columns.nothing()) if place in kept.relaxed else kept
        subjects = (x.wish for x in self._needed if not _is_extra(x.wish))
        main = next((wish for wish in subjects if isinstance(wish, ActivityWish)), None)
        is_lost = place in kept.relaxed and (kept.relaxed[place] == "dropped" or not self._is_sight)
        if is_lost or main in kept.relaxed:
            wider = _kept(self._others, self._further & self._columns.is_tour, has_subject=True)
            if wider.rows.any() and (
                main not in wider.relaxed or (is_lost and main in kept.relaxed)
            ):
                wider.relaxed[place] = "widened"
                return wider
        return kept

    @cached_property
    def close_matches(self) -> Mask:
        """Tours that may meet the wishes and contradict none, such as one of unknown length."""
        found, close = self.tours.rows, self._columns.nothing()
        if not 0 < (total := count(found)) < FEW:
            return close
        kept = [x for x in self._needed if self.tours.relaxed.get(x.wish) != "dropped"]
        has_activity = any(isinstance(x.wish, ActivityWish) and x.wish.types for x in kept)
        candidates = self._columns.is_tour & ~found
        for match in kept:
            if match.wish is self._place:
                nearby = match.close & self._further if self._is_sight else match.fits
                candidates &= match.close | self._further if has_activity else nearby
            elif not (has_activity and _is_detail(match.wish)):
                # Another water sport is a fair suggestion in one town, but not across the world.
                is_exact = _is_subject(match.wish) and not self._place
                candidates &= match.fits if is_exact else match.close
        rows = np.flatnonzero(candidates)
        close[rows[lowest(-self.merits(rows) - self._columns.appeal[rows], FEW - total)]] = True
        return close

    @cached_property
    def fitting_operators(self) -> Mask:
        """Those that meet every wish, themselves or with one of their tours."""
        return self._with_operators(
            self._columns.nothing() if self.tours.relaxed else self.tours.rows
        )

    @cached_property
    def usual(self) -> Mask:
        """The tours and operators at the place's usual distance."""
        tours = self.tours.rows | self.close_matches
        if self.fitting_operators.any():
            return tours | self.fitting_operators
        return self._columns.with_operators(tours)

    @cached_property
    def anywhere(self) -> Kept:
        """The tours that meet the wishes other than the place."""
        return _kept(self._others, self._columns.is_tour, has_subject=True)

    def tours_within(self, km: float) -> Mask:
        assert self._place and self._place.area
        inside = self._snapshot.atlas.inside(self._place.area, km)
        return np.asarray(self.anywhere.rows & self._columns.spread("place", inside))

    def within(self, km: float) -> Mask:
        assert self._place
        inside = rows_within(self._place, km, self._snapshot)
        tours = self.tours_within(km)
        return tours | self._with_operators(tours, inside)

    @cached_property
    def _further(self) -> Mask:
        place = self._place
        if not (place and place.typed and place.area and place.area.has_centre):
            return self._columns.nothing()
        return rows_within(place, place.km + FURTHER_KM, self._snapshot)

    @property
    def _is_sight(self) -> bool:
        return bool(self._place and self._place.area and self._place.area.spot.level == "sight")

    @property
    def _others(self) -> list[Match]:
        return [match for match in self._needed if match.wish is not self._place]

    def _with_operators(self, tours: Mask, inside: Mask | None = None) -> Mask:
        own = ~self._columns.is_tour if inside is None else ~self._columns.is_tour & inside
        for match in self._needed if inside is None else self._others:
            own &= match.fits
        return own | (self._columns.with_operators(tours) & ~self._columns.is_tour)


def _kept(matches: Sequence[Match], rows: Mask, has_subject: bool = False) -> Kept:
    """Each wish narrows what the stronger ones left, as far as it can without leaving nothing."""
    kept = Kept(rows)
    for match in matches:
        if _is_extra(match.wish) and any(
            isinstance(x, ActivityWish) and x.types for x in _dropped(kept)
        ):
            kept.relaxed[match.wish] = "dropped"  # a diving course is no stand-in for one in golf
        elif (narrower := kept.rows & match.fits).any():
            kept.rows = narrower
        elif (narrower := kept.rows & match.close).any():
            kept.rows, kept.relaxed[match.wish] = narrower, "loosened"
        else:
            kept.relaxed[match.wish] = "dropped"
    subjects = [x.wish for x in matches if _is_subject(x.wish)] or [x.wish for x in matches]
    if _dropped(kept) and not has_subject and _are_lost(subjects, kept):
        return Kept(np.zeros_like(rows))  # every tour would answer such a query equally badly
    return kept


def _dropped(kept: Kept) -> list[Wish]:
    return [wish for wish, how in kept.relaxed.items() if how == "dropped"]


def _are_lost(subjects: list[Wish], kept: Kept) -> bool:
    """Something like what was asked for, and somewhere else, is not worth showing either."""
    dropped = _dropped(kept)
    is_elsewhere = any(isinstance(wish, PlaceWish) for wish in dropped)
    return all(wish in (kept.relaxed if is_elsewhere else dropped) for wish in subjects)


def _weakness(match: Match) -> tuple[int, float]:
    match wish := match.wish:
        case PlaceWish():
            return 0, 0
        case ActivityWish() if wish.activity.is_whole_type and "cultural" in wish.activity.types:
            return 7, 0  # "history" and "sights" can be said of most tours
        case ActivityWish() if not wish.activity.is_extra:
            return (1, wish.activity.is_whole_type) if wish.types else (5, 0)
        case WordWish():
            return 2 if wish.types else 6, wish.zipf
        case ActivityWish():
            return 8, 0
    return 4 if isinstance(wish, BudgetWish) else 3, 0


def _is_subject(wish: Wish) -> bool:
    return isinstance(wish, PlaceWish | ActivityWish | WordWish)


def _says_what(wish: Wish) -> bool:
    return isinstance(wish, ActivityWish) or (isinstance(wish, WordWish) and not wish.is_common)


def _is_extra(wish: Wish) -> bool:
    return isinstance(wish, ActivityWish) and wish.activity.is_extra


def _is_detail(wish: Wish) -> bool:
    return isinstance(wish, WordWish) or (isinstance(wish, ActivityWish) and not wish.types)


def _only_ranks(wish: Wish, has_subject: bool) -> bool:
    if isinstance(wish, BudgetWish):
        return not wish.budget.has_limit
    return isinstance(wish, WordWish) and (wish.is_second_place or (wish.is_common and has_subject))
