"""What a site says without words: addresses, widgets, affiliate links and schema.org types."""

import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

import ahocorasick

from classifier.documents import Document
from classifier.hosts import own_hosts
from classifier.tags import Evidence
from classifier.topics.knowledge import OFFER, OPERATOR, TOUR_TALK
from classifier.topics.types import KNOWLEDGE
from crawler.urls.page_kind import PageKind

MAX_LINKS = 300  # of one page
MAX_AFFILIATE_LINKS = 6
USUAL_OUTWARD_HOSTS = 15  # social networks, review sites and a few partners
OUTWARD_HOST_WEIGHT, MOST_OUTWARD_WEIGHT = 0.15, 5.0
SCHEMA_WEIGHT = 4.0
TELEPHONE_WEIGHT = 1.5
DOMAIN_WEIGHT = 2.0
TOUR_PAGE_WEIGHT, MOST_TOUR_PAGES = 0.4, 6
# For each group of addresses: the topic, the weight, and the words of its evidence.
_ADDRESS_MEANINGS = {
    "booking": (OPERATOR, 6.0, "Takes tour bookings through"),
    "affiliate": ("blog", 1.0, "Carries an affiliate link or advertisement:"),
    "lodging": ("lodging", 5.0, "Takes room bookings through"),
    "restaurant": ("restaurant", 4.0, "Takes table bookings or orders through"),
}


class Signal(NamedTuple):
    role: str
    weight: float
    evidence: Evidence


def signals_of(document: Document) -> list[Signal]:
    return [*_schema_signals(document), *_address_signals(document), *_business_signals(document)]


def _business_signals(document: Document) -> Iterator[Signal]:
    home = document.pages[0]
    if home.tree.css_first('a[href^="tel:"],a[href*="wa.me/"],a[href*="api.whatsapp.com"]'):
        yield Signal(OFFER, TELEPHONE_WEIGHT, Evidence("Invites calls from customers", home.url))
    for host in own_hosts(document):
        if any(word in host for word in _table("domains")["tour"]):
            yield Signal(TOUR_TALK, DOMAIN_WEIGHT, Evidence(f"Goes by the name {host}", home.url))
            break
    tour_pages = (page for page in document.pages if document.kind_of(page) is PageKind.TOUR)
    for page in islice(tour_pages, MOST_TOUR_PAGES):
        yield Signal(TOUR_TALK, TOUR_PAGE_WEIGHT, Evidence(page.title[:200] or page.url, page.url))


def _schema_signals(document: Document) -> Iterator[Signal]:
    home = document.pages[0]
    declared = set()
    for thing in home.structured:
        names = thing["@type"] if isinstance(thing["@type"], list) else [thing["@type"]]
        declared |= {name.rpartition("/")[2] for name in names if isinstance(name, str)}
    for role, marks in _table("schema").items():
        if found := declared & marks:
            sentence = f"Describes itself with the schema.org type {min(found)}"
            yield Signal(role, SCHEMA_WEIGHT, Evidence(sentence, home.url))


def _address_signals(document: Document) -> Iterator[Signal]:
    home = document.pages[0]
    embeds = (node.attrs.get("src") or "" for node in home.tree.css("script[src],iframe[src]"))
    own = "/".join(home.url.split("/")[:3]) + "/"
    pages: dict[str, str] = {}  # address -> the page that has it
    for page in reversed(document.pages):
        outward = [link for link in page.links[:MAX_LINKS] if not link.startswith(own)]
        pages |= dict.fromkeys(outward, page.url)
    room = dict.fromkeys(_ADDRESS_MEANINGS, 1) | {"affiliate": MAX_AFFILIATE_LINKS}
    hosts = {address.partition("//")[2].partition("/")[0] for address in pages}
    if len(hosts) > USUAL_OUTWARD_HOSTS:
        weight = min(MOST_OUTWARD_WEIGHT, OUTWARD_HOST_WEIGHT * (len(hosts) - USUAL_OUTWARD_HOSTS))
        yield Signal("directory", weight, Evidence(f"Links to {len(hosts)} other sites", home.url))
    for address, page_url in (pages | dict.fromkeys(embeds, home.url)).items():
        for _, group in _address_finder().iter(address.lower()):
            if room[group]:
                room[group] -= 1
                role, weight, words = _ADDRESS_MEANINGS[group]
                yield Signal(role, weight, Evidence(f"{words} {address[:100]}", page_url))
            break


@cache
def signal_table(name: str) -> dict[str, str]:
    table: dict[str, str] = tomllib.loads((KNOWLEDGE / "signals.toml").read_text("utf-8"))[name]
    return table


@cache
def _table(name: str) -> dict[str, set[str]]:
    return {key: set(words.split()) for key, words in signal_table(name).items()}


@cache
def _address_finder() -> ahocorasick.Automaton:
    automaton = ahocorasick.Automaton()
    for group, marks in _table("addresses").items():
        for mark in marks:
            automaton.add_word(mark, group)
    automaton.make_automaton()
    return automaton
