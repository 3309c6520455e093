"""Which of a site's pages are worth reading for tours."""

from urllib.parse import unquote

from classifier.documents import DocumentPage
from crawler.urls.language import language_mark
from crawler.urls.normalize import path_within
from crawler.urls.page_kind import PageKind, page_kind

MAX_PAGES = 200
WITHOUT_TOURS = {PageKind.ARTICLE, PageKind.OPINIONS, PageKind.SMALL_PRINT}
BESIDE_TOURS = {PageKind.ABOUT, PageKind.SIDE}


def worth_reading(pages: list[DocumentPage]) -> tuple[list[DocumentPage], list[DocumentPage]]:
    """The pages that may be about tours, home first; and the contact, rental and like pages."""
    pages = [page for page in pages[:MAX_PAGES] if page.html]
    likely = pages[:1]
    unlikely: list[DocumentPage] = []
    for page in pages[1:]:
        kind = page_kind(path_within(pages[0].url, page.url))
        if kind not in WITHOUT_TOURS:
            (unlikely if kind in BESIDE_TOURS else likely).append(page)
    return likely, unlikely


def by_language(pages: list[DocumentPage]) -> list[list[DocumentPage]]:
    """The site's translations apart, by their addresses; the home page's language first."""
    versions: dict[str, list[DocumentPage]] = {}
    for page in pages:
        language = language_mark("/" + page.url.split("/", 3)[-1]).replace("_", "-").split("-")[0]
        versions.setdefault(language, []).append(page)
    root = pages[0].tree.root if pages else None
    home_language = (root.attrs.get("lang") or "")[:2].lower() if root else ""
    if "" in versions and home_language and home_language in versions:
        versions[""] += versions.pop(home_language)
    return list(versions.values())


def path_steps(page: DocumentPage, home: DocumentPage) -> list[str]:
    """The steps from the home page's folder to a page."""
    path = path_within(home.url, page.url)
    return [step[:120] for step in unquote(path.partition("?")[0]).split("/")[:8] if step]
