"""Tours in running text: a name with its price on the same line, or a few lines below."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from classifier.tours.boxes import label_in
from classifier.tours.durations import find_duration
from classifier.tours.headings import STYLED, Ancestors, Heading
from classifier.tours.money import Mention, Price
from classifier.tours.names import Name
from classifier.tours.prices import choose_price
from classifier.tours.reading import Reading
from classifier.tours.sightings import Sighting, Source, first_prose

_LINES_BACK = 7
_NEAR = 3  # lines from a bare name to its price
_MAX_WORDS = 10  # more is a sentence
_MAX_BACK = 1500  # characters
_PROSE = 45  # characters on a line that describes something
_LEAD_IN = re.compile(r"(.{4,80}?)(?:[:：]| [-–—]) (?=\D{25})")
_FARES = frozenset({"price_each", "price_label", "price_from"})
_PARTS = frozenset({"facts", "part", "aside"})


class _Entry(NamedTuple):
    name: Name
    lines: list[str]  # after the name, down to the price
    is_described: bool


def line_tours(
    reading: Reading, explained: set[int], known: set[Price | None], on_tour_page: bool
) -> Iterator[Sighting]:
    """Look above each price that is not `known`, nor in an element that cards have `explained`."""
    loose = _loose_prices(reading, explained, known)
    if not loose:
        return
    lists: dict[Heading | None, list[tuple[_Entry, Price]]] = defaultdict(list)
    for entry, price in _entries(reading, loose):
        lists[reading.outline.section_of(loose[price])].append((entry, price))
    for heading, entries in lists.items():
        is_list = not on_tour_page and _is_list_of_tours([x for x, _ in entries], heading)
        for (name, lines, _), price in entries:
            if is_list or (name.is_fit and (name.strength >= 2 or "tours" in name.kinds)):
                yield Sighting(
                    Source.ROW,
                    name,
                    reading.page.url,
                    summary=first_prose(lines, name),
                    price=price,
                    minutes=name.minutes or find_duration(lines),
                )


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
    by_line: dict[int, list[Mention]] = defaultdict(list)
    for mention in reading.money.mentions:
        by_line[text.find("\n", mention.end) % (len(text) + 1)].append(mention)
    floor = 0  # a name serves one price
    for end, mentions in by_line.items():
        if any(mention.price in loose for mention in mentions):
            # What follows a price on its line may be the next cell of a table.
            stop = end if text.startswith((" –", " -", ":"), mentions[0].end) else mentions[0].end
            lines = text[max(floor, stop - _MAX_BACK) : stop].split("\n")[-_LINES_BACK:]
            price = choose_price(text, mentions)
            if price and price in loose and (entry := _entry(lines, titles, reading)):
                yield entry, price
        floor = end + 1


def _entry(lines: list[str], titles: set[str], reading: Reading) -> _Entry | None:
    """The nearest name that opens a description or says "tour"; or else the line above."""
    bare = None
    for n in reversed(range(len(lines))):
        line, below = lines[n], lines[n + 1 :]
        lead = _LEAD_IN.match(line)
        name = label_in(lead[1] if lead else line, reading.money)
        if name and name.key.count(" ") < _MAX_WORDS and (name.says_tour or not _is_fare(name)):
            rest = [line[lead.end() :], *below] if lead else below
            is_described = bool(lead) or (bool(below) and len(below[0]) >= _PROSE)
            is_near = len(below) <= _NEAR
            if line in titles:
                return _Entry(name, rest, False) if name.strength >= 2 and is_near else bare
            if is_described or (is_near and (name.says_tour or "tours" in name.kinds)):
                return _Entry(name, rest, is_described)
            if len(below) <= 1 and not (bare and not bare.name.is_only_duration):
                bare = _Entry(name, rest or [line], False)
        elif line in titles:
            break
    return bare


def _is_fare(name: Name) -> bool:
    is_part = not name.kinds.isdisjoint(_PARTS) and not (" " in name.key and name.text.istitle())
    return is_part or not name.kinds.isdisjoint(_FARES)


def _is_list_of_tours(entries: list[_Entry], heading: Heading | None) -> bool:
    """Whether even those of them are tours whose names do not say so."""
    kinds = heading.name.kinds if heading else frozenset()
    if len({entry.name.key for entry in entries}) < max(2, len(entries) * 0.75):
        return False
    if not kinds.isdisjoint(("aside", "goods", "not_price", "fee")):
        return False
    if "tours" in kinds or 2 * sum(entry.name.says_tour for entry in entries) > len(entries):
        return True
    return "price_label" in kinds and all(entry.is_described for entry in entries)
