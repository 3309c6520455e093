"""A page in Chromium, and the calls into the scripts that we put beside the site's own."""

import asyncio
import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

from playwright.async_api import BrowserContext, CDPSession, ConsoleMessage, Error, Page

from crawler.browser.gateway import Gateway

CALL_SECONDS = 20  # a script that keeps the page busy for longer hangs

_SCRIPTS = ("clock.js", "surroundings.js", "content.js", "controls.js")
_MOST_ROUNDS = 60  # of requests that lead to further requests
_MOST_RELOADS = 6
# In milliseconds on the page's own clock, which skips from timer to timer.
_CLICK_WAIT = 2000
_LOAD_WAIT = 4000
_PRELOADER_WAIT = 20_000


class Window:
    def __init__(self, page: Page, session: CDPSession, gateway: Gateway) -> None:
        self._page = page
        self._session = session
        self._gateway = gateway
        self._under_way: set[str] = set()
        self._is_quiet = asyncio.Event()
        self._is_quiet.set()
        self._requests = 0
        self._has_crashed = asyncio.get_running_loop().create_future()

    @classmethod
    async def open(cls, context: BrowserContext, gateway: Gateway) -> Self:
        await context.route("**/*", gateway.answer)
        await context.add_init_script(_own_scripts())
        page = await context.new_page()
        # Events on this session keep their order with its calls, which Playwright's own do not.
        session = await context.new_cdp_session(page)
        window = cls(page, session, gateway)
        session.on("Network.requestWillBeSent", window._note_start)
        session.on("Network.loadingFinished", window._note_end)
        session.on("Network.loadingFailed", window._note_end)
        await session.send("Network.enable", {"maxTotalBufferSize": 0})
        page.on("pageerror", lambda error: gateway.stand_ins.learn(error.message))
        page.on("console", window._note_message)
        page.on("crash", window._note_crash)
        page.on("close", window._note_crash)
        context.on("page", _close_pop_up)
        return window

    async def load(self, url: str, html: bytes) -> None:
        """Again while that gives stand-ins for more of the libraries that the page misses."""
        for _ in range(_MOST_RELOADS):
            names = len(self._gateway.stand_ins.names)
            if self._page.url.partition("#")[0] == url.partition("#")[0] and "#" in url:
                await self._page.goto("about:blank")  # else only the fragment would change
            self._gateway.expect(url, html)
            await self._page.goto(url, wait_until="commit", timeout=CALL_SECONDS * 1000)
            await self.settle_page()
            if len(self._gateway.stand_ins.names) == names:
                return

    async def settle_page(self) -> None:
        await self.settle(_LOAD_WAIT)
        if await self.call("isWaiting"):
            await self.settle(_PRELOADER_WAIT)

    async def act(self, action: str, *arguments: object) -> Any:
        """Click, scroll or change the route, and give what came of it; None if it failed."""
        if not await self.call(action, *arguments):
            return None
        await self.settle(_CLICK_WAIT)
        return await self.call("result")

    async def settle(self, milliseconds: int) -> None:
        """Let this much time pass on the page. Its clock stands still while requests are open."""
        for _ in range(_MOST_ROUNDS):
            await self._is_quiet.wait()
            requests = self._requests
            milliseconds = await self.call("advance", milliseconds)
            if self._gateway.stopped_by:
                raise self._gateway.stopped_by
            if milliseconds <= 0 and requests == self._requests and self._is_quiet.is_set():
                return
            milliseconds = max(milliseconds, 500)

    async def call(self, function: str, *arguments: object) -> Any:
        expression = f"__tourscout.{function}(...{json.dumps(arguments)})"
        options = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        call = asyncio.ensure_future(self._session.send("Runtime.evaluate", options))
        try:
            await asyncio.wait(
                [call, self._has_crashed], timeout=CALL_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            is_unanswered = call.cancel()
        if is_unanswered:
            raise Error("crashed") if self._has_crashed.done() else TimeoutError
        if problem := call.result().get("exceptionDetails"):
            raise Error(str(problem))
        return call.result()["result"].get("value")

    def _note_start(self, event: dict[str, Any]) -> None:
        # A worker's script ends on the worker's own session, so its type is left out.
        if event.get("type") in ("Script", "Fetch", "XHR", "Stylesheet") and event.get("loaderId"):
            self._requests += 1
            self._under_way.add(event["requestId"])
            self._is_quiet.clear()

    def _note_end(self, event: dict[str, Any]) -> None:
        self._under_way.discard(event["requestId"])
        if not self._under_way:
            self._is_quiet.set()

    def _note_message(self, message: ConsoleMessage) -> None:
        self._gateway.stand_ins.learn(message.text)

    def _note_crash(self, page: Page) -> None:
        if not self._has_crashed.done():
            self._has_crashed.set_result(None)
        self._is_quiet.set()


async def _close_pop_up(page: Page) -> None:
    with suppress(Error):
        await page.close()


@cache
def _own_scripts() -> str:
    code = "\n".join((Path(__file__).parent / "scripts" / name).read_text() for name in _SCRIPTS)
    return f"(() => {{ const api = {{}};\n{code}\nwindow.__tourscout = Object.freeze(api); }})()"
