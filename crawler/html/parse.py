"""Read a page's title, text and links from its HTML.

This runs for every page, so it avoids long CSS selector lists: each selector costs a test of every
node, where a search by tag name or a search over the bytes costs a fraction of that.
"""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawler.html.bounds import markup_excess
from crawler.html.directives import directives_in, names_us
from crawler.html.links import read_links
from crawler.html.scripts import PageScripts, read_scripts
from crawler.html.text import visible_text
from crawler.html.tree import build_tree, close_headings
from crawler.outcomes import CrawlError, Status
from crawler.urls.normalize import resolve
from travelsite.core.text import one_line

THIN_TEXT = 200  # characters; below this, the menus and banners may be all there is to read
MAX_TITLE = 300

# Selectors for cookie banners, by a word without which they cannot match.
_FURNITURE = {
    b"ookie": "[id*=cookie i],[class*=cookie i]",
    b"onsent": "[id*=consent i],[class*=consent i]",
}
_REFRESH = re.compile(r"\s*(\d{1,6})[\d.]*\s*[;,]?\s*(?:url\s*=\s*)?['\"]?([^'\"]*)", re.IGNORECASE)
_LONGEST_SIGNPOST_WAIT = 30  # seconds; a slower refresh keeps a page current, it is not a signpost


@dataclass(slots=True)
class ParsedPage:
    title: str
    text: str  # one block a line
    links: dict[str, str]  # address -> anchor text
    refresh: str | None  # where a meta refresh sends a browser
    frames: list[str]  # inline frames only when they are all that the page shows
    is_frameset: bool
    language: str
    directives: set[str]  # of the robots meta tags that are meant for us
    scripts: PageScripts


def parse_page(
    html: bytes, url: str, anchors: dict[str, str] | None = None, routes: bool = False
) -> ParsedPage:
    """Parse UTF-8 HTML that was served at `url`. Raises CrawlError if it is past the bounds.

    `anchors` carries link texts from page to page of a site, so that its menu is read once.
    With `routes`, links keep a fragment such as "#/tours", which only a browser can follow.
    """
    html = close_headings(html)
    if excess := markup_excess(html):
        raise CrawlError(Status.FAILED, f"The page has {excess}.")
    tree = build_tree(html)
    base, title, refresh, directives = url, "", "", set[str]()
    for node in reversed(tree.tags("title")):  # so that the first wins
        title = node.text() if node.parent and node.parent.tag in ("head", "body") else title
    for node in reversed(tree.tags("base")):
        if "href" in node.attrs:
            base = resolve(url, node.attrs["href"] or "") or url
    for meta in tree.tags("meta"):
        attributes = meta.attributes
        if (name := attributes.get("name")) and (name.lower() == "robots" or names_us(name)):
            directives |= directives_in(attributes.get("content") or "")
        elif "http-equiv" in attributes:
            refresh = refresh or _refresh_target(meta)

    links = read_links(tree, html, base, {} if anchors is None else anchors, routes)
    language = (tree.root.attrs.get("lang") or "") if tree.root else ""
    scripts = read_scripts(tree, html, base)
    furniture = [selector for word, selector in _FURNITURE.items() if word in html]
    text = visible_text(tree, ",".join(["nav,[role=navigation]", *furniture]))
    frames: list[LexborNode] = []
    if len(text) < THIN_TEXT:  # rare enough for a second look at the whole page
        tree = build_tree(html)
        frames = tree.css("frame[src],iframe[src]")
    is_frameset = bool(frames) and frames[0].tag == "frame"
    sources = [source for frame in frames if (source := frame.attrs["src"])]
    return ParsedPage(
        title=one_line(title)[:MAX_TITLE],
        text=visible_text(tree) if len(text) < THIN_TEXT else text,
        links=links,
        refresh=resolve(base, refresh) if refresh else None,
        frames=[frame for source in sources if (frame := resolve(base, source))],
        is_frameset=is_frameset,
        language=language[:2].lower(),
        directives=directives,
        scripts=scripts,
    )


def _refresh_target(meta: LexborNode) -> str:
    is_refresh = (meta.attrs["http-equiv"] or "").lower() == "refresh"
    match = _REFRESH.match(meta.attrs.get("content") or "") if is_refresh else None
    if not match or int(match[1]) > _LONGEST_SIGNPOST_WAIT:
        return ""
    # One in <noscript> is for browsers without scripts, and leads to a notice.
    return "" if meta.parent and meta.parent.tag == "noscript" else match[2]
