"""Describe the likely candidates again, by what the rest of the site says of them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from classifier.line_models import SENSES
from classifier.tours.likeness import grouped, overlap, page_key, words_of
from classifier.tours.mention import Mention
from classifier.tours.page_features import PageReading
from classifier.tours.tally import Columns, numbered
from classifier.trees import Floats, Table
from travelsite.core.text import title_parts

LIKELY = 0.4
_TARGET_FACTS = """
    body.size body.amounts body.lengths body.pictures body.links body.headings body.label_facts
    body.label_day_label body.label_book body.label_more prices marked_trips marked_article
""".split()
_TARGET_FACTS += [f"{x}.sense_{y}" for x in ("body", "topic") for y in (*SENSES.answers, "for")]
_GROUPINGS: dict[str, Callable[[Mention], Hashable]] = {
    "list": lambda x: (x.page, x.candidate.design),
    "section": lambda x: (x.page, x.candidate.design, x.candidate.list_title),
    "design": lambda x: x.candidate.design,
    "name": lambda x: x.words,
    "subject": lambda x: x.subject or x,
    "card": lambda x: (x.page, x.candidate.box) if x.candidate.box.end else x,
    "line": lambda x: (x.page, x.candidate.span.start) if x.candidate.span.end else x,
}


def site_table(mentions: Sequence[Mention], readings: Sequence[PageReading]) -> Table:
    """Each mention's row from its page, with the site's features added."""
    scores = np.array([x.score for x in mentions], np.float32)
    groups = {name: numbered(map(key, mentions)) for name, key in _GROUPINGS.items()}
    columns: Columns = {"score": scores, "names_page": [x.names_page for x in mentions]}
    for name, group in groups.items():
        columns |= _others(f"same_{name}", group, scores)
    columns |= _names(mentions, readings, groups["name"])
    columns |= _pages(mentions, readings)
    columns |= _nesting(mentions)
    columns |= _site(mentions, _best(groups["name"], scores))
    names = next(x.table.names for x in readings if x.table.names)
    added = np.array([*columns.values()], np.float32).T
    return Table([*names, *columns], np.hstack([[x.row for x in mentions], added]))


def _best(group: NDArray[np.intp], scores: Floats) -> Floats:
    best = np.zeros(group.max() + 1, np.float32)
    np.maximum.at(best, group, scores)
    return best


def _others(prefix: str, group: NDArray[np.intp], scores: Floats) -> Columns:
    """How many others its group has, and their scores."""
    others, best = np.bincount(group)[group] - 1, _best(group, scores)[group]
    leads = (scores == best) & (np.bincount(group, scores == best)[group] == 1)
    best = np.where(leads, _best(group, scores * ~leads)[group], best)
    mean = (np.bincount(group, scores)[group] - scores) / others.clip(min=1)
    return {
        f"{prefix}.others": others,
        f"{prefix}.best": np.where(others, best, -1),
        f"{prefix}.mean": np.where(others, mean, -1),
    }


def _spread(prefix: str, rows: list[dict[str, float]], numbers: Sequence[int]) -> Columns:
    table = Table.of(rows, [*rows[0]]).take(numbers)
    return {prefix + name: x for name, x in zip(table.names, table.values.T, strict=True)}


def _names(
    mentions: Sequence[Mention], readings: Sequence[PageReading], numbers: NDArray[np.intp]
) -> Columns:
    """Where else the same words stand."""
    parts = Counter(
        words_of(y) for x in readings for y in dict.fromkeys(title_parts(x.page.title[:300]))
    )
    brands = [words for words, count in parts.most_common(3) if count > 2]
    rows: list[dict[str, float]] = [
        {
            "like_brand": max((overlap(words, brand) for brand in brands), default=0),
            "pages": len({x.page for x in group}),
            "designs": len({x.candidate.design for x in group}),
            "subjects": len({x.subject for x in group} - {None}),
            "copies": max(x.copies - 1 for x in group) / len(readings),
            "names_page": any(x.names_page for x in group),
            "is_marked_up": any(x.candidate.markup for x in group),
            "is_priced": sum(x.candidate.price > 0 for x in group) / len(group),
            "rank": min(x.candidate.rank for x in group),
        }
        for words, group in grouped(mentions, lambda x: x.words).items()
    ]
    return _spread("name.", rows, numbers.tolist())


def _pages(mentions: Sequence[Mention], readings: Sequence[PageReading]) -> Columns:
    """The page that it stands on, and its target: the one that it names or leads to."""
    on_page, leading = grouped(mentions, lambda x: x.page), grouped(mentions, lambda x: x.subject)
    printed = {x.candidate.fingerprint: x for x in mentions if x.score > LIKELY}
    keys = [page_key(x.page.url) for x in readings]
    rows = [_page(x, on_page[y], leading[y], printed) for x, y in zip(readings, keys, strict=True)]
    numbers = {key: n for n, key in enumerate(keys)}
    columns = _spread("here.", rows, [numbers[x.page] for x in mentions])

    folders = defaultdict(list)
    for key, row in zip(keys, rows, strict=True):
        folders[key.rpartition("/")[0]].append(row["score"])
    means = {folder: fmean(scores) for folder, scores in folders.items()}
    for key, row, reading in zip(keys, rows, readings, strict=True):
        folder = key.rpartition("/")[0]
        row |= {name: reading.facts[name] for name in _TARGET_FACTS}
        row |= {"folder_pages": len(folders[folder]), "folder_score": means[folder]}
        row |= {"subpages": len(folders.get(key, ())), "is_read": True}
    titled = {x.words: numbers[x.page] for x in mentions if x.names_page and x.subject}
    targets = [numbers.get(x.subject or "?", titled.get(x.words, -1)) for x in mentions]
    columns |= _spread("target.", [*rows, {}], targets)
    for name, texts in (
        ("likeness", [x.main.name if x.main else "" for x in readings]),
        ("like_title", [x.page.title[:100] for x in readings]),
    ):
        words = [*map(words_of, [*texts, ""])]
        columns[f"target.{name}"] = [
            overlap(x.words, words[n]) for x, n in zip(mentions, targets, strict=True)
        ]
    return columns


def _page(
    reading: PageReading,
    own: Sequence[Mention],
    leading: Sequence[Mention],
    printed: dict[int, Mention],
) -> dict[str, float]:
    """Whether it is about one tour, or lists many."""
    shown = [(x, x.candidate.span.start) for x in own if x.score > LIKELY]
    shown += [(printed[x], start) for x, start in reading.copies if x in printed]
    key, main = page_key(reading.page.url), words_of(reading.main.name if reading.main else "")
    opening = reading.main.span.start if reading.main else 0
    listed = [
        (x, start)
        for x, start in shown
        if opening < start < reading.body.end and x.words != main and x.subject != key
    ]
    start, end = reading.body.start, min((at for _, at in listed), default=reading.body.end)
    return {
        "score": max((x.score for x in own if x.names_page), default=0),
        "inbound": max((x.score for x in leading if not x.names_page), default=-1),
        "listed": len({x.words for x, _ in listed}),
        "listed_links": len({x.subject for x, _ in listed} - {None}),
        # What it says before its first listed tour is about itself.
        "own_size": end - start,
        "own_share": (end - start + 1) / (reading.body.end - start + 1),
        "own_amounts": sum(start <= x.start < end for x in reading.values.amounts),
        "own_lengths": sum(start <= x.start < end for x in reading.values.lengths),
    }


def _nesting(mentions: Sequence[Mention]) -> Columns:
    """A card that holds several likely names is a list, and what stands under a tour is a part."""
    likely = grouped((x for x in mentions if x.score > LIKELY), lambda x: x.page)
    starts = {
        page: sorted({x.candidate.span.start for x in own if not x.names_page})
        for page, own in likely.items()
    }
    score_of = {x.candidate: x.score for x in mentions}

    def inside(mention: Mention) -> int:
        x, own = mention.candidate, starts.get(mention.page, [])
        return max(0, bisect_left(own, x.card.end) - bisect_left(own, x.span.end))

    titles = (x.candidate.list_title for x in mentions)
    return {
        "inside.names": [*map(inside, mentions)],
        "above.score": [score_of.get(x, 0) if x else -1 for x in titles],
    }


def _site(mentions: Sequence[Mention], of_names: Floats) -> Columns:
    """An operator has tours, so a site's likeliest names are likelier than they look."""
    constants = {
        "best": of_names.max(),
        "likely": min(12, (of_names > LIKELY).sum()),
        "priced": fmean([x.candidate.price > 0 for x in mentions if x.score > LIKELY] or [0]),
    }
    return {f"site.{name}": np.full(len(mentions), x) for name, x in constants.items()}
