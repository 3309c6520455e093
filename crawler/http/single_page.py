"""One page that a curator names, fetched as a crawl would fetch it but not stored."""

from dataclasses import dataclass

from crawler.html.parse import parse_page
from crawler.html.placeholders import check_notice
from crawler.http.client import Kind
from crawler.http.errands import run_errand
from crawler.http.robots import header_directives
from crawler.http.session import CrawlContext, SiteSession
from crawler.outcomes import CrawlError, PauseError, Reply, Status
from crawler.urls.normalize import resolve


@dataclass(frozen=True)
class FetchedPage:
    url: str  # after redirects
    title: str
    text: str
    html: bytes


def fetch_page(address: str) -> FetchedPage:
    """Raises CrawlError with a reason for the curator. Call it outside any transaction."""
    if not (given := resolve("file:///", address)):
        raise CrawlError(Status.FAILED, "The address is not valid.")

    async def get(context: CrawlContext) -> tuple[str, Reply]:
        async with SiteSession(context, {}, {}) as session:
            return await session.follow(given, Kind.PAGE, lambda hop: None)

    try:
        url, reply = run_errand(get)
    except PauseError as pause:
        raise CrawlError(Status.DEFERRED, pause.reason) from pause
    html = reply.body()
    page = parse_page(html, url)
    check_notice(page)
    if reply.status >= 300:
        raise CrawlError(Status.FAILED, f"The server answered {reply.status}.")
    if "noindex" in page.directives | header_directives(reply.robots_tag):
        raise CrawlError(Status.FORBIDDEN, "The page asks not to be indexed (noindex).")
    if not page.text:
        raise CrawlError(Status.EMPTY, "The address gives no page with text.")
    return FetchedPage(url, page.title, page.text, html)
