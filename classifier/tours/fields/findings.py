"""Everything that a site's pages offer for each tour's fields, gathered a page at a time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from classifier.tags import FoundTour
from classifier.tours.fields.amounts import Amount, find_amounts
from classifier.tours.fields.duration import compare_durations, durations_of
from classifier.tours.fields.excerpt import Excerpt, read_excerpt
from classifier.tours.fields.itinerary import Step, find_steps
from classifier.tours.fields.lengths import DAY, Length, find_lengths
from classifier.tours.fields.markup import MarkedTour
from classifier.tours.fields.mentions import Mention, Wording, page_mentions, text_mentions
from classifier.tours.fields.price import Fare, compare_fares, fares_of
from classifier.tours.fields.surroundings import Surroundings
from classifier.tours.fields.values import SiteValues
from classifier.tours.sighting import Sighting

SeenTour = tuple[FoundTour, Sequence[Sighting]]

_MOST_SIGHTINGS = 12  # of one tour; a teaser on every page says no more than its first few
_MOST_PARSED = 100  # pages; a larger site's are freed one by one


@dataclass(slots=True)
class Findings:
    """For one tour."""

    fares: list[Fare] = field(default_factory=list)
    lengths: list[Mention[Length]] = field(default_factory=list)
    excerpts: list[Excerpt] = field(default_factory=list)


def gather(tours: Sequence[SeenTour], values: SiteValues) -> list[Findings]:
    found = [Findings() for _ in tours]
    amounts: list[list[Mention[Amount]]] = [[] for _ in tours]
    by_page = defaultdict(list)
    read = set()
    for n, (tour, sightings) in enumerate(tours):
        distinct = {
            (id(x.page), x.card, x.source == "markup"): x for x in sorted(sightings, key=_worth)
        }
        best = sorted(distinct.values(), key=_worth)[-_MOST_SIGHTINGS:]
        read |= set(map(id, best))
        for seen in distinct.values():
            by_page[id(seen.page)].append((n, seen))
        for seen in best[-1:]:
            found[n].lengths += text_mentions(tour.name, find_lengths(tour.name), seen, "tour_name")
    for sightings in sorted(by_page.values(), key=lambda x: x[0][1].page.url):
        page = sightings[0][1].page
        around, on_page = Surroundings(page.layout), values.of(page)
        steps = find_steps(page.layout.text)
        for n, amount in page_mentions(around, on_page.amounts, sightings, read):
            amounts[n].append(amount)
        for n, length in page_mentions(around, on_page.lengths, sightings, read):
            length.features["after_step"] = _is_after_step(length, steps)
            found[n].lengths.append(length)
        for n, seen in (x for x in sightings if id(x[1]) in read):
            marked = next((x for x in on_page.marked if _is_markup_of(x, seen)), None)
            excerpt = read_excerpt(around, seen, sightings, steps, marked)
            found[n].excerpts.append(excerpt)
            amounts[n] += _other_amounts(seen, marked, values)
            found[n].lengths += _other_lengths(seen, marked, excerpt.days, values)
        if len(values.document.pages) > _MOST_PARSED:
            page.forget()
    for (tour, _), findings, mentions in zip(tours, found, amounts, strict=True):
        findings.fares = fares_of(mentions, tour.name, values)
        findings.lengths = durations_of(findings.lengths)
    compare_fares([findings.fares for findings in found])
    compare_durations([findings.lengths for findings in found])
    return found


def _worth(seen: Sighting) -> tuple[bool, bool, float, str]:
    return seen.is_own_page, seen.element is not None, seen.score, seen.page.url


def _is_markup_of(marked: MarkedTour, seen: Sighting) -> bool:
    return seen.source == "markup" and seen.name in marked.name


def _is_after_step(mention: Mention[Length], steps: list[Step]) -> bool:
    """Whether a day of an itinerary begins between the tour's name and the length."""
    first = bisect_left(steps, (mention.sighting.name_span.end,))
    return first < len(steps) and steps[first].start <= mention.value.start


def _head_texts(seen: Sighting, values: SiteValues) -> Iterator[tuple[str, str]]:
    """What the head of a tour's own page says, unless the whole site says it."""
    page, home = seen.page, values.document.pages[0]
    if seen.is_own_page and seen.source != "markup":
        if page is home or page.title != home.title:
            yield "title", page.title
        if page is home or page.description != home.description:
            yield "description", page.description[:500]


def _other_amounts(
    seen: Sighting, marked: MarkedTour | None, values: SiteValues
) -> Iterator[Mention[Amount]]:
    for source, text in _head_texts(seen, values):
        yield from text_mentions(text, find_amounts(text, values.country), seen, source)
    if marked and marked.price and marked.currency:
        wording = Wording(line=f"{marked.name}: {marked.price:.12g} {marked.currency}")
        features = {"in_markup": 1.0, "in_card": 1.0, "class_price": 1.0}
        yield Mention(Amount(0, 0, marked.price, marked.currency), seen, wording, features)


def _other_lengths(
    seen: Sighting, marked: MarkedTour | None, days: list[Step], values: SiteValues
) -> Iterator[Mention[Length]]:
    for source, text in _head_texts(seen, values):
        yield from text_mentions(text, find_lengths(text), seen, source)
    if marked and marked.minutes:
        wording = Wording(line=f"{marked.name}: {marked.minutes} min")
        length = Length(0, 0, marked.minutes, "hours" if marked.minutes < DAY else "days")
        yield Mention(length, seen, wording, {"in_markup": 1.0, "in_card": 1.0})
    if days:
        last, layout = days[-1], seen.page.layout
        wording = Wording(line=layout.text[last.start : layout.line_at(last.end - 1)[1]][:200])
        length = Length(last.start, last.end, last.last * DAY, "itinerary")
        yield Mention(length, seen, wording, {"in_card": 1.0, "own_page": seen.is_own_page})
