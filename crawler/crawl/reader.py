"""Read one address of a site, and settle what that means for its page and its frontier."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from crawler.browser.chromium import Browser, BrowserError
from crawler.crawl.frontier import Frontier
from crawler.crawl.links import Link, State, address_pattern, twins
from crawler.crawl.pages import (
    COLLAPSED,
    GIVE_UP_AFTER,
    GIVE_UP_CRAWLS,
    UNLINKED,
    CollapseError,
    PageRecord,
    SitePages,
    new_record,
    text_hash,
)
from crawler.crawl.source import GoneError, NoPageError, PageSource, Served
from crawler.html.parse import THIN_TEXT, ParsedPage
from crawler.html.placeholders import check_notice, is_script_shell
from crawler.http.session import HaltError, TooBusyError
from crawler.outcomes import CrawlError, PauseError, Status

_FRAME_BONUS = 20
_WITHOUT_SLASH = re.compile(r"[^?]*/[^/.?]+")
_ADDED_SLASHES = 2
_LONGEST_TRUST = timedelta(days=75)  # in `lastmod`, since some sites never move it
_NEEDLESS_DRAWINGS = 3  # then pages of that pattern are taken as they come
_NOTABLE_GAIN = 50  # characters
_FAILURES_IN_A_ROW = 25
_BROWSER_FAILURES_IN_A_ROW = 3


class Reader:
    """Without a browser, pages that need one are only marked."""

    def __init__(
        self, frontier: Frontier, pages: SitePages, source: PageSource, browser: Browser | None
    ) -> None:
        self.doubted_pages: set[str] | None = None  # targets; None: `lastmod` is not relied on
        self._frontier = frontier
        self._pages = pages
        self._source = source
        self._browser = browser
        self._browser_failures = 0

    async def read(self, target: str) -> None:
        frontier = self._frontier
        known = frontier.links.get(target)
        state = known.state if known else None
        link = frontier.take(target)
        if known is None:
            link.is_linked = False
        try:
            await self._read(target, link, is_first_try=state != State.UNDRAWN)
        except (PauseError, HaltError) as error:
            # A page that alone is always too busy must not keep the others waiting.
            frontier.put_back(target, State.AGAIN if isinstance(error, TooBusyError) else state)
            raise
        except BrowserError as error:
            await self._fail(target, CrawlError(Status.DEFERRED, error.reason))
            self._browser_failures += 1
            if self._browser_failures >= _BROWSER_FAILURES_IN_A_ROW:
                frontier.browser_problem = error.reason
        except CrawlError as error:
            await self._fail(target, error, may_give_up=state != State.AGAIN)
        frontier.unvisited.pop(target, None)

    async def _read(self, target: str, link: Link, is_first_try: bool) -> None:
        frontier, stored = self._frontier, self._pages.by_target.get(target)
        url = frontier.scope.origin + target
        if frontier.scope.target(url) is None:
            raise GoneError(Status.FAILED, "The site has moved away from it.")
        if stored is None and is_first_try and self._has_read_twin(target):
            link.state = State.MOVED
            return
        if stored and self._is_unchanged(target, link, stored):
            link.state, frontier.contents[stored.content_hash] = State.READ, target
            await self._keep(target, stored)
            return
        if stored and "#" in target and not link.is_linked:  # no request can show if it is gone
            await self._keep(target, stored)
            if not self._may_have_missed_links():
                self._miss_link(target, stored)
            return
        frontier.tries += is_first_try
        if "#" in target:
            await self._draw(target, None)
            return
        try:
            served = await self._get(target)
        except GoneError:
            # A host that serves an app only at its root does not know the app's routes.
            if not (frontier.shells and link.via and frontier.links[link.via].is_drawn):
                raise
            await self._draw(target, None)
            return
        frontier.failures = 0
        if (final := frontier.scope.target(served.url) or target) != target:
            if (old := self._pages.by_target.get(target)) and final != frontier.home:
                self._check_collapse(old, served.page)
            if not self._move(target, final):
                return
        await self.accept(final, served)

    async def _get(self, target: str) -> Served:
        """Where redirects keep adding a final slash, it is added at once, to save a request."""
        frontier, url = self._frontier, self._frontier.scope.origin + target
        if frontier.added_slashes >= _ADDED_SLASHES and _WITHOUT_SLASH.fullmatch(target):
            with suppress(GoneError):
                return await self._source.get(url + "/", self._check_scope)
        served = await self._source.get(url, self._check_scope)
        if frontier.added_slashes >= 0 and _WITHOUT_SLASH.fullmatch(target):
            frontier.added_slashes = frontier.added_slashes + 1 if served.url == url + "/" else -1
        return served

    async def accept(self, target: str, served: Served) -> None:
        """Keep a page that its server has sent, or what the browser makes of it."""
        if not await self._needs_drawing(target, served):
            self._take(target, served)
            return
        frontier, stored = self._frontier, self._pages.by_target.get(target)
        link = frontier.links[target]
        if link.position is None:
            frontier.shells += is_script_shell(served.page)
        if not (stored and (stored.rendered or stored.has_collapsed_to(served.page))):
            repeats = frontier.repeats
            self._take(target, served, may_repeat=True)
            frontier.repeats = repeats
        else:
            self._follow_links(target, served.page)
        await self._draw(target, served)

    async def _needs_drawing(self, target: str, served: Served) -> bool:
        frontier, page = self._frontier, served.page
        if "noindex" in page.directives and "nofollow" in page.directives:
            return False
        if is_script_shell(page) and (frontier.shells or target == frontier.home):
            return await self._source.needs_browser(served)
        if not (frontier.links[target].may_hold_tours or target == frontier.home):
            return False
        if frontier.needless_drawings and self._is_drawn_in_vain(target):
            return False
        return await self._source.needs_browser(served)

    def _is_drawn_in_vain(self, target: str) -> bool:
        pattern = address_pattern(target, self._frontier.scope.folder)
        needless = self._frontier.needless_drawings.get(pattern, 0)
        return bool(pattern) and needless >= _NEEDLESS_DRAWINGS

    async def _draw(self, target: str, plain: Served | None) -> None:
        frontier, link = self._frontier, self._frontier.links[target]
        if self._browser is None or frontier.browser_problem:
            link.state = State.UNDRAWN
            position = frontier.place(link)
            if (stored := self._pages.by_target.get(target)) and stored.id:
                frontier.has_content = True
                self._pages.keep(stored, position)
            return
        url = frontier.scope.origin + target
        app = url.partition("#")[0] if "#" in target else frontier.scope.origin + frontier.home
        reply = plain.reply if plain else await self._source.app_at(app, self._check_scope)
        views = await self._source.draw(self._browser, url, reply)
        self._browser_failures = 0
        if not views:
            raise GoneError(Status.FAILED, "The site has no such page.")
        check_notice((drawn := views[0]).page)
        self._take(target, drawn)
        for view in views[1:]:
            if (shown := frontier.scope.target(view.url)) and not self._is_settled(shown):
                frontier.take(shown).via = target
                frontier.unvisited.pop(shown, None)
                self._pages.drop(shown)  # it stands or falls with the page that shows it
                self._take(shown, view)
        if plain:
            self._note_gain(target, sum(len(x.page.text) for x in views) - len(plain.page.text))

    def _note_gain(self, target: str, characters: int) -> None:
        counts = self._frontier.needless_drawings
        pattern = address_pattern(target, self._frontier.scope.folder)
        if characters >= _NOTABLE_GAIN:
            counts[pattern] = -1  # for good
        elif counts.get(pattern, 0) >= 0:
            counts[pattern] = counts.get(pattern, 0) + 1

    def _take(self, target: str, served: Served, may_repeat: bool = False) -> None:
        """Note the page's links, and keep the page if it may be kept and says something new."""
        frontier, page = self._frontier, served.page
        link, stored = frontier.links[target], self._pages.by_target.get(target)
        if stored:
            self._check_collapse(stored, page)
        link.is_drawn = served.is_drawn
        self._follow_links(target, page)
        if "noindex" in page.directives or not page.text:
            link.state = State.NOTHING
            self._pages.drop(target)
            return
        digest = text_hash(page)
        if (first := frontier.contents.setdefault(digest, target)) != target:
            frontier.repeats += 1
            link.state = State.NOTHING
            if not may_repeat:
                self._lose_to(target, first)
            return
        frontier.repeats, link.state = 0, State.READ
        frontier.has_content = frontier.has_content or not is_script_shell(page)
        record = new_record(served.url, served.reply, page, digest, frontier.place(link))
        record.rendered = served.is_drawn
        if stored and stored.content_hash != digest and target in frontier.unvisited:
            frontier.changed[target] = frontier.unvisited[target]
        self._pages.put(target, record)
        if stored and not link.is_linked and not self._may_have_missed_links():
            record.problem, record.misses = stored.problem, stored.misses
            record.missed_since = stored.missed_since
            self._miss_link(target, record)

    def _check_collapse(self, stored: PageRecord, page: ParsedPage) -> None:
        is_doubted = stored.has_collapsed_to(page) and not self._frontier.is_collapse_confirmed
        if is_doubted and not stored.confirms_collapse(page):
            raise CollapseError

    def _follow_links(self, target: str, page: ParsedPage) -> None:
        link = self._frontier.links[target]
        if not link.is_linked:  # or forgotten pages would keep each other alive
            return
        if "nofollow" not in page.directives:
            self._frontier.add(page.links, link.depth + 1, target)
        if shown := [*page.frames, *filter(None, [page.refresh])]:
            self._frontier.add(dict.fromkeys(shown, ""), link.depth, target, _FRAME_BONUS)

    def _move(self, target: str, final: str) -> bool:
        """The address redirects. Returns whether the one that it leads to is still to be read."""
        frontier, link = self._frontier, self._frontier.links[target]
        link.state = State.MOVED
        self._lose_to(target, final)
        if self._is_settled(final):
            frontier.repeats += 1
            return False
        if final not in frontier.links:
            frontier.links[final] = link.moved()
        frontier.take(final)
        frontier.unvisited.pop(final, None)
        return True

    def _is_settled(self, target: str) -> bool:
        link = self._frontier.links.get(target)
        return link is not None and link.state not in (State.WAITING, State.AGAIN, State.UNDRAWN)

    def _lose_to(self, target: str, other: str) -> None:
        """The address now shows another page. The same old home page may stand in for a fault."""
        if (stored := self._pages.by_target.get(target)) is None:
            return
        is_old_home = other == self._frontier.home and other not in self._frontier.changed
        if not stored.rendered and self._frontier.links[target].position is not None:
            self._pages.drop(target)  # it was kept only until it was drawn
        elif is_old_home and stored.problem != COLLAPSED:
            self._miss_link(target, stored)
        else:
            self._frontier.gone.append(target)

    def _miss_link(self, target: str, record: PageRecord) -> None:
        self._pages.miss(record, UNLINKED)
        if record.misses >= GIVE_UP_CRAWLS:
            self._pages.drop(target)

    def _may_have_missed_links(self) -> bool:
        frontier = self._frontier
        if State.FAILED in (frontier.sitemaps or {}).values():
            return True
        return any(
            link.state == State.UNDRAWN
            or (link.state == State.FAILED and (link.is_drawn or link.position is None))
            for link in frontier.links.values()
        )

    async def _fail(self, target: str, error: CrawlError, may_give_up: bool = True) -> None:
        frontier, link = self._frontier, self._frontier.links[target]
        link.state, stored = State.NOTHING, self._pages.by_target.get(target)
        if error.status in (Status.FORBIDDEN, Status.BLOCKED):
            frontier.tries -= 1  # no request was spent on it
            self._pages.drop(target)
        elif isinstance(error, GoneError):
            link.state = State.MISSING
            frontier.gone += [target] if stored else []
        elif stored or not isinstance(error, NoPageError):
            link.state, link.problem = State.FAILED, error.reason
            link.not_before = error.wait and time.time() + error.wait
            link.turn = link.turn or frontier.pages
            frontier.failures += 1
            if frontier.failures >= _FAILURES_IN_A_ROW:
                frontier.halt = f"Page after page fails. {error.reason}"
        if stored and link.state == State.FAILED:
            self._pages.miss(stored, error.reason)
            if (
                may_give_up
                and stored.misses >= GIVE_UP_CRAWLS
                and stored.missed_for() > GIVE_UP_AFTER
            ):
                self._pages.drop(target)
            else:
                await self._keep(target, stored)

    async def _keep(self, target: str, stored: PageRecord) -> None:
        """The stored page stands in for the live one, and so do its links."""
        self._frontier.has_content |= stored.id is not None
        self._pages.keep(stored, self._frontier.place(link := self._frontier.links[target]))
        link.is_drawn = stored.rendered
        self._follow_links(target, await self._source.stored(stored))

    def _is_unchanged(self, target: str, link: Link, stored: PageRecord) -> bool:
        """Whether the sitemap says so, and has not been caught out in this crawl."""
        frontier = self._frontier
        if self.doubted_pages is None or stored.problem or stored.rendered:
            return False
        if not link.lastmod or link.lastmod != frontier.unvisited.get(target):
            return False
        is_recent = datetime.now(UTC) - stored.seen_at < _LONGEST_TRUST
        was_wrong = any(
            lastmod and frontier.links[other].lastmod == lastmod
            for other, lastmod in frontier.changed.items()
            if other in self.doubted_pages
        )
        return is_recent and link.lastmod < stored.seen_at.timestamp() and not was_wrong

    def _has_read_twin(self, target: str) -> bool:
        """A page with little text may be a splash page before its index file."""
        for twin in twins(target):
            record, link = self._pages.by_target.get(twin), self._frontier.links.get(twin)
            if record and link and link.state == State.READ and record.text_length >= THIN_TEXT:
                return True
        return False

    def _check_scope(self, url: str) -> None:
        if self._frontier.scope.target(url) is None:
            raise NoPageError(Status.FAILED, "It redirects off the site.")
