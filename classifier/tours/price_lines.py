"""Tours in running text: a name with its price on the same line, or a few lines below."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from classifier.tours.durations import find_duration
from classifier.tours.headings import STYLED, Ancestors, Heading
from classifier.tours.money import Mention, Price
from classifier.tours.names import Name, is_fare, read_name
from classifier.tours.plain_names import label_in
from classifier.tours.price_lists import tours_among
from classifier.tours.prices import choose_price
from classifier.tours.reading import Reading
from classifier.tours.sightings import Sighting, Source, first_prose
from classifier.tours.words import width

_LINES_BACK = 7
_NEAR = 3  # lines from a bare name to its price
_MAX_WORDS = 10  # more is a sentence
_MAX_BACK = 1500  # characters
_UNIT = 16  # characters after an amount, enough for "per person"
_PROSE = 45  # characters on a line that describes something
_LEAD_IN = re.compile(r"(.{4,80}?)(?:[:：]| [-–—]) (?=\D{25})")
_NAME_AFTER = re.compile(r"[^\n]{0,16}?(?: [-–—]|:) ")
_FARES = frozenset({"price_each", "price_label", "price_from"})
_PARTS = frozenset({"facts", "part", "aside"})


class _Entry(NamedTuple):
    name: Name
    lines: list[str]  # after the name, down to the price


def line_tours(
    reading: Reading, explained: set[int], known: set[Price | None], on_tour_page: bool
) -> Iterator[Sighting]:
    """Look above each price that is not `known`, nor in an element that cards have `explained`."""
    loose = _loose_prices(reading, explained, known)
    if not loose:
        return
    lists: dict[Heading | None, list[Sighting]] = defaultdict(list)
    for (name, lines), price in _entries(reading, loose):
        lists[reading.outline.section_of(loose[price])].append(
            Sighting(
                Source.ROW,
                name,
                reading.page.url,
                summary=first_prose(lines, name),
                price=price,
                minutes=name.minutes or find_duration(lines),
            )
        )
    for heading, entries in lists.items():
        prices = {entry.price for entry in entries}
        mentions = [x for x in reading.money.mentions if x.price in prices]
        units = " ".join(reading.page.text[x.end : x.end + _UNIT] for x in mentions)
        yield from tours_among(entries, heading, units, on_tour_page)


def _loose_prices(
    reading: Reading, explained: set[int], known: set[Price | None]
) -> dict[Price, Ancestors]:
    loose: dict[Price, Ancestors] = {}
    if all(mention.price in known for mention in reading.money.mentions):
        return loose
    for ancestors in reading.price_tags:
        if explained.isdisjoint(ancestors) and not reading.outline.is_aside(ancestors):
            node = next(iter(ancestors.values()))
            mentions = reading.money.find(node.text(deep=False, separator=" ")[:_MAX_BACK])
            if not mentions and node.parent:  # the sign has an element of its own
                mentions = reading.money.find(node.parent.text(separator=" ")[:100])
            loose |= {x.price: ancestors for x in mentions if x.price not in known}
    return loose


def _entries(reading: Reading, loose: dict[Price, Ancestors]) -> Iterator[tuple[_Entry, Price]]:
    text = reading.page.text
    titles = {heading.name.text for heading in reading.outline.headings if heading.rank < STYLED}
    floor = 0  # a name serves one price
    for mentions, end in _fares(reading):
        if any(mention.price in loose for mention in mentions):
            first = mentions[0]
            opens_line = text[first.start - 1 : first.start] in "\n"
            stop = end if opens_line and _NAME_AFTER.match(text, first.end) else first.end
            lines = text[max(floor, stop - _MAX_BACK) : stop].split("\n")[-_LINES_BACK:]
            price = choose_price(text, mentions)
            if price and price in loose and (entry := _entry(lines, titles, reading)):
                yield entry, price
        floor = end + 1


def _fares(reading: Reading) -> Iterator[tuple[list[Mention], int]]:
    """The amounts that stand together, and where they end: with the line, or at the next name."""
    text, group = reading.page.text, []
    for mention, following in zip_longest(reading.money.mentions, reading.money.mentions[1:]):
        group.append(mention)
        end = text.find("\n", mention.end) % (len(text) + 1)
        if following and following.start < end:
            between = text[mention.end : following.start]
            if len(between) > _PROSE or not read_name(between).says_tour:
                continue
            end = mention.end
        yield group, end
        group = []


def _entry(lines: list[str], titles: set[str], reading: Reading) -> _Entry | None:
    """The nearest name that opens a description or says "tour"; or else the line above."""
    bare = None
    for n in reversed(range(len(lines))):
        line, below = lines[n].removesuffix(":"), lines[n + 1 :]
        lead = _LEAD_IN.match(line)
        lead = None if lead and is_fare(read_name(lead[1])) else lead
        name = label_in(lead[1] if lead else line, reading.money)
        if name and name.key.count(" ") < _MAX_WORDS and (name.says_tour or not _is_part(name)):
            rest = [line[lead.end() :], *below] if lead else below
            is_described = bool(lead) or (bool(below) and width(below[0]) >= _PROSE)
            is_near = len(below) <= _NEAR
            if line in titles:
                return _Entry(name, rest) if name.strength >= 2 and is_near else bare
            if is_described or (is_near and (name.says_tour or "tours" in name.kinds)):
                return _Entry(name, rest)
            if len(below) <= 1 and not (bare and not bare.name.is_only_duration):
                bare = _Entry(name, rest or [line])
        elif line in titles:
            break
    return bare


def _is_part(name: Name) -> bool:
    is_part = not name.kinds.isdisjoint(_PARTS) and not (" " in name.key and name.text.istitle())
    return is_part or not name.kinds.isdisjoint(_FARES)
