"""Tours that stand under a heading of their own: repeated cards, and sections of a page."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

from selectolax.lexbor import LexborNode

from classifier.tours.boxes import is_described
from classifier.tours.durations import find_duration
from classifier.tours.headings import STYLED, Heading, text_pieces
from classifier.tours.money import Mention, Price
from classifier.tours.names import Name
from classifier.tours.reading import Reading
from classifier.tours.sightings import PICTURES, Sighting, Source, first_picture, first_prose
from classifier.tours.words import kinds_in, read_kinds

_ENOUGH = 4.0  # points of evidence
_LONG_CARD = 1200  # characters; more is rather a section that happens to hold a price
_LABELS = 4  # pieces of a card's text
_OF_TOURS = frozenset({"tour", "activity", "facts", "hours", "price_each"})
_SELLS_OTHER = frozenset({"goods", "never", "facts", "not_price", "fee", "day_label"})
_LEAST = 2.0  # of a card's own, however convincing its neighbours are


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

    @property
    def may_head_list(self) -> bool:
        return not self.heading.box and len({x.price for x in self.mentions}) > 1


def find_cards(reading: Reading, on_tour_page: bool) -> list[Card]:
    """The sure cards, and the unsure ones that lead to a page which may settle the matter."""
    designs: dict[tuple[Heading | None, float, str | None], list[Heading]] = defaultdict(list)
    for heading in reading.outline.headings + reading.outline.plain_titles:
        designs[heading.above, heading.rank, heading.node.attrs.get("class")].append(heading)
    cards = [card for alike in designs.values() for card in _judge(alike, reading, on_tour_page)]
    hints = [card for card in cards if not card.sure and card.link and card.heading.name.is_fit]
    return _without_nesting([card for card in cards if card.sure]) + hints


def as_sighting(card: Card, reading: Reading) -> Sighting:
    heading = card.heading
    paragraphs = (_paragraph(node) for node in heading.select("p")[:6])
    return Sighting(
        Source.CARD,
        heading.name,
        reading.page.url,
        link=card.link,
        section=heading.above.name if heading.above else None,
        summary=first_prose(chain(paragraphs, card.pieces), heading.name),
        picture=first_picture(heading.select(PICTURES)[:8], reading.base),
        price=card.price,
        minutes=card.minutes,
        sure=card.sure,
        is_boxed=bool(heading.box),
    )


def _paragraph(node: LexborNode) -> str:
    return node.text(separator=" " if node.css_first("br,span+span") else "")


def _judge(alike: list[Heading], reading: Reading, on_tour_page: bool) -> list[Card]:
    """Cards of one design are mostly all tours or none, so each counts its neighbours' evidence."""
    if not (cards := _candidates(alike, reading, on_tour_page)):
        return []
    if on_tour_page:  # most headings there are parts of the one tour
        if len({card.link for card in cards if card.link}) < 2:
            for card in cards:
                card.link = ""
        cards = [card for card in cards if card.mentions or card.link]
    fit = [card for card in cards if card.heading.name.is_fit]
    priced = [card for card in cards if card.mentions and not card.heading.name.is_plural]
    has_names = bool(fit) or all(_may_be_name(card.heading) for card in priced)
    is_price_list = has_names and len(priced) > max(1, len(alike) / 2)
    if not (fit or is_price_list):
        return []
    usual = sum(card.points for card in fit or cards) / len(fit or cards)
    repeated = 1 if len(priced) > 1 else 0.5 * (len(fit) > 1)
    for card in cards if is_price_list else fit:
        points = max((card.points + usual) / 2, card.points - (not card.price)) + repeated
        card.sure = points >= _ENOUGH and card.points >= _LEAST
    # Among sure tours, a name that reads like a slogan is a tour's, too.
    if 2 * sum(card.sure and not card.heading.name.is_plural for card in fit) > len(alike):
        for card in cards:
            least = 0 if card.price and card.heading.box else max(usual - 2, 3)
            card.sure |= bool(card.price or card.link) and card.points >= least
    return cards


def _may_be_name(heading: Heading) -> bool:
    """Whether a price can make a tour's name of what reads like a slogan."""
    name = heading.name
    return bool(heading.box or name.strength or name.kinds & {"adjective", "vague"})


def _candidates(alike: list[Heading], reading: Reading, on_tour_page: bool) -> list[Card]:
    """Reading a card costs time, so those that could not win are passed over unread."""
    possible = [heading for heading in alike if heading.name.possible]
    if not possible:
        return []
    first, has_named = possible[0], any(heading.name.strength for heading in possible)
    if len(possible) == 1 and (first.name.doubtful or (on_tour_page and not first.name.says_tour)):
        return []
    has_money = bool(reading.priced) and any(map(reading.may_hold_money, possible))
    is_under_tours = first.above is not None and "tours" in first.above.name.kinds
    if not (has_money or has_named or is_under_tours or first.heads_facts):
        return []
    section = _section_points(first)
    are_boxes = sum(bool(heading.box) for heading in possible) > 1
    title = first.above.name.kinds if first.above else frozenset()
    if are_boxes and (title.isdisjoint(_SELLS_OTHER) or (is_under_tours and "goods" not in title)):
        section = max(section, 0)  # guides, sights and reasons to book have no price each
    if section < 0 and not has_named:
        return []
    if not has_money and not _may_win_unpriced(possible, section, has_named, on_tour_page):
        return []
    # Themes reuse their blog and FAQ designs for tours, but only tours have a price each.
    is_aside = section < 0 or (not are_boxes and reading.outline.is_aside(first.ancestors))
    if is_aside and not (has_money and has_named):
        return []
    cards = [_read(heading, reading, max(section, 0)) for heading in possible]
    if is_aside or 2 * sum(_is_ware(heading.name) for heading in alike) > len(alike):
        cards = [card for card in cards if card.price or not is_aside]
        return [card for card in cards if card.heading.name.strength + bool(card.minutes) >= 2]
    return cards


def _is_ware(name: Name) -> bool:
    return "goods" in name.kinds and not name.minutes


def _may_win_unpriced(
    alike: list[Heading], section: float, named: bool, on_tour_page: bool
) -> bool:
    first = alike[0]
    is_list = section > 1 and len(alike) > 1
    if section < 0 or not (named or is_list or first.heads_facts):
        return False
    return not on_tour_page or (
        len(alike) > 1 and bool(first.select("a") or _anchors_around(first))
    )


def _anchors_around(heading: Heading) -> list[LexborNode]:
    return [node for node in heading.ancestors.values() if node.tag == "a"]


def _section_points(heading: Heading) -> float:
    """For standing under "Our tours"; negative under "Reviews", "What's included" and the like."""
    above = heading.above
    if above is None or above.rank >= STYLED or (above.name.is_fit and "tour" in above.name.kinds):
        return 0
    kinds = above.name.kinds
    if "tours" in kinds and "never" not in kinds and not {"aside", "pitch"} <= kinds:
        return 1.5 if above.holds(heading.ancestors) else 0.5
    is_aside = "aside" in kinds or ("day_label" in kinds and not above.name.possible)
    return -1 if is_aside and above.holds(heading.ancestors) else 0


def _read(heading: Heading, reading: Reading, section_points: float) -> Card:
    name, pieces = heading.name, text_pieces(heading.block)
    text = "\n".join(pieces)
    mentions = reading.money.find(text)
    price = reading.price(text, mentions, heading.select) if mentions else None
    minutes = name.minutes or find_duration(pieces[:25])
    link, can_book = _links(heading, reading)
    points = name.strength + section_points + can_book + 0.75 * bool(link) + heading.heads_facts
    points += 3 if price or len(mentions) > 1 else len(mentions)
    points += 1.5 if minutes and not name.minutes else 0
    points += 2 if section_points and not name.strength and _is_labelled_tour(name, pieces) else 0
    points -= 1.5 if name.is_plural and not price else 0
    points -= 0.5 if heading.rank >= STYLED and not heading.box else 0
    if heading.rank > STYLED and not (
        name.says_tour or section_points or is_described(heading) or heading.select(PICTURES)
    ):
        points -= 1 if name.kinds & {"half_day", "full_day"} else 3  # a fare or an extra
    points -= 1.5 if len(pieces) < 2 and not (link or price) else 0
    points -= 1.5 if not name.strength and len(text) > _LONG_CARD and not minutes else 0
    if mentions and name.strength < 2 and section_points < 1.5 and _describes_wares(text[:500]):
        points -= 4
    return Card(heading, pieces, mentions, price, minutes, link, points)


def _is_labelled_tour(name: Name, pieces: list[str]) -> bool:
    """As a tag "Bike tour" or a button "See this trip" does for a name that does not say so."""
    labels = (x for x in pieces[:_LABELS] if len(x) < 25 and x != name.text)
    return any("tour" in kinds and "tours" not in kinds for kinds in map(kinds_in, labels))


def _describes_wares(text: str) -> bool:
    """As "Automatic, 5 seater" does, and "Six dives, gear rental" does not."""
    if "wares" not in read_kinds(text):
        return False
    lines = list(map(kinds_in, text.split("\n")))
    wares = sum("wares" in kinds and "covered" not in kinds for kinds in lines)
    return wares > sum("wares" not in kinds and bool(kinds & _OF_TOURS) for kinds in lines)


def _links(heading: Heading, reading: Reading) -> tuple[str, bool]:
    """The page that the card leads to, and whether it invites to book."""
    around = _anchors_around(heading)
    link = reading.detail_page(around[0]) if around else ""
    can_book = False
    for node in heading.select("a,button")[:6]:
        if link and can_book:
            break
        label = node.text(separator=" ", strip=True)
        kinds = kinds_in(label[:40])
        can_book = can_book or "book" in kinds
        # A link in running text leads to something else.
        is_signpost = len(label) < 3 or (len(label) < 30 and not kinds.isdisjoint(("book", "more")))
        if not link and (is_signpost or heading.name.text[:12] in label):
            link = reading.detail_page(node)
    return link, can_book


def _without_nesting(cards: list[Card]) -> list[Card]:
    """A heading over several tours is a category; a lone heading inside a tour is a part of it."""
    owners: dict[int, list[Card]] = defaultdict(list)
    for card in cards:
        for node in card.heading.block:
            owners[node.mem_id].append(card)
    inner: dict[Card, list[Card]] = defaultdict(list)
    for card in cards:
        for identity in card.heading.ancestors:
            for outer in owners.get(identity, ()):
                if outer.heading.rank < card.heading.rank:
                    inner[outer].append(card)
    dropped: set[Card] = set()
    for outer, parts in inner.items():
        name = outer.heading.name
        named = [part for part in parts if not part.heading.name.is_only_duration]
        offers = sum(bool(part.mentions or part.link) for part in named or parts)
        is_title = name.is_plural or name.doubtful or outer.heading.rank == 1
        is_weaker = any(name.strength < part.heading.name.strength for part in named)
        if offers > 1 or (named and is_title) or (is_weaker and (offers or not name.strength)):
            dropped.add(outer)
        else:
            dropped.update(parts)
    return [card for card in cards if card not in dropped]
