"""What a page offers in schema.org markup, as JSON-LD or microdata."""

import html
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from selectolax.lexbor import LexborNode

from classifier.documents import DocumentPage
from classifier.tours.fields.amounts import find_amounts, parse_number
from classifier.tours.fields.cues import cues_in
from classifier.tours.fields.currencies import is_code, is_plausible, plain_currency
from classifier.tours.fields.lengths import DAY, SHORTEST, iso_minutes
from crawler.urls.normalize import resolve
from travelsite.core.text import one_line

MAX_ADDRESS = 2000

_TRIPS = frozenset({"TouristTrip", "Trip", "BoatTrip", "Tour"})
_WARES = frozenset({"Product", "Service", "Course", "Offer", "TouristAttraction"})
_NOT_THE_PRICE = re.compile("ListPrice|StrikethroughPrice|MSRP|Installment|Downpayment")
_MAX_ITEMS = 500
_MAX_OFFERS = 50
_MAX_PROPERTIES = 5000
_TAG = re.compile(r"<[^<>]{1,400}>")
_PREFIX = re.compile(r".*[/:#]")  # "schema:" or "https://schema.org/"
_PLAIN_NUMBER = re.compile(r"\d{1,12}(?:\.\d+)?")

Item = dict[str, Any]


@dataclass(frozen=True, slots=True)
class MarkedTour:
    """Anything that is offered under a name: it may as well be a T-shirt."""

    name: str
    url: str
    types: frozenset[str]
    description: str
    picture: str
    price: float | None
    currency: str | None
    minutes: int | None

    @property
    def is_trip(self) -> bool:
        return bool(self.types & _TRIPS)


def marked_tours(page: DocumentPage) -> list[MarkedTour]:
    items = page.structured[:_MAX_ITEMS]
    if b"itemscope" in page.html:
        items = items + _microdata(page)[:_MAX_ITEMS]
    by_id = {item["@id"]: item for item in items if isinstance(item.get("@id"), str)}

    def objects(item: Item, key: str) -> list[Item]:
        """A value may stand elsewhere in the page, under its id."""
        values = _listed(item.get(key))[:_MAX_OFFERS]
        ids = (value.get("@id") if isinstance(value, dict) else value for value in values)
        found = (by_id.get(str(name), value) for name, value in zip(ids, values, strict=True))
        return [value for value in found if isinstance(value, dict)]

    # The offers of a tour are its fares, and its sub-trips are its days.
    offering = [item for item in items if _types(item)]
    parts = {id(x) for item in offering for x in objects(item, "subTrip")}
    parts |= {id(x) for item in offering for x in objects(item, "offers") if "itemOffered" not in x}
    tours = []
    for item in offering:
        if id(item) in parts or "Cancelled" in _text(item.get("eventStatus")):
            continue
        offers, types = objects(item, "offers"), _types(item)
        if "Offer" in types:
            offered = next(iter(objects(item, "itemOffered")), {})
            parts.add(id(offered))
            offers, types, item = [item], types | _types(offered), item | offered
        offers += [inner for offer in offers for inner in objects(offer, "offers")]
        fares = [x for x in offers if "concession" not in cues_in(_text(x.get("name"))[:80])]
        terms = [
            offer | x
            for offer in fares or offers
            for x in [*objects(offer, "priceSpecification"), {}]
        ]
        prices = list(filter(None, map(_price, terms)))
        price, currency = min((x for x in prices if x[1] == prices[0][1]), default=(None, None))
        image = next(iter(objects(item, "image")), {})
        picture = _text(image.get("url") or image.get("contentUrl") or item.get("image"))
        if name := _text(item.get("name")):
            url, description = (
                address(page.url, _text(item.get("url"))),
                _text(item.get("description")),
            )
            picture = address(page.url, picture)
            tours.append(
                MarkedTour(name, url, types, description, picture, price, currency, _minutes(item))
            )
    return tours


def address(base: str, href: str | None) -> str:
    """An http or https address, or nothing."""
    return (resolve(base, href) or "") if href and len(href) <= MAX_ADDRESS else ""


def _types(item: Item) -> frozenset[str]:
    names = {_PREFIX.sub("", x[-80:]) for x in _listed(item.get("@type")) if isinstance(x, str)}
    events = {"Event"} if any(name.endswith("Event") for name in names) else set()
    return (_TRIPS | _WARES) & names | events


def _price(terms: Item) -> tuple[float, str] | None:
    if _NOT_THE_PRICE.search(
        _text(terms.get("priceType")) + _text(terms.get("priceComponentType"))
    ):
        return None
    figure = _text(terms.get("lowPrice") or terms.get("price") or terms.get("minPrice"))[:40]
    code = _text(terms.get("priceCurrency")).upper()
    currency = code if is_code(code) else plain_currency(code)
    values = [float(figure)] if _PLAIN_NUMBER.fullmatch(figure) else []
    # The standard's "." is a decimal point, but "150.000" rupiah are not 150.
    values.append(parse_number(figure, currency) or 0)
    for amount in find_amounts(figure)[:1]:
        values, currency = [amount.value], plain_currency(amount.sign) or currency
    return next(
        ((round(x, 3), currency) for x in values if currency and is_plausible(x, currency)), None
    )


def _minutes(item: Item) -> int | None:
    if stated := _text(item.get("duration") or item.get("timeRequired")):
        return iso_minutes(stated)
    try:
        start, end = (datetime.fromisoformat(_text(item.get(x))) for x in ("startDate", "endDate"))
        minutes = round((end - start).total_seconds() / 60)
    except (TypeError, ValueError):
        return None
    return minutes if SHORTEST <= minutes < DAY / 2 else None  # a longer event is often a season


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> str:
    first = next(iter(_listed(value)), None)
    if isinstance(first, dict):
        first = first.get("@value") or first.get("@id")
    if not isinstance(first, str | int | float):
        return ""
    return one_line(_TAG.sub(" ", html.unescape(str(first)[:4000])))


def _microdata(page: DocumentPage) -> list[Item]:
    """The page's microdata items, in the shape of JSON-LD."""
    items: dict[int, Item] = {
        node.mem_id: {"@type": (node.attrs.get("itemtype") or "").split()}
        for node in page.tree.css("[itemscope]")
    }
    for node in page.tree.css("[itemprop]")[:_MAX_PROPERTIES]:
        if (owner := _owner(node, items)) is not None:
            for key in (node.attrs.get("itemprop") or "").split()[:5]:
                value = items.get(node.mem_id) or _value(node, key, page)
                owner.setdefault(key, []).append(value)
    return list(items.values())


def _owner(node: LexborNode, items: dict[int, Item]) -> Item | None:
    parent = node.parent
    for _ in range(30):
        if parent is None:
            break
        if parent.mem_id in items:
            return items[parent.mem_id]
        parent = parent.parent
    return None


def _value(node: LexborNode, key: str, page: DocumentPage) -> str:
    is_address = key in ("url", "image") or node.tag == "link"
    names = ("content", "src", "href") if is_address else ("content", "datetime")
    start, end = page.layout.span(node)
    shown = page.layout.text[start : min(end, start + 4000)]
    return next(filter(None, map(node.attributes.get, names)), shown)
