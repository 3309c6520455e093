"""All the amounts, lengths and marked-up offers of a site, each page read once."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from classifier.documents import Document, DocumentPage
from classifier.layout import Layout
from classifier.tours.fields.amounts import Amount, find_amounts, parse_number, sign_in
from classifier.tours.fields.currencies import plain_currency, settle
from classifier.tours.fields.lengths import Length, find_lengths
from classifier.tours.fields.markup import MarkedTour, marked_tours
from classifier.tours.fields.tables import cells_of

_BARE_NUMBER = re.compile(r"\d[\d.,' ]{0,12}")


@dataclass(frozen=True, slots=True)
class PageValues:
    """Offsets are in the text of the page's layout."""

    amounts: list[Amount]
    lengths: list[Length]
    marked: list[MarkedTour]


class SiteValues:
    def __init__(self, document: Document, country: str | None) -> None:
        self.document = document
        self.country = country
        self._pages: dict[int, PageValues] = {}
        self._currencies: dict[str, str | None] = {}

    def of(self, page: DocumentPage) -> PageValues:
        if id(page) not in self._pages:
            text = page.layout.text
            amounts = sorted([*find_amounts(text, self.country), *self._in_tables(page.layout)])
            self._pages[id(page)] = PageValues(amounts, find_lengths(text), marked_tours(page))
        return self._pages[id(page)]

    def currency(self, amount: Amount) -> str | None:
        """Ask once the pages are read: a sign means the same throughout a site."""
        if (sign := amount.sign) not in self._currencies:
            marked = (x.currency or "" for page in self._pages.values() for x in page.marked)
            texts = [*(page.text for page in self.document.pages), *set(marked)]
            values = self._by_sign.get(sign, [amount.value])
            self._currencies[sign] = settle(sign, values, self.country, texts)
        return self._currencies[sign]

    @cached_property
    def _by_sign(self) -> dict[str, list[float]]:
        values = defaultdict(list)
        for page in self._pages.values():
            for amount in page.amounts:
                values[amount.sign].append(amount.value)
        return values

    def _in_tables(self, layout: Layout) -> Iterator[Amount]:
        """Bare numbers under a title such as "Price (EUR)"."""
        for cell in cells_of(layout):
            start, end = cell.element.start, cell.element.end
            if _BARE_NUMBER.fullmatch(layout.text, start, end):
                titles = (x for x in (cell.column_title, cell.row_title) if not find_amounts(x))
                sign = sign_in(" ".join(titles), self.country)
                value = parse_number(layout.text[start:end], plain_currency(sign, self.country))
                if sign and value:
                    yield Amount(start, end, value, sign)
