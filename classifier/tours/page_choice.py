"""Which of a site's pages are worth reading for tours."""

import re
from urllib.parse import unquote

from classifier.documents import DocumentPage
from classifier.tours.sightings import page_key
from classifier.tours.words import kinds_in

MAX_PAGES = 200
_LANGUAGES = "ar|cn|cs|da|de|en|es|fi|fr|he|it|ja|jp|ko|nb|nl|no|pl|pt|ru|sv|tr|tw|zh"
_LANGUAGE_MARK = re.compile(
    rf"/({_LANGUAGES})(?:[-_][a-z]{{2,4}})?(?:/|$)|[-_.]({_LANGUAGES})$|[?&]lang=({_LANGUAGES})"
)
_ABOUT_TOURS = frozenset({"tour", "tours", "days", "price_label"})


def worth_reading(pages: list[DocumentPage]) -> tuple[list[DocumentPage], list[DocumentPage]]:
    """The pages that may be about tours, home first; and the contact, rental and like pages."""
    pages = [page for page in pages[:MAX_PAGES] if page.html]
    likely = pages[:1]
    unlikely: list[DocumentPage] = []
    for page in pages[1:]:
        kinds = _page_kinds(path_steps(page, pages[0]))
        if "skipped_page" not in kinds:
            (unlikely if "other_page" in kinds else likely).append(page)
    return likely, unlikely


def by_language(pages: list[DocumentPage]) -> list[list[DocumentPage]]:
    """The site's translations apart, by their addresses; the home page's language first."""
    versions: dict[str, list[DocumentPage]] = {}
    for page in pages:
        mark = _LANGUAGE_MARK.search("/" + page_key(page.url).lower())
        language = next(filter(None, mark.groups())) if mark else ""
        versions.setdefault(language, []).append(page)
    root = pages[0].tree.root if pages else None
    home_language = (root.attrs.get("lang") or "")[:2].lower() if root else ""
    if "" in versions and home_language and home_language in versions:
        versions[""] += versions.pop(home_language)
    return list(versions.values())


def path_steps(page: DocumentPage, home: DocumentPage) -> list[str]:
    """The steps from the home page's folder to a page."""
    folder = home.url.rpartition("/")[0] + "/"
    inside = page.url.startswith(folder)
    path = page.url.removeprefix(folder) if inside else page.url.split("/", 3)[-1]
    return [step[:120] for step in unquote(path.partition("?")[0]).split("/")[:8] if step]


def _page_kinds(steps: list[str]) -> frozenset[str]:
    """The kinds of word in an address, where it does not speak of tours."""
    is_dated = len(steps) > 2 and len(steps[0]) == 4 and steps[0].isdigit()
    if is_dated or any(step.lower().startswith("blog") for step in steps):
        return frozenset({"skipped_page"})
    return frozenset().union(*[x for x in map(kinds_in, steps) if x.isdisjoint(_ABOUT_TOURS)])
