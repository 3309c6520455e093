"""The titled parts of a tour's text: description, itinerary, inclusions, meeting point, size."""

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from classifier.layout import Element, Layout
from classifier.prose import is_prose, shortened
from classifier.tags import TourDetails
from classifier.tours.fields.amounts import find_amounts
from classifier.tours.fields.cues import cues_in, lexicon
from classifier.tours.fields.itinerary import Step
from classifier.tours.fields.surroundings import HEADINGS
from travelsite.core.text import UNSPACED

MAX_DESCRIPTION = 3000
MAX_ITEMS = 60
MAX_ITEM = 300
LARGEST_GROUP = 100

_SECTION_KINDS = frozenset({"description", "itinerary", "excluded", "meeting", "other"})
_MOST_LINES = 400
_LONGEST_TITLE = 45
_SHORTEST_PROSE = 60
_BULLET = re.compile(r"^[^\w(¿¡\"“'$€£]+")
_CROSS = re.compile(r"^\W*[✗✘✕✖❌×🚫]")
_CROSS_CLASS = re.compile(r"exclu|not-?incl|times|xmark|cross|close|bi-x\b")
_DIVIDER = re.compile("[|·•→\u2300-\u27bf\U0001f300-\U0001faff]")  # or a pictograph
_COMMA = re.compile(r"[,;、•·](?![^(]*\))")
_SERIAL = re.compile(r"^\d\d? (?=\D{3,7}\d)")  # a badge before "Day 1"
_LABEL = re.compile(r"([^:：]{2,45})[:：] ?(.*)")
_COUNT = re.compile(
    r"(?<![\d$€£.,])(\d{1,3})(?: ?(?:[-–~]|to|a|à|bis) ?(\d{1,3}))?(?![\d+%]|[.,]\d) ?([^\W\d_]*)"
)


class Line(NamedTuple):
    start: int
    text: str
    element: Element  # of its first word
    is_heading: bool


def lines_between(layout: Layout, start: int, end: int) -> list[Line]:
    starts = layout.line_starts
    first = bisect_left(starts, start)
    lines = []
    for n in range(first, min(first + _MOST_LINES, bisect_left(starts, end), len(starts) - 1)):
        element = layout.element_at(starts[n])
        is_heading = any(x.tag in HEADINGS for x in islice(element.lineage(), 3))
        text = layout.text[starts[n] : min(end, starts[n + 1] - 1)]
        lines.append(Line(starts[n], text, element, is_heading))
    return lines


def is_paragraph(text: str) -> bool:
    """Sentences, and not a row of facts."""
    width = len(text) * (2 if UNSPACED.search(text, 0, 20) else 1)
    if width < _SHORTEST_PROSE or len(_DIVIDER.findall(text, 0, 300)) > 1:
        return False
    label = _LABEL.match(text)
    is_fact = label and label[1].count(" ") < 3 and (text[-1] not in ".!?。" or cues_in(label[1]))
    return not is_fact and sum(map(str.isdigit, text[:100])) < 15 and is_prose(text)


def read_sections(lines: list[Line], days: list[Step], layout: Layout) -> TourDetails:
    details = TourDetails(itinerary=_day_titles(days, lines))
    for n, line in enumerate(lines):
        label = _LABEL.match(line.text)
        title, rest = label.groups() if label else (line.text, "")
        kinds = _kinds(title) if len(title) <= _LONGEST_TITLE else frozenset()
        if not kinds or not (label or line.is_heading or title.count(" ") < 3):
            continue
        if "meeting" in kinds:
            details.meeting_point = details.meeting_point or _meeting_point(lines, n, rest, layout)
        elif _is_item(line) and not label:
            continue
        elif "description" in kinds:
            details.description = details.description or description_in(_section(lines, n))
        elif "itinerary" in kinds and not (details.itinerary or rest):
            details.itinerary = _items([*filter(_is_item, _section(lines, n))], layout, least=3)
        elif "included" in kinds and "excluded" not in kinds and not details.inclusions:
            # "Photos included" is no title.
            if rest:
                details.inclusions = _listed(rest)
            elif label or "lead" in kinds or "included" in _kinds(title.strip("✓✅ ").split()[0]):
                details.inclusions = _items(_section(lines, n), layout, least=2)
    return details


def group_size(lines: list[Line]) -> tuple[int | None, str]:
    """The most people and its line, as in "Max 8 people" or "Group size: 2-12"."""
    sizes, has_tiers = {}, False
    for n, line in enumerate(lines):
        for count in _COUNT.finditer(line.text, 0, MAX_ITEM):
            if _is_size(count, lines[n - 1].text if n else "", line.text):
                sizes[int(count[2] or count[1])] = line.text
            elif count[2] and "people" in cues_in(count[3]):
                has_tiers = True
    # Several are the tiers of a fare.
    size, quote = sizes.popitem() if len(sizes) == 1 else (0, "")
    return (size, quote) if 1 < size <= LARGEST_GROUP and not has_tiers else (None, "")


def description_in(lines: list[Line]) -> str:
    paragraphs = (x.text for x in lines if not x.is_heading and is_paragraph(x.text))
    return shortened("\n".join(islice(paragraphs, 12)), MAX_DESCRIPTION)


@lru_cache(maxsize=4096)
def _kinds(title: str) -> frozenset[str]:
    return lexicon("sections").kinds_in(title)


def _is_title(line: Line) -> bool:
    is_short = len(line.text) <= _LONGEST_TITLE and not _is_item(line)
    opens_section = is_short and line.text.count(" ") < 3 and _kinds(line.text) & _SECTION_KINDS
    title = _LABEL.match(line.text)
    is_excluded = title and "excluded" in _kinds(title[1])
    return (
        line.is_heading
        or bool(opens_section or is_excluded)
        or (is_short and line.text[-1:] == ":")
    )


def _is_item(line: Line) -> bool:
    return not line.is_heading and any(x.tag == "li" for x in islice(line.element.lineage(), 4))


def _section(lines: list[Line], title: int) -> list[Line]:
    """The lines under a title, up to the next. "Included" may follow "What is included"."""
    kinds = _kinds(lines[title].text[:_LONGEST_TITLE])
    below = lines[title + 1 : title + 1 + MAX_ITEMS]
    if below and _is_title(below[0]) and _kinds(below[0].text[:_LONGEST_TITLE]) == kinds:
        below = below[1:]
    return list(takewhile(lambda line: not _is_title(line), below))


def _items(lines: list[Line], layout: Layout, least: int) -> list[str]:
    """The lines that are set like the first, short of their explanations and crossed-out ones."""
    lines = [x for x in lines if any(map(str.isalpha, x.text))]
    if any(map(_is_item, lines[:3])):
        lines = lines[next(n for n, x in enumerate(lines) if _is_item(x)) :]
    items, blocks = [], [_block(line) for line in lines]
    for line, block in zip(lines, blocks, strict=True):
        if block.depth < blocks[0].depth or (
            block.depth == blocks[0].depth and block.tag != blocks[0].tag
        ):
            break
        is_alike = block.classes == blocks[0].classes or block.tag == "li"
        is_opening = block.tag != "li" or not any(
            map(str.isalpha, layout.text[block.start : line.start])
        )
        is_crossed = _CROSS.match(line.text) or "excluded" in _kinds(line.text[:MAX_ITEM])
        has_cross = any(_CROSS_CLASS.search(x.classes) for x in [block, *layout.inside(block)[:3]])
        if is_alike and is_opening and not (is_crossed or has_cross) and is_prose(line.text):
            items.append(shortened(_BULLET.sub("", line.text), MAX_ITEM))
    are_serials = all(item[-1].isdigit() for item in items)  # "Hour 1", "Hour 2"
    items = list(dict.fromkeys(items))
    return items if len(items) >= least and not are_serials else []


def _block(line: Line) -> Element:
    """The list item that a line is in, or else the element that holds all of the line."""
    around = list(islice(line.element.lineage(), 4))
    whole = (x for x in around if x.end >= line.start + len(line.text))
    return next((x for x in around if x.tag == "li"), None) or next(whole, around[-1])


def _day_titles(days: list[Step], lines: list[Line]) -> list[str]:
    """Each day's line; a bare "Day 1" takes the line below it."""
    titles = []
    for day in days:
        n = bisect_left(lines, (day.start,))
        parts = [x.text for x in lines[n : n + 3]]
        if not parts:
            return []
        while len(parts) > 1 and len(parts[0].strip(" :.-–")) <= day.end - day.start:
            gap = " " if len(parts[0]) < day.end - day.start else ": "
            parts[:2] = [parts[0].rstrip(" :.-–") + gap + parts[1]]
        titles.append(shortened(_SERIAL.sub("", _BULLET.sub("", parts[0])), MAX_ITEM))
    return titles[:MAX_ITEMS]


def _listed(text: str) -> list[str]:
    items = [
        item
        for part in _COMMA.split(text[:MAX_ITEM].partition(". ")[0])
        if (item := part.strip(" ."))
    ]
    return items if len(items) > 1 and len(text) <= MAX_ITEM else []


def _meeting_point(lines: list[Line], title: int, rest: str, layout: Layout) -> str:
    """After its label, or before it in a box of the two."""
    label = lines[title]
    rest = rest or label.text.partition(" – ")[2]
    around = islice(label.element.lineage(), 4)
    box = next((x for x in around if x.end - x.start > len(label.text)), label.element)
    is_last = (
        title and box.start == lines[title - 1].start and box.end == label.start + len(label.text)
    )
    beside = lines[title - 1 : title] if is_last else lines[title + 1 : title + 2]
    place = rest or next((x.text for x in beside if not _is_title(x)), "")
    is_place = (
        is_prose(place) and not find_amounts(place[:MAX_ITEM]) and not label.text.endswith("*")
    )
    return shortened(_BULLET.sub("", place), MAX_ITEM) if is_place else ""


def _is_size(count: re.Match[str], above: str, line: str) -> bool:
    if count[3].lower() not in ("", "max") and "people" not in cues_in(count[3]):
        return False
    before = line[max(0, count.start() - 22) : count.start()]
    is_labelled = "size" in _kinds(
        f"{above[-_LONGEST_TITLE:]} {before}" if len(before) < 10 else before
    )
    near = re.split(r"\d", before[-16:])[-1]
    is_most = "most" in _kinds(f"{near} {line[count.end(1) : count.end() + 9]}")
    if not is_labelled and "people" not in cues_in(count[3]):
        return False
    # "$500 for up to 4 people, $50 for each further one" sets no limit.
    is_fare = bool(find_amounts(line[:MAX_ITEM])) or "extra" in cues_in(line[:MAX_ITEM])
    return not is_fare and (is_most or (bool(count[2]) and (is_labelled or int(count[1]) <= 2)))
