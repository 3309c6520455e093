"""Click through a drawn page: cards, tabs, "load more", dialogs and screens without an address."""

import re
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from crawler.browser.screens import Control, Draft, Screen, View
from crawler.browser.window import Window
from crawler.urls.normalize import VIEW_MARK, authority_of, resolve_route
from crawler.urls.page_kind import PageKind, page_kind, speaks_of_tours
from travelsite.core.text import fold_words

MOST_CLICKS = 400
MOST_VIEWS = 150

_LONGEST_PATH = 40  # of clicks, as on "load more" or "next"
_DEEPEST_SCREEN = 3  # destinations, one's list, a tour
# After so many in a row, the other controls of that design are taken to show nothing either.
_BARREN_CARDS = 2
_BARREN_BUTTONS = 8
_LEAST_NEWS = 25  # characters
_LEAST_DETAILS = 80

# These act for a visitor, or show the same content in another way.
_LEFT_ALONE = re.compile(
    r"(?:log|sign) ?(?:in|out|up)|\b(?:admin|cart|checkout|pay|delete|remove|subscribe|submit|send"
    r"|share|like|wishlist|favou?rites?|whatsapp|chat|cookies?|accept|close|theme|dark|language"
    r"|idioma|currency|print|download)\b"
)
_EDITION = re.compile(
    r"(?:\b(?:[a-z]{2}|eng|esp|ita|fra|deu|rus|por|usd|eur|gbp|english|espanol|francais|deutsch"
    r"|italiano|portugues|nederlands|polski|turkce|bahasa|indonesia|tieng viet|рус\w*|укр\w*|қаз\w*"
    r"|[а-я]{2}|\w*中文|日本語|한국어|ไทย|العربية|عربي)\b ?){1,3}"
)
_FORWARD = re.compile(r"next|right|forward|more|siguiente|suivant|weiter|proxim")
_UNFOLDING = re.compile(r"menu|bars|down|expand")


@dataclass
class Findings:
    """What a visit's clicks have shown so far, so that a menu is tried on one page only."""

    address_by_control: dict[str, str] = field(default_factory=dict)
    barren: set[str] = field(default_factory=set)
    submenus: str | None = None  # their links, as HTML
    unexplored: int = 0


@dataclass(frozen=True)
class _Step:
    """A click still to be made."""

    control: Control
    path: tuple[Control, ...]  # the clicks that bring the control into view


@dataclass
class _Place:
    draft: Draft
    depth: int  # of screens below the page
    waiting: deque[_Step] = field(default_factory=deque)


class Explorer:
    def __init__(
        self,
        window: Window,
        findings: Findings,
        url: str,
        first: Screen,
        reload: Callable[[], Awaitable[None]],
    ) -> None:
        self.has_opened_something = False  # that may stay open over the app's other routes
        self._window = window
        self._findings = findings
        self._url = url
        self._address = first.address  # an app may have moved on from `url` at once
        self._reload = reload
        self._said = set(first.texts)
        self._address_by_control = dict(findings.address_by_control)
        self._met: set[str] = set()
        self._tries = 0
        self._has_left = False  # whether the window shows another view than the one being explored
        self._places = [_Place(Draft(url, first.html, set(first.texts)), 0)]
        self._offer(self._places[0], first, ())
        if (
            first.is_thin and not self._places[0].waiting
        ):  # a gate that asks for a language or consent
            self._places[0].waiting.extend(_Step(control, ()) for control in first.controls[:1])

    def views(self) -> list[View]:
        return [place.draft.finish(self._address_by_control) for place in self._places]

    @property
    def unexplored(self) -> int:
        return sum(len(place.waiting) for place in self._places)

    async def run(self) -> None:
        home = self._places[0]
        await self._scroll(home)
        if self._findings.submenus is None:
            self._findings.submenus = str(await self._window.call("submenus"))
        if self._findings.submenus:
            home.draft.additions.append(f"<nav>{self._findings.submenus}</nav>")
        for place in self._places:  # grows as screens are found
            barren: Counter[tuple[str, str]] = Counter()
            while place.waiting and self._tries < MOST_CLICKS and len(self._places) < MOST_VIEWS:
                step = place.waiting[0]
                control = step.control
                design = (control.group, control.label if control.subject else "")
                if barren[design] < (_BARREN_CARDS if control.subject else _BARREN_BUTTONS):
                    self._tries += 1
                    screen = await self._reach_and_click(step)
                    has_paid = screen and self._take(place, step, screen)
                    barren[design] = 0 if has_paid else barren[design] + 1
                place.waiting.remove(step)
            self._has_left = True

    def _offer(self, place: _Place, screen: Screen, path: tuple[Control, ...]) -> None:
        """New controls go first, and cards before buttons, since a tab may take them away."""
        tried = self._met | self._findings.barren | self._address_by_control.keys()
        new = {x.key: x for x in screen.controls if x.key not in tried and _is_worth_a_click(x)}
        self._met.update(new)
        in_order = sorted(new.values(), key=lambda control: not control.subject)
        place.waiting.extendleft(_Step(control, path) for control in in_order[::-1])

    async def _scroll(self, place: _Place) -> None:
        for _ in range(_LONGEST_PATH):
            screen = Screen.model_validate(await self._window.act("scroll"))
            if self._news(screen) < _LEAST_NEWS:
                return
            place.draft.absorb(screen)
            self._offer(place, screen, ())

    async def _reach_and_click(self, step: _Step) -> Screen | None:
        if not self._has_left and (screen := await self._click(step.control)):
            return screen
        # The cheapest way back first: the app's own history or menu, then loading it anew.
        self._has_left = False
        await self._window.act("goTo", self._address)
        for anew in (False, True):
            if anew:
                await self._reload()
            elif step.control.subject and (screen := await self._click(step.control)):
                return screen
            for control in step.path:
                await self._click(control)
            if screen := await self._click(step.control):
                return screen
        return None

    async def _click(self, control: Control) -> Screen | None:
        result = await self._window.act("click", control.key)
        return Screen.model_validate(result) if result else None

    def _take(self, place: _Place, step: _Step, screen: Screen) -> bool:
        """Keep what a click has led to or shown. False if that is nothing."""
        control, path = step.control, (*step.path, step.control)
        if screen.destination and (address := resolve_route(self._url, screen.destination)):
            is_new = address not in self._address_by_control.values()
            self._note_address(control, address)
            self._has_left = screen.has_changed
            return is_new and authority_of(address) == authority_of(self._url)
        self.has_opened_something |= screen.has_dialog
        news = self._news(screen)
        if news < _LEAST_NEWS:
            if not control.subject and control not in step.path:
                self._findings.barren.add(control.key)
            return False
        kept = place.draft.texts.intersection(screen.texts)
        is_screen = 2 * sum(map(len, kept)) < sum(map(len, place.draft.texts))
        is_details = screen.is_about_card and news >= _LEAST_DETAILS
        is_next_part = not control.subject and _FORWARD.search(fold_words(control.label))
        if is_details or (is_screen and not is_next_part):
            opened = _Place(self._draft_of(control, screen), place.depth + 1)
            self._places.append(opened)
            self.has_opened_something = True
            self._has_left = is_screen
            if not is_details and opened.depth < _DEEPEST_SCREEN:
                self._offer(opened, screen, path)
            return True
        place.draft.absorb(screen)
        if control in screen.controls and len(path) < _LONGEST_PATH and not screen.has_dialog:
            place.waiting.appendleft(_Step(control, path))  # "load more" has more
        self._offer(place, screen, path)
        return True

    def _note_address(self, control: Control, address: str) -> None:
        self._address_by_control[control.key] = address
        if control.subject or control.is_in_menu:  # a lone "Book" leads elsewhere on each page
            self._findings.address_by_control[control.key] = address

    def _news(self, screen: Screen) -> int:
        new = set(screen.texts) - self._said
        self._said |= new
        return sum(map(len, new))

    def _draft_of(self, control: Control, screen: Screen) -> Draft:
        name = control.subject or control.label
        page, _, fragment = (screen.address or self._url).partition("#")
        url = f"{page}#{fragment}{VIEW_MARK}{quote(name[:60])}"
        if url in self._address_by_control.values():
            url += f"&text={control.key}"
        self._note_address(control, url)
        title = escape(screen.heading or name)
        html = f"<!doctype html><title>{title}</title><body>{screen.part}</body>"
        return Draft(url, html, set(screen.texts))


def _is_worth_a_click(control: Control) -> bool:
    words = fold_words(control.label)
    if not control.has_text:
        return bool(_FORWARD.search(words) or _UNFOLDING.search(words))
    if len(words) > 40 or speaks_of_tours(words):
        return True
    is_aside = page_kind(words) in (PageKind.SMALL_PRINT, PageKind.OPINIONS)
    return not (is_aside or _LEFT_ALONE.search(words) or _EDITION.fullmatch(words))
