"""The one way in which crawled HTML becomes a tree.

Where a browser would show a break between words, a mark is put into the markup before it is parsed.
A search over the bytes costs a fraction of a walk over the nodes, and every reader of the tree then
gets the same words.
"""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawler.html.bounds import markup_excess

LINE_BREAK = "\f"  # to the parser it is only white space

_BLOCKS = rb"div|p[\s>]|li[\s>]|h[1-6]|br|tr|d[td][\s>]|section|article|footer|blockq|figc"
# Lower case is tried apart, since ignoring case slows the search for every tag.
_BLOCK = rb"(?=%s|/(?:%s)|/?(?=[A-Z])(?i:%s))" % (_BLOCKS, _BLOCKS, _BLOCKS)
_BOX = rb"(?=t[dh][\s>]|T[DH][\s>]|button|label)"
# Style sheets set these apart from the element before them, and markup has no space there.
_SET_APART = rb"""(?<=><)(?:
        (?=(?:a|span|small|time|del|ins|s)[\s>])
        (?:(?<=/\w><)|(?<=/\w{2}><)|(?<=/\w{3}><)|(?<=/\w{4}><)|(?<=/\w{5}><)|(?<=/\w{6}><))
      | (?=(?:strong|b|em|i)[\s>]) (?:(?<=/span><)|(?<=/a><))
    )
    (?![^<>]{0,300}>[.,]\d)                                 # 59 and .95
    (?!(?<=>\w</span><)[^<>]{0,300}>\w<)                    # letter by letter
    (?!(?:(?<=>[A-Z]</span><)|(?<=>[A-Z]</b><)|(?<=>[A-Z]</strong><))[^<>]{0,300}>[a-z])  # initial
    (?!(?<=[a-z]</span><)span\ (?:style|lang)[^<>]{0,300}>[a-z])  # a word processor's runs
"""
# One search finds both kinds of break. Its empty group takes part only in one between words.
_BREAK = re.compile(rb"<(?:%s|(?:%s|%s)())" % (_BLOCK, _BOX, _SET_APART), re.VERBOSE)
_MARKED = {None: b"\f<", b"": b" <"}
_SOFT_HYPHEN = re.compile(rb"&(?:shy|#173|#[xX]0*[aA][dD]);")
_HEADING_TAG = re.compile(rb"<(/?)[hH][1-6]")
_HEADING_START = re.compile(rb"<(?=[hH][1-6][\s>])")
_MOST_UNCLOSED_HEADINGS = 3
_SMALL_PAGE = 50_000  # bytes


def parse_html(html: bytes) -> LexborHTMLParser:
    """The tree of UTF-8 HTML, without soft hyphens and ruby readings. Empty if past the bounds."""
    html = close_headings(html)
    return build_tree(b"" if markup_excess(html) else html)


def close_headings(html: bytes) -> bytes:
    """Left open, each heading would hold all that follows, and their texts the page many times."""
    if len(html) < _SMALL_PAGE:
        return html
    depth = 0
    for closing in _HEADING_TAG.findall(html):
        depth = max(0, depth - 1) if closing else depth + 1
        if depth > _MOST_UNCLOSED_HEADINGS:
            return _HEADING_START.sub(b"</h1><", html)  # closes a heading of any rank
    return html


def build_tree(html: bytes) -> LexborHTMLParser:
    """For markup that is known to be within the bounds."""
    html = _SOFT_HYPHEN.sub(b"", html)
    if b"\xad" in html:  # a search for one byte is far faster
        html = html.replace(b"\xc2\xad", b"")
    parts = _BREAK.split(html)
    parts[1::2] = [_MARKED[group] for group in parts[1::2]]
    # With events, lexbor looks through all of a list's options each time that it adds one.
    tree = LexborHTMLParser(b"".join(parts), options=LexborDocumentOptions.WO_EVENTS)
    if tree.tags("ruby"):
        tree.strip_tags(["rt", "rp"])
    return tree
