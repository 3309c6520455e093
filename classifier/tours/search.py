"""The search of one site, step by step. Each step applies trees to the rows of the one before."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from classifier.tours.fields.values import SiteValues
from classifier.tours.finder import Finder
from classifier.tours.groups import Group, describe_groups
from classifier.tours.mention import Mention
from classifier.tours.page_features import PageReading, read_page
from classifier.tours.pages import pages_to_read
from classifier.tours.pairs import Pairs, entries_of, merge
from classifier.tours.site_features import site_table
from classifier.trees import Table, Trees

_PASSES_SIEVE, _WORTH_MERGING = 0.015, 0.08
_MOST_MENTIONS, _MOST_ENTRIES = 20_000, 5000
_PARSED_AT_ONCE = 2_000_000  # bytes of HTML; later pages are freed once they are read
_NO_ROWS = Table.of([])


class Search:
    def __init__(self, values: SiteValues) -> None:
        self.values = values
        self._copies = Counter[int]()
        self.readings: list[PageReading] = []
        self.mentions: list[Mention] = []
        self.mention_rows = self.group_rows = _NO_ROWS
        self.pairs = Pairs([])
        self.groups: list[Group] = []

    def run(
        self, finder: Finder, readings: Iterable[PageReading] = ()
    ) -> list[tuple[Group, float]]:
        """Each supposed tour, with the chance that it is one."""
        self.sift(readings or self.read(), finder.sieve)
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
        chances = scorer.predict(self.pairs.rows)
        self.groups = [*map(Group, merge(self.pairs, chances))]
        self.group_rows = describe_groups(self.groups, self.pairs, chances, self.mention_rows.names)

    def judge(self, scorer: Trees) -> list[tuple[Group, float]]:
        """The home page's heading names a tour only on a site that lists no others."""
        judged = list(zip(self.groups, scorer.predict(self.group_rows).tolist(), strict=True))
        rival = max((score for group, score in judged if not group.is_slogan), default=0)
        return [(x, score * (1 - rival) if x.is_slogan else score) for x, score in judged]


def _likeliest(mentions: list[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda x: -x.score)[:_MOST_MENTIONS]
