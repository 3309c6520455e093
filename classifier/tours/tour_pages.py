"""The tour that a whole page is about."""

import re
from itertools import islice

from classifier.documents import DocumentPage
from classifier.tours.durations import DAY, find_duration
from classifier.tours.headings import STYLED, Heading, read_headings
from classifier.tours.money import PageMoney
from classifier.tours.names import MAX_NAME, Name, read_name, title_names, unwrapped
from classifier.tours.page_choice import path_steps
from classifier.tours.prices import choose_price, is_in_prose
from classifier.tours.reading import Reading
from classifier.tours.sightings import (
    PICTURES,
    Sighting,
    Source,
    address,
    first_picture,
    first_prose,
)
from classifier.tours.words import count_kinds, kinds_in, read_kinds

_ENOUGH = 3.5  # points of evidence
_HINT = 1.5  # enough if a likely card leads here, too
_MAX_TEXT = 12_000
_HEADLINE = 200  # characters from the name, within which a price is the tour's own
_MAX_LINES = 120
_OPENING = 8  # lines
_LABEL_LENGTH = 30
_LOGO = re.compile("logo|brand|site-?(?:title|name)")
_SPAN_OF_STEPS = re.compile(r"\n[^\W\d]{3,6} \d\d? ?[-–&] ?\d\d?\b")  # "Days 3-4"
_NUMBERED_STEP = re.compile(r"\n([^\W\d]{3,6}) 0?(\d\d?)(?![\d])")


def page_tour(reading: Reading, home: DocumentPage) -> Sighting | None:
    page = reading.page
    name = _page_name(reading, home)
    steps = path_steps(page, home)
    if name is None or (steps and "book" in kinds_in(steps[-1]) and name.strength < 2):
        return None
    start, end = _own_part(reading, name)
    lines = page.text[start:end].split("\n", _MAX_LINES)[:_MAX_LINES]
    mentions = [mention for mention in reading.money.mentions if start <= mention.start < end]
    headline = [mention for mention in mentions if mention.start < start + _HEADLINE]
    price = reading.price(page.text, headline, reading.near_prices)
    price = price or reading.price(page.text, mentions, reading.near_prices)
    in_folder = any(not kinds_in(step).isdisjoint(("tour", "tours")) for step in steps[:-1])
    if not (name.strength or in_folder or mentions):
        return None
    minutes = (
        name.minutes
        or _itinerary_length(page.text[start:end])
        or find_duration(lines[:60], alone=True)
    )
    labels = [line for line in dict.fromkeys(lines) if len(line) < _LABEL_LENGTH]

    details = min(2, 0.75 * count_kinds("\n".join(labels))["facts"]) + 1.5 * in_folder
    details += 1.5 if price or len(mentions) > 1 else len(mentions)
    details += 0.75 if minutes and not name.minutes else 0
    # A page that is named after something with a price is about that thing.
    is_priced = price or not all(is_in_prose(page.text, mention) for mention in mentions)
    details += 1.5 if is_priced and not name.strength and _is_titled(page, home, name) else 0
    points = name.strength + details - (1.5 if name.is_plural and not in_folder else 0)
    points += 0.5 if steps and not kinds_in(steps[-1]).isdisjoint(("tour", "activity")) else 0
    if points < _HINT:
        return None
    return Sighting(
        Source.PAGE,
        name,
        page.url,
        link=page.url,
        summary=_summary(page, home, lines, name),
        picture=_picture(page, reading.base),
        price=price,
        minutes=minutes,
        sure=details > 0 and points >= (_ENOUGH - 0.5 if mentions else _ENOUGH),
    )


def _is_titled(page: DocumentPage, home: DocumentPage, name: Name) -> bool:
    return page.title != home.title and name.text in page.title and f"{name.text}\n" in page.text


def completed(card: Sighting, page: DocumentPage, money: PageMoney, home: DocumentPage) -> Sighting:
    """What a listed tour's own page adds to its card. Only a missing part makes it parse."""
    lines = page.text[:_MAX_TEXT].split("\n", _MAX_LINES)[:_MAX_LINES]
    fuller = (read_name(x) for x in lines[:_OPENING] if x.startswith(card.name.text + " "))
    return Sighting(
        Source.PAGE,
        next((name for name in fuller if name.says_tour), card.name),
        page.url,
        link=page.url,
        summary=card.summary or _summary(page, home, lines, card.name),
        picture=card.picture or _picture(page, page.url),
        price=None if card.price else choose_price(page.text, money.mentions),
        minutes=card.minutes or find_duration(lines[:60], alone=True),
    )


def _page_name(reading: Reading, home: DocumentPage) -> Name | None:
    """Its main heading or, when that is a slogan or the site's name, a part of its title."""
    page = reading.page
    site_names = set() if page is home else {name.key for name in title_names(home.title)}
    main = _main_headings(reading, site_names)
    if sum(bool(heading.box) for heading in main) > 1:
        return None
    title = title_names(page.title) if page is home or page.title != home.title else []
    names = [heading.name for heading in main[:2]] + [x for x in title if x.key not in site_names][
        :2
    ]
    if reading.money.mentions:
        names = [name if name.is_fit else unwrapped(name) for name in names]
        # "Northern highlights" is a part of a tour, unless a whole page is named so.
        if names and names[0] in title and names[0].kinds.isdisjoint(("pitch", "pronoun")):
            names[0] = names[0]._replace(doubtful=False)
    if not names or (not names[0].is_fit and not names[0].kinds.isdisjoint(("goods", "tours"))):
        return None
    fit = [name for name in names if name.is_fit]
    if not fit:
        return None
    # What both the title and the text say beats a main heading that is only the firm's name.
    if not fit[0].strength and fit[0].text not in page.title:
        fit.sort(key=lambda name: f"\n{name.text}\n" not in page.text or name not in title)
    # A heading that the title repeats is the name, whatever its words.
    words = set(fit[0].key.split())
    if fit[0].is_plural or any(len(words - set(x.key.split())) < len(words) / 3 for x in fit[1:]):
        return fit[0]._replace(strength=max(name.strength for name in fit))
    return next((name for name in fit if name.strength), fit[0])


def _main_headings(reading: Reading, site_names: set[str]) -> list[Heading]:
    def own(headings: list[Heading]) -> list[Heading]:
        return [h for h in headings[:12] if h.rank < STYLED and h.name.key not in site_names]

    def largest(headings: list[Heading]) -> list[Heading]:
        return [heading for heading in headings if heading.rank == 1 and not _is_logo(heading)]

    main = largest(own(read_headings(reading.page.tree.tags("h1"), reading.money)))
    if len(main) == 1:
        return main
    outline = reading.outline
    headings = own(outline.headings)
    lesser = (h for h in headings[:3] if h.rank > 1 and not outline.is_aside(h.ancestors))
    first = list(islice(lesser, 1))
    return largest(headings) or ([] if first and first[0].box else first)


def _is_logo(heading: Heading) -> bool:
    nodes = list(heading.ancestors.values())[:3]
    return any(node.tag == "nav" or _LOGO.search(node.attrs.get("class") or "") for node in nodes)


def _own_part(reading: Reading, name: Name) -> tuple[int, int]:
    """The text from the name down to "Related tours", whose prices are not this tour's."""
    text = reading.page.text[:_MAX_TEXT]
    start = max(0, text.find(f"\n{name.text}\n", 0, _MAX_TEXT // 4))
    if not reading.money.mentions:
        return start, len(text)
    titles = [x.text(strip=True) for x in reading.page.tree.css("h2,h3,h4")[1:_MAX_LINES]]
    if "related" in read_kinds("\n".join(titles)):
        for title in titles:
            if "related" in kinds_in(title[:MAX_NAME]) and (end := text.rfind(title)) > start:
                return start, end
    return start, len(text)


def _itinerary_length(text: str) -> int | None:
    """From lines that count "Day 1", "Day 2" and so on, with none missing."""
    steps = [x for x in _NUMBERED_STEP.findall(text) if "days" in kinds_in(x[0])]
    if not steps or _SPAN_OF_STEPS.search(text):
        return None
    days = list(dict.fromkeys(int(number) for _, number in steps))
    is_whole = len(days) > 1 and days == list(range(1, len(days) + 1))
    return len(days) * DAY if is_whole else None


def _summary(page: DocumentPage, home: DocumentPage, lines: list[str], name: Name) -> str:
    is_own = page is home or page.description != home.description
    prose = [line for line in lines if len(line) > 80 or "。" in line]
    return first_prose([page.description if is_own else "", *prose], name)


def _picture(page: DocumentPage, base: str) -> str:
    preview = page.tree.head and page.tree.head.css_first('meta[property="og:image"]')
    stated = address(base, preview.attrs.get("content")) if preview else ""
    if stated and "logo" not in stated.lower():
        return stated
    return first_picture(page.tree.css(PICTURES)[:12], base)
