"""Hints at where a site is that are not names in its text: domain, telephone, currency, map."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.documents import Document, DocumentPage
from classifier.places import knowledge
from classifier.places.gazetteer import Gazetteer

# Each is the base-10 logarithm of a factor on the odds of every place in the country.
DOMAIN = 0.7
TELEPHONE = 0.7
CURRENCY = 0.5
LANGUAGE = 0.5  # also makes up for a name being a common word in its own language

_PAGES_WITH_MAPS = 2
_SEARCHED_CHARACTERS = 5000
_DOMAIN_ENDING = re.compile(r"https?://[^/]*(\.[a-z]{2})(?::\d+)?(?:/|$)")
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


class CountryHints:
    def __init__(self, gazetteer: Gazetteer) -> None:
        arrays = gazetteer.arrays
        self._codes = arrays["country_codes"].view("u2")
        self._domains, self._phones = arrays["country_domains"], arrays["country_phones"]
        self._currencies = arrays["country_currencies"]
        self._languages = arrays["country_languages"]
        self._known = knowledge.settings("cues")["context"]
        self._signs = self._known["signs"]

    def cues(
        self, document: Document, text: str, language: str, countries: NDArray[Any]
    ) -> NDArray[Any]:
        """The cue for each of `countries`."""
        cues = np.zeros(len(self._codes))
        home = document.pages[0]
        if domains := _domain_endings(document) - set(self._known["worldwide_domains"]):
            cues += DOMAIN * np.isin(self._domains, list(domains))
        if language != "en":
            spoken = self._known["languages"].get(language, [language])
            cues += LANGUAGE * np.isin(self._languages, spoken)
        if numbers := _DIALLED.findall(text + home.text[-_SEARCHED_CHARACTERS:])[:5]:
            digits = [re.sub(r"\D", "", number) for number in numbers]
            cues += TELEPHONE * np.isin(self._phones, [d[:n] for d in digits for n in (1, 2, 3, 4)])
        opening = text[:_SEARCHED_CHARACTERS]
        currencies = set(_CURRENCY_CODE.findall(opening))
        currencies |= {code for sign, code in self._signs.items() if sign in opening}
        if currencies := currencies - set(self._known["worldwide_currencies"]):
            cues += CURRENCY * np.isin(self._currencies, list(currencies))
        by_code = np.zeros(1 << 16, np.float32)
        by_code[self._codes] = cues
        return by_code.take(countries.view("u2"))


def _domain_endings(document: Document) -> set[str]:
    """A site on a shared host may still give its own domain as its canonical address."""
    home, addresses = document.pages[0], [document.url]
    if home.html and (head := home.tree.head):
        nodes = head.css('link[rel=canonical],meta[property="og:url"]')
        addresses += [node.attrs.get("href") or node.attrs.get("content") or "" for node in nodes]
    return {found[1] for address in addresses if (found := _DOMAIN_ENDING.match(address[:300]))}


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
        for pattern in _MAP_POSITIONS if "map" in address else ():
            if found := pattern.search(address[:2000]):
                yield found["lat"], found["lon"]
