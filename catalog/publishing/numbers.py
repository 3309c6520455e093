"""Recognise the tours of a new crawl among those that a site had before."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

Known = tuple[str, str]  # a name and a link


def match(before: Sequence[Known], now: Sequence[Known], home: str) -> list[int | None]:
    """For each tour found now, its position in `before`, or None for a new one.

    A tour is the same if its name and link are, or else its name (it moved), or else a link that
    is its alone (it was renamed).
    """
    matches: list[int | None] = [None] * len(now)
    shared = {home} | {
        url
        for tours in (before, now)
        for url, count in Counter(url for _, url in tours).items()
        if count > 1
    }
    likenesses: list[Callable[[Known], Hashable]] = [
        lambda tour: tour,
        lambda tour: tour[0].casefold(),
        lambda tour: None if tour[1] in shared else tour[1],
    ]
    for likeness in likenesses:
        taken = set(matches)
        free: dict[Hashable, list[int]] = {}
        for position in reversed(range(len(before))):
            if position not in taken:
                free.setdefault(likeness(before[position]), []).append(position)
        for position, tour in enumerate(now):
            if matches[position] is None and (key := likeness(tour)) and free.get(key):
                matches[position] = free[key].pop()
    return matches
