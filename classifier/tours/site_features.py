"""Describe the likely candidates again, by what the rest of the site says of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from statistics import fmean

import numpy as np

from classifier.tours.candidates import Candidate
from classifier.tours.likeness import grouped, overlap, page_key, words_of
from classifier.tours.page_features import PageReading
from classifier.trees import Floats, Table
from travelsite.core.text import title_parts

LIKELY = 0.4
_TARGET_FACTS = """
    body.size body.amounts body.lengths body.pictures body.links body.headings body.label_facts
    body.label_day_label body.label_book body.label_more prices marked_trips marked_article
    main_tour main_tours main_time title_tour title_tours title_goods folder_group body.text_wares
""".split()


@dataclass(slots=True, eq=False)
class Mention:
    """A candidate that has passed the sieve."""

    candidate: Candidate
    reading: PageReading
    row: Floats  # its page's features of it
    score: float  # by the latest scorer
    copies: int = 1  # the pages that repeat it, as they do a menu
    name_score: float = 0  # the chance that it is the tour's proper name
    words: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self.words = words_of(self.candidate.name)

    @property
    def page(self) -> str:
        return page_key(self.reading.page.url)

    @property
    def names_page(self) -> bool:
        """Whether it says what its page is about."""
        x, main = self.candidate, self.reading.main
        if x.form == "title" or x is main:
            return True
        if x.markup:
            return not x.link and (
                x.peers == 1 or overlap(self.words, words_of(main.name if main else "")) > 0.5
            )
        return bool(main and main.span.start <= x.span.start < main.span.end)

    @property
    def subject(self) -> str | None:
        """The key of the page that may be its own: the one that it names or leads to."""
        if self.names_page:
            return None if self.reading.facts["is_home"] else self.page
        return (self.candidate.link and page_key(self.candidate.link)) or None


class _Scores:
    """Of a group, such that each member can leave its own out."""

    def __init__(self, members: Sequence[Mention]) -> None:
        self.ranked = nlargest(2, [0, 0, *(x.score for x in members)])
        self.total, self.count = sum(x.score for x in members), len(members)

    def of_others(self, prefix: str, own: float) -> dict[str, float]:
        return {
            f"{prefix}.others": self.count - 1,
            f"{prefix}.best": self.ranked[own >= self.ranked[0]] if self.count > 1 else -1,
            f"{prefix}.mean": (self.total - own) / (self.count - 1) if self.count > 1 else -1,
        }


def site_table(mentions: Sequence[Mention], readings: Sequence[PageReading]) -> Table:
    """Each mention's row from its page, with the site's features added."""
    site = _Site(mentions, readings)
    added = Table.in_batches(map(site.describe, mentions))
    names = next(x.table.names for x in readings if x.table.names)
    return Table([*names, *added.names], np.hstack([[x.row for x in mentions], added.values]))


_GROUPINGS: dict[str, Callable[[Mention], Hashable]] = {
    "list": lambda x: (x.page, x.candidate.design),
    "section": lambda x: (x.page, x.candidate.design, x.candidate.list_title),
    "design": lambda x: x.candidate.design,
    "name": lambda x: x.words,
    "subject": lambda x: x.subject or x,
    "card": lambda x: (x.page, x.candidate.box) if x.candidate.box.end else x,
    "line": lambda x: (x.page, x.candidate.span.start) if x.candidate.span.end else x,
}


class _Site:
    def __init__(self, mentions: Sequence[Mention], readings: Sequence[PageReading]) -> None:
        self.pages = {page_key(x.page.url): x for x in readings}
        self.groups = {name: grouped(mentions, key) for name, key in _GROUPINGS.items()}
        self.scores = {
            name: {key: _Scores(members) for key, members in groups.items()}
            for name, groups in self.groups.items()
        }
        self.score_of = {x.candidate: x.score for x in mentions}
        self.by_name = {words: self._name(group) for words, group in self.groups["name"].items()}
        self.printed = {x.candidate.fingerprint: x for x in mentions if x.score > LIKELY}
        self.on_page = grouped(mentions, lambda x: x.page)
        self.by_page = {key: self._page(key, self.on_page.get(key, [])) for key in self.pages}
        self.titled = {x.words: x.page for x in mentions if x.names_page and x.subject}
        self.listed = {
            key: _Listed([x for x in group if x.score > LIKELY and not x.names_page])
            for key, group in self.on_page.items()
        }
        folders = defaultdict(list)
        for key, facts in self.by_page.items():
            folders[key.rpartition("/")[0]].append(facts["score"])
        self.folders = {folder: (len(x), fmean(x)) for folder, x in folders.items()}
        parts = Counter(
            words_of(y) for x in readings for y in dict.fromkeys(title_parts(x.page.title[:300]))
        )
        self.brands = [words for words, count in parts.most_common(3) if count > 2]
        self.likely = [words for words, x in self.scores["name"].items() if x.ranked[0] > LIKELY]
        self.best = max(x.score for x in mentions)
        self.priced = fmean([x.candidate.price > 0 for x in mentions if x.score > LIKELY] or [0])

    def describe(self, x: Mention) -> dict[str, float]:
        c = x.candidate
        row = {
            "score": x.score,
            "copies": (x.copies - 1) / len(self.pages),
            "names_page": x.names_page,
        }
        for name, key in _GROUPINGS.items():
            row |= self.scores[name][key(x)].of_others(f"same_{name}", x.score)
        row |= self.by_name[x.words]
        row |= {f"here.{name}": value for name, value in self.by_page[x.page].items()}
        target = x.subject if x.subject in self.pages else self.titled.get(x.words)
        if target is not None:
            reading = self.pages[target]
            row |= {f"target.{name}": value for name, value in self.by_page[target].items()}
            row |= {f"target.{name}": reading.facts[name] for name in _TARGET_FACTS}
            row["target.likeness"] = overlap(
                x.words, words_of(reading.main.name if reading.main else "")
            )
            row["target.like_title"] = overlap(x.words, words_of(reading.page.title[:100]))
            row["target.folder_pages"], row["target.folder_score"] = self.folders[
                target.rpartition("/")[0]
            ]
            row["target.subpages"] = self.folders.get(target, (0, 0))[0]
        row["target.is_read"] = target is not None
        row["inside.names"] = self.listed[x.page].within(x)
        row["above.score"] = self.score_of.get(c.list_title, 0) if c.list_title else -1
        row["like_brand"] = max((overlap(x.words, brand) for brand in self.brands), default=0)
        row["site.best"], row["site.likely"] = self.best, min(12, len(self.likely))
        row["site.priced"] = self.priced
        return row

    def _name(self, group: Sequence[Mention]) -> dict[str, float]:
        return {
            "name.pages": len({x.page for x in group}),
            "name.designs": len({x.candidate.design for x in group}),
            "name.subjects": len({x.subject for x in group} - {None}),
            "name.copies": max(x.copies - 1 for x in group) / len(self.pages),
            "name.names_page": any(x.names_page for x in group),
            "name.is_marked_up": any(x.candidate.markup for x in group),
            "name.is_priced": fmean(x.candidate.price > 0 for x in group),
            "name.rank": min(x.candidate.rank for x in group),
        }

    def _page(self, key: str, group: Sequence[Mention]) -> dict[str, float]:
        """Whether it is about one tour, or lists many."""
        reading = self.pages[key]
        shown = [(x, x.candidate.span.start) for x in group if x.score > LIKELY]
        shown += [(self.printed[x], start) for x, start in reading.copies if x in self.printed]
        main = words_of(reading.main.name if reading.main else "")
        opening = reading.main.span.start if reading.main else 0
        listed = [
            (x, start)
            for x, start in shown
            if opening < start < reading.body.end and x.words != main and x.subject != key
        ]
        start, end = reading.body.start, min((at for _, at in listed), default=reading.body.end)
        inbound = [x.score for x in self.groups["subject"].get(key, ()) if not x.names_page]
        return {
            "score": max((x.score for x in group if x.names_page), default=0),
            "inbound": max(inbound, default=-1),
            "listed": len({x.words for x, _ in listed}),
            "listed_links": len({x.subject for x, _ in listed} - {None}),
            # What it says before its first listed tour is about itself.
            "own_size": end - start,
            "own_share": (end - start + 1) / (reading.body.end - start + 1),
            "own_amounts": sum(start <= x.start < end for x in reading.values.amounts),
            "own_lengths": sum(start <= x.start < end for x in reading.values.lengths),
        }


class _Listed:
    """The likely names in a page's text."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        self._starts = np.array(sorted({x.candidate.span.start for x in mentions}), int)

    def within(self, x: Mention) -> int:
        """How many follow it on its card. A card that holds several is a list."""
        low, high = self._starts.searchsorted((x.candidate.span.end, x.candidate.card.end))
        return max(0, int(high - low))
