"""What to read next of a site. A visit follows it, and it says whether another visit is needed."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from crawler.crawl.frontier import Frontier
from crawler.crawl.links import State
from crawler.crawl.payoff import Payoff
from crawler.outcomes import Stage

_REPEATS_IN_A_ROW = 8  # then every path is taken to answer with the same page
_TRIES_A_PAGE = 2.25  # links that turn out to be broken or repeats cost requests too
_FEWEST_TRIES = 6


@dataclass(frozen=True)
class Brief:
    """What is known of a site from outside its pages."""

    first_pages: int  # these decide what it is
    most_pages: int
    tour_pages: Collection[str] | None = None  # None unless it is an operator
    has_browser: bool = False


class Step(NamedTuple):
    stage: Stage
    target: str | None  # None stands for the next sitemap


class Agenda:
    def __init__(self, frontier: Frontier, brief: Brief) -> None:
        self._frontier = frontier
        self._brief = brief
        self._planned: list[str] = []

    @property
    def can_draw(self) -> bool:
        return self._brief.has_browser and not self._frontier.browser_problem

    def next(self, in_browser: bool = False) -> Step | None:
        """Plain pages come first, unless the browser is open or the whole site needs it."""
        if in_browser and (step := self._undrawn()):
            return step
        step = self._first_page() or self._further_page()
        is_app = 2 * self._frontier.shells > self._frontier.pages
        if step and is_app and self.can_draw:
            return Step(Stage.RENDER, step.target)
        return step or self._undrawn() or self._failed() or self._unlinked()

    def wants_first_pages(self) -> bool:
        frontier = self._frontier
        return self._has_room(self._brief.first_pages) and frontier.repeats < _REPEATS_IN_A_ROW

    def likely_unread(self) -> set[str]:
        """The waiting addresses that may hold tours; of an operator, also those past the limit."""
        if self._brief.tour_pages is not None:
            return Payoff(self._frontier, self._brief.tour_pages).likely_unread()
        is_done = self.is_at_limit() or self._frontier.repeats >= _REPEATS_IN_A_ROW
        waiting = {} if is_done else self._frontier.waiting
        return {target for target, link in waiting.items() if link.may_hold_tours}

    def is_at_limit(self) -> bool:
        return not self._has_room(self._brief.most_pages)

    def _has_room(self, pages: int) -> bool:
        most_tries = max(_FEWEST_TRIES, _TRIES_A_PAGE * pages)
        return self._frontier.pages < pages and self._frontier.tries < most_tries

    def _first_page(self) -> Step | None:
        if not self.wants_first_pages():
            return None
        target = self._frontier.most_promising()
        return Step(Stage.FIRST_PAGES, target) if target or self._has_unread_sitemap() else None

    def _further_page(self) -> Step | None:
        frontier, tour_pages = self._frontier, self._brief.tour_pages
        if self.is_at_limit() or (tour_pages is None and not frontier.unvisited):
            return None
        if self._has_unread_sitemap():
            return Step(Stage.FURTHER, None)
        while self._planned and self._planned[-1] not in frontier.waiting:
            self._planned.pop()
        if not self._planned:
            targets = [target for target in frontier.unvisited if target in frontier.waiting]
            if not targets and tour_pages is not None:
                targets = Payoff(frontier, tour_pages).worth_reading()
            self._planned = targets[::-1]
        return Step(Stage.FURTHER, self._planned[-1]) if self._planned else None

    def _has_unread_sitemap(self) -> bool:
        sitemaps = self._frontier.sitemaps
        return sitemaps is None or State.WAITING in sitemaps.values()

    def _undrawn(self) -> Step | None:
        target = next(self._frontier.having(State.UNDRAWN), None) if self.can_draw else None
        return Step(Stage.RENDER, target) if target else None

    def _failed(self) -> Step | None:
        target = next(self._frontier.having(State.AGAIN), None)
        return Step(Stage.FURTHER, target) if target else None

    def _unlinked(self) -> Step | None:
        """A stored page that nothing links to any more is still asked for, to see if it is gone."""
        target = None if self.is_at_limit() else next(iter(self._frontier.unvisited), None)
        return Step(Stage.FURTHER, target) if target else None
