"""Tours that stand under a heading of their own: repeated cards, and sections of a page."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from classifier.tours.currencies import SiteCurrencies
from classifier.tours.durations import find_duration
from classifier.tours.outline import STYLED, Heading, Outline
from classifier.tours.prices import Price, choose_price, find_mentions
from classifier.tours.sightings import (
    Sighting,
    Source,
    address,
    first_picture,
    first_prose,
    page_key,
)
from classifier.tours.words import kinds_in

ENOUGH = 4.0  # points of evidence
STRUCK = (
    "del,s,strike,[class*=old-],[class*=-old],[class*=_old],[class*=original],[class*=strike],"
    "[class*=line-through],[style*=line-through],[class*=was]"
)
PICTURES = "img,[style*='url(']"


@dataclass(slots=True)
class Card:
    heading: Heading
    link: str
    has_money: bool
    price: Price | None
    minutes: int | None
    points: float


def find_cards(
    outline: Outline, url: str, currencies: SiteCurrencies, on_tour_page: bool
) -> list[Card]:
    """On a tour's own page most headings are its parts, so a card needs a price or a link."""
    groups: dict[tuple[int, int, str | None], list[Card]] = defaultdict(list)
    for heading in outline.headings:
        if heading.name.possible and not _in_aside(heading) and not outline.is_furniture(heading):
            card = _read(heading, url, currencies)
            if card.has_money or card.link or not on_tour_page:
                groups[id(heading.above), heading.rank, heading.node.attrs.get("class")].append(
                    card
                )
    cards = [card for group in groups.values() for card in _convincing(group)]
    return _without_nesting(cards)


def as_sighting(card: Card, url: str) -> Sighting:
    heading = card.heading
    paragraphs = [node.text() for node in heading.select("p")[:6]]
    return Sighting(
        Source.CARD,
        heading.name,
        url,
        link=card.link,
        summary=first_prose(paragraphs + heading.lines, heading.name),
        picture=first_picture(heading.select(PICTURES)[:8], url),
        price=card.price,
        minutes=card.minutes,
    )


def _in_aside(heading: Heading) -> bool:
    """Whether its section is about reviews, staff, what is included and the like."""
    above = heading.above
    if above is None or above.rank == STYLED:
        return False
    kinds = above.name.kinds
    if above.name.strength >= 2 and above.name.possible:
        return False
    return "aside" in kinds or (
        "day_label" in kinds and not above.name.possible and "tours" not in kinds
    )


def _read(heading: Heading, url: str, currencies: SiteCurrencies) -> Card:
    name, lines = heading.name, heading.lines
    text = "\n".join(lines)
    mentions = find_mentions(text, currencies)
    struck = []
    if len(mentions) > 1:
        crossed_out = "\n".join(node.text() for node in heading.select(STRUCK)[:10])
        struck = [mention.price for mention in find_mentions(crossed_out, currencies)]
    price = choose_price(text, mentions, struck)
    minutes = name.minutes or find_duration(lines[:25])
    link, invitation = _link(heading, url)
    points = name.strength + invitation
    points += 2.5 if price else 1.5 if len(mentions) > 1 else 0
    points += 1.5 if minutes and not name.minutes else 0
    points += 1 if heading.above and "tours" in heading.above.name.kinds else 0
    points += 1 if any("facts" in part.name.kinds for part in heading.below) else 0
    points -= 1.5 if name.is_plural else 0
    points -= 0.5 if heading.rank == STYLED else 0
    return Card(heading, link, bool(mentions), price, minutes, points)


def _link(heading: Heading, url: str) -> tuple[str, float]:
    """The page that the card leads to, and points for inviting to read on or to book."""
    around = [node for node in heading.ancestors.values() if node.tag == "a"]
    link, books = "", False
    for node in around + heading.node.css("a") + heading.select("a,button")[:6]:
        label = kinds_in(node.text(separator=" ", strip=True)[:40])
        books = books or "book" in label
        href = node.attrs.get("href") or ""
        if not link and not href.startswith("#"):
            target = address(url, href)
            if _is_detail_page(target, url):
                link = target
    return link, (1 if books else 0) + (0.75 if link else 0)


def _is_detail_page(target: str, url: str) -> bool:
    host, _, path = page_key(target).partition("/")
    here = page_key(url)
    if not path or host != here.partition("/")[0] or f"{host}/{path}" == here:
        return False
    if path.lower().endswith((".jpg", ".jpeg", ".png", ".webp", ".pdf")):
        return False
    last = kinds_in(path.partition("?")[0].rpartition("/")[2][:80])
    return not last & {"other_page", "book"}


def _convincing(group: list[Card]) -> list[Card]:
    """Cards of one design are all tours or none, so each counts its neighbours' evidence too."""
    usual = fmean(card.points for card in group)
    repeated = 0.5 if len(group) > 1 else 0
    return [card for card in group if (card.points + usual) / 2 + repeated >= ENOUGH]


def _without_nesting(cards: list[Card]) -> list[Card]:
    """A heading over several tours is a category; a lone heading inside a tour is a part of it."""
    by_heading = {id(card.heading): card for card in cards}
    inner: dict[int, list[Card]] = defaultdict(list)
    for card in cards:
        above = card.heading.above
        while above:
            if id(above) in by_heading and above.block[0].mem_id in _reach(card, above):
                inner[id(above)].append(card)
            above = above.above
    dropped: set[int] = set()
    for identity, parts in inner.items():
        outer = by_heading[identity]
        offers = sum(part.has_money or bool(part.link) for part in parts)
        if (
            offers > 1
            or outer.heading.name.is_plural
            or outer.heading.name.strength == 0 < len(parts) - 1
        ):
            dropped.add(identity)
        else:
            dropped.update(id(part.heading) for part in parts)
    return [card for card in cards if id(card.heading) not in dropped]


def _reach(card: Card, above: Heading) -> set[int]:
    inside = any(node.mem_id in card.heading.ancestors for node in above.block)
    return {above.block[0].mem_id} if inside else set()
