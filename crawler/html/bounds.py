"""Markup that would cost a parser too much time or memory."""

import re
from collections import Counter

MAX_TAGS = 200_000
MAX_NESTING = 1000
MAX_ATTRIBUTES = 2000
_MAX_REOPENED = 500_000
# Below these, even the worst markup costs little, so it is not examined.
_HARMLESS_BYTES = 100_000
_HARMLESS_TAGS = 5000
_FEW_TAGS = 1400

_TAG = re.compile(rb"<(/?)([a-zA-Z][^\s/<>]{0,30})([^<>]{0,100})")
_LONG = 2 * MAX_ATTRIBUTES
# The look ahead only saves time: it is far quicker to pass over all but one byte than all but two.
_LONG_TAG = re.compile(rb"<[a-zA-Z](?=[^<]{%d})[^<>]{%d,}" % (_LONG, _LONG))
_QUOTED = re.compile(rb"""=\s*(?:"[^"]*"?|'[^']*'?)""")
_RAW_TEXT = re.compile(rb"<(script|style)\b[^<]*+(?:<(?!/\1)[^<]*+)*+(?:</\1)?", re.IGNORECASE)
# These have no content, or are closed by their next sibling.
_NEVER_NESTED = frozenset(
    b"area base br col embed frame hr img input link meta param source track wbr html head body "
    b"p li dt dd tr td th tbody thead option a form path circle rect line polygon polyline "
    b"ellipse stop use".split()
)
_FORMATTING = frozenset(b"b big code em font i nobr s small strike strong tt u".split())


_FORMATTING_TAG = re.compile(rb"<(?:%s)[\s>/]" % b"|".join(sorted(_FORMATTING)), re.IGNORECASE)


def markup_excess(html: bytes) -> str:
    """Why parsing this page would take too much time or memory; empty if it would not.

    An HTML parser's work grows with the square of the nesting, and it opens every unclosed
    formatting tag again in each later block. Both are estimated here, in one pass.
    """
    tags = html.count(b"<")
    has_few_tags = tags < _FEW_TAGS or (
        tags < _HARMLESS_TAGS and len(_FORMATTING_TAG.findall(html)) * tags < _MAX_REOPENED
    )
    if has_few_tags and (len(html) < _HARMLESS_BYTES or not _LONG_TAG.search(html)):
        return ""
    return _excess(_RAW_TEXT.sub(b"", html))


def _excess(html: bytes) -> str:
    tags = html.count(b"<")
    if tags > MAX_TAGS:
        return f"more than {MAX_TAGS:,} tags"
    for tag in _LONG_TAG.findall(html):
        if len(_QUOTED.sub(b" ", tag).split(None, MAX_ATTRIBUTES)) > MAX_ATTRIBUTES:
            return f"a tag with more than {MAX_ATTRIBUTES:,} attributes"
    open_tags: dict[bytes, list[bytes]] = {}
    depth = 0
    for closing, name, attributes in _TAG.findall(html.lower()):
        if name in _NEVER_NESTED:
            continue
        if not closing:
            open_tags.setdefault(name, []).append(attributes)
            depth += 1
            if depth > MAX_NESTING and name not in _FORMATTING and _depth(open_tags) > MAX_NESTING:
                return f"tags nested more than {MAX_NESTING:,} deep"
        elif open_tags.get(name):
            open_tags[name].pop()
            depth -= 1
    # The parser keeps three of each distinct formatting tag.
    unclosed = Counter((name, x) for name in _FORMATTING for x in open_tags.get(name, ()))
    if sum(min(3, count) for count in unclosed.values()) * tags > _MAX_REOPENED:
        return "too many unclosed formatting tags"
    return ""


def _depth(open_tags: dict[bytes, list[bytes]]) -> int:
    return sum(len(tags) for name, tags in open_tags.items() if name not in _FORMATTING)
