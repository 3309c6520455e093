"""A site's name, summary and language, from its own pages."""

import re
from collections import Counter
from dataclasses import dataclass

from classifier.documents import Document, DocumentPage
from crawler.urls.normalize import host_of
from travelsite.core.text import one_line, title_parts

_GREETING = re.compile(
    r"^(?:welcome to|bienvenid[oa]s? a|bienvenue (?:chez|sur)|willkommen bei) ", re.I
)
_NO_NAME = re.compile(
    r"home|home ?page|index|welcome|inicio|início|accueil|start(?:seite)?|untitled|document"
    r"|главная|ホーム|トップ|首页|首頁",
    re.IGNORECASE,
)
_BUSINESS = re.compile(r"Organization|Business|TravelAgency|WebSite")
_LONGEST_NAME = 80
_SUMMARY = range(60, 320)
_LANGUAGE_SAMPLE = 600
_ONLY_ENGLISH = frozenset("the and with you our your from that this".split())
_ENGLISH_SHARE = 0.08


@dataclass
class Profile:
    name: str
    summary: str
    language: str  # ISO 639-1


def profile_of(document: Document) -> Profile:
    return Profile(_name(document), _summary(document.pages[0]), _language(document))


def _name(document: Document) -> str:
    home = document.pages[0]
    meta = home.tree.css_first('meta[property="og:site_name"]')
    declared = [meta.attrs.get("content") if meta else None]
    declared += [x.get("name") for x in home.structured if _BUSINESS.search(str(x["@type"]))]
    parts = [part for text in declared if isinstance(text, str) for part in _name_parts(text)[:1]]
    # The part of a title that the other pages repeat, or that the domain spells, is the name.
    repeats = Counter(part for page in document.pages for part in set(_name_parts(page.title)))
    domain = re.sub(r"\W", "", host_of(document.url))

    def likelihood(part: str) -> tuple[bool, int]:
        letters = re.sub(r"\W", "", part.lower())
        return len(letters) > 4 and letters in domain, repeats[part]

    parts += sorted(_name_parts(home.title), key=likelihood, reverse=True)
    return _shortened(parts[0], _LONGEST_NAME) if parts else host_of(document.url)[:_LONGEST_NAME]


def _name_parts(title: str) -> list[str]:
    # A firm's name ends at a colon, though a tour's may hold one.
    pieces = (piece for part in title_parts(title[:300]) for piece in part.split(": "))
    parts = (_GREETING.sub("", one_line(piece)) for piece in pieces)
    return [part for part in parts if part and not _NO_NAME.fullmatch(part)]


def _summary(home: DocumentPage) -> str:
    paragraphs = (line for line in home.text.split("\n") if len(line) >= _SUMMARY.start)
    described = home.description if len(home.description) >= _SUMMARY.start // 2 else ""
    return _shortened(described or next(paragraphs, home.description), _SUMMARY.stop)


def _shortened(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    cut = text[: length - 1]
    return (cut.rpartition(" ")[0] if " " in cut[length // 2 :] else cut).rstrip(" ,;:") + "…"


def _language(document: Document) -> str:
    """From the text, since templates leave lang="en" on pages in any language."""
    lines = [line for page in document.pages[:3] for line in page.text.split("\n")[:200]]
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
