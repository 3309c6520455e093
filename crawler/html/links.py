"""A page's links: anchors, image maps, and elements that a click handler sends to an address."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.html.decoding import served_charset
from crawler.html.text import text_of
from crawler.urls.normalize import VIEW_MARK, resolve_all, resolve_route, with_encoded_query

MAX_LINKS = 2000
MAX_ANCHOR_TEXT = 120

# The address must be whole: in 'tour.html?id=' + id, only a browser can tell where it leads.
_ADDRESS = r"""\s?(["'`])([^"'`\s$]{1,500})\1(?!\s*\+)"""
SCRIPTED_MOVE = re.compile(rf"(?:location(?:\.href)?\s?=|location\.(?:replace|assign)\(){_ADDRESS}")
_NEW_WINDOW = re.compile(rf"window\.open\({_ADDRESS}")

_ANCHORS = 'a[href]:not([href^="#"],[rel~=nofollow i]),area[href]'
_ROUTES = 'a[href^="#/"],a[href^="#!"]'
_HANDLERS = "[onclick],[data-href]"


def read_links(
    tree: LexborHTMLParser,
    html: bytes,
    base: str,
    anchors: dict[str, str],
    routes: bool,
) -> dict[str, str]:
    """Addresses with their texts. `anchors` has the texts of the links that were met before."""
    nodes = tree.css(f"{_ANCHORS},{_ROUTES}" if routes else _ANCHORS)[:MAX_LINKS]
    hrefs = [node.attrs["href"] or "" for node in nodes]
    for node in tree.css(_HANDLERS)[: MAX_LINKS - len(nodes)]:
        if href := _handler_target(node):
            nodes.append(node)
            hrefs.append(href)
    if charset := served_charset(html):
        hrefs = [with_encoded_query(href, charset) for href in hrefs]
    targets = [resolve_route(base, x) or "" for x in hrefs] if routes else resolve_all(base, hrefs)
    if len(anchors) > MAX_LINKS:
        anchors.clear()
    if new := set(targets).difference(anchors, [""]):
        for node, target in zip(nodes, targets, strict=True):
            if target in new and not anchors.get(target):
                anchors[target] = text_of(node, 1000)[:MAX_ANCHOR_TEXT]
    return {target: anchors[target] for target in targets if target and VIEW_MARK not in target}


def _handler_target(node: LexborNode) -> str:
    handler = node.attrs.get("onclick") or ""
    move = SCRIPTED_MOVE.search(handler) or _NEW_WINDOW.search(handler)
    href = move[2] if move else node.attrs.get("data-href") or ""
    return "" if href.startswith("#") else href
