"""Answers every request of a site's pages, since the browser can make none itself."""

import re
from contextlib import suppress

from playwright.async_api import Error, Request, Route

from crawler.browser.resources import Missing, Resource, Resources
from crawler.browser.stand_ins import StandIns
from crawler.urls.normalize import absolute, authority_of, host_of, split
from crawler.urls.page_kind import speaks_of_tours

_MOST_REQUESTS_A_PAGE = 300
_PASSED_HEADERS = re.compile(
    r"accept|authorization|apikey|referer|rsc|next-[\w-]+|x-(?:requested-with|api-key|wp-nonce)"
)
_TRACKERS = re.compile(
    r"(?:^|\.)(?:google-analytics|googletagmanager|googlesyndication|doubleclick|facebook|hotjar"
    r"|clarity|tiktok|tawk|crisp|intercom|hs-scripts|sentry|cloudflareinsights|youtube"
    r"|mc\.yandex|maps\.googleapis|translate\.google)\.\w+$"
)
_FRAMEWORK = re.compile(r"[/@](?:vue|p?react|angular|alpine|babel)", re.IGNORECASE)
_DATA = re.compile(r"\.json|\.csv|graphql|data|content|product|catalog|items")
# A stand-in would fail this check.
_INTEGRITY = re.compile(rb"""\sintegrity=(?=["']?sha)""")
_EMPTY_STYLE = Resource(200, "text/css", b"")  # bundlers stop if a style sheet fails


class Gateway:
    def __init__(self, resources: Resources) -> None:
        self.stand_ins = StandIns()
        self.lost = ""  # an address of the site's own that failed for now
        self.lost_script = ""  # one that can explain why the page stays empty
        self.stopped_by: Exception | None = None  # what the crawler raised, such as a pause
        self._resources = resources
        self._url = ""
        self._html: bytes | None = None
        self._requests = 0

    def expect(self, url: str, html: bytes | None = None) -> None:
        """Begin a page. With `html`, the browser is about to load it, and may do so once."""
        self._url, self._requests, self.lost = url, 0, ""
        self._html = html and _INTEGRITY.sub(b" data-integrity=", html)

    async def answer(self, route: Route) -> None:
        try:
            found = await self._resource(route.request)
        except Exception as error:  # Playwright would only log it
            found, self.stopped_by = None, error
        with suppress(Error):  # the page has been closed
            if found:
                await route.fulfill(
                    status=found.status, content_type=found.content_type, body=found.body
                )
            else:
                await route.abort("aborted")  # with any other cause an error page would be shown

    async def _resource(self, request: Request) -> Resource | None:
        kind, url = request.resource_type, absolute(self._url, request.url)
        if url is None or request.method != "GET":
            return None
        if kind == "document":
            html, self._html = self._html, None
            return Resource(200, "text/html; charset=utf-8", html) if html else None
        if kind == "stylesheet":
            return _EMPTY_STYLE
        if kind not in ("script", "fetch", "xhr") or "next-router-prefetch" in request.headers:
            return None
        is_own = authority_of(url) == authority_of(self._url)
        found = await self._fetch(url, request, is_own)
        if kind == "script" and not is_own and (isinstance(found, Missing) or not found.body):
            self.lost_script = url if _FRAMEWORK.search(url) else self.lost_script
            return Resource(200, "text/javascript", self.stand_ins.script_for(url))
        if isinstance(found, Missing):
            if is_own and kind == "script":
                self.lost_script = url
            if is_own and found.may_pass and (kind == "script" or _may_hold_tours(url)):
                self.lost = url
            return None
        return found

    async def _fetch(self, url: str, request: Request, is_own: bool) -> Resource | Missing:
        self._requests += 1
        if self._requests > _MOST_REQUESTS_A_PAGE or (
            not is_own and _TRACKERS.search(host_of(url))
        ):
            return Missing(may_pass=False)
        headers = {k.title(): v for k, v in request.headers.items() if _PASSED_HEADERS.fullmatch(k)}
        if request.resource_type != "script":
            headers["Origin"] = split(self._url)[0]  # so the client checks who may read the answer
        return await self._resources.get(url, headers)


def _may_hold_tours(url: str) -> bool:
    """A broken counter or weather box must not keep a page from ever being read."""
    target = split(url)[1]
    return bool(_DATA.search(target.lower())) or speaks_of_tours(target)
