"""Join the sightings of one tour: its card, its page, its markup and its row in a price list."""

from collections import Counter, defaultdict
from functools import lru_cache

from classifier.tags import FoundTour
from classifier.tours.prices import Price
from classifier.tours.sightings import Sighting, Source, page_key
from classifier.tours.words import kinds_in


def merge(sightings: list[Sighting]) -> list[FoundTour]:
    _forget_shared_links(sightings)
    groups: list[list[Sighting]] = []
    by_link: dict[str, list[Sighting]] = {}
    by_name: dict[frozenset[str], list[Sighting]] = {}
    # Those with a page come first, so that a name can then join any of that page's names.
    for sighting in sorted(sightings, key=lambda sighting: not sighting.link):
        link, words = page_key(sighting.link), _telling_words(sighting.name.key)
        group = by_link.get(link) or by_name.get(words)
        if group is None:
            groups.append(group := [])
        group.append(sighting)
        by_name.setdefault(words, group)
        if link:
            by_link.setdefault(link, group)
    return [_tour(group) for group in groups]


def _forget_shared_links(sightings: list[Sighting]) -> None:
    """A page that several tours of one list lead to is the page of none of them."""
    names: dict[tuple[str, Source, str], set[str]] = defaultdict(set)
    for sighting in sightings:
        names[sighting.page, sighting.source, page_key(sighting.link)].add(sighting.name.key)
    shared = {link for (_, _, link), keys in names.items() if len(keys) > 1}
    for sighting in sightings:
        if sighting.link and sighting.source != Source.PAGE and page_key(sighting.link) in shared:
            sighting.page, sighting.link = sighting.link, ""


@lru_cache(maxsize=4096)
def _telling_words(key: str) -> frozenset[str]:
    """The same for "04 Days Mikumi Tour" and "Mikumi: the 4-day trip"."""
    words = [word for word in key.split() if not _is_idle(word)] or key.split()
    return frozenset(word.lstrip("0").removesuffix("s") for word in words)


def _is_idle(word: str) -> bool:
    kinds = kinds_in(word)
    return word.isascii() and ("vague" in kinds or ("filler" in kinds and len(word) <= 3))


def _tour(group: list[Sighting]) -> FoundTour:
    group.sort(key=lambda sighting: sighting.source)
    price = _agreed_price(group)
    own_pages = [sighting.link for sighting in group if sighting.source == Source.PAGE]
    links = [sighting.link for sighting in group if sighting.link]
    return FoundTour(
        name=group[0].name.text,
        url=(own_pages or links or [group[0].page])[0],
        summary=next((sighting.summary for sighting in group if sighting.summary), ""),
        picture=next((sighting.picture for sighting in group if sighting.picture), ""),
        price=price.amount if price else None,
        currency=price.currency if price else None,
        duration_minutes=next((sighting.minutes for sighting in group if sighting.minutes), None),
    )


def _agreed_price(group: list[Sighting]) -> Price | None:
    """The price that most sightings give. A whole page's is the least sure, and only breaks ties."""
    priced = [(sighting.price, sighting.source) for sighting in group if sighting.price]
    votes: Counter[Price] = Counter()
    for price, source in priced:
        if price.currency == priced[0][0].currency:
            votes[price] += 1 if source == Source.PAGE else 2
    ranked = votes.most_common(2)
    if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
        return None
    return ranked[0][0]
