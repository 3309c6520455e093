"""How a site is built: whether it can be asked or paid, where it sends buyers, what it writes."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from classifier.documents import Document, DocumentPage
from classifier.topics.signals import signal_table
from crawler.urls.normalize import host_of
from crawler.urls.page_kind import PageKind
from travelsite.core.text import fold_words

# A site is first judged on this many pages. Reading on must not turn the verdict by sheer bulk.
MOST_PAGES = 20
_OPENING, _ENDING = 3000, 1000  # characters of a page's text
_BYLINE_CHARACTERS = 500
_MOST_BYTES = 300_000
_OWN_PAGES, _MOST_OWN_PAGES = (PageKind.SIDE, PageKind.ABOUT, PageKind.OFFER), 6

# One by one, since a search that begins with fixed characters is many times faster.
_BOOKING_MARKS = [
    re.compile(mark)
    for mark in (
        rb"tel:[+\d(]",
        rb"\.me/(?:(?<=/wa\.me/)\+?\d|(?<=line\.me/)R?/?ti|(?<=zalo\.me/))",
        rb"whatsapp\.com/send/?\?phone",
        rb"\.kakao\.com/(?:_|o/)",
        rb"viber://",
        rb'"telephone": ?"[+\d(]',
        rb"""type=["']?(?:tel|date)\b""",
    )
]
_TELEPHONE = re.compile(
    r"[+(0]\d(?:[ ()./-]{0,2}\d){8,13}|\d\d[ .-]\d{3,4}[.-]\d{4}"
    r"|(?i:tel|phone|fono|fone|whatsapp|mobile?|cel|тел|電話|电话|전화)"
    r"\w{0,7}\W{1,5}\d(?:[ .-]?\d){6}"
)
_CONTACT_PAGE = re.compile(r"conta[ct]|kontak|[ei]nquir|anfrage|iletisim|toiawase|reserv|booking")
_EMAIL = re.compile(r"@[\w-]{2,40}\.[a-z]{2}")
_PAID_LINK = re.compile(rb"""rel=["'][\w ]{0,40}sponsored""")
_ARTICLE_MARKS = (b'"BlogPosting"', b'"NewsArticle"', b"article:published_time", b"disqus")
_LINK = re.compile(rb"""href=["']https?://([^"'\s]{4,200})""")


class Structure(NamedTuple):
    pages: int = 1
    takes_bookings: bool = False  # by telephone, messenger or form
    takes_messages: bool = False  # by e-mail or form, or perhaps on a page that is not read yet
    marketplace_links: int = 0
    advice_share: float = 0  # of its pages, those with the title of an advice article
    dated_share: float = 0  # and those with a date or an author


def structure_of(document: Document) -> Structure:
    pages = document.pages[:MOST_PAGES]
    markup = [page.html[:_MOST_BYTES] for page in pages]
    kinds = [document.kind_of(page) for page in pages]
    content = [x for x in zip(pages, kinds, strict=True) if x[1] is not PageKind.SMALL_PRINT]
    # An article's numbers and addresses are other people's.
    own = [pages[0], *(page for page, kind in content if kind in _OWN_PAGES)][:_MOST_OWN_PAGES]
    text = "\n".join(f"{x.text[:_OPENING]}\n{x.text[_OPENING:][-_ENDING:]}" for x in own)
    advice = sum(bool(_phrases("advice").search(fold_words(x.title))) for x, _ in content[1:])
    dated = sum(kind is PageKind.ARTICLE or _is_dated(page) for page, kind in content)
    return Structure(
        pages=len(pages),
        takes_bookings=bool(_TELEPHONE.search(text)) or any(map(_has_booking_link, markup)),
        takes_messages=bool(_EMAIL.search(text))
        or any(b"mailto:" in html for html in markup)
        or any(b"<textarea" in page.html for page in own)
        or (len(pages) == MOST_PAGES and _has_unread_contact_page(pages)),
        marketplace_links=_marketplace_links(markup),
        advice_share=advice / (len(content) + 1),
        dated_share=dated / (len(content) + 1),
    )


def _has_unread_contact_page(pages: Sequence[DocumentPage]) -> bool:
    """A crawl reads tours first, so a large site's contact page may not be among its first."""
    read, host = {page.url for page in pages}, host_of(pages[0].url)
    linked = {
        link for link in pages[0].links if _CONTACT_PAGE.search(link) and host_of(link) == host
    }
    return bool(linked) and linked.isdisjoint(read)


def _has_booking_link(html: bytes) -> bool:
    return any(pattern.search(html) for pattern in _BOOKING_MARKS)


def _marketplace_links(markup: Sequence[bytes]) -> int:
    """Read from the markup: a page's stored links lack those marked nofollow, as paid ones are."""
    links = {link for html in markup for link in _LINK.findall(html)}
    paid = sum(len(_PAID_LINK.findall(html)) for html in markup if b"sponsored" in html)
    return max(paid, sum(bool(_marketplaces().search(link)) for link in links))


def _is_dated(page: DocumentPage) -> bool:
    opening = fold_words(page.text[:_BYLINE_CHARACTERS])
    return bool(_phrases("bylines").search(opening)) or any(x in page.html for x in _ARTICLE_MARKS)


@cache
def _marketplaces() -> re.Pattern[bytes]:
    marks = signal_table("links")["marketplaces"].split()
    return re.compile("|".join(map(re.escape, marks)).encode())


@cache
def _phrases(name: str) -> re.Pattern[str]:
    listed = map(fold_words, signal_table("phrases")[name].split(","))
    return re.compile(rf"\b(?:{'|'.join(listed)})\b")
