"""One site's pages in the browser."""

import asyncio
from html import escape
from typing import TYPE_CHECKING

from playwright.async_api import BrowserContext, Error
from playwright.async_api import TimeoutError as PlaywrightTimeoutError
from pydantic import ValidationError

from crawler.browser.errors import BrowserError
from crawler.browser.explorer import Explorer, Findings
from crawler.browser.gateway import Gateway
from crawler.browser.resources import Resources
from crawler.browser.screens import Screen, View
from crawler.browser.window import Window
from crawler.urls.normalize import split

if TYPE_CHECKING:
    from crawler.browser.chromium import Browser

LOAD_SECONDS = 90  # with the time that its scripts and data take to fetch
EXPLORE_SECONDS = 90
_FAILURES_IN_A_ROW = 3  # then the site is taken to fail on every page

_FAULTS = (Error, TimeoutError, ValidationError)


class Tab:
    def __init__(self, browser: "Browser", resources: Resources) -> None:
        self._browser = browser
        self._gateway = Gateway(resources)
        self._findings = Findings()
        self._context: BrowserContext | None = None
        self._window: Window | None = None
        self._loaded = ("", b"")  # the origin and the HTML that the window holds
        self._failures: list[BrowserError] = []

    @property
    def unexplored(self) -> int:
        """Controls that were left unclicked at a limit or after a fault."""
        return self._findings.unexplored

    async def read(self, url: str, html: bytes) -> list[View]:
        """The page as drawn, then the views without an address that its controls open."""
        if len(self._failures) >= _FAILURES_IN_A_ROW:
            raise self._failures[-1]
        self._gateway.stopped_by = None
        try:
            async with asyncio.timeout(LOAD_SECONDS):
                window = self._window or await self._open()
                first = await self._draw(window, url, html)
        except _FAULTS as error:
            await self.close()
            self._failures.append(_in_plain_words(error))
            raise self._failures[-1] from error
        self._failures.clear()
        is_undrawn = not first.texts or any("{{" in text for text in first.texts)
        if lost := self._gateway.lost or (is_undrawn and self._gateway.lost_script):
            self._loaded = ("", b"")
            raise BrowserError(f"The page needs {lost[:150]}, which could not be read.")
        if first.destination and first.is_thin:
            first.html += f'<meta http-equiv="refresh" content="0;{escape(first.destination)}">'
        return await self._explore(window, url, html, first)

    async def close(self) -> None:
        context, self._context, self._window, self._loaded = self._context, None, None, ("", b"")
        if context:
            await self._browser.close_context(context)

    async def _open(self) -> Window:
        self._context = await self._browser.new_context()
        self._window = await Window.open(self._context, self._gateway)
        return self._window

    async def _draw(self, window: Window, url: str, html: bytes) -> Screen:
        if self._loaded == (split(url)[0], html):
            # Far cheaper than starting the app again.
            self._gateway.expect(url)
            await window.call("goTo", url)
            await window.settle_page()
            if Screen.model_validate(await window.call("result")).html:
                return Screen.model_validate(await window.call("screen"))
        await window.load(url, html)
        self._loaded = (split(url)[0], html)
        return Screen.model_validate(await window.call("screen"))

    async def _explore(self, window: Window, url: str, html: bytes, first: Screen) -> list[View]:
        explorer = Explorer(window, self._findings, url, first, lambda: window.load(url, html))
        try:
            async with asyncio.timeout(EXPLORE_SECONDS):
                await explorer.run()
        except _FAULTS:  # what was drawn until then stands
            await self.close()
        if explorer.has_opened_something:
            self._loaded = ("", b"")
        self._findings.unexplored += explorer.unexplored
        return explorer.views()


def _in_plain_words(error: Exception) -> BrowserError:
    if isinstance(error, TimeoutError | PlaywrightTimeoutError):
        return BrowserError("Its scripts did not finish in time.")
    return BrowserError("The browser stopped while it ran the page's scripts.")
