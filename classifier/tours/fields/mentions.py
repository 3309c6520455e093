"""The amounts or lengths that may be a tour's, with features of their place and wording."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import log1p
from typing import Generic, NamedTuple, TypeVar

from classifier.layout import Element
from classifier.tags import Evidence
from classifier.tours.fields.amounts import Amount
from classifier.tours.fields.cues import cues_in
from classifier.tours.fields.lengths import Length
from classifier.tours.fields.surroundings import DEEPEST, HEADINGS, Surroundings
from classifier.tours.sighting import Sighting

Value = TypeVar("Value", Amount, Length)

_MOST_IN_CARD = 60
_MOST_RIVALS = 10
_LARGEST_BOX = 1200  # characters; a larger card may hold other tours' teasers
_MOST_BESIDE = 3  # on each side of a card
_FARTHEST = 1500  # characters from a card
_REACH = 45  # characters on each side of a value that say what it is for
_QUOTE = 100  # characters on each side
_CLAUSE_END = re.compile(r"[|;(),•·。、（）]|[.!?] | [-–—/] |(?<!\d)\+ ?(?=\w)|\bplus ")
_REMARK = re.compile(r"[(（][^()（）]*[)）]")  # as in "Children (5-12): $25"
_PARTY = frozenset({"adult", "concession", "former", "current"})
_FOLLOWING = frozenset({"adult", "concession", "off"})  # cues that may come after their amount
_STRESSED = HEADINGS | {"b", "strong"}


class Wording(NamedTuple):
    """The words around a value."""

    before: str = ""  # in its clause
    after: str = ""
    above: str = ""  # a short line over it, or its row's title
    below: str = ""
    column: str = ""
    heading: str = ""
    line: str = ""
    lead: str = ""  # the line up to it


class Claim(NamedTuple):
    """A tour's hold on a part of a page."""

    tour: int  # its number
    seen: Sighting
    strength: float  # the chance that a real tour is named here
    is_read: bool  # False for a tour's lesser sightings, which only keep other tours out

    @property
    def size(self) -> int:
        return self.seen.card.end - self.seen.card.start


@dataclass(slots=True)
class Mention(Generic[Value]):
    value: Value
    sighting: Sighting
    wording: Wording
    features: dict[str, float]

    @property
    def is_own(self) -> bool:
        """Whether it stands in the tour's card, and in no part of it that is about another."""
        get = self.features.get
        is_others = get("in_teaser") or get("after_related") or get("in_frame")
        return bool(get("in_card")) and get("in_smaller_card", 0) < 0.5 and not is_others

    def cue_features(self, wanted: frozenset[str]) -> dict[str, float]:
        """Which of these cues stand where. The tour's own name is no cue."""
        words, in_name = self.wording, cues_in(self.sighting.name)
        parts = {
            "before": cues_in(words.before),
            "after": cues_in(words.after),
            "label": cues_in(f"{words.above} {words.column}") - in_name,
            "below": cues_in(words.below),
            "heading": cues_in(words.heading) - in_name,
        }
        return {f"{part}_{cue}": 1 for part, cues in parts.items() for cue in cues & wanted}

    @property
    def evidence(self) -> Evidence:
        words = self.wording
        is_bare = not (words.before.strip() or words.after.strip())
        return Evidence(f"{words.above * is_bare} {words.line}".strip(), self.sighting.page.url)


def page_mentions(
    around: Surroundings, values: Sequence[Value], claims: Sequence[Claim]
) -> Iterator[tuple[Claim, Mention[Value]]]:
    """For each tour seen on a page, the values in and beside its cards."""
    in_cards = [
        range(*(bisect_left(values, (edge,)) for edge in claim.seen.card))[:_MOST_IN_CARD]
        for claim in claims
    ]
    holders = defaultdict(list)
    for claim, inside in zip(claims, in_cards, strict=True):
        for n in inside:
            holders[n].append(claim)
    names = sorted((x.seen.name_span.start, x.tour, x.strength) for x in claims if x.seen.element)
    looks: dict[int, tuple[Wording, dict[str, float]]] = {}
    for claim, inside in zip(claims, in_cards, strict=True):
        seen = claim.seen
        if not claim.is_read or seen.source == "markup" or not seen.card.end:
            continue
        column = _in_column(around, values, seen)
        first, last = max(0, inside.start - _MOST_BESIDE), inside.stop + _MOST_BESIDE
        for n in column or range(first, min(last, len(values))):
            value, is_inside = values[n], n in inside or bool(column)
            if not (
                column or seen.card.start - _FARTHEST < value.start < seen.card.end + _FARTHEST
            ):
                continue
            if n not in looks:
                looks[n] = _looks(around, values, n)
            rivals = [x for x in holders[n][:_MOST_RIVALS] if x.tour != claim.tour and not column]
            closer = (x for x in rivals if x.size < claim.size or not is_inside)
            low, high = (
                bisect_left(names, (x + 1,)) for x in sorted((seen.name_span.start, value.start))
            )
            between = names[low : min(high, low + _MOST_RIVALS)] if not column else []
            features = {
                "in_card": is_inside,
                "in_smaller_card": max((x.strength for x in closer), default=0),
                "in_other_cards": sum(x.strength for x in rivals if not x.seen.is_own_page),
                "tours_between": sum(x for _, tour, x in between if tour != claim.tour),
            }
            features |= looks[n][1] | _place(around, value, seen, is_inside)
            yield claim, Mention(value, seen, looks[n][0], features)


def text_mentions(
    text: str, values: Sequence[Value], seen: Sighting, source: str
) -> Iterator[Mention[Value]]:
    """The values in a page's title, its description or the like."""
    for n, value in enumerate(values[:_MOST_BESIDE]):
        wording = Wording(*_clause(text, 0, len(text), values, n), line=text[: 3 * _QUOTE])
        features = {f"in_{source}": 1.0, "in_card": 1.0, "line_length": log1p(len(text))}
        yield Mention(value, seen, wording, features)


def _in_column(around: Surroundings, values: Sequence[Value], seen: Sighting) -> list[int]:
    """The values under a name that heads a table's column."""
    head = around.cell(around.layout.elements[seen.element]) if seen.element else None
    if not head or head.row or not head.column:
        return []
    first = bisect_left(values, (head.element.start,))
    cells = [
        (n, cell)
        for n in range(first, min(len(values), first + 5 * _MOST_IN_CARD))
        if (cell := around.cell(around.layout.element_at(values[n].start)))
        and cell.table is head.table
    ]
    # A first row with values of its own is a tour's row, or a row of cards.
    if head.element.tag == "td" and any(cell.row == 0 for _, cell in cells):
        return []
    return [n for n, cell in cells if cell.column == head.column]


def _place(around: Surroundings, value: Value, seen: Sighting, is_inside: bool) -> dict[str, float]:
    layout, name = around.layout, seen.name_span
    element = layout.element_at(value.start)
    named = layout.elements[seen.element or 0]
    shared = next((x for x in islice(element.lineage(), DEEPEST) if x.holds(named)), named)
    is_boxed = is_inside and not seen.is_own_page and seen.card.end - seen.card.start < _LARGEST_BOX
    teaser = None if is_boxed else around.teaser(element)
    gap = value.start - name.end if value.start >= name.start else value.end - name.start
    return {
        "own_page": seen.is_own_page,
        "in_name": name.start <= value.start < name.end,
        "precedes_name": value.start < name.start,
        "distance": log1p(abs(gap)),
        "headings_between": around.headings_between(*sorted((name.end, value.start))),
        "shared_box": log1p(shared.end - shared.start),
        "card_size": log1p(seen.card.end - seen.card.start),
        "in_teaser": teaser is not None and not (seen.element and teaser.holds(named)),
        "in_frame": around.is_in_frame(element) and not is_boxed,
        "after_related": value.start > around.own_end(name.start),
    }


def _looks(
    around: Surroundings, values: Sequence[Value], n: int
) -> tuple[Wording, dict[str, float]]:
    layout, value = around.layout, values[n]
    text, element = layout.text, layout.element_at(value.end - 1)
    start, end = layout.line_at(value.start)[0], layout.line_at(value.end - 1)[1]
    before, after = _clause(text, start, end, values, n)
    above, below = layout.line_at(max(0, start - 1)), layout.line_at(min(end + 1, len(text)))
    has_above = start and above[1] - above[0] < _REACH and not (n and values[n - 1].end > above[0])
    has_above = has_above and not _ends_list(layout.element_at(above[0]), element)
    is_followed = n + 1 < len(values) and values[n + 1].start < below[1]
    cell, heading = around.cell(element), around.heading_above(start - 1)
    wording = Wording(
        before,
        after,
        above=(cell and "\n" not in cell.row_title and cell.row_title)
        or (text[slice(*above)] if has_above else ""),
        below=""
        if is_followed or cell or below[1] - below[0] > _REACH
        else text[end + 1 : below[1]],
        column=cell.column_title if cell else "",
        heading=around.title(heading) if heading else "",
        lead=text[max(start, value.start - _REACH) : value.start],
        line=text[max(start, value.start - _QUOTE) : min(end, value.end + _QUOTE)],
    )
    near = list(islice(element.lineage(), 3))
    features = {
        "line_length": log1p(end - start - (value.end - value.start)),
        "line_position": log1p(value.start - start),
        "in_table": cell is not None,
        "in_list": any(x.tag == "li" for x in near),
        "in_option": element.tag == "option",
        "is_stressed": any(x.tag in _STRESSED for x in near[:2]),
        "is_hidden": element.is_hidden,
        "is_struck": element.is_struck,
    }
    return wording, features | _class_features(around, near)


def _ends_list(above: Element, below: Element) -> bool:
    """The last item of "Included" is no label for the price under the list."""
    lists = (x for x in islice(above.lineage(), 4) if x.tag in ("ul", "ol"))
    return any(not x.holds(below) for x in lists)


def _clause(text: str, start: int, end: int, values: Sequence[Value], n: int) -> tuple[str, str]:
    """The words before and after a value in its line, short of those that belong to a neighbour."""
    value = values[n]
    floor = max(start, value.start - _REACH, values[n - 1].end if n else 0)
    ceiling = min(end, value.end + _REACH, values[n + 1].start if n + 1 < len(values) else end)
    before = _CLAUSE_END.split(_REMARK.sub("", text[floor : value.start]).rstrip(" :：(-–—"))
    after = _CLAUSE_END.split(text[value.end : ceiling].lstrip(" (（").replace("/ ", "/", 1))
    # "Adults $40 children $20" or "$40 adults $20 children": the line's opening shows which.
    first = values[bisect_left(values, (start,))]
    labels_lead = cues_in(text[max(start, first.start - _REACH) : first.start]) & _PARTY
    if n and floor == values[n - 1].end and len(before) == 1 and not labels_lead:
        before = [""] if cues_in(before[0]) & _FOLLOWING else before
    if n + 1 < len(values) and ceiling == values[n + 1].start and len(after) == 1:
        after = [""] if labels_lead or not cues_in(after[0]) & _FOLLOWING else after
    return before[-1], after[0]


_CLASSES = {
    "class_price": re.compile("pric|pre[cçz]|prix|preis|cost|amount|tari|rate(?!d)|harga"),
    "class_time": re.compile("dura|dur[eé]e|dauer|clock|time(?!line)|days|length|hour|calendar"),
    "class_facts": re.compile("meta|badge|tag|info|fact|stat|detail|chip|pill|label"),
    "class_steps": re.compile("itiner|timeline|accordion|step|faq|review|testimon"),
    "class_former": re.compile("regular|original|compare|before|old(?!er)(?<![bfgs]old)"),
}


def _class_features(around: Surroundings, near: list[Element]) -> dict[str, float]:
    """Of the elements around a value, and of an icon that stands with it."""
    small = [x for x in near if x.end - x.start < 2 * _REACH and x.last - x.index < 12]
    icons = [x for x in around.layout.inside(small[-1]) if x.start == x.end] if small else []
    classes = " ".join(x.classes for x in near + icons)
    return {name: 1 for name, pattern in _CLASSES.items() if pattern.search(classes)}
