"""The words in a tree from `crawler.html.tree`."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.html.tree import LINE_BREAK
from travelsite.core.text import one_line

MAX_TEXT = 200_000

_INVISIBLE = ["script", "style", "svg", "noscript", "iframe", "select", "textarea"]


def text_of(node: LexborNode, limit: int = 20_000) -> str:
    """On one line. The limit is for an unclosed element, which holds the rest of its page."""
    return one_line(node.text().lstrip()[:limit])


def visible_text(tree: LexborHTMLParser, furniture: str = "") -> str:
    """One block a line, without the elements that `furniture` selects. Changes the tree."""
    body = tree.body
    if body is None:
        return ""
    tree.strip_tags(_INVISIBLE)
    if furniture and (nodes := body.css(furniture)):
        # Themes put classes such as "cookies-not-set" on the element that wraps the whole page.
        wrappers = _content_and_ancestors(tree)
        for node in nodes:
            if node.mem_id not in wrappers:
                node.decompose(recursive=False)
    blocks = filter(None, map(str.strip, body.text_lexbor().split(LINE_BREAK)))
    # Only a space is both printable and white, so most blocks need no splitting.
    lines = [x if x.isprintable() and "  " not in x else one_line(x) for x in blocks]
    return "\n".join(lines)[:MAX_TEXT]


def _content_and_ancestors(tree: LexborHTMLParser) -> set[int]:
    found: set[int] = set()
    node: LexborNode | None
    for node in (tree.body, *tree.tags("main"), *tree.tags("article"), *tree.tags("h1")):
        while node is not None and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found
