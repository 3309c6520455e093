"""Click through a drawn page: cards, tabs, "load more", dialogs and screens without an address."""

import re
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from crawler.browser.screens import Control, Draft, Screen
from crawler.browser.window import Window
from crawler.urls.normalize import resolve, resolve_route
from crawler.urls.page_kind import PageKind, page_kind, speaks_of_tours
from travelsite.core.text import fold_words

MOST_CLICKS = 250
MOST_VIEWS = 100

_MOST_REPEATS = 40  # of "load more" or "next"
_DEEPEST_PATH = 3  # menu, list, tour
_BARREN_IN_A_ROW = 3  # then the other controls of that design are taken to show nothing either
_LEAST_NEWS = 25  # characters
_LEAST_DETAILS = 80
_CLICK_WAIT = 2000  # milliseconds on the page's clock

# These act for a visitor, or show the same content in another way.
_LEFT_ALONE = re.compile(
    r"(?:log|sign) ?(?:in|out|up)|\b(?:admin|cart|checkout|pay|delete|remove|subscribe|submit|send"
    r"|share|like|wishlist|favou?rites?|whatsapp|chat|cookies?|accept|close|theme|dark|language"
    r"|idioma|currency|print|download)\b"
)
_EDITION = re.compile(
    r"(?:(?:[a-z]{2}|eng|esp|ita|fra|deu|rus|por|usd|eur|gbp|english|espanol|francais|deutsch"
    r"|italiano|portugues|nederlands|polski|turkce|bahasa|indonesia|tieng viet|рус\w*|укр\w*|қаз\w*"
    r"|[а-я]{2}|\w*中文|日本語|한국어|ไทย|العربية|عربي) ?){1,3}"
)
_FORWARD = re.compile(r"next|right|forward|more|siguiente|suivant|weiter|proxim")


@dataclass
class Findings:
    """What a visit's clicks have shown so far, so that a menu is tried on one page only."""

    address_by_control: dict[str, str] = field(default_factory=dict)
    barren: set[str] = field(default_factory=set)
    view_urls: set[str] = field(default_factory=set)
    unexplored: int = 0


@dataclass
class _Stop:
    """A view, the clicks that lead to it, and what is left to click there."""

    draft: Draft
    path: tuple[Control, ...]
    waiting: deque[Control] = field(default_factory=deque)


class Explorer:
    def __init__(
        self,
        window: Window,
        findings: Findings,
        url: str,
        first: Screen,
        reload: Callable[[], Awaitable[None]],
    ) -> None:
        self._window = window
        self._findings = findings
        self._url = url
        self._address = first.address  # an app may have moved on from `url` at once
        self._reload = reload
        self._said = set(first.texts)
        self._met: set[str] = set()
        self._clicks = 0
        self._has_left = False  # whether the window shows another view than the one being explored
        self._stops = [_Stop(Draft(url, first.html, set(first.texts)), ())]
        self._offer(self._stops[0], first)

    @property
    def drafts(self) -> list[Draft]:
        return [stop.draft for stop in self._stops]

    @property
    def unexplored(self) -> int:
        return sum(len(stop.waiting) for stop in self._stops)

    async def run(self) -> None:
        await self._scroll(self._stops[0])
        for stop in self._stops:  # grows as screens are found
            barren: Counter[tuple[str, str]] = Counter()
            while stop.waiting and self._clicks < MOST_CLICKS and len(self._stops) < MOST_VIEWS:
                control = stop.waiting[0]
                design = (control.group, control.label if control.subject else "")
                if barren[design] < _BARREN_IN_A_ROW * (1 if control.subject else 3):
                    has_paid = await self._try(stop, control)
                    barren[design] = 0 if has_paid else barren[design] + 1
                stop.waiting.remove(control)
            self._has_left = True

    def _offer(self, stop: _Stop, screen: Screen) -> None:
        """New controls go first, since the next tab may take them away."""
        findings = self._findings
        new = []
        for control in screen.controls:
            is_known = control.key in findings.address_by_control or control.key in findings.barren
            if not is_known and control.key not in self._met and _is_worth_a_click(control):
                self._met.add(control.key)
                new.append(control)
        # Cards go before filters, which would take them away too.
        stop.waiting.extendleft(reversed(sorted(new, key=lambda x: not x.subject)))

    async def _scroll(self, stop: _Stop) -> None:
        for _ in range(_MOST_REPEATS):
            await self._window.call("scrollOn")
            screen = await self._result()
            if self._news(screen) < _LEAST_NEWS:
                return
            stop.draft.absorb(screen)
            self._offer(stop, screen)

    async def _try(self, stop: _Stop, control: Control) -> bool:
        """Click for as long as that adds to the view. True if it showed or led to anything."""
        if not await self._reach_and_click(stop, control):
            return False
        for repeat in range(_MOST_REPEATS):
            screen = await self._result()
            if address := self._new_address(screen):
                self._findings.address_by_control[control.key] = address
                self._has_left = bool(screen.address)
                return resolve_route(self._url, "/") != address and address.startswith(
                    "/".join(self._url.split("/")[:3])
                )
            news = self._news(screen)
            if news < _LEAST_NEWS:
                if not repeat and not control.subject:
                    self._findings.barren.add(control.key)
                return repeat > 0
            if not repeat and self._open_view(stop, control, screen, news):
                return True
            stop.draft.absorb(screen)
            self._offer(stop, screen)
            if not await self._click(control):
                break
        return True

    async def _reach_and_click(self, stop: _Stop, control: Control) -> bool:
        if not self._has_left and await self._click(control):
            return True
        # The cheapest way back first: the app's own history or menu, then loading it anew.
        self._has_left = False
        await self._window.call("goTo", self._address)
        await self._window.settle(_CLICK_WAIT)
        for anew in (False, True):
            if anew:
                await self._reload()
            for step in stop.path:
                if await self._click(step):
                    await self._window.settle(_CLICK_WAIT)
            if await self._click(control):
                return True
        return False

    async def _click(self, control: Control) -> bool:
        self._clicks += 1
        return bool(await self._window.call("click", control.key))

    async def _result(self) -> Screen:
        await self._window.settle(_CLICK_WAIT)
        return Screen.model_validate(await self._window.call("result"))

    def _new_address(self, screen: Screen) -> str | None:
        target = screen.destination or screen.address
        address = resolve_route(self._url, target) if target else None
        return None if address == resolve_route(self._url, self._address) else address

    def _news(self, screen: Screen) -> int:
        new = set(screen.texts) - self._said
        self._said |= new
        return sum(map(len, new))

    def _open_view(self, stop: _Stop, control: Control, screen: Screen, news: int) -> bool:
        """Make a view of its own of another screen, or of a dialog about the card."""
        kept = sum(map(len, stop.draft.texts.intersection(screen.texts)))
        is_screen = 2 * kept < sum(map(len, stop.draft.texts))
        is_dialog = control.subject == screen.heading != "" and news >= _LEAST_DETAILS
        if not (is_screen or is_dialog) or _FORWARD.search(control.label.lower()) and not is_dialog:
            return False
        name = screen.heading if is_dialog else control.subject or control.label
        # A text fragment tells views apart, and no router sees it.
        url = screen.address or f"{resolve(self._url, self._url)}#:~:text={quote(name[:80])}"
        if url in self._findings.view_urls:
            url += f"&text={len(self._findings.view_urls)}"
        self._findings.view_urls.add(url)
        self._findings.address_by_control[control.key] = url
        title = escape(screen.heading or name)
        html = f"<!doctype html><title>{title}</title><body>{screen.part}</body>"
        opened = _Stop(Draft(url, html, set(screen.texts)), (*stop.path, control))
        self._stops.append(opened)
        if is_screen and not is_dialog and len(opened.path) < _DEEPEST_PATH:
            self._offer(opened, screen)
        return True


def _is_worth_a_click(control: Control) -> bool:
    words = fold_words(control.label)
    if not control.has_text:
        return bool(_FORWARD.search(words))
    if len(words) > 40 or speaks_of_tours(words):
        return True
    is_aside = page_kind(words) in (PageKind.SMALL_PRINT, PageKind.OPINIONS)
    return not (is_aside or _LEFT_ALONE.search(words) or _EDITION.fullmatch(words))
