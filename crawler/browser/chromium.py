"""One Chromium for all the visits of an event loop. It has no network of its own."""

import asyncio
import os
import re
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.browser.errors import BrowserError
from crawler.browser.resources import Resources

if TYPE_CHECKING:  # Playwright is slow to import, and most crawls never need it
    from playwright import async_api

    from crawler.browser.tab import Tab

__all__ = ["TABS", "Browser", "BrowserError", "start_problem"]

TABS = 2

_ANSWER_SECONDS = 30  # for starting, and for opening or closing a context
_SECONDS_BETWEEN_STARTS = 60  # after one that failed
_NO_NETWORK = (
    # Whatever we do not answer goes to a proxy that has no address, loopback included.
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)
_FRUGAL = (
    "--blink-settings=imagesEnabled=false",
    "--js-flags=--max-old-space-size=512",
    "--disable-features=MediaRouter,DialMediaRouteProvider,Translate,OptimizationHints,HttpsUpgrades"
    ",BackForwardCache,RenderDocument,PaintHolding,SpareRendererForSitePerProcess,Prerender2"
    ",AutofillServerCommunication,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI",
    *"""--disable-gpu --disable-software-rasterizer --disable-remote-fonts --mute-audio
    --disable-background-networking --disable-component-update --disable-sync --disable-extensions
    --disable-component-extensions-with-background-pages --disable-default-apps --disable-breakpad
    --disable-field-trial-config --disable-dev-shm-usage --disable-hang-monitor --no-first-run
    --disable-background-timer-throttling --disable-renderer-backgrounding --no-startup-window
    --disable-backgrounding-occluded-windows --disable-ipc-flooding-protection
    --password-store=basic --use-mock-keychain""".split(),
)


class Browser:
    """Starts on first use, and again after it was killed or stopped answering."""

    def __init__(self, program: str, user_agent: str) -> None:
        self._program = program
        self._user_agent = user_agent
        self._tabs = asyncio.Semaphore(TABS)
        self._starting = asyncio.Lock()
        self._playwright: async_api.Playwright | None = None
        self._running: async_api.Browser | None = None
        self._folder: Path | None = None
        self._failure = ""
        self._next_start = 0.0

    @asynccontextmanager
    async def tab(self, resources: Resources) -> AsyncIterator["Tab"]:
        """For one site, which shares no cookies or storage with another."""
        from crawler.browser.tab import Tab

        async with self._tabs:
            tab = Tab(self, resources)
            try:
                yield tab
            finally:
                await tab.close()

    async def new_context(self) -> "async_api.BrowserContext":
        async with self._starting:
            if not (self._running and self._running.is_connected()):
                await self._start()
            assert self._running
            running = self._running
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await running.new_context(
                    user_agent=self._user_agent,
                    service_workers="block",
                    accept_downloads=False,
                    bypass_csp=True,
                    reduced_motion="reduce",
                )
        except TimeoutError:
            self._kill(running)
            raise

    async def close_context(self, context: "async_api.BrowserContext") -> None:
        from playwright.async_api import Error

        try:
            with suppress(Error):  # the browser has gone, and the context with it
                await asyncio.wait_for(context.close(), _ANSWER_SECONDS)
        except TimeoutError:
            self._kill(context.browser)

    async def close(self) -> None:
        self._kill(self._running)
        if self._playwright:
            await self._playwright.stop()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._playwright = self._running = self._folder = None

    async def _start(self) -> None:
        from playwright.async_api import Error, async_playwright

        if time.monotonic() < self._next_start:
            raise BrowserError(self._failure)
        await self.close()
        self._folder = Path(tempfile.mkdtemp(prefix="tourscout-"))
        self._playwright = await async_playwright().start()
        launcher = ["-I", "-S", str(Path(__file__).with_name("launcher.py")), str(self._folder)]
        command = [self._program, "--headless", "--remote-debugging-pipe", *_NO_NETWORK, *_FRUGAL]
        try:
            self._running = await self._playwright.chromium.launch(
                executable_path=sys.executable,
                args=[*launcher, *command],
                ignore_default_args=True,  # among which is --no-sandbox
                chromium_sandbox=True,
                env={},
                timeout=_ANSWER_SECONDS * 1000,
            )
        except Error as error:
            self._failure = f"The browser could not be started: {_cause(error.message)}"
            self._next_start = time.monotonic() + _SECONDS_BETWEEN_STARTS
            raise BrowserError(self._failure) from error

    def _kill(self, running: "async_api.Browser | None") -> None:
        """It holds nothing worth saving, and one that hangs would not close when asked."""
        if running and running is self._running and running.is_connected() and self._folder:
            with suppress(OSError):
                os.killpg(int((self._folder / "pid").read_text()), signal.SIGKILL)
            self._running = None


def start_problem(program: str) -> str:
    """Why this browser does not start with its sandbox; empty if it does."""

    async def attempt() -> str:
        browser = Browser(program, "")
        try:
            await browser.new_context()
        except BrowserError as error:
            return error.reason
        except TimeoutError:
            return "The browser starts, but does not answer."
        finally:
            await browser.close()
        return ""

    return asyncio.run(attempt())


def _cause(log: str) -> str:
    if re.search(r"No usable sandbox|sandboxing failed|new namespace|SUID sandbox", log):
        return "its sandbox needs user namespaces, which this system or container forbids."
    said = re.findall(r"\[err\] (.+)", log)
    return said[-1][:200] if said else "it ended or did not answer."
