"""The search of one site, step by step. Each step applies trees to the rows of the one before."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from classifier.tours.fields.values import SiteValues
from classifier.tours.groups import Group, group_table
from classifier.tours.merging import Pairs, entries_of, merge
from classifier.tours.page_features import PageReading, read_page
from classifier.tours.pages import pages_to_read
from classifier.tours.site_features import Mention, site_table
from classifier.trees import Table, Trees, shipped

_PASSES_SIEVE, _WORTH_MERGING = 0.015, 0.08
_MOST_MENTIONS, _MOST_ENTRIES = 20_000, 5000
_PARSED_AT_ONCE = 2_000_000  # bytes of HTML; later pages are freed once they are read
_NO_ROWS = Table.of([])


@dataclass(frozen=True)
class Finder:
    sieve: Trees  # might this text name a tour, by its own page?
    mentions: Trees  # does it, by the whole site?
    names: Trees  # is it the tour's proper name?
    pairs: Trees  # are these two entries one tour?
    groups: Trees  # is this group a real tour, and no repeat?


@cache
def shipped_finder() -> Finder:
    return Finder(*(shipped(f"tour_{x.name}") for x in fields(Finder)))


class Search:
    def __init__(self, values: SiteValues) -> None:
        self.values = values
        self._copies = Counter[int]()
        self.readings: list[PageReading] = []
        self.mentions: list[Mention] = []
        self.mention_rows = self.group_rows = _NO_ROWS
        self.pairs = Pairs([])
        self.groups: list[Group] = []

    def run(self, finder: Finder) -> list[tuple[Group, float]]:
        """Each supposed tour, with the chance that it is one."""
        self.sift(self.read(), finder.sieve)
        self.score(finder.mentions, finder.names)
        self.merge(finder.pairs)
        return self.judge(finder.groups)

    def read(self) -> Iterator[PageReading]:
        document, size = self.values.document, 0
        for page in pages_to_read(document):
            yield read_page(page, document, self.values.of(page), self._copies)
            if (size := size + len(page.html)) > _PARSED_AT_ONCE:
                page.forget()

    def sift(self, readings: Iterable[PageReading], sieve: Trees) -> None:
        self.readings, mentions = [], []
        for reading in readings:
            table, scores = reading.table, sieve.predict(reading.table)
            kept = reading.without_candidates()
            self.readings.append(kept)
            mentions += [
                Mention(reading.candidates[n], kept, table.values[n].copy(), float(scores[n]))
                for n in np.flatnonzero(scores >= _PASSES_SIEVE)
            ]
            if len(mentions) > 2 * _MOST_MENTIONS:
                mentions = _likeliest(mentions)
        self.mentions = _likeliest(mentions)
        for mention in self.mentions:
            mention.copies = self._copies[mention.candidate.fingerprint]
        self.mention_rows = site_table(self.mentions, self.readings) if mentions else _NO_ROWS

    def score(self, scorer: Trees, namer: Trees) -> None:
        rows = self.mention_rows
        for mention, row, score in zip(
            self.mentions, rows.values, scorer.predict(rows), strict=True
        ):
            mention.row, mention.score = row, float(score)
        kept = [n for n, x in enumerate(self.mentions) if x.score >= _WORTH_MERGING]
        for n, score in zip(kept, namer.predict(rows.take(kept)), strict=True):
            self.mentions[n].name_score = float(score)
        self.pairs = Pairs(entries_of(self.mentions[n] for n in kept)[:_MOST_ENTRIES])

    def merge(self, scorer: Trees) -> None:
        entries, pairs = self.pairs.entries, self.pairs.pairs
        chances = scorer.predict(self.pairs.rows)
        self.groups, self.group_rows = [], _NO_ROWS
        if members := merge(entries, pairs, chances):
            names = self.mention_rows.names
            self.groups, self.group_rows = group_table(entries, members, pairs, chances, names)

    def judge(self, scorer: Trees) -> list[tuple[Group, float]]:
        return list(zip(self.groups, scorer.predict(self.group_rows).tolist(), strict=True))


def _likeliest(mentions: list[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda x: -x.score)[:_MOST_MENTIONS]
