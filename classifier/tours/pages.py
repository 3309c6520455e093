"""Which pages are worth reading, and the tour that a whole page is about."""

import re
from urllib.parse import unquote

from classifier.documents import DocumentPage
from classifier.tours.cards import PICTURES, STRUCK
from classifier.tours.currencies import SiteCurrencies
from classifier.tours.durations import find_duration
from classifier.tours.names import MAX_NAME, Name, read_name
from classifier.tours.outline import STYLED, Outline
from classifier.tours.prices import choose_price, find_mentions
from classifier.tours.sightings import (
    Sighting,
    Source,
    address,
    first_picture,
    first_prose,
    page_key,
)
from classifier.tours.words import kinds_in

MAX_PAGES = 200
_ENOUGH = 3.5  # points of evidence
_MAX_TEXT = 12_000
_LANGUAGES = "ar|cn|cs|da|de|en|es|fi|fr|he|it|ja|jp|ko|nb|nl|no|pl|pt|ru|sv|tr|tw|zh"
_LANGUAGE_MARK = re.compile(
    rf"/({_LANGUAGES})(?:[-_][a-z]{{2,4}})?(?:/|$)|[-_.]({_LANGUAGES})$|[?&]lang=({_LANGUAGES})"
)
_TITLE_PARTS = re.compile(r" [|–—·•»-] |[|｜]| :: ")


def worth_reading(pages: list[DocumentPage]) -> list[DocumentPage]:
    """All but blog posts, legal pages and the like. The home page is always read."""
    pages = [page for page in pages[:MAX_PAGES] if page.html]
    return pages[:1] + [page for page in pages[1:] if not _is_other_page(_path(page.url, pages[0]))]


def by_language(pages: list[DocumentPage]) -> list[list[DocumentPage]]:
    """The site's translations apart, by their addresses; the home page's language first."""
    versions: dict[str, list[DocumentPage]] = {}
    for page in pages:
        mark = _LANGUAGE_MARK.search(page_key(page.url).lower())
        language = next(filter(None, mark.groups())) if mark else ""
        versions.setdefault(language, []).append(page)
    home_language = _declared_language(pages[0]) if pages else ""
    if "" in versions and home_language and home_language in versions:
        versions[""] += versions.pop(home_language)
    return list(versions.values())


def _declared_language(page: DocumentPage) -> str:
    root = page.tree.root
    return (root.attrs.get("lang") or "")[:2].lower() if root else ""


def _path(url: str, home: DocumentPage) -> list[str]:
    """The steps from the home page's folder to a page."""
    folder = home.url.rpartition("/")[0]
    path = url.removeprefix(folder) if url.startswith(folder + "/") else "/" + url.split("/", 3)[-1]
    return [step[:120] for step in unquote(path.partition("?")[0]).split("/")[1:9] if step]


def _is_other_page(steps: list[str]) -> bool:
    if steps and steps[0].isdigit() and len(steps[0]) == 4 and len(steps) > 2:
        return True  # a post, filed by its date
    for step in steps:
        kinds = kinds_in(step)
        is_post = step.lower().startswith("blog")
        if is_post or ("other_page" in kinds and not kinds & {"tour", "days"}):
            return True
    return False


def page_tour(
    page: DocumentPage, outline: Outline, home: DocumentPage, currencies: SiteCurrencies
) -> Sighting | None:
    """The page's own tour, if it describes one."""
    steps = _path(page.url, home)
    name = _page_name(page, outline, home)
    if name is None:
        return None
    text = _own_text(page, outline)
    lines = text.split("\n")
    mentions = find_mentions(text, currencies)
    minutes = name.minutes or find_duration(lines[:80])
    labels = {line for line in lines if len(line) < 40 and "facts" in kinds_in(line)}
    points = name.strength + min(2, 0.75 * len(labels))
    points += 1.25 if mentions else 0
    points += 0.75 if minutes and not name.minutes else 0
    points += 1.5 if any(kinds_in(step) & {"tour", "tours"} for step in steps[:-1]) else 0
    points += 0.5 if steps and kinds_in(steps[-1]) & {"tour", "activity"} else 0
    points -= 1.5 if name.is_plural else 0
    if points < _ENOUGH or not (mentions or minutes or labels or len(steps) > 1):
        return None
    struck = []
    if len(mentions) > 1:
        crossed_out = "\n".join(node.text() for node in page.tree.css(STRUCK)[:10])
        struck = [mention.price for mention in find_mentions(crossed_out, currencies)]
    return Sighting(
        Source.PAGE,
        name,
        page.url,
        link=page.url,
        summary=_summary(page, home, lines, name),
        picture=_picture(page),
        price=choose_price(text, mentions, struck),
        minutes=minutes,
    )


def _page_name(page: DocumentPage, outline: Outline, home: DocumentPage) -> Name | None:
    """Its main heading or, when that is a slogan or the site's name, the start of its title."""
    on_home = set() if page is home else {read_name(part).key for part in _title_parts(home)}
    headings = [heading for heading in outline.headings[:12] if heading.rank < STYLED]
    main = [heading for heading in headings if heading.rank == 1][:2] or [
        heading for heading in headings[:3] if not outline.is_furniture(heading)
    ][:1]
    names = [heading.name for heading in main]
    if page is home or page.title != home.title:
        names += [read_name(part) for part in _title_parts(page)[:2]]
    names = [name for name in names if name.key not in on_home]
    if not names or (names[0].kinds & {"goods", "tours"} and not names[0].possible):
        return None
    possible = [name for name in names if name.possible]
    if possible and possible[0].is_plural:
        return possible[0]
    return next((name for name in possible if name.strength), possible[0] if possible else None)


def _title_parts(page: DocumentPage) -> list[str]:
    return _TITLE_PARTS.split(page.title[:MAX_NAME])


def _own_text(page: DocumentPage, outline: Outline) -> str:
    """The text down to "Related tours", whose prices are not this tour's."""
    text = page.text[:_MAX_TEXT]
    for heading in outline.headings[2:]:
        if "related" in heading.name.kinds and (end := text.rfind(heading.name.text)) > 0:
            return text[:end]
    return text


def _summary(page: DocumentPage, home: DocumentPage, lines: list[str], name: Name) -> str:
    own = page is home or page.description != home.description
    prose = [line for line in lines if len(line) > 80 or "。" in line]
    return first_prose([page.description if own else "", *prose], name)


def _picture(page: DocumentPage) -> str:
    preview = page.tree.css_first('meta[property="og:image"]')
    stated = address(page.url, preview.attrs.get("content")) if preview else ""
    if stated and "logo" not in stated.lower():
        return stated
    return first_picture(page.tree.css(PICTURES)[:12], page.url)
