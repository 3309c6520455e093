"""A site's name: the one that its markup, titles, logo, footer and addresses agree on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from classifier.documents import Document, DocumentPage
from classifier.hosts import own_hosts
from classifier.prose import is_prose, shortened
from crawler.urls.normalize import host_of
from travelsite.core.text import fold_words, one_line, title_parts

LONGEST_NAME = 80
# The votes of each source. A name also gets a part of the votes for a longer or shorter form.
DECLARED, REPEATED_TITLE, HOME_TITLE, LOGO, COPYRIGHT, HEADING = 4.5, 2.5, 1.5, 1.2, 1.4, 0.4
SPELT_BY_ADDRESS = 2.0
OTHER_FORM = 0.6
USUAL_WORDS = 5  # a longer name is likelier to be a slogan

_MOST_PAGES = 40
_FOOTER = 1500  # characters
_BUSINESS = re.compile(r"Organization|Business|TravelAgency|WebSite")
_LOGOS = "[class*=logo i],[class*=brand i],[id*=logo i],[class*=site-title],img[src*=logo i]"
_GREETING = re.compile(
    r"^(?:welcome to|(?:seja )?bem[- ]vind[oa]s? (?:ao?|à)|bienvenid[oa]s? a|benvenut[io] (?:a|da)"
    r"|bienvenue (?:chez|sur)|(?:herzlich )?willkommen (?:bei|im|beim)|welkom bij"
    r"|добро пожаловать в) ",
    re.IGNORECASE,
)
_TRIMMINGS = re.compile(
    r"\b(?:logo(?:tipo|type)?(?: (?:de|of|von))?|логотип|home ?page|official (?:web)?site)\b"
    r"|^[^\w\"'«“(¡¿]+|[\s,.!:;|-]+$",
    re.IGNORECASE,
)
_OWNER = re.compile(
    r"(?:©|\(c\)|copyright\b)(?:[\s\d©,.·–—-]|copyright|by\b)*+(.{2,60}?)"
    r"(?=[.,] |\.?$| [|·•–—-] | \d{4}| all rights| todos | tous | alle | tutti | все )",
    re.IGNORECASE | re.MULTILINE,
)
_MAIL_DOMAIN = re.compile(r"@([a-z\d-]{4,40})\.[a-z]{2}")
_FILE_OR_ADDRESS = re.compile(r"\.(?:png|jpe?g|svg|webp|gif|html?|php)$|^https?:|^www\.|@|_", re.I)
_RUN_OF_WORDS = re.compile(r"[^\W\d_]+(?:[ &'’-]+[^\W\d_]+)*")
# A name of these words alone names nobody. Folded; model-written.
_EMPTY_WORDS = frozenset(
    """home homepage page index main welcome start startseite inicio accueil bienvenue bienvenido
    bienvenidos willkommen benvenuti hem hjem forside etusivu anasayfa beranda strona glowna главная
    страница ホーム トップ トップページ 首页 首頁 홈 untitled document title
    default my your our the a and
    site website web webpage blog app react vite vue next ts create lovable wordpress bootstrap html
    template theme landing store shop company business brand name logo icon image img header footer
    menu white dark light about us contact booking book now travel travels tour tours tourism trip
    trips agency operator adventure adventures holidays viajes turismo agencia de voyages reisen
    viaggi туры all rights reserved tripadvisor facebook instagram whatsapp visa mastercard
    paypal""".split()
)


def site_name(document: Document) -> str:
    """Its host name only if it gives none."""
    labels = _address_labels(document)
    votes: defaultdict[str, float] = defaultdict(float)
    spellings: dict[str, str] = {}
    for name, weight in _candidates(document, labels):
        votes[key := _letters(name)] += weight
        if spellings.setdefault(key, name).isupper():
            spellings[key] = name

    def merit(key: str) -> float:
        forms = sum(votes[other] for other in votes if other != key and _is_form(key, other))
        is_spelt = any(len(key) > 3 and key in label for label in labels)
        excess = max(0, len(spellings[key].split()) - USUAL_WORDS)
        total = votes[key] + min(OTHER_FORM * forms, votes[key]) + SPELT_BY_ADDRESS * is_spelt
        return total / (1 + excess / 2)

    name = spellings[max(votes, key=merit)] if votes else host_of(document.url)
    return shortened(name, LONGEST_NAME)


def _candidates(document: Document, labels: set[str]) -> Iterator[tuple[str, float]]:
    home, *others = document.pages[:_MOST_PAGES]
    for text in dict.fromkeys(_declared(home)):
        yield from ((name, DECLARED / n) for n, name in enumerate(_names_in(text), 1))
    yield from ((name, HOME_TITLE) for name in _names_in(home.title))
    repeats = Counter(name for page in others for name in _names_in(page.title))
    for name, count in repeats.most_common(3):
        if count > 1 or name in home.title:
            yield name, REPEATED_TITLE * count / len(others)
    yield from ((name, LOGO) for name in islice(_logo_names(home), 1))
    for owner in _OWNER.findall(home.text[-_FOOTER:])[-1:]:
        yield from ((name, COPYRIGHT) for name in _names_in(owner)[:1])
    for heading in home.headings[:1]:
        if _GREETING.match(heading):
            yield from ((name, LOGO) for name in _names_in(heading)[:1])
    yield from ((name, HEADING) for name in islice(_spelt_out(home.text, labels), 1))


def _declared(home: DocumentPage) -> Iterator[str]:
    for meta in home.tree.css('meta[property="og:site_name"],meta[name=application-name]')[:1]:
        yield meta.attrs.get("content") or ""
    named = (x.get("name") for x in home.structured if _BUSINESS.search(str(x["@type"])))
    yield from islice((name for name in named if isinstance(name, str)), 1)


def _logo_names(home: DocumentPage) -> Iterator[str]:
    """Only the first logos: later ones are partners'."""
    for node in home.tree.css(_LOGOS)[:3]:
        picture = node.css_first("img[alt]")
        for text in node.text(separator=" ")[:300], picture and picture.attrs.get("alt"):
            if len(one_line(text or "")) <= LONGEST_NAME:
                yield from _names_in(text or "")[:1]


def _spelt_out(text: str, labels: set[str]) -> Iterator[str]:
    """The words that an address joins: "Fjord Paddlers" for info@fjordpaddlers.example."""
    for run in _RUN_OF_WORDS.findall(text[:_FOOTER] + "\n" + text[-_FOOTER:]) if labels else ():
        words = run.split()
        for start in (n for n, word in enumerate(words) if word[0].isupper()):
            names = (" ".join(words[start : start + n]) for n in range(1, USUAL_WORDS))
            yield from (name for name in names if _letters(name) in labels and _is_name(name))


def _address_labels(document: Document) -> set[str]:
    """The telling parts of the site's host names and of its e-mail addresses' domains."""
    parts = [part for host in own_hosts(document) for part in host.split(".")[:-1]]
    parts += _MAIL_DOMAIN.findall(document.pages[0].text[-_FOOTER:])
    return {part.replace("-", "") for part in parts if len(part) > 3} - {"gmail", "github"}


def _names_in(title: str) -> list[str]:
    # A firm's name ends at a colon, though a tour's may hold one.
    pieces = (piece for part in title_parts(title[:300]) for piece in part.split(": "))
    names = (one_line(_TRIMMINGS.sub("", _GREETING.sub("", one_line(x)))) for x in pieces)
    return [name for name in dict.fromkeys(names) if _is_name(name)]


def _is_name(text: str) -> bool:
    words = [word for word in fold_words(text).split() if not word.isdigit()]
    is_empty = _EMPTY_WORDS.issuperset(words)
    return not is_empty and not _FILE_OR_ADDRESS.search(text) and is_prose(text)


def _letters(name: str) -> str:
    return "".join(word for word in fold_words(name).split() if word != "and")


def _is_form(a: str, b: str) -> bool:
    return min(len(a), len(b)) > 3 and (a in b or b in a)
