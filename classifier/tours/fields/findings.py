"""Everything that a site's pages offer for each tour's fields, gathered a page at a time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from classifier.documents import DocumentPage
from classifier.tags import FoundTour
from classifier.tours.fields.amounts import Amount, find_amounts
from classifier.tours.fields.duration import compare_durations, durations_of
from classifier.tours.fields.excerpt import Excerpt, read_excerpt
from classifier.tours.fields.itinerary import Step, find_steps
from classifier.tours.fields.lengths import DAY, Length, find_lengths
from classifier.tours.fields.markup import MarkedTour
from classifier.tours.fields.mentions import Claim, Mention, Wording, page_mentions, text_mentions
from classifier.tours.fields.price import Fare, compare_fares, fares_of
from classifier.tours.fields.surroundings import Surroundings
from classifier.tours.fields.values import SiteValues
from classifier.tours.likeness import overlap, words_of
from classifier.tours.sighting import Sighting, Span

SeenTour = tuple[FoundTour, Sequence[Sighting]]

_MOST_SIGHTINGS = 8  # of one tour; a teaser on every page says no more than its first few
_MOST_PARSED = 100  # pages; a larger site's are freed one by one


@dataclass(slots=True)
class Findings:
    """For one tour."""

    amounts: list[Mention[Amount]] = field(default_factory=list)
    fares: list[Fare] = field(default_factory=list)
    lengths: list[Mention[Length]] = field(default_factory=list)
    excerpts: list[Excerpt] = field(default_factory=list)


def gather(tours: Sequence[SeenTour], values: SiteValues) -> list[Findings]:
    found = [Findings() for _ in tours]
    by_page = defaultdict(list)
    for n, (tour, sightings) in enumerate(tours):
        for rank, seen in enumerate(_best_first(sightings)):
            claim = Claim(n, seen, tour.score * seen.score, is_read=rank < _MOST_SIGHTINGS)
            by_page[id(seen.page)].append(claim)
            if not rank:
                lengths = find_lengths(tour.name)
                found[n].lengths += text_mentions(tour.name, lengths, seen, "tour_name")
    for claims in sorted(by_page.values(), key=lambda claims: claims[0].seen.page.url):
        page = claims[0].seen.page
        if any(claim.is_read for claim in claims):
            _read_page(page, sorted(claims, key=lambda x: x.seen.card), values, found)
        if len(values.document.pages) > _MOST_PARSED:
            page.forget()
    for (tour, _), findings in zip(tours, found, strict=True):
        mentions: list[Mention[Amount] | Mention[Length]] = [*findings.amounts, *findings.lengths]
        for mention in mentions:
            mention.features["name_score"] = mention.sighting.score
            mention.features["name_likeness"] = overlap(
                words_of(tour.name), words_of(mention.sighting.name)
            )
        findings.fares = fares_of(findings.amounts, tour.name, values)
        findings.lengths = durations_of(findings.lengths)
    compare_fares([findings.fares for findings in found])
    compare_durations([findings.lengths for findings in found])
    return found


def _best_first(sightings: Sequence[Sighting]) -> list[Sighting]:
    """Each card once: a page's title and its main heading have the same."""
    ranked = sorted(
        sightings, key=lambda x: (not x.is_own_page, not x.element, -x.score, x.page.url)
    )
    for best in ranked[:1]:
        # On its own page, a tour's facts need not stand beside its name.
        if best.is_own_page and best.card.end - best.card.start < len(best.page.text) / 3:
            ranked[0] = replace(best, card=Span(best.card.start, len(best.page.layout.text)))
    distinct: dict[object, Sighting] = {}
    for seen in ranked:
        card = None if seen.is_own_page and seen.page is ranked[0].page else seen.card
        distinct.setdefault((id(seen.page), card, seen.source == "markup"), seen)
    return list(distinct.values())


def _read_page(
    page: DocumentPage, claims: list[Claim], values: SiteValues, found: list[Findings]
) -> None:
    around, on_page = Surroundings(page.layout), values.of(page)
    steps = find_steps(page.layout.text)
    for claim, amount in page_mentions(around, on_page.amounts, claims):
        found[claim.tour].amounts.append(amount)
    for claim, length in page_mentions(around, on_page.lengths, claims):
        length.features["after_step"] = _is_after_step(length, steps)
        found[claim.tour].lengths.append(length)
    for claim in (claim for claim in claims if claim.is_read):
        seen, findings = claim.seen, found[claim.tour]
        named = (x for x in on_page.marked if seen.source == "markup" and seen.name in x.name)
        marked = min(named, key=lambda x: (len(x.name), not x.price), default=None)
        findings.excerpts.append(excerpt := read_excerpt(around, claim, claims, steps, marked))
        findings.amounts += _other_amounts(seen, marked, values)
        findings.lengths += _other_lengths(seen, marked, excerpt.days, values)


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
