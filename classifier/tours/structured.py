"""Tours that a page marks up with schema.org, as JSON-LD or microdata."""

import html
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborNode

from classifier.documents import DocumentPage
from classifier.tours.currencies import SiteCurrencies, is_plausible
from classifier.tours.durations import iso_duration
from classifier.tours.money import Price, find_mentions, parse_amount
from classifier.tours.names import MAX_NAME, Name, read_name
from classifier.tours.sightings import Sighting, Source, address, page_key, shortened

_TRIPS = {"TouristTrip", "Trip", "BoatTrip", "Tour"}
_WARES = {"Product", "Service", "Event", "SportsEvent", "Course", "Offer", "TouristAttraction"}
_OFFERED = re.compile(rf'"@type"[^@]{{1,80}}?(?:{"|".join(sorted(_TRIPS | _WARES))})"')
_MAX_ITEMS = 500
_MAX_PROPERTIES = 5000
_TAG = re.compile(r"<[^<>]{1,200}>")
_PLAIN_NUMBER = re.compile(r"\d{1,12}(?:\.\d\d?0{0,4})?")

Item = dict[str, Any]


def marked_up_tours(page: DocumentPage, currencies: SiteCurrencies) -> Iterator[Sighting]:
    # Most JSON-LD is about the firm, its FAQ and its breadcrumbs, and need not be decoded.
    scripts = (x.text() for x in page.tree.tags("script") if "ld" in (x.attrs.get("type") or ""))
    items = page.structured[:_MAX_ITEMS] if any(map(_OFFERED.search, scripts)) else []
    if b"itemscope" in page.html:
        items = items + _microdata(page)[:_MAX_ITEMS]
    # The offers of a tour are its fares, and its sub-trips are its days.
    parts: set[int] = set()
    for item in items:
        types = {x.rpartition("/")[2] for x in _listed(item["@type"]) if isinstance(x, str)}
        if id(item) in parts or not types & (_TRIPS | _WARES):
            continue
        offered = next(iter(_objects(item.get("itemOffered"))), {})
        whole = offered | item | {"offers": item} if "Offer" in types else item
        name = read_name(_text(offered.get("name") or item.get("name"))[: MAX_NAME + 1])
        price = _price(_objects(whole.get("offers")), currencies)
        if not _is_tour(name, types, price):
            continue
        parts.update(id(x) for key in ("offers", "subTrip") for x in _objects(item.get(key)))
        parts.add(id(offered))
        link = address(page.url, _text(whole.get("url")))
        yield Sighting(
            Source.MARKUP,
            name,
            page.url,
            link=link if page_key(link) else "",
            summary=shortened(_TAG.sub(" ", _text(whole.get("description")))),
            picture=address(page.url, _picture(whole.get("image"))),
            price=price,
            minutes=iso_duration(_text(whole.get("duration") or whole.get("timeRequired"))),
        )


def _is_tour(name: Name, types: set[str], price: Price | None) -> bool:
    if types & _TRIPS:
        return name.possible or (bool(name.key and price) and len(name.text) <= MAX_NAME)
    if not name.is_fit or name.is_plural:
        return False
    if price:
        return name.strength > 0 or "Product" not in types
    return name.strength >= 2 and "tours" not in name.kinds and "TouristAttraction" not in types


def _price(offers: list[Item], currencies: SiteCurrencies) -> Price | None:
    """The lowest full fare."""
    prices = []
    for offer in offers[:50]:
        terms = next(iter(_objects(offer.get("priceSpecification"))), {}) | offer
        figure = _text(terms.get("lowPrice") or terms.get("price") or terms.get("minPrice"))[:40]
        if len(offers) > 1 and "not_price" in read_name(_text(offer.get("name"))[:80]).kinds:
            continue
        amount = float(figure) if _PLAIN_NUMBER.fullmatch(figure) else parse_amount(figure)
        currency = currencies.settle(_text(terms.get("priceCurrency")).upper(), amount or 0)
        if amount and currency and is_plausible(amount, currency):
            prices.append(Price(amount, currency))
        else:
            prices += [mention.price for mention in find_mentions(figure, currencies)[:1]]
    return min((price for price in prices if price.currency == prices[0].currency), default=None)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _objects(value: object) -> list[Item]:
    return [item for item in _listed(value) if isinstance(item, dict)]


def _text(value: object) -> str:
    first = next(iter(_listed(value)), None)
    if isinstance(first, dict):
        first = first.get("@value")
    if not isinstance(first, str | int | float):
        return ""
    # JSON can spell half of a surrogate pair, which no database will store.
    return html.unescape(str(first)[:4000]).encode(errors="ignore").decode().strip()


def _picture(value: object) -> str:
    image = next(iter(_objects(value)), {})
    return _text(value) or _text(image.get("url") or image.get("contentUrl"))


def _microdata(page: DocumentPage) -> list[Item]:
    """The page's microdata items, in the shape of JSON-LD."""
    items: dict[int, Item] = {
        node.mem_id: {"@type": (node.attrs.get("itemtype") or "").split()}
        for node in page.tree.css("[itemscope]")
    }
    for node in page.tree.css("[itemprop]")[:_MAX_PROPERTIES]:
        if (owner := _owner(node, items)) is not None:
            for key in (node.attrs.get("itemprop") or "").split()[:5]:
                owner.setdefault(key, []).append(items.get(node.mem_id) or _value(node, key))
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


def _value(node: LexborNode, key: str) -> str:
    attributes = node.attributes
    names = ("content", "src", "href") if key in ("url", "image") else ("content", "datetime")
    stated = next(filter(None, map(attributes.get, names)), "")
    # A property that wraps other properties is not a value, and reading it again and again is slow.
    return stated or ("" if len(node.css("[itemprop]")) > 1 else node.text(separator=" "))
