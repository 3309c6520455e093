"""Which of a site's pages are read for tours."""

import re
from collections import defaultdict

from classifier.documents import Document, DocumentPage
from classifier.tours.likeness import page_key
from crawler.urls.language import language_mark
from crawler.urls.page_kind import PageKind

MOST_PAGES = 1000
_WITHOUT_TOURS = (PageKind.SMALL_PRINT, PageKind.ARTICLE, PageKind.OPINIONS)
_FULLER = 3  # a translation with this many times the text is read too
_LANGUAGE = re.compile(rb"<html[^>]{0,300}? lang=[\"']?(\w\w)", re.IGNORECASE)


def pages_to_read(document: Document) -> list[DocumentPage]:
    """Home first, then by address, so that the order of the crawl changes nothing.

    Translations repeat the same tours, so only the home page's language is read, unless that is
    little more than a choice of languages.
    """
    home, *others = document.pages
    others = [x for x in others if x.html and document.kind_of(x) not in _WITHOUT_TOURS]
    others.sort(key=lambda x: (x.url.count("/"), x.url))
    pages = {page_key(home.url): home}
    for page in others:
        pages.setdefault(page_key(page.url), page)
    versions = defaultdict(list)
    for page in pages.values():
        mark = language_mark("/" + page.url.split("/", 3)[-1])[:2]
        versions[mark].append(page)
    own = next(iter(versions))

    def fullness(mark: str) -> int:
        size = sum(len(page.text) for page in versions[mark])
        return size * (_FULLER if mark == own else 2 if mark == language_of(home) else 1)

    fullest = max(versions, key=fullness)
    return [x for mark in dict.fromkeys((own, fullest)) for x in versions[mark]][:MOST_PAGES]


def language_of(page: DocumentPage) -> str:
    """As its HTML declares."""
    found = _LANGUAGE.search(page.html, 0, 2000)
    return found[1].decode().lower() if found else ""
