"""Describe each candidate by what its own page shows: its words, its look, and its card."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import get_args

import numpy as np

from classifier.documents import Document, DocumentPage
from classifier.line_models import SENSES
from classifier.tours.candidates import Area, Candidate, Form, find_candidates, set_link_and_picture
from classifier.tours.fields.values import PageValues
from classifier.tours.likeness import address_words, overlap, page_key, words_of
from classifier.tours.names import NAME_FEATURES, is_bland, name_features, shortened
from classifier.tours.outline import PLAIN, Outline
from classifier.tours.page_facts import FURNITURE, body_of, main_heading, page_facts
from classifier.tours.sighting import Span
from classifier.tours.styles import STYLES, styles
from classifier.tours.tally import SHORT_LINE, Columns, Tally, numbered, sense_columns
from classifier.tours.words import KINDS, as_columns, kinds_in
from classifier.trees import Floats, Table
from crawler.urls.normalize import path_within
from crawler.urls.page_kind import PageKind, page_kind
from travelsite.core.text import title_parts

_CARD_OPENING = 300  # characters, by which a copy is known
_LARGEST_CARD = 2500
_ENDING = re.compile(r"\?.*")
_FAR = 30  # lines
_TITLE, _STRESS, _FAINT = styles("title"), styles("bold", "large"), styles("small", "badge")
_MOST_RIVALS = 25
_ZONES = [x for x in STYLES if x not in ("paragraph", "option")]
_OWN_STYLES = STYLES[: STYLES.index("menu")]
_ABOVE = "tour tours aside facts related goods never price_label group service".split()
_OF_LINK = "tour tours goods group".split()
_ANY = """
    card.amounts card.lengths card.pictures card.label_book card.label_more box.amounts box.lengths
""".split()
_OF_EACH = """
    width words capitals ends_sentence tour activity tours time pitch never goods aside fare
    day_label is_bland is_plural pursuit service card.size card.ahead has_link link.likeness
    own_evidence own_values balance says_tour says_other
""".split()
_SENSES = [f"{x}sense_{y}" for x in ("", "card.", "text.") for y in (*SENSES.answers, "for")]
_FOR_LIST = [*_ANY, *_OF_EACH, *_SENSES]


@dataclass
class PageReading:
    page: DocumentPage
    candidates: list[Candidate]
    table: Table  # a row for each
    facts: dict[str, float]  # of the whole page
    main: Candidate | None  # the heading that the page is about
    text: str  # of its layout
    body: Span  # its text between the menus
    copies: list[tuple[int, int]]  # the fingerprint and start of each text left out as a repeat
    values: PageValues

    def without_candidates(self) -> "PageReading":
        return replace(self, candidates=[], table=self.table.take([]))


def read_page(
    page: DocumentPage, document: Document, values: PageValues, seen: Counter[int]
) -> PageReading:
    """`seen` counts fingerprints from page to page. A list with nothing new is left out."""
    outline, text = Outline(page), page.layout.text
    amounts = [Span(x.start, x.end) for x in values.amounts]
    found = find_candidates(outline, amounts, values.marked)
    main = main_heading(found, outline)
    for x in found:
        set_link_and_picture(x, outline)
        card = text[x.card.start : min(x.card.end, x.card.start + _CARD_OPENING)]
        x.fingerprint = hash((x.name, x.link) if x.link and x.rank == PLAIN else (x.name, card))
        x.fingerprint ^= x.design
    shown = [x for x in found if x.span.end and not outline.zones[x.element] & FURNITURE]
    # A card is judged beside its list mates, so a list with anything new in it is read whole.
    grown = {(x.design, x.list_title) for x in shown if x.fingerprint not in seen}
    known = {x for x in found if x.fingerprint in seen and (x.design, x.list_title) not in grown}
    new = [x for x in found if x not in known or x is main]
    copies = [(x.fingerprint, x.span.start) for x in shown if x in known]
    seen.update({x.fingerprint for x in found})
    tally = Tally(outline, values)
    body = body_of(outline, main)
    facts = page_facts(outline, document, values, tally, main, body)
    reading = PageReading(page, new, Table.of([]), facts, main, text, body, copies, values)
    if not new:
        return reading
    for x in new:
        x.price, x.minutes = tally.first_values(x)
    columns = (
        dict(zip(NAME_FEATURES, name_features([shortened(x.name) for x in new]).T, strict=True))
        | _senses(new, tally)
        | _looks(new, outline)
        | _links(new, document, outline)
        | _surroundings(new, tally)
        | _place_on_page(new, found, main, page)
        | _prominence(new, found, outline)
        | tally.within("card", [x.card for x in new])
        | tally.within("box", [x.box for x in new])
    )
    columns |= _summaries(new, columns)
    columns |= _list_means(new, columns)
    rows = np.array([*columns.values()], np.float32).T
    shared = np.tile(np.array([*facts.values()], np.float32), (len(new), 1))
    names = [*columns, *(f"page.{name}" for name in facts)]
    return replace(reading, table=Table(names, np.hstack([rows, shared])))


def _bits(prefix: str, sets: Sequence[int], names: Sequence[str], wanted: Sequence[str]) -> Columns:
    columns = as_columns(sets, len(names))
    return {f"{prefix}{name}": columns[:, names.index(name)] for name in wanted}


def _senses(candidates: Sequence[Candidate], tally: Tally) -> Columns:
    """Of its own words, the headings above, its link's address and the first sentence below."""
    titles = [x.list_title for x in candidates]
    texts = {
        "": [shortened(x.name) for x in candidates],
        "above.": [x.name if x else "" for x in titles],
        "higher.": [x.list_title.name if x and x.list_title else "" for x in titles],
        "link.": [_ENDING.sub("", page_key(x.link)[-80:]) for x in candidates],
    }
    numbers = {x: n for n, x in enumerate(dict.fromkeys(chain([""], *texts.values())))}
    senses = SENSES.chances([*numbers])
    senses[0] = 0
    columns: Columns = {}
    for prefix, own in texts.items():
        columns |= sense_columns(prefix, senses[[numbers[x] for x in own]])
    sentences = np.append(np.flatnonzero(tally.sizes > SHORT_LINE), len(tally.sizes) - 1)
    line = tally.line_of([x.span.start for x in candidates])
    below = sentences[sentences.searchsorted(line + 1).clip(max=len(sentences) - 1)]
    is_own = (below > line) & (tally.starts[below] < [x.card.end for x in candidates])
    columns |= sense_columns("text.", tally.senses[below] * is_own[:, None])
    labels = np.append(0, np.flatnonzero(tally.sizes <= SHORT_LINE))
    opening = tally.line_of([x.list_start for x in candidates])
    lead = labels[(labels.searchsorted(opening) - 1).clip(min=0)]
    return columns | sense_columns("lead.", tally.senses[lead] * (opening > lead)[:, None])


def _looks(candidates: Sequence[Candidate], outline: Outline) -> Columns:
    elements = [outline.layout.elements[x.element] for x in candidates]
    own = []
    for element in elements:
        found, around = outline.styles[element.index], element.parent
        for _ in range(3):  # wrappers with no other text
            if around and (around.start, around.end) == (element.start, element.end):
                found, around = found | outline.styles[around.index], around.parent
        own.append(found)
    zones = [outline.zones[x.element] for x in candidates]
    cards = [outline.styles[x.card.first] | outline.styles[x.box.first] for x in candidates]
    return {
        **_bits("style.", own, STYLES, _OWN_STYLES),
        **_bits("zone.", zones, STYLES, _ZONES),
        **_bits("card.style_", cards, STYLES, ("card", "tour", "offer", "virtue", "step", "other")),
        **{f"form.{form}": [x.form == form for x in candidates] for form in get_args(Form)},
        "rank": [x.rank for x in candidates],
        "is_hidden": [x.is_hidden for x in elements],
        "marked_trip": [bool(x.markup and x.markup.is_trip) for x in candidates],
        "has_price": [x.price > 0 for x in candidates],
        "minutes": [x.minutes for x in candidates],
    }


def _links(candidates: Sequence[Candidate], document: Document, outline: Outline) -> Columns:
    home = document.pages[0].url
    kinds = {url: page_kind(path_within(home, url)) for url in {x.link for x in candidates} if url}
    sharers = Counter((x.design, x.link) for x in candidates)
    return {
        **_bits("link.", [kinds_in(page_key(x.link)[-100:]) for x in candidates], KINDS, _OF_LINK),
        "has_link": [bool(x.link) for x in candidates],
        "opens_pane": [x.element in outline.panes for x in candidates],
        "link.likeness": [overlap(words_of(x.name), address_words(x.link)) for x in candidates],
        "link.sharers": [sharers[x.design, x.link] if x.link else 0 for x in candidates],
        "link.steps": [page_key(x.link).count("/") - page_key(home).count("/") for x in candidates],
        "link.has_query": ["?" in x.link for x in candidates],
        "link.is_tour": [kinds.get(x.link) is PageKind.TOUR for x in candidates],
        "link.is_article": [kinds.get(x.link) is PageKind.ARTICLE for x in candidates],
        "link.is_side": [kinds.get(x.link) in (PageKind.SIDE, PageKind.ABOUT) for x in candidates],
    }


def _surroundings(candidates: Sequence[Candidate], tally: Tally) -> Columns:
    """The lines next to it, how far the nearest values are, and the heading above."""
    start = np.array([x.span.start for x in candidates])
    end = np.array([x.span.end for x in candidates])
    line, last = tally.line_of(start), tally.line_of(np.maximum(start, end - 1))
    columns: Columns = {
        "line_share": (end - start) / tally.sizes[line],
        "starts_line": start == tally.starts[line],
        "lines_into_card": line - tally.line_of([x.card.start for x in candidates]),
        "lines_into_box": line - tally.line_of([x.box.start or x.span.start for x in candidates]),
    }
    for side, beside in (("before", line - 1), ("after", last + 1), ("later", last + 2)):
        columns[f"{side}.size"] = tally.sizes.take(beside, mode="clip")
    for name, offsets in tally.offsets.items():
        lines = np.r_[-_FAR, tally.line_of(offsets), len(tally.sizes) + _FAR]
        at = offsets.searchsorted(start)
        columns[f"{name}.lines_after"] = np.minimum(_FAR, lines[at + 1] - line)
        columns[f"{name}.lines_before"] = np.minimum(_FAR, line - lines[at])
        columns[f"{name}.in_name"] = offsets.searchsorted(end) - at
    titles = [x.list_title for x in candidates]
    above = [kinds_in(x.name) if x else 0 for x in titles]
    columns["above.rank"] = [x.rank if x else 0 for x in titles]
    columns["above.peers"] = [x.peers if x else 0 for x in titles]
    columns["above.lines"] = line - tally.line_of([x.span.start if x else 0 for x in titles])
    return columns | _bits("above.", above, KINDS, _ABOVE)


def _place_on_page(
    candidates: Sequence[Candidate],
    everything: Sequence[Candidate],
    main: Candidate | None,
    page: DocumentPage,
) -> Columns:
    words = [words_of(x.name) for x in candidates]
    title = words_of(next(iter(title_parts(page.title[:300])), ""))
    heading = words_of(main.name if main else "")
    uses = Counter(words_of(x.name) for x in everything)
    alike = Counter((x.design, words_of(x.name)) for x in everything)
    in_markup = {words_of(x.name) for x in everything if x.markup}
    size = len(page.layout.text) or 1
    return {
        "is_main": [x is main for x in candidates],
        "like_title": [overlap(x, title) for x in words],
        "like_main": [overlap(x, heading) for x in words],
        "like_address": [overlap(x, address_words(page.url)) for x in words],
        "is_marked_up": [x in in_markup for x in words],
        "uses_on_page": [uses[x] for x in words],
        "uses_in_design": [alike[x.design, y] for x, y in zip(candidates, words, strict=True)],
        "position": [x.span.start / size for x in candidates],
        "card.share": [(x.card.end - x.card.start) / size for x in candidates],
        "peers": [x.peers for x in candidates],
    }


def _prominence(
    candidates: Sequence[Candidate], everything: Sequence[Candidate], outline: Outline
) -> Columns:
    """How many texts on its card, and in its box, stand out more than it does."""

    def faintness(x: Candidate) -> tuple[float, int]:
        found = outline.styles[x.element]
        stress = bool(found & _TITLE) + bool(found & _STRESS) - bool(found & _FAINT)
        is_label = uses[x.design, x.name] > 1 or (x.rank == PLAIN and is_bland(x.name))
        return x.rank - stress / 3 + PLAIN * is_label, x.span.start

    shown = [x for x in everything if x.span.end]
    uses = Counter((x.design, x.name) for x in shown)
    starts, values = [x.span.start for x in shown], [*map(faintness, shown)]

    def ahead(own: tuple[float, int], area: Area) -> int:
        low = bisect_left(starts, area.start)
        high = bisect_left(starts, area.end, low, min(len(starts), low + _MOST_RIVALS))
        return sum(x < own for x in values[low:high]) if area.end else -1

    own = [*map(faintness, candidates)]
    return {
        "card.ahead": [ahead(y, x.card) for x, y in zip(candidates, own, strict=True)],
        "box.ahead": [ahead(y, x.box) for x, y in zip(candidates, own, strict=True)],
    }


def _summaries(candidates: Sequence[Candidate], columns: Columns) -> Columns:
    """Sums of other features, which small trees would need many splits to find."""

    def count(names: str, prefix: str = "") -> Floats:
        total: Floats = np.sum([np.asarray(columns[prefix + x]) > 0 for x in names.split()], 0)
        return total

    signs = "amounts lengths label_book pictures label_price_each"
    is_small = np.asarray(columns["card.size"]) < _LARGEST_CARD
    says_tour = count("tour activity pursuit time")
    says_other = count(
        "never goods pitch pronoun service is_plural ends_sentence starts_day_label"
    ) + (count("part aside facts") > 0) * (np.asarray(columns["own_width"]) < 3)
    evidence = count(signs, "card.") * is_small
    in_box = count(signs, "box.") * (np.asarray(columns["box.size"]) < _LARGEST_CARD)
    leads, leads_box = (np.asarray(columns[f"{x}.ahead"]) == 0 for x in ("card", "box"))
    own = np.maximum(evidence * leads, in_box * leads_box)
    return {
        "evidence": evidence,
        "box.evidence": in_box,
        "own_evidence": own,
        "own_values": leads * is_small * count("amounts lengths", "card."),
        "says_tour": says_tour,
        "says_other": says_other,
        "balance": own + 2 * np.minimum(says_tour, 1) - 2 * says_other,
        "context": count("above.tour above.tours zone.tour link.is_tour card.label_tour")
        - count("above.aside above.facts above.goods above.group zone.step zone.virtue zone.other"),
        "trimmed": [len(x.name) - len(shortened(x.name)) for x in candidates],
    }


def _list_means(candidates: Sequence[Candidate], columns: Columns) -> Columns:
    """Over those of its design under its heading."""
    group, names = numbered((x.design, x.list_title) for x in candidates), _FOR_LIST
    values = np.array([columns[name] for name in names], np.float32).T
    values[:, : len(_ANY)] = values[:, : len(_ANY)] > 0
    sizes = np.bincount(group)
    sums = np.add.reduceat(values[group.argsort(kind="stable")], sizes.cumsum() - sizes)
    means = (sums / sizes[:, None])[group]
    return {"list.size": sizes[group]} | {
        f"list.{name}": column for name, column in zip(names, means.T, strict=True)
    }
