"""Read a page's title, text and links from its HTML.

This runs for every page, so it avoids long CSS selector lists: each selector costs a test of every
node, where a search by tag name or a regular expression over the bytes costs a fraction of that.
"""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.urls.normalize import resolve
from travelsite.core.text import one_line

THIN_TEXT = 200  # characters; below this, the menus and banners may be all there is to read
MAX_TITLE = 300
MAX_TEXT = 200_000
MAX_LINKS = 2000
MAX_ANCHOR_TEXT = 120

_INVISIBLE = ["script", "style", "svg", "noscript", "iframe", "select", "textarea"]
# A form feed before each block's tag marks the line breaks. To the parser it is only white space.
_BLOCKS = rb"div|p[\s>]|li[\s>]|h[1-6]|br|tr|d[td][\s>]|section|article|footer|blockq|figc"
# Lower case is tried apart, since ignoring case slows the search for every tag.
_BLOCK_TAG = re.compile(rb"<(?=%s|/(?:%s)|/?(?=[A-Z])(?i:%s))" % (_BLOCKS, _BLOCKS, _BLOCKS))
_SIDE_BY_SIDE = "td,th,button,label,*+a,*+span"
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
    directives: set[str]  # of <meta name="robots">
    has_scripts: bool


def parse_page(html: bytes, url: str, anchors: dict[str, str] | None = None) -> ParsedPage:
    """Parse UTF-8 HTML that was served at `url`.

    `anchors` carries link texts from page to page of a site, so that its menu is read once.
    """
    marked = _BLOCK_TAG.sub(b"\f<", html)
    tree = LexborHTMLParser(marked)
    base, title, refresh, directives = url, "", "", set[str]()
    for node in reversed(tree.tags("title")):  # so that the first wins
        title = node.text() if node.parent and node.parent.tag in ("head", "body") else title
    for node in reversed(tree.tags("base")):
        if "href" in node.attrs:
            base = resolve(url, node.attrs["href"] or "") or url
    for meta in tree.tags("meta"):
        attributes = meta.attributes
        if (attributes.get("name") or "").lower() == "robots":
            directives |= robots_directives(attributes.get("content") or "")
        elif "http-equiv" in attributes:
            refresh = refresh or _refresh_target(meta)

    links = _links(tree, base, {} if anchors is None else anchors)
    language = (tree.root.attrs.get("lang") or "") if tree.root else ""
    furniture = [selector for word, selector in _FURNITURE.items() if word in html]
    text = _visible_text(tree, ",".join(["nav,[role=navigation]", *furniture]))
    frames: list[LexborNode] = []
    has_scripts = False
    if len(text) < THIN_TEXT:  # rare enough for a second look at the whole page
        tree = LexborHTMLParser(marked)
        frames, has_scripts = tree.css("frame[src],iframe[src]"), bool(tree.tags("script"))
    is_frameset = bool(frames) and frames[0].tag == "frame"
    sources = [source for frame in frames if (source := frame.attrs["src"])]
    return ParsedPage(
        title=one_line(title)[:MAX_TITLE],
        text=_visible_text(tree) if len(text) < THIN_TEXT else text,
        links=links,
        refresh=resolve(base, refresh) if refresh else None,
        frames=[frame for source in sources if (frame := resolve(base, source))],
        is_frameset=is_frameset,
        language=language[:2].lower(),
        directives=directives,
        has_scripts=has_scripts,
    )


def robots_directives(content: str) -> set[str]:
    words = set(content.lower().replace(",", " ").split())
    return words | {"noindex", "nofollow"} if "none" in words and ":" not in content else words


def _refresh_target(meta: LexborNode) -> str:
    is_refresh = (meta.attrs["http-equiv"] or "").lower() == "refresh"
    match = _REFRESH.match(meta.attrs.get("content") or "") if is_refresh else None
    if not match or int(match[1]) > _LONGEST_SIGNPOST_WAIT:
        return ""
    # One in <noscript> is for browsers without scripts, and leads to a notice.
    return "" if meta.parent and meta.parent.tag == "noscript" else match[2]


def _links(tree: LexborHTMLParser, base: str, anchors: dict[str, str]) -> dict[str, str]:
    nodes = tree.css('a[href]:not([href^="#"],[rel~=nofollow i]),area[href]')[:MAX_LINKS]
    hrefs = [node.attrs["href"] or "" for node in nodes]
    resolved = {href: resolve(base, href) or "" for href in set(hrefs)}
    targets = [resolved[href] for href in hrefs]
    if len(anchors) > MAX_LINKS:
        anchors.clear()
    if new := set(targets).difference(anchors, [""]):
        for node, target in zip(nodes, targets, strict=True):
            if target in new and not anchors.get(target):
                anchors[target] = one_line(node.text(separator=" ")[:1000])[:MAX_ANCHOR_TEXT]
    return {target: anchors[target] for target in targets if target}


def _visible_text(tree: LexborHTMLParser, furniture: str = "") -> str:
    """Changes the tree."""
    body = tree.body
    if body is None:
        return ""
    tree.strip_tags(_INVISIBLE)
    for node in body.css(furniture) if furniture else ():
        # Themes put classes such as "cookies-not-set" on the element that wraps the whole page.
        if node.tag not in ("body", "main") and not node.css_first("main,article,h1"):
            node.decompose(recursive=False)
    for node in body.css(_SIDE_BY_SIDE):
        node.insert_before(" ")
    blocks = filter(None, map(str.strip, body.text().split("\f")))
    # Only a space is both printable and white, so most blocks need no splitting.
    lines = [x if x.isprintable() and "  " not in x else one_line(x) for x in blocks]
    return "\n".join(lines)[:MAX_TEXT]
