"""Tell from a page's text and bytes whether it is worth parsing: most hold no new tour."""

import re

from classifier.documents import DocumentPage
from classifier.tours.durations import DAY
from classifier.tours.money import PageMoney
from classifier.tours.names import title_names
from classifier.tours.page_choice import path_steps
from classifier.tours.sightings import Sighting, Source, page_key
from classifier.tours.tables import has_price_column
from classifier.tours.words import count_kinds, read_kinds

_HEADING = re.compile(
    rb"<h[1-5][^<>]{0,300}>\s{0,200}(?:<[^<>]{1,300}>\s{0,200}){0,3}([^<]{3,120})"
)
_MARKED_UP = re.compile(rb'"(?:TouristTrip|Trip|price|lowPrice)"')
_TOUR_WORDS = frozenset({"tour", "tours", "activity"})
_MAX_HEADINGS = 80
_PATIENCE = 5  # blank pages in a row, after which only a price or a list leads to another
_OPENING = 600  # characters
_FEW_PRICES = 3  # such as an adult's, a child's and a crossed-out one


class Skimmer:
    """Remembers what a site's earlier pages have said."""

    def __init__(self, home: DocumentPage) -> None:
        self._home = home
        self._headings: set[bytes] = set()
        self._blanks = 0  # pages in a row that were parsed and held nothing
        self._listed: dict[str, list[Sighting]] = {}  # by the page that they lead to

    def note(self, sightings: list[Sighting]) -> None:
        """Take in what a page was found to hold."""
        self._blanks = 0 if any(seen.sure for seen in sightings) else self._blanks + 1
        for seen in sightings:
            if seen.link and seen.source != Source.PAGE:
                self._listed.setdefault(page_key(seen.link), []).append(seen)

    def known_tour(self, page: DocumentPage, money: PageMoney) -> Sighting | None:
        """The tour that a list has placed on this page, if the page sells nothing else."""
        listed = [seen for seen in self._listed.get(page_key(page.url), ()) if seen.sure]
        if not listed:
            return None
        card = min(listed, key=lambda seen: (seen.source, not seen.price))
        name, prices = card.name, {mention.price for mention in money.mentions}
        is_long = (name.minutes or card.minutes or 0) > DAY
        if len(prices) > 1 and not (card.price and (is_long or len(prices) <= _FEW_PRICES)):
            return None
        is_one_tour = not name.is_plural and bool(prices or card.minutes or name.strength >= 2)
        is_named = name.text.casefold() in f"{page.title} {page.text[:_OPENING]}".casefold()
        return card if is_one_tour and is_named else None

    def is_worth_parsing(self, page: DocumentPage, money: PageMoney) -> bool:
        if page_key(page.url) in self._listed:
            return True
        path = read_kinds(" ".join(path_steps(page, self._home)))
        if money.mentions or has_price_column(page):
            return not path.isdisjoint(("tour", "tours")) or not self._is_about_goods(page)
        if self._blanks < _PATIENCE and self._names_tours(page, path):
            return True
        return b"ld+json" in page.html and bool(_MARKED_UP.search(page.html))

    def _is_about_goods(self, page: DocumentPage) -> bool:
        """By the parts of its title that are not the site's name."""
        parts = [x for x in title_names(page.title) if x.text not in self._home.title]
        kinds = frozenset[str]().union(*[part.kinds for part in parts])
        return "goods" in kinds and kinds.isdisjoint(_TOUR_WORDS | {"price_label", "days"})

    def _names_tours(self, page: DocumentPage, path: frozenset[str]) -> bool:
        """By the headings that no page before it had."""
        headings = [
            x for x in _HEADING.findall(page.html)[:_MAX_HEADINGS] if x not in self._headings
        ]
        counts = count_kinds(b" . ".join(headings).decode(errors="ignore"))
        named = counts["tour"] + (counts["tours"] + counts["activity"] + counts["facts"]) / 2
        is_enough = named + counts["days"] / 2 >= (2 if path.isdisjoint(_TOUR_WORDS) else 0.5)
        if not is_enough:
            self._headings.update(headings)
        return is_enough
