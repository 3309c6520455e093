"""Read a page's title, text and links from its HTML."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.urls import resolve

THIN_TEXT = 200  # characters; below this, the menus and banners may be all there is to read
MAX_TITLE = 300
MAX_TEXT = 200_000
MAX_LINKS = 2000
MAX_ANCHOR_TEXT = 120

_INVISIBLE = ["script", "style", "template", "svg", "noscript", "iframe", "select", "textarea"]
_BLOCKS = "p,div,li,br,h1,h2,h3,h4,h5,h6,tr,dt,dd,section,article,footer,blockquote,figcaption"
_SIDE_BY_SIDE = "td,th,button,label,a+a,span+span"
_FURNITURE = (
    "nav,[role=navigation],[id*=cookie i],[class*=cookie i],[id*=consent i],[class*=consent i]"
)
_LINE_BREAK = "\x1e"  # a newline would not do: in HTML source it is only white space
_REFRESH = re.compile(r"\s*(\d{1,6})[\d.]*\s*[;,]?\s*(?:url\s*=\s*)?['\"]?([^'\"]*)", re.IGNORECASE)
_LONGEST_SIGNPOST_WAIT = 30  # seconds; a slower refresh keeps a page current, it is not a signpost


@dataclass(slots=True)
class ParsedPage:
    title: str
    text: str  # one block a line
    links: dict[str, str]  # address -> anchor text
    refresh: str | None  # where a meta refresh sends a browser
    frames: list[str]
    embeds: list[str]  # inline frames, when they are all that the page shows
    language: str
    directives: set[str]  # of <meta name="robots">
    has_scripts: bool


def parse_page(html: bytes, url: str) -> ParsedPage:
    """Parse UTF-8 HTML that was served at `url`."""
    tree = LexborHTMLParser(html)
    base, title, has_scripts = url, "", False
    directives: set[str] = set()
    refreshes: list[str] = []
    frames: list[str] = []
    embeds: list[str] = []
    for node in tree.css(
        "base[href],head>title,body>title,script,frame[src],iframe[src],"
        "meta[name=robots i],meta[name=tourscout i],meta[http-equiv=refresh i]"
    ):
        match node.tag:
            case "script":
                has_scripts = True
            case "title":
                title = title or one_line(node.text())
            case "base" if base is url:
                base = resolve(url, node.attrs.get("href") or "") or url
            case "frame":
                frames.append(node.attrs.get("src") or "")
            case "iframe":
                embeds.append(node.attrs.get("src") or "")
            case "meta" if "http-equiv" in node.attrs:
                refreshes += _refresh_target(node)
            case "meta":
                directives |= robots_directives(node.attrs.get("content") or "")

    links = _links(tree, base)
    language = (tree.root.attrs.get("lang") or "") if tree.root else ""
    text = _visible_text(tree)
    return ParsedPage(
        title=title[:MAX_TITLE],
        text=text[:MAX_TEXT],
        links=links,
        refresh=resolve(base, refreshes[0]) if refreshes else None,
        frames=_resolve_all(base, frames),
        embeds=_resolve_all(base, embeds) if len(text) < THIN_TEXT else [],
        language=language[:2].lower(),
        directives=directives,
        has_scripts=has_scripts,
    )


def robots_directives(content: str) -> set[str]:
    words = set(content.lower().replace(",", " ").split())
    return words | {"noindex", "nofollow"} if "none" in words and ":" not in content else words


def one_line(text: str) -> str:
    return " ".join(text.split())


def _resolve_all(base: str, hrefs: list[str]) -> list[str]:
    return [target for href in hrefs if href and (target := resolve(base, href))]


def _refresh_target(meta: LexborNode) -> list[str]:
    match = _REFRESH.match(meta.attrs.get("content") or "")
    if not match or not match[2] or int(match[1]) > _LONGEST_SIGNPOST_WAIT:
        return []
    # One in <noscript> is for browsers without scripts, and leads to a notice.
    return [] if meta.parent and meta.parent.tag == "noscript" else [match[2]]


def _links(tree: LexborHTMLParser, base: str) -> dict[str, str]:
    anchors: dict[str, str] = {}
    for node in tree.css("a[href]:not([rel~=nofollow i]),area[href]")[: 5 * MAX_LINKS]:
        href = node.attrs.get("href") or ""
        if not anchors.get(href) and not href.startswith("#"):
            anchors[href] = one_line(node.text(separator=" ")[: 4 * MAX_ANCHOR_TEXT])
    links: dict[str, str] = {}
    for href, text in anchors.items():
        if (target := resolve(base, href)) and not links.get(target):
            links[target] = text[:MAX_ANCHOR_TEXT]
            if len(links) == MAX_LINKS:
                break
    return links


def _visible_text(tree: LexborHTMLParser) -> str:
    body = tree.body
    if body is None:
        return ""
    tree.strip_tags(_INVISIBLE, recursive=True)
    for node in body.css(_BLOCKS):
        node.insert_before(_LINE_BREAK)
    for node in body.css(_SIDE_BY_SIDE):
        node.insert_before(" ")
    everything = body.text()
    for node in body.css(_FURNITURE):
        # Themes put classes such as "cookies-not-set" on the element that wraps the whole page.
        if node.tag not in ("body", "main") and not node.css_first("main,article,h1"):
            node.decompose(recursive=False)
    content = _lines(body.text())
    return content if len(content) >= THIN_TEXT else _lines(everything)


def _lines(text: str) -> str:
    return "\n".join(filter(None, [" ".join(line.split()) for line in text.split(_LINE_BREAK)]))
