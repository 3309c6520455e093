"""Tours that a booking form offers in a drop-down list, each with its price."""

import re
from collections.abc import Iterator

from classifier.documents import DocumentPage
from classifier.tours.currencies import SiteCurrencies
from classifier.tours.money import PageMoney
from classifier.tours.plain_names import label_in
from classifier.tours.prices import choose_price
from classifier.tours.sightings import Sighting, Source
from classifier.tours.words import read_kinds

_MAX_LISTS = 10
_MAX_OPTIONS = 100
_MAX_LABEL = 160
_WORDS_THEN_NUMBER = re.compile(rb"<option[^<>]{0,300}>\s{0,80}[^<]{8,160}?\d\d")


def option_tours(page: DocumentPage, currencies: SiteCurrencies) -> Iterator[Sighting]:
    if not _WORDS_THEN_NUMBER.search(page.html):
        return
    for select in page.tree.tags("select")[:_MAX_LISTS]:
        labels = [x.text(strip=True)[:_MAX_LABEL] for x in select.css("option")[:_MAX_OPTIONS]]
        money = PageMoney("\n".join(labels), currencies)
        found = [
            Sighting(Source.ROW, name, page.url, price=price, minutes=name.minutes)
            for label in labels
            if (price := choose_price(label, money.find(label)))
            and (name := label_in(label, money))
        ]
        field = read_kinds(f"{select.attrs.get('name')} {select.id}"[:_MAX_LABEL])
        named = sum(seen.name.says_tour for seen in found)
        if not field.isdisjoint(("tour", "tours")) or 2 * named > len(found):
            yield from found
