"""Tours that stand under a heading of their own: repeated cards, and sections of a page."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from classifier.tours.durations import find_duration
from classifier.tours.outline import STYLED, Heading, text_pieces
from classifier.tours.prices import Mention, Price
from classifier.tours.reading import Reading
from classifier.tours.sightings import PICTURES, Sighting, Source, first_picture, first_prose
from classifier.tours.words import kinds_in, read_kinds

_ENOUGH = 4.0  # points of evidence
_HINT = 2.0  # enough if the page that the card leads to looks like a tour's, too


@dataclass(slots=True, eq=False)
class Card:
    heading: Heading
    pieces: list[str]
    mentions: list[Mention]
    price: Price | None
    minutes: int | None
    link: str
    points: float
    sure: bool = False


def find_cards(reading: Reading, on_tour_page: bool) -> list[Card]:
    """The sure cards, and the unsure ones that lead to a page which may settle the matter."""
    designs: dict[tuple[Heading | None, float, str | None], list[Heading]] = defaultdict(list)
    for heading in reading.outline.headings:
        designs[heading.above, heading.rank, heading.node.attrs.get("class")].append(heading)
    cards = [card for alike in designs.values() for card in _judge(alike, reading, on_tour_page)]
    hints = [card for card in cards if not card.sure and card.link and card.heading.name.is_fit]
    sure = _without_nesting([card for card in cards if card.sure])
    return sure + [card for card in hints if card.points >= _HINT]


def as_sighting(card: Card, reading: Reading) -> Sighting:
    heading = card.heading
    paragraphs = [node.text() for node in heading.select("p")[:6]]
    return Sighting(
        Source.CARD,
        heading.name,
        reading.page.url,
        link=card.link,
        summary=first_prose(paragraphs + card.pieces, heading.name),
        picture=first_picture(heading.select(PICTURES)[:8], reading.base),
        price=card.price,
        minutes=card.minutes,
        sure=card.sure,
    )


def _judge(alike: list[Heading], reading: Reading, on_tour_page: bool) -> list[Card]:
    """Cards of one design are mostly all tours or none, so each counts its neighbours' evidence."""
    fit = [heading for heading in alike if heading.name.is_fit]
    if not fit:
        return []
    section = _section_points(fit[0])
    has_named = any(heading.name.strength for heading in fit)
    # Spare the reading of what could not win: most headings on most pages.
    if not reading.mentions and (section < 0 or not (has_named or section or len(fit) > 2)):
        return []
    is_aside = section < 0 or reading.outline.is_aside(fit[0].ancestors)
    if is_aside and not (reading.mentions and has_named):
        return []
    cards = [_read(heading, reading, max(section, 0)) for heading in fit]
    if is_aside or 2 * sum("goods" in heading.name.kinds for heading in alike) >= len(alike):
        cards = [c for c in cards if c.heading.name.strength >= 2 and (c.price or not is_aside)]
    if on_tour_page:  # most headings there are parts of the one tour
        cards = [card for card in cards if card.mentions or (card.link and len(cards) > 1)]
    if not cards:
        return []
    usual = fmean([card.points for card in cards])
    repeated = 1 if sum(bool(card.mentions) for card in cards) > 1 else 0.5 * (len(cards) > 1)
    for card in cards:
        card.sure = max((card.points + usual) / 2, card.points - 1) + repeated >= _ENOUGH
    if any(card.sure for card in cards) and len(fit) >= len(alike) / 2:
        slogans = [_read(h, reading, section) for h in alike if h.name.possible and h.name.doubtful]
        for card in slogans:
            card.sure = bool(card.price or card.link) and card.points >= max(usual - 2, 3)
        cards += slogans
    return cards


def _section_points(heading: Heading) -> float:
    """For standing under "Our tours"; negative under "Reviews", "What's included" and the like."""
    above = heading.above
    if above is None or above.rank >= STYLED or (above.name.is_fit and "tour" in above.name.kinds):
        return 0
    kinds = above.name.kinds
    if "tours" in kinds and "never" not in kinds and not {"aside", "pitch"} <= kinds:
        return 1.5 if above.holds(heading) else 0.5
    is_aside = "aside" in kinds or ("day_label" in kinds and not above.name.possible)
    return -1 if is_aside and above.holds(heading) else 0


def _read(heading: Heading, reading: Reading, section_points: float) -> Card:
    name, pieces = heading.name, text_pieces(heading.block)
    text = "\n".join(pieces)
    mentions = reading.money_in(text)
    price = reading.price(text, mentions, heading.select) if mentions else None
    minutes = name.minutes or find_duration(pieces[:25])
    link, can_book = _links(heading, reading)
    points = name.strength + section_points + can_book + 0.75 * bool(link) + heading.heads_facts
    points += 3 if price else 2 if len(mentions) > 1 else 0
    points += 1.5 if minutes and not name.minutes else 0
    points -= 1.5 if name.is_plural and not price else 0
    points -= 0.5 if heading.rank >= STYLED else 0
    points -= 1.5 if len(pieces) < 2 and not (link or price) else 0
    points -= 4 if mentions and name.strength < 2 and "wares" in read_kinds(text[:500]) else 0
    return Card(heading, pieces, mentions, price, minutes, link, points)


def _links(heading: Heading, reading: Reading) -> tuple[str, bool]:
    """The page that the card leads to, and whether it invites to book."""
    around = [node for node in heading.ancestors.values() if node.tag == "a"]
    link = reading.detail_page(around[0]) if around else ""
    can_book = False
    for node in heading.select("a,button")[:6]:
        label = node.text(separator=" ", strip=True)
        kinds = kinds_in(label[:40])
        can_book = can_book or "book" in kinds
        # A link in running text leads to something else.
        is_signpost = not kinds.isdisjoint(("book", "more")) or len(label) < 3
        if not link and (is_signpost or heading.name.text[:12] in label):
            link = reading.detail_page(node)
    return link, can_book


def _without_nesting(cards: list[Card]) -> list[Card]:
    """A heading over several tours is a category; a lone heading inside a tour is a part of it."""
    by_heading = {card.heading: card for card in cards}
    inner: dict[Card, list[Card]] = defaultdict(list)
    for card in cards:
        above = card.heading.above
        while above:
            if above in by_heading and above.holds(card.heading):
                inner[by_heading[above]].append(card)
            above = above.above
    dropped: set[Card] = set()
    for outer, parts in inner.items():
        name = outer.heading.name
        offers = sum(bool(part.mentions or part.link) for part in parts)
        is_weaker = name.strength < max(part.heading.name.strength for part in parts)
        if offers > 1 or name.is_plural or (is_weaker and (offers or not name.strength)):
            dropped.add(outer)
        else:
            dropped.update(parts)
    return [card for card in cards if card not in dropped]
