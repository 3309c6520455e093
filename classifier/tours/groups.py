"""A group of merged entries is one supposed tour. Describe it for the last scorer, and name it."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

import numpy as np

from classifier.tours.merging import Entry, Pair
from classifier.tours.names import is_bland
from classifier.tours.site_features import Mention
from classifier.trees import Floats, Table

_OF_NAME = "width words tour tours activity time pitch never goods is_plural is_bland".split()
_OF_BEST = """
    rank peers has_price has_link page.is_home page.is_translated page.is_article zone.menu
    zone.footer form.title form.markup like_brand inside.names here.score target.score
    target.listed target.is_read site.priced
""".split()


class Group:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.mentions = sorted((x for e in entries for x in e.mentions), key=lambda x: -x.score)
        self.score = self.mentions[0].score
        self.subjects = {entry.subject for entry in entries} - {None}

    @cached_property
    def named_by(self) -> Mention:
        """Its likeliest proper name, if possible one that stands alone."""
        return max(
            self.mentions,
            key=lambda x: x.name_score * x.score**0.5 / (1 + 3 * is_bland(x.candidate.name)),
        )


def group_table(
    entries: Sequence[Entry],
    members: Sequence[Sequence[int]],
    pairs: Sequence[Pair],
    chances: Floats,
    names: Sequence[str],
) -> tuple[list[Group], Table]:
    """`members` has each group's entries, the likeliest group first. `names` are of the rows."""
    groups = [Group([entries[n] for n in numbers]) for numbers in members]
    place = {n: at for at, numbers in enumerate(members) for n in numbers}
    rows = [_describe(group, groups[0].score) for group in groups]
    for (i, j), chance in zip(pairs, chances.tolist(), strict=True):
        better, worse = sorted((place[i], place[j]))
        if better != worse:
            row, rival = rows[worse], groups[better]
            row["repeats"] = max(row["repeats"], chance * rival.score)
            row["repeats_any"] += chance * rival.score
            row["is_part"] = max(
                row["is_part"], rival.score * (groups[worse].named_by.words <= rival.named_by.words)
            )
    claimed: dict[str | None, float] = {}
    lists = Counter[object](), Counter[object]()
    for group in groups:
        lists[0].update({x: round(100 * group.score) for e in group.entries for x in e.lists})
        lists[1].update({x for e in group.entries for x in e.lists})
    total = sum(group.score for group in groups)
    ahead = 0.0
    for group, row in zip(groups, rows, strict=True):
        row["subject_claimed"] = max((claimed.get(x, 0) for x in group.subjects), default=-1)
        claimed = dict.fromkeys(group.subjects, group.score) | claimed
        mates = [
            (lists[0][x] / 100 - group.score) / (lists[1][x] - 1)
            for x in {x for e in group.entries for x in e.lists}
            if lists[1][x] > 1
        ]
        row["best_list"] = max(mates, default=-1)
        row["share_ahead"], row["site_total"] = ahead / total, total
        ahead += group.score
    own = Table.of(rows)
    best = Table(names, np.array([x.mentions[0].row for x in groups]))
    named = Table(names, np.array([x.named_by.row for x in groups]))
    parts = [own, Table.of(best, _OF_BEST), Table.of(named, _OF_NAME)]
    return groups, Table(
        [x for part in parts for x in part.names], np.hstack([x.values for x in parts])
    )


def _describe(group: Group, best: float) -> dict[str, float]:
    mentions = group.mentions
    by_page = {x.page: x.score for x in reversed(mentions)}
    return {
        "score": group.score,
        "behind_best": best - group.score,
        "second_page": sorted([0, 0, *by_page.values()])[-2],
        "page_total": sum(by_page.values()),
        "mean_score": fmean(x.score for x in mentions),
        "name_score": group.named_by.name_score,
        "named_score": group.named_by.score,
        "own_page_score": max((x.score for x in mentions if x.names_page), default=0),
        "listed_score": max((x.score for x in mentions if not x.names_page), default=0),
        "priced_score": max((x.score for x in mentions if x.candidate.price), default=0),
        "timed_score": max((x.score for x in mentions if x.candidate.minutes), default=0),
        "subjects": len(group.subjects),
        "names": len({x.words for x in mentions}),
        "repeats": 0,
        "repeats_any": 0,
        "is_part": 0,
    }
