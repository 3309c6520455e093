"""How alike two names or two addresses are, and gathering things that are alike."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import TypeVar
from urllib.parse import unquote

from crawler.urls.normalize import route_as_path
from travelsite.core.text import UNSPACED, fold_words

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

_PAGE_ENDING = re.compile(r"(?:/?index)?\.(?:s?html?|php|aspx?)(?=$|\?)")


@lru_cache(maxsize=16384)
def words_of(name: str) -> frozenset[str]:
    """Its folded words. Scripts that use no spaces give pairs of characters."""
    folded = fold_words(name)
    if folded.isascii():
        return frozenset(folded.split())
    pairs = (x[n : n + 2] for x in UNSPACED.findall(folded) for n in range(max(1, len(x) - 1)))
    return frozenset((*UNSPACED.sub(" ", folded).split(), *pairs))


def overlap(a: frozenset[str], b: frozenset[str]) -> float:
    """Dice's coefficient, from 0 to 1."""
    return 2 * len(a & b) / (len(a) + len(b) or 1)


@lru_cache(maxsize=4096)
def page_key(url: str) -> str:
    """The same for the usual spellings of a page's address, under any of the site's host names."""
    path = route_as_path(url).partition("://")[2].partition("/")[2]
    return _PAGE_ENDING.sub("", unquote(path)).replace("/?", "?").rstrip("/")


@lru_cache(maxsize=4096)
def address_words(url: str) -> frozenset[str]:
    """Those of the last step of its path."""
    return words_of(page_key(url).rpartition("/")[2][:200].replace("_", " "))


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return groups
