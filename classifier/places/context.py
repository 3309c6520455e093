"""Hints at where a site is that are not names in its text: domain, telephone, currency, map."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from classifier.documents import Document, DocumentPage
from classifier.hosts import own_hosts
from classifier.places import knowledge
from classifier.places.excerpt import is_placeholder
from classifier.places.gazetteer import Gazetteer
from classifier.places.meanings import Meanings
from classifier.places.rows import COUNTRY, REGION
from classifier.tags import Evidence, PlaceTag

# Each is the base-10 logarithm of a factor on the odds of every place in the country.
DOMAIN = 0.7
TELEPHONE = 0.7
CURRENCY = 0.5
EUROS = 1.0  # quoted everywhere, but in these languages they tell Iberia from Latin America
_EURO_HOMES = {"es": [b"ES"], "pt": [b"PT"]}
LANGUAGE = 0.5  # also makes up for a name being a common word in its own language
ABROAD = -1.2  # for a place outside the home countries that is obscure, or has a namesake in them
FAMOUS, KNOWN_AT_HOME = 3.0, 2.0  # fame

_PAGES_WITH_MAPS = 2
_SEARCHED_CHARACTERS = 5000
_MOST_CONTACTS = 5
_CONTACT_LINKS = 'a[href^="tel:"],a[href*="wa.me/"],a[href^="mailto:"]'
_DIALLING_LINK = re.compile(r"(?:tel:(?:\+|00)|wa\.me/\+?)(\d{1,4})")
# (706) 555-0142. It begins at the hyphen, since a search for a fixed character is fast.
_NORTH_AMERICAN_NUMBER = re.compile(
    r"-(?:(?<=\([2-9]\d\d\) \d{3}-)|(?<=\b[2-9]\d\d-\d{3}-))\d{4}\b"
)
_DIALLED = re.compile(r"\+ ?\(?(\d[\d ()-]{8,12})")
_CURRENCY_CODE = re.compile(r"[A-Z]{3}(?:(?= ?\d)|(?<=\d[A-Z]{3})|(?<=\d [A-Z]{3}))")
_DEGREES = r"-?\d{1,3}\.\d{2,20}"
_MAP_POSITIONS = (
    re.compile(rf"!2d(?P<lon>{_DEGREES})!3d(?P<lat>{_DEGREES})"),
    re.compile(
        rf"(?:@|\b(?:q|ll|center|marker|query)=)(?P<lat>{_DEGREES})(?:,|%2C)(?P<lon>{_DEGREES})"
    ),
)
_CONTACT_PAGE = re.compile("conta[ct]|kontakt")


@dataclass(slots=True)
class Hints:
    cues: Counter[bytes]  # by country code
    home: dict[bytes, Evidence]  # the countries of the site's telephone numbers and domains

    def is_home(self, tag: PlaceTag) -> bool:
        return (tag.country or "").encode() in self.home

    def weigh(self, meanings: Meanings) -> None:
        """Change the odds of each meaning by its country."""
        if not self.cues:
            return
        places, owners = meanings.places, meanings.owners
        cues, at_home = np.zeros(len(owners)), np.zeros(len(owners), bool)
        codes = places["country"].view("u2")
        for country, cue in self.cues.items():
            there = codes == int.from_bytes(country, sys.byteorder)
            cues[there] = cue
            at_home[there] = country in self.home
        if self.home:  # tours abroad go to famous places, whose names mean nothing at home
            known = places["fame"] > FAMOUS
            has_namesake = (
                np.bincount(owners, at_home & (places["fame"] > KNOWN_AT_HOME))[owners] > 0
            )
            has_state = np.bincount(owners, at_home & (places["level"] == REGION))[owners] > 0
            doubted = np.where(places["level"] == COUNTRY, has_state, ~known | has_namesake)
            cues += ABROAD * (~at_home & doubted)
        meanings.odds *= 10**cues


class CountryHints:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._known = known = knowledge.settings("cues")["context"]
        self._domains = _countries_by(gazetteer, "domains", known["worldwide_domains"])
        self._currencies = _countries_by(gazetteer, "currencies", known["worldwide_currencies"])
        self._languages = _countries_by(gazetteer, "languages", ["en"])
        self._phones = _countries_by(gazetteer, "phones", [])

    def of(self, document: Document, text: str, language: str) -> Hints:
        page = document.pages[0]
        links = _contact_links(page)
        dialled = {
            country: Evidence(f"Telephone number with the code +{code}", page.url)
            for code in self._dialling_codes(text + page.text[-_SEARCHED_CHARACTERS:], links)
            for country in self._phones[code]
        }
        registered = {
            country: Evidence(f"Address under the domain {ending}", page.url)
            for ending in _domain_endings(document, links)
            for country in self._domains.get(ending, ())
        }
        opening = text[:_SEARCHED_CHARACTERS]
        currencies = set(_CURRENCY_CODE.findall(opening))
        currencies |= {code for sign, code in self._known["signs"].items() if sign in opening}
        spoken = self._known["languages"].get(language, [language])
        in_euros = _EURO_HOMES.get(language, []) if "€" in opening else []
        cues: Counter[bytes] = Counter()
        for cue, countries in (
            (TELEPHONE, dialled),
            (DOMAIN, registered),
            (CURRENCY, [one for code in currencies for one in self._currencies.get(code, ())]),
            (EUROS, in_euros),
            (LANGUAGE, [one for code in spoken for one in self._languages.get(code, ())]),
        ):
            cues.update(dict.fromkeys(countries, cue))
        return Hints(cues, registered | dialled)

    def _dialling_codes(self, text: str, links: list[str]) -> Iterator[str]:
        """The longest code of each number: +1 876 is Jamaica, and not the United States."""
        for number in _phone_numbers(text, links):
            codes = (number[:size] for size in (4, 3, 2, 1))
            yield from islice(filter(self._phones.__contains__, codes), 1)


def _countries_by(gazetteer: Gazetteer, fact: str, ignored: list[str]) -> dict[str, list[bytes]]:
    countries: dict[str, list[bytes]] = {}
    codes, values = (gazetteer.arrays[f"country_{name}"].tolist() for name in ("codes", fact))
    for code, value in zip(codes, values, strict=True):
        if value not in ignored:
            countries.setdefault(value, []).append(code)
    return countries


def _contact_links(page: DocumentPage) -> list[str]:
    nodes = page.tree.css(_CONTACT_LINKS)[:_MOST_CONTACTS] if page.html else []
    return [(node.attrs.get("href") or "")[:100] for node in nodes]


def _phone_numbers(text: str, links: list[str]) -> list[str]:
    """The digits of each, from the country's code on."""
    written = [x for x in _DIALLED.findall(text)[:_MOST_CONTACTS] if not is_placeholder(x)]
    numbers = written + _DIALLING_LINK.findall(" ".join(links))
    if not numbers and (local := _NORTH_AMERICAN_NUMBER.search(text)):
        return ["1" + re.sub(r"\D", "", text[max(local.start() - 9, 0) : local.start()])[-6:]]
    return [re.sub(r"\D", "", number) for number in numbers]


def _domain_endings(document: Document, links: list[str]) -> list[str]:
    hosts = own_hosts(document) + [link.partition("@")[2].partition("?")[0] for link in links]
    return [host[-3:].lower() for host in hosts if host[-3:-2] == "."]


def map_position(document: Document) -> tuple[float, float, str] | None:
    """The first position in the site's schema.org data or maps, and the page that gives it."""
    contact_pages = [page for page in document.pages[1:50] if _CONTACT_PAGE.search(page.url)]
    for page in (document.pages[:1] + contact_pages)[:_PAGES_WITH_MAPS]:
        for lat_text, lon_text in _positions(page) if page.html else ():
            try:
                lat, lon = float(str(lat_text)), float(str(lon_text))
            except ValueError:
                continue
            if abs(lat) <= 90 and abs(lon) <= 180 and (lat, lon) != (0, 0):
                return lat, lon, page.url
    return None


def _positions(page: DocumentPage) -> Iterator[tuple[object, object]]:
    for thing in page.structured:
        if "latitude" in thing:
            yield thing["latitude"], thing.get("longitude")
    frames = [node.attrs.get("src") or "" for node in page.tree.tags("iframe")]
    for address in frames + page.links:
        for pattern in _MAP_POSITIONS if "map" in address and not is_placeholder(address) else ():
            if found := pattern.search(address[:2000]):
                yield found["lat"], found["lon"]
