"""All the amounts, lengths and marked-up offers of a site, each page read once."""

from dataclasses import dataclass

from classifier.documents import Document, DocumentPage
from classifier.tours.fields.amounts import Amount, find_amounts
from classifier.tours.fields.lengths import Length, find_lengths
from classifier.tours.fields.markup import MarkedTour, marked_tours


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

    def of(self, page: DocumentPage) -> PageValues:
        if id(page) not in self._pages:
            text = page.layout.text
            amounts = find_amounts(text, self.country)
            self._pages[id(page)] = PageValues(amounts, find_lengths(text), marked_tours(page))
        return self._pages[id(page)]
