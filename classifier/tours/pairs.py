"""Gather the mentions of one tour: pair like ones, score each pair, and join the surest first."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from heapq import nlargest
from itertools import combinations

from rapidfuzz.fuzz import ratio, token_sort_ratio

from classifier.tours.likeness import address_words, grouped, overlap, words_of
from classifier.tours.mention import Mention
from classifier.tours.names import is_bland
from classifier.tours.words import kinds, words_beyond
from classifier.trees import Features, Floats, Table
from travelsite.core.text import fold_words

_NEIGHBOURS = 8  # that an entry is compared with for its words
_MOST_SHARERS = 150  # a word or picture that more entries share tells nothing
_SAME = 0.5
_GENERIC = kinds("filler", "vague", "tours", "time", "pitch", "wrapping", "badge", "detail", "book")

Pair = tuple[int, int]


class Entry:
    """Mentions that are surely of one thing: the same words, leading to the same page."""

    def __init__(self, named: Mention, mentions: Iterable[Mention]) -> None:
        self.mentions = sorted(mentions, key=lambda x: -x.score)
        self.named, self.score = named, self.mentions[0].score
        self.name, self.words = named.candidate.name, named.words
        self.folded = fold_words(self.name)
        self.subject = named.subject
        self.telling = words_of(words_beyond(self.name, _GENERIC))
        self.numbers = {int(x) for x in re.findall(r"\d{1,4}", self.folded)}
        candidates = [x.candidate for x in self.mentions]
        self.prices = {x.price for x in candidates} - {0}
        self.minutes = {x.minutes for x in candidates} - {0}
        self.pictures = {x.picture for x in candidates} - {""}
        self.pages = {x.page for x in self.mentions}
        self.lists = {(x.page, x.candidate.design) for x in self.mentions if x.candidate.span.end}
        self.designs = {x.design for x in candidates}
        self.boxes = {(x.page, x.candidate.box) for x in self.mentions if x.candidate.box.end}
        self.lines = {(x.page, n) for x in self.mentions for n in x.candidate.span if n}
        self.above = {words_of(x.list_title.name) for x in candidates if x.list_title}
        self.names_page = any(x.names_page for x in self.mentions)


def entries_of(mentions: Iterable[Mention]) -> list[Entry]:
    """The likeliest first. Part of a line goes with the whole, unless that is far less likely."""
    wholes: dict[Mention, Mention] = {}
    for on_page in grouped(mentions, lambda x: x.page).values():
        whole: Mention | None = None
        for x in sorted(on_page, key=lambda x: (x.candidate.span.start, -x.candidate.span.end)):
            is_part = whole is not None and 0 < x.candidate.span.end <= whole.candidate.span.end
            whole = wholes[x] = whole if whole and is_part and 2 * whole.score > x.score else x

    def identity(mention: Mention) -> Hashable:
        x = wholes[mention]
        above = x.candidate.list_title
        return x.words, x.subject, above and is_bland(x.candidate.name) and above.name

    entries = (Entry(wholes[group[0]], group) for group in grouped(wholes, identity).values())
    return sorted(entries, key=lambda x: -x.score)


class Pairs:
    """The pairs of entries that might be one tour, and their features."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        names = {x.words for x in entries}
        uses = Counter(word for words in names for word in words)
        self._weights = {word: math.log(1 + len(names) / count) for word, count in uses.items()}
        self._sizes = [self._weigh(x.words) or 1 for x in entries]
        self._subjects = Counter(x.subject for x in entries)
        self._listed = Counter((x.subject, y) for x in entries for y in x.lists)
        self._named = {x.subject: x for x in reversed(entries) if x.names_page}
        self._prices = Counter(price for x in entries for price in x.prices)
        self._pictures = Counter(picture for x in entries for picture in x.pictures)
        self._closest = [0.0] * len(entries)  # the likeness of its nearest other name
        self.pairs = sorted(x for x in {*self._alike(), *self._linked()} if not self._are_fares(*x))
        self.rows = Table.in_batches(self._describe(i, j) for i, j in self.pairs)

    def _are_fares(self, i: int, j: int) -> bool:
        """As are two "Half day" cards of one design, under different headings and at two prices."""
        a, b = self.entries[i], self.entries[j]
        differ = _agree(a.prices, b.prices) == _agree(a.above, b.above) == -1
        return differ and is_bland(a.name) and not a.lists.isdisjoint(b.lists)

    def _weigh(self, words: Iterable[str]) -> float:
        return math.fsum(self._weights.get(word, 1) for word in words)

    def _alike(self) -> Iterator[Pair]:
        having = defaultdict(list)
        for n, entry in enumerate(self.entries):
            for word in entry.words:
                having[word].append(n)
        for i, entry in enumerate(self.entries):
            shared: dict[int, float] = defaultdict(float)
            for word in sorted(entry.words):
                for j in having[word] if len(having[word]) <= _MOST_SHARERS else ():
                    shared[j] += self._weights[word]
            likeness = ((2 * x / (self._sizes[i] + self._sizes[j]), -j) for j, x in shared.items())
            for value, j in nlargest(_NEIGHBOURS, likeness):
                if -j != i and value > 0.2:
                    yield min(i, -j), max(i, -j)
                    if self.entries[-j].words != entry.words:
                        self._closest[i] = max(self._closest[i], value)

    def _linked(self) -> Iterator[Pair]:
        sharing = defaultdict(list)
        for n, x in enumerate(self.entries):
            for key in (x.subject, x.words, *x.pictures, *x.boxes, *x.lines, *x.prices):
                sharing[key].append(n)
        for key, members in sharing.items():
            if key is not None and len(members) <= (6 if isinstance(key, float) else 20):
                yield from combinations(members, 2)

    def _describe(self, i: int, j: int) -> Features:
        a, b = self.entries[i], self.entries[j]
        shared = self._weigh(a.words & b.words)
        likeness = 2 * shared / (self._sizes[i] + self._sizes[j])
        fewer, more = sorted((self._sizes[i], self._sizes[j]))
        extra = sorted((len(a.telling - b.telling), len(b.telling - a.telling)))
        same_subject = _agree({a.subject} - {None}, {b.subject} - {None})
        owners = [self._named.get(x.subject) if x.subject else None for x in (a, b)]
        return {
            "likeness": likeness,
            "overlap": overlap(a.words, b.words),
            "telling_overlap": overlap(a.telling, b.telling),
            "contained": shared / fewer,
            "contains": shared / more,
            "fewer_extra": extra[0],
            "more_extra": extra[1],
            "shared_telling": len(a.telling & b.telling),
            "letters": ratio(a.folded, b.folded),
            "sorted_letters": token_sort_ratio(a.folded, b.folded),
            "starts_with": a.folded.startswith(b.folded) or b.folded.startswith(a.folded),
            "behind_closest": min(self._closest[i], self._closest[j]) - likeness,
            "behind_either": max(self._closest[i], self._closest[j]) - likeness,
            "numbers": _agree(a.numbers, b.numbers),
            "prices": _agree(a.prices, b.prices),
            "price_sharers": min((self._prices[x] for x in a.prices & b.prices), default=0),
            "minutes": _agree(a.minutes, b.minutes),
            "pictures": _agree(a.pictures, b.pictures),
            "picture_sharers": min((self._pictures[x] for x in a.pictures & b.pictures), default=0),
            "subject": same_subject,
            "subjects": bool(a.subject) + bool(b.subject),
            "subject_sharers": max(self._subjects[x.subject] if x.subject else 0 for x in (a, b)),
            "subject_in_list": max(
                (self._listed[x.subject, y] for x in (a, b) if x.subject for y in x.lists),
                default=0,
            ),
            "subject_score": min(x.score if x else -1 for x in owners),
            "subject_likeness": min(
                overlap(x.words, y.words) if y else -1 for x, y in zip((a, b), owners, strict=True)
            ),
            "like_address": max(
                overlap(x.words, address_words(f"http://site/{y.subject or ''}"))
                for x, y in ((a, b), (b, a))
            ),
            "name_pages": a.names_page + b.names_page,
            "on_subject": a.subject in b.pages or b.subject in a.pages,
            "same_page": not a.pages.isdisjoint(b.pages),
            "same_list": not a.lists.isdisjoint(b.lists),
            "same_design": not a.designs.isdisjoint(b.designs),
            "same_box": not a.boxes.isdisjoint(b.boxes),
            "same_line": not a.lines.isdisjoint(b.lines),
            "heads_other": a.words in b.above or b.words in a.above,
            "is_bland": (not a.telling) + (not b.telling),
            "higher_score": a.score,
            "lower_score": b.score,
        }


def _agree(a: Set[object], b: Set[object]) -> int:
    """0 unless both say something."""
    return (-1 if a.isdisjoint(b) else 1) if a and b else 0


def merge(pairs: Pairs, chances: Floats) -> list[list[Entry]]:
    """Join the surest pairs first, as long as their groups agree. The likeliest group is first."""
    entries = pairs.entries
    between: list[dict[int, float]] = [{} for _ in entries]
    for (i, j), chance in zip(pairs.pairs, chances.tolist(), strict=True):
        between[i][j] = between[j][i] = chance
    group_of = [[n] for n in range(len(entries))]

    def agree(a: list[int], b: list[int]) -> bool:
        """A pair that was not worth scoring counts against, unless both go by the same name."""
        weighed = [
            (chance, entries[i].score * entries[j].score)
            for i in a
            for j, chance in between[i].items()
            if group_of[j] is b
        ]
        whole = sum(entries[i].score for i in a) * sum(entries[j].score for j in b)
        if _usual_name(entries, a) == _usual_name(entries, b):
            whole = sum(weight for _, weight in weighed)
        return sum(chance * weight for chance, weight in weighed) > _SAME * whole

    for n in (-chances).argsort(kind="stable")[: (chances > _SAME).sum()]:
        a, b = (group_of[x] for x in pairs.pairs[n])
        if a is not b and agree(a, b):
            a += b
            for j in b:
                group_of[j] = a
    groups = {id(group): group for group in group_of}
    return [[entries[n] for n in sorted(group)] for group in groups.values()]


def _usual_name(entries: Sequence[Entry], group: list[int]) -> frozenset[str]:
    return max((entries[n].mentions[0] for n in group), key=lambda x: x.name_score).words
