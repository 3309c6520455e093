"""One appearance of a tour on a page, and the parts that every reader fills in alike."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from selectolax.lexbor import LexborNode

from classifier.tours.money import Price
from classifier.tours.names import Name
from classifier.tours.words import UNSPACED, width
from crawler.urls.normalize import resolve
from travelsite.core.text import fold_words

MAX_SUMMARY = 400
MAX_ADDRESS = 2000
PICTURES = "img,[style*='url(']"
_SHORTEST_SUMMARY = 45
_PICTURE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
_NOT_PHOTOS = re.compile(r"logo|icon|\.svg|flag|avatar|badge|placeholder|whatsapp|star\.")


class Source(IntEnum):
    """In the order in which their names are preferred."""

    CARD = 0
    PAGE = 1
    MARKUP = 2
    ROW = 3


@dataclass(slots=True)
class Sighting:
    source: Source
    name: Name
    page: str  # where it was seen
    link: str = ""  # the tour's own page, as far as can be told
    shared_link: str = ""  # a page that it and other tours lead to
    section: Name | None = None  # the heading over it
    summary: str = ""
    picture: str = ""
    price: Price | None = None
    minutes: int | None = None
    is_boxed: bool = False  # one of several boxes with a price each
    sure: bool = True  # False: a tour only if another sighting bears it out


def address(base: str, href: str | None) -> str:
    """An http or https address, or nothing."""
    return (resolve(base, href) or "") if href and len(href) <= MAX_ADDRESS else ""


@lru_cache(maxsize=1024)
def page_key(url: str) -> str:
    """The same for the usual spellings of a page's address, under any of the site's host names."""
    path = url.partition("://")[2].partition("/")[2]
    return path.removesuffix(".html").removesuffix(".php").removesuffix("index").rstrip("/")


def host_of(url: str) -> str:
    return url.partition("://")[2].partition("/")[0].removeprefix("www.")


def shortened(text: str) -> str:
    text = " ".join(text[: 4 * MAX_SUMMARY].split())
    if len(text) <= MAX_SUMMARY:
        return text
    cut = text[: MAX_SUMMARY - 1]
    sentence_end = max(cut.rfind(". "), cut.rfind("。"))
    if sentence_end > MAX_SUMMARY // 3:
        return cut[: sentence_end + 1]
    return (cut if UNSPACED.search(cut) else cut.rsplit(" ", 1)[0]) + "…"


def first_prose(paragraphs: Iterable[str], name: Name) -> str:
    for paragraph in paragraphs:
        if width(paragraph) >= _SHORTEST_SUMMARY:
            summary = shortened(paragraph)
            is_prose = width(summary) >= _SHORTEST_SUMMARY and "{{" not in summary
            if is_prose and not _is_name(summary, name):
                return summary
    return ""


def _is_name(text: str, name: Name) -> bool:
    return len(text) < len(name.text) + 20 and name.key in fold_words(text)


def first_picture(nodes: Iterable[LexborNode], base: str) -> str:
    """The first photograph among images and elements with a background."""
    for node in nodes:
        attributes = node.attributes
        source = next(filter(None, map(attributes.get, _PICTURE_SOURCES)), "")
        if node.tag != "img":
            style = attributes.get("style") or ""
            source = style.partition("url(")[2].partition(")")[0].strip("'\" ")
        lowered = source[:MAX_ADDRESS].lower()
        if not _NOT_PHOTOS.search(lowered) and (found := address(base, source)):
            return found
    return ""
