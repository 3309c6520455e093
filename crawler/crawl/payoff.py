"""Which of an operator's unread addresses are worth a request, by what those like them yielded.

Addresses are grouped by pattern. Each group gets a few trials, and every page of it that yields
a tour earns it more. So a round of reading is a multiple of the one before, and tagging the site
after each round costs little more than tagging it once.
"""

from collections import Counter
from collections.abc import Collection

from crawler.crawl.frontier import Frontier
from crawler.crawl.links import Link, State, address_pattern, bare, is_later_page

_EARNED = 3  # requests, by a page that yields a tour
_TRIALS_A_SITE = 32  # in groups that have yielded nothing, the first pages included
_LEAST_GROWTH = 1.5  # a round goes on to this, so that a poor group cannot make many small ones
_POOREST_YIELD = 1 / 8
_BROKEN_LINKS_A_PAGE = 3  # they say little of their group, so this many count as one page
_REQUESTED = (State.READ, State.NOTHING, State.UNDRAWN)

_Group = tuple[str, int, str]


class Payoff:
    def __init__(self, frontier: Frontier, tour_pages: Collection[str]) -> None:
        self._frontier = frontier
        self._tours = {bare(x) for url in tour_pages if (x := frontier.scope.target(url))}
        self._groups = {target: self._group(target, x) for target, x in frontier.links.items()}
        requested = [k for k, link in frontier.links.items() if link.state in _REQUESTED]
        self._paying = {target for target in requested if bare(target) in self._tours}
        self._read = Counter(self._groups[target] for target in requested)
        broken = Counter(self._groups[target] for target in frontier.having(State.MISSING))
        self._read += Counter({group: n // _BROKEN_LINKS_A_PAGE for group, n in broken.items()})
        self._paid = Counter(self._groups[target] for target in self._paying)
        lists = self._lists().intersection(requested) - self._paying
        self._paying |= lists
        self._paid.update(self._groups[target] for target in lists)

    def worth_reading(self) -> list[str]:
        """The best first: the tours' own pages, groups that pay, then trials of other groups."""
        waiting = self._candidates()
        named = [target for target in waiting if bare(target) in self._tours]
        earned, trials, spare = list[str](), list[str](), list[str]()
        planned = self._read + Counter(self._groups[target] for target in named)
        unpaid = sum(count for group, count in self._read.items() if not self._paid[group])
        trials_left = _TRIALS_A_SITE + self._paid.total() // 2 - unpaid
        for target in [target for target in waiting if bare(target) not in self._tours]:
            group = self._groups[target]
            paid = self._paid[group]
            if planned[group] >= group[1] + _EARNED * paid:
                spare += [target] if paid > _POOREST_YIELD * self._read[group] else []
                continue
            if paid or is_later_page(target):
                earned.append(target)
            elif len(trials) < trials_left:
                trials.append(target)
            planned[group] += 1
        before, now = self._frontier.pages_at_last_round, self._frontier.pages
        room = int(_LEAST_GROWTH * before) - now if now > before else 0
        return [*named, *earned, *trials] or spare[: max(0, room)]

    def likely_unread(self) -> set[str]:
        """Those worth reading now, and the rest of the groups in which most pages yield a tour."""
        rich = {group for group, paid in self._paid.items() if 2 * paid >= self._read[group]}
        return {*self.worth_reading(), *(x for x in self._candidates() if self._groups[x] in rich)}

    def _group(self, target: str, link: Link) -> _Group:
        return address_pattern(target, self._frontier.scope.folder), link.trials, link.sitemap

    def _lists(self) -> set[str]:
        """Pages that were the first to link to a tour, or to an address like a tour's."""
        return {
            link.via
            for target, link in self._frontier.links.items()
            if link.via
            and (
                bare(target) in self._tours
                or (self._pays(group := self._groups[target]) and group != self._groups[link.via])
            )
        }

    def _pays(self, group: _Group) -> bool:
        return _EARNED * self._paid[group] > self._read[group]

    def _candidates(self) -> list[str]:
        """The waiting addresses without translations; first those that tours' pages link to."""
        links, home = self._frontier.links, self._frontier.home
        marks = Counter(
            link.language for k, link in links.items() if bare(k) in self._tours and k != home
        )
        edition = marks.most_common(1)[0][0] if marks else self._frontier.edition
        waiting = [
            target
            for target, link in self._frontier.waiting.items()
            if link.language in ("", edition) or bare(target) in self._tours
        ]
        return sorted(waiting, key=lambda x: (links[x].via not in self._paying, -links[x].promise))
