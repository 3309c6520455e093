"""Recognise the tours of a new reading among those that a site had before.

No one mark decides. Names are reworded, pages move, and an address is given to another tour, so
each pair gets points for its name, link, text, picture, price, duration and position. A word or a
value counts for less the more of the site's tours share it.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from classifier.records import TourClues, TourRecord
from classifier.tours.likeness import page_key, words_of
from crawler.urls.normalize import route_as_path
from travelsite.core.text import UNSPACED

_ENOUGH_POINTS = 1.5
_CLEAR_POINTS = 2.5
_MOST_SHARERS = 40  # a mark that more tours have suggests no pair; this bounds the work
_STOCK_SHARERS = 16  # a word such as "tour" counts as if so many had it, even on a small site
_OPENING = 5  # of a word: it stands for all its forms
_TEXT_READ = 400
_FEWEST_WORDS = 3
_YEAR = re.compile(r"20\d\d")

Words = frozenset[str]


@dataclass(frozen=True)
class Sighting:
    facts: TourRecord
    clues: TourClues
    page: str = ""
    position: int = 0
    is_lost: bool = False  # it was missing from the last reading too


def match(before: Sequence[Sighting], now: Sequence[Sighting]) -> list[int | None]:
    """For each tour found now, its index in `before`, or None for a new one."""
    matches = _unmoved(before, now)
    old = sorted(set(range(len(before))) - set(matches.values()))
    new = [n for n in range(len(now)) if n not in matches]
    taken = set()
    for _, i, j in _ranked(before, old, now, new) if old and new else ():
        if j not in matches and i not in taken:
            matches[j] = i
            taken.add(i)
    return [matches.get(n) for n in range(len(now))]


def repeats(
    before: Sequence[Sighting], now: Sequence[Sighting], matches: Sequence[int | None]
) -> dict[int, int]:
    """For the tours left over in `before`, the index in `now` of one that clearly is the same.

    Ask only after a change of extractor. Otherwise a tour that is missing has gone.
    """
    old = [i for i in sorted(set(range(len(before))) - set(matches)) if not before[i].is_lost]
    if not (old and now):
        return {}
    ranked = _ranked(before, old, now, list(range(len(now))))
    return {i: j for points, i, j in reversed(ranked) if points >= _CLEAR_POINTS}


def _ranked(
    before: Sequence[Sighting], old: list[int], now: Sequence[Sighting], new: list[int]
) -> list[tuple[float, int, int]]:
    """The pairs that may be one tour, with their points, likeliest first."""
    then, present = _Reading(before), _Reading(now)
    judge = _Judge(then, present)
    pairs = [
        (points, i, j)
        for i, j in _pairs(then, old, present, new)
        if (points := judge.points(then.tours[i], present.tours[j])) >= _ENOUGH_POINTS
    ]
    return sorted(pairs, key=lambda x: (-x[0], abs(x[1] - x[2]), x[1], x[2]))


def _unmoved(before: Sequence[Sighting], now: Sequence[Sighting]) -> dict[int, int]:
    """Most tours keep their name and link, which no other has."""
    old, new = (defaultdict[Hashable, list[int]](list) for _ in range(2))
    for tours, by_key in ((before, old), (now, new)):
        for index, tour in enumerate(tours):
            by_key[tour.facts["name"], tour.facts["url"]].append(index)
    return {x[0]: old[key][0] for key, x in new.items() if len(x) == len(old[key]) == 1}


class _Marks:
    def __init__(self, tour: Sighting) -> None:
        facts = tour.facts
        self.is_lost = tour.is_lost
        self.names = [_words(x) for x in (facts["name"], *tour.clues.get("other_names", ()))]
        self.stock_words = _stock_words(facts["name"])
        self.link = page_key(route_as_path(facts["url"]))
        self.has_own_link = False
        text = f"{facts.get('summary', '')} {tour.clues.get('text', '')[:_TEXT_READ]}"
        # Short words are mostly grammar, except in scripts that are cut into pairs.
        self.text = {x for x in _words(text) - self.names[0] if len(x) > 3 or UNSPACED.match(x)}
        self.price, self.minutes = facts.get("price"), facts.get("duration_minutes")
        self.picture = facts.get("picture")
        self.spot = (page_key(route_as_path(tour.page)), tour.position) if tour.page else None
        values = {"price": self.price, "picture": self.picture, "minutes": self.minutes}
        self.all: set[Hashable] = {
            *(("name", word) for name in self.names for word in name),
            *(("text", word) for word in self.text),
            *(item for item in values.items() if item[1]),
            ("link", self.link),
            ("whole name", self.names[0]),
        }


class _Reading:
    def __init__(self, tours: Sequence[Sighting]) -> None:
        self.tours = [*map(_Marks, tours)]
        present = [x for x in self.tours if not x.is_lost]
        self.sharers = Counter(mark for tour in present for mark in tour.all)
        for tour in self.tours:
            others = self.sharers["link", tour.link] - (not tour.is_lost)
            tour.has_own_link = bool(tour.link) and not others


def _pairs(
    then: _Reading, old: list[int], now: _Reading, new: list[int]
) -> Iterable[tuple[int, int]]:
    holders = defaultdict[Hashable, list[int]](list)
    for i in old:
        for mark in then.tours[i].all:
            holders[mark].append(i)
    for j in new:
        shared = Counter[int]()
        for mark in now.tours[j].all & holders.keys():
            if len(holders[mark]) <= _MOST_SHARERS or mark == ("whole name", now.tours[j].names[0]):
                shared.update(dict.fromkeys(holders[mark], 1 if mark[0] == "text" else 10))  # type: ignore[index]
        ranked = sorted(shared, key=lambda i: (-shared[i], abs(i - j)))
        yield from ((i, j) for i in ranked[:_MOST_SHARERS])


class _Judge:
    def __init__(self, then: _Reading, now: _Reading) -> None:
        self._sharers = then.sharers | now.sharers
        for tour in (*then.tours, *now.tours):
            for word in tour.stock_words:
                self._sharers["name", word] = max(self._sharers["name", word], _STOCK_SHARERS)

    def points(self, a: _Marks, b: _Marks) -> float:
        points = self._for_names(a, b) + self._for_texts(a, b) - a.is_lost / 2
        if a.link != b.link:
            points -= 1 if a.has_own_link and b.has_own_link else 0
        elif a.has_own_link and b.has_own_link:
            points += 2.5
        else:
            points += 1 if a.spot and a.spot == b.spot else 0.5
        if a.picture and a.picture == b.picture:
            points += 2 * self._weight("picture", a.picture)
        if a.price and b.price:
            points += self._weight("price", a.price) if a.price == b.price else -0.75
        if a.minutes and b.minutes:
            is_far = max(a.minutes, b.minutes) > 1.4 * min(a.minutes, b.minutes)
            same = 0.75 * self._weight("minutes", a.minutes)
            points += same if a.minutes == b.minutes else -2 if is_far else -1
        return points

    def _for_names(self, a: _Marks, b: _Marks) -> float:
        if a.names[0] == b.names[0]:
            return 5
        likeness = max(self._likeness("name", x, y) for x in a.names for y in b.names)
        ours, theirs = ({x for x in tour.names[0] if x.isdigit()} for tour in (a, b))
        other_number = bool(ours - theirs and theirs - ours)  # "3-day trek" and "5-day trek"
        return 7 * likeness - 2.75 - 2 * other_number

    def _for_texts(self, a: _Marks, b: _Marks) -> float:
        ours, theirs = ({x for x in tour.text if self._sharers["text", x] < 2} for tour in (a, b))
        if min(len(ours), len(theirs)) < _FEWEST_WORDS:
            return 0
        likeness = self._likeness("text", frozenset(ours), frozenset(theirs))
        # A new text under the old name is a rewrite. With words of the name replaced, it is not.
        is_renamed = all(
            x - y - a.stock_words and y - x - b.stock_words for x in a.names for y in b.names
        )
        return 4 * likeness - (1 - likeness) * (2.5 if is_renamed else 1.5)

    def _likeness(self, kind: str, a: Words, b: Words) -> float:
        """From 0 to 1. Words that were added or dropped cost less than words that were replaced."""
        shared, *wholes = (sum(self._weight(kind, x) for x in words) for words in (a & b, a, b))
        return shared / math.sqrt(min(wholes) * sum(wholes) / 2) if shared else 0

    def _weight(self, kind: str, value: Hashable) -> float:
        return 1 / math.sqrt(self._sharers[kind, value] or 1)


def _stock_words(name: str) -> Words:
    from classifier.tours.words import kinds, words_beyond  # it loads NumPy

    telling = _words(words_beyond(name, kinds("vague", "filler")))
    return frozenset(x for x in _words(name) - telling if x.isalpha())


def _words(text: str) -> Words:
    words = words_of(text)
    return frozenset(x[:_OPENING] for x in words if not _YEAR.fullmatch(x)) or words
