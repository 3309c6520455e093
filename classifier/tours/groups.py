"""A group of merged entries is one supposed tour. Describe it for the last scorer, and name it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from classifier.tours.likeness import overlap
from classifier.tours.mention import Mention
from classifier.tours.names import is_bland
from classifier.tours.pairs import Entry, Pairs
from classifier.trees import Floats, Table

_OF_NAME = ("is_plural", "name.like_brand", "same_card.best", "card.ahead", "says_other")


class Group:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.mentions = sorted((x for e in entries for x in e.mentions), key=lambda x: -x.score)
        self.score = self.mentions[0].score
        self.subjects = {entry.subject for entry in entries} - {None}
        self.lists = {key for entry in entries for key in entry.lists}

    @property
    def is_slogan(self) -> bool:
        """Whether it stands only in the home page's title or first heading."""
        return all(
            x.reading.facts["is_home"]
            and (x.candidate.form == "title" or (x.candidate.rank, x.candidate.peers) == (1, 1))
            for x in self.mentions
        )

    @cached_property
    def named_by(self) -> Mention:
        """Its likeliest proper name, if possible one that stands alone."""
        return max(
            self.mentions,
            key=lambda x: x.name_score * x.score**0.5 / (1 + 3 * is_bland(x.candidate.name)),
        )


def describe_groups(
    groups: Sequence[Group], pairs: Pairs, chances: Floats, names: Sequence[str]
) -> Table:
    """`groups` has the likeliest first. `names` are those of the mentions' rows."""
    rows = [_describe(group) for group in groups]
    _add_rivalry(rows, groups, pairs, chances)
    in_list = defaultdict(list)
    for group in groups:
        for key in group.lists:
            in_list[key].append(group.score)
    totals = {key: (sum(scores), len(scores)) for key, scores in in_list.items()}
    claimed: dict[str | None, float] = {}
    for group, row in zip(groups, rows, strict=True):
        mates = (
            (total - group.score) / (n - 1)
            for total, n in map(totals.__getitem__, group.lists)
            if n > 1
        )
        row["best_list"] = max(mates, default=-1)
        row["subject_claimed"] = max((claimed.get(x, 0) for x in group.subjects), default=-1)
        row["behind_best"] = groups[0].score - group.score
        for subject in group.subjects:
            claimed.setdefault(subject, group.score)
        row |= {x: group.named_by.row[names.index(x)] for x in _OF_NAME}
    return Table.of(rows)


def _describe(group: Group) -> dict[str, float]:
    mentions = group.mentions
    by_page = {x.page: x.score for x in reversed(mentions)}
    return {
        "score": group.score,
        "mean_score": fmean(x.score for x in mentions),
        "pages": len(by_page),
        "second_page": sorted([0, 0, *by_page.values()])[-2],
        "name_score": group.named_by.name_score,
        "named_score": group.named_by.score,
        "own_page_score": max((x.score for x in mentions if x.names_page), default=0),
        "listed_score": max((x.score for x in mentions if not x.names_page), default=0),
        "priced_score": max((x.score for x in mentions if x.candidate.price), default=0),
        "timed_score": max((x.score for x in mentions if x.candidate.minutes), default=0),
    }


def _add_rivalry(
    rows: Sequence[dict[str, float]], groups: Sequence[Group], pairs: Pairs, chances: Floats
) -> None:
    """How near each group came to being merged into a likelier one."""
    place = {entry: n for n, group in enumerate(groups) for entry in group.entries}
    for pair, chance in zip(pairs.pairs, chances.tolist(), strict=True):
        better, worse = sorted(place[pairs.entries[n]] for n in pair)
        if better != worse:
            row, rival = rows[worse], groups[better]
            is_part = groups[worse].named_by.words <= rival.named_by.words
            row["repeats"] = max(row.get("repeats", 0), chance * rival.score)
            row["is_part"] = max(row.get("is_part", 0), is_part * rival.score)
            if rival.lists.isdisjoint(groups[worse].lists):
                likeness = overlap(groups[worse].named_by.words, rival.named_by.words)
                row["like_other"] = max(row.get("like_other", 0), likeness * rival.score)
