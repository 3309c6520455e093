"""A site's name, summary and language, from its own pages."""

from collections.abc import Iterator
from dataclasses import dataclass

from classifier.documents import Document
from classifier.prose import is_prose, shortened
from classifier.site_name import site_name
from crawler.urls.page_kind import PageKind

_SUMMARY = range(60, 320)
_MOST_LINES = 200
_SENTENCE_MARKS = ".!?。！？…"
_LANGUAGE_SAMPLE = 600
_ONLY_ENGLISH = frozenset("the and with you our your from that this".split())
_ENGLISH_SHARE = 0.08


@dataclass
class Profile:
    name: str
    summary: str
    language: str  # ISO 639-1


def profile_of(document: Document) -> Profile:
    summary = next(filter(is_prose, _summaries(document)), "")
    return Profile(site_name(document), shortened(summary, _SUMMARY.stop), _language(document))


def _summaries(document: Document) -> Iterator[str]:
    """The best first: the home page's description, then its paragraphs, then the about page's."""
    home = document.pages[0]
    if len(home.description) >= _SUMMARY.start // 2:
        yield home.description
    about = (page for page in document.pages[1:] if document.kind_of(page) is PageKind.ABOUT)
    for page in filter(None, (home, next(about, None))):
        yield from filter(_is_paragraph, page.text.split("\n")[:_MOST_LINES])
    yield home.description


def _is_paragraph(line: str) -> bool:
    """A menu or an address may be as long, but ends no sentence and is full of capitals."""
    words = line.split()
    is_running = sum(word[0].islower() for word in words) > 0.6 * len(words)
    has_end = line.rstrip("\"'”’)").endswith(tuple(_SENTENCE_MARKS))
    return len(line.encode(errors="replace")) >= _SUMMARY.start and (is_running or has_end)


def _language(document: Document) -> str:
    """From the text, since templates leave lang="en" on pages in any language."""
    lines = [line for page in document.pages[:3] for line in page.text.split("\n")[:_MOST_LINES]]
    sample = " ".join(sorted(lines, key=len, reverse=True)[:8])[:_LANGUAGE_SAMPLE]
    found = _identify(sample) if len(sample) >= _SUMMARY.start else ""
    if found in ("", "la", "zxx"):  # too little text, or a template's lorem ipsum
        root = document.pages[0].tree.root
        declared = ((root and root.attrs.get("lang")) or "")[:2].lower()
        return declared if declared.isascii() and declared.isalpha() else ""
    return found


def _identify(sample: str) -> str:
    """Plain English needs no model, which is slow to load and to ask."""
    words = sample.lower().split()
    # Scripts without spaces have few words, so the share is of the usual number.
    if sum(word in _ONLY_ENGLISH for word in words) >= _ENGLISH_SHARE * len(sample) / 6:
        return "en"
    import py3langid

    return str(py3langid.classify(sample)[0])[:3]
