"""Which of a site's links to read next, so that a small page budget goes to what matters."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from crawler.languages import language_mark
from crawler.scope import Scope

MAX_CANDIDATES = 1000

TOUR_WORDS = re.compile(
    r"tour|trip|excursi|escursi|experien|expérien|esperien|activi|attivit|atividad|adventur|aventur"
    r"|safari|cruise|crucero|croisi|trek|hik[ei]|charter|expediti|itinerar|package|paquete|pacote"
    r"|circuit|voyage|viaje|viagg|viage|passeio|roteiro|randonn|balade|ausfl|reise|wander|führung"
    r"|destin|kayak|rafting|diving|sailing|guided|wycieczk"
    r"|тур|экскурс|екскурс|маршрут|ツアー|体験|プラン|コース|行程|旅游|旅遊|线路|투어"
)
_ABOUT_WORDS = re.compile(
    r"about|who-we|story|nosotros|quienes|propos|qui-sommes|uber-uns|ueber|über|chi.siamo|sobre"
    r"|quem.somos|pric|rates|tarif|precio|preis|prezz|preço|servic|offer|angebot|course|lesson"
    r"|о нас|цены|会社|料金|关于|關於"
)
_DULL_WORDS = re.compile(
    r"blog|news|noticia|actualit|/posts?/|article|/20\d\d/|/tags?/|/categor|/author|archive"
    r"|galer|galler|review|testimon|career|/jobs|/press|/page/\d"
)
_WORTHLESS_WORDS = re.compile(
    r"privac|terms|cookie|legal|impressum|datenschutz|/agb|conditions|polic|politi[cq]|disclaim"
    r"|log-?[io][nu]|sign-?(?:in|up)|register|account|/cart|basket|checkout|wishlist|/search"
    r"|calendar|kalender|\d{4}[-/]\d\d[-/]\d\d|/feed|/wp-|/cdn-cgi|/index\.\w+$|sitemap"
)
NOT_A_PAGE = re.compile(
    r"\.(?:pdf|jpe?g|png|gif|webp|avif|heic|svg|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|wmv|webm|mkv|ogg"
    r"|wav|zip|rar|7z|gz|tar|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|css|js|json|xml|rss|atom|ics|vcf"
    r"|gpx|km[lz]|exe|dmg|apk|woff2?|ttf|epub)$",
    re.IGNORECASE,
)
_CROWDING = 0.25  # what each page already taken from a folder costs its siblings
_TRANSLATION = 8.0


class _Candidate(NamedTuple):
    promise: float
    family: str  # its folder, or its path when it has a query
    language: str
    depth: int


class Frontier:
    def __init__(self, scope: Scope, home: str, language: str) -> None:
        self._scope = scope
        self._offered: set[str] = set()  # a shortcut past the links that every page repeats
        self._seen: set[str] = set()
        self._waiting: dict[str, _Candidate] = {}
        self._taken: Counter[str] = Counter()
        self._mark = language_mark(scope.target(home) or "")  # of the edition being read
        self._language = language
        self.mark_seen(home)

    def mark_seen(self, url: str) -> None:
        target = self._scope.target(url) or ""
        self._seen.add(target)
        self._waiting.pop(target, None)

    def add(self, links: Mapping[str, str], depth: int, bonus: float = 0) -> None:
        """Offer links with their anchor texts; those that are not pages of the site are dropped."""
        for url in [url for url in links if url not in self._offered]:
            if len(self._offered) < 5 * MAX_CANDIDATES:
                self._offered.add(url)
            target = self._scope.target(url)
            if target is None or target in self._seen:
                continue
            path, _, query = target.partition("?")
            if NOT_A_PAGE.search(path):
                continue
            self._seen.add(target)
            words = unquote(target[len(self._scope.folder) :]).lower()
            promise = bonus + _promise(words, links[url].lower()) - 0.5 * depth
            promise -= 1.5 * (query.count("&") + 1) if query else 0
            family = path if query else path.rstrip("/").rpartition("/")[0]
            self._waiting[target] = _Candidate(promise, family, language_mark(words), depth)
        if len(self._waiting) > MAX_CANDIDATES:
            best = sorted(self._waiting, key=self._worth, reverse=True)[:MAX_CANDIDATES]
            self._waiting = {target: self._waiting[target] for target in best}

    def pop(self) -> tuple[str, int] | None:
        """The most promising address and its depth. Among equals, the one that was linked first."""
        if not self._waiting:
            return None
        target = max(self._waiting, key=self._worth)
        candidate = self._waiting.pop(target)
        if candidate.family != self._scope.folder:
            self._taken[candidate.family] += 1
        self._mark = self._mark or candidate.language
        return self._scope.origin + target, candidate.depth

    def _worth(self, target: str) -> float:
        promise, family, mark, _ = self._waiting[target]
        if mark and (mark != self._mark if self._mark else mark[:2] != self._language):
            promise -= _TRANSLATION
        return promise - _CROWDING * self._taken.get(family, 0)


def _promise(address: str, anchor: str) -> float:
    if _WORTHLESS_WORDS.search(address):
        return -10
    words = f"{address} {anchor}"
    if _DULL_WORDS.search(address):
        return -2.5 if TOUR_WORDS.search(words) else -3
    if _ABOUT_WORDS.search(words):
        return 2.5
    return 3 if TOUR_WORDS.search(words) else 0
