"""What a page shows at one moment, and the page that is stored of several such moments."""

from dataclasses import dataclass, field
from html import escape

from pydantic import BaseModel
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from crawler.browser.errors import BrowserError
from crawler.html.bounds import markup_excess
from crawler.html.parse import THIN_TEXT

MOST_CHARACTERS = 8 << 20


class Control(BaseModel, frozen=True):
    """Something to click."""

    key: str
    label: str
    subject: str  # the name of its card, if it has one
    group: str  # equal for controls of one design
    has_text: bool
    is_in_menu: bool


class Screen(BaseModel):
    """Checked, since a site's scripts can change what ours report."""

    address: str  # after a click, only if it has changed
    destination: str  # where the page tried to go
    has_changed: bool = False
    has_dialog: bool = False  # a click has added a form or a dialog
    html: str = ""  # empty if a click showed nothing new
    part: str = ""  # the HTML around all that a click changed
    heading: str = ""  # the first in that part
    is_about_card: bool = False  # whether the clicked card has that heading too
    texts: list[str] = []
    controls: list[Control] = []

    @property
    def is_thin(self) -> bool:
        return sum(map(len, self.texts)) < THIN_TEXT


@dataclass(frozen=True, slots=True)
class View:
    url: str
    html: bytes


@dataclass
class Draft:
    """A view that clicks may still add to."""

    url: str
    html: str
    texts: set[str]
    additions: list[str] = field(default_factory=list)

    def absorb(self, screen: Screen) -> None:
        """A list that has grown replaces itself. What took another part's place is added."""
        lost = self.texts.difference(screen.texts)
        if sum(map(len, lost)) < 40:  # no more than the label of "load more", or a count
            self.html, self.texts = screen.html, set(screen.texts)
        elif sum(map(len, self.additions)) < MOST_CHARACTERS // 2:
            self.additions.append(screen.part)

    def finish(self, address_by_control: dict[str, str]) -> View:
        """Controls that lead somewhere become links, which is how every reader knows them."""
        start, end, rest = self.html.rpartition("<footer" if "<footer" in self.html else "</body>")
        added = "".join(f"<section>{part}</section>" for part in self.additions)
        html = (start + added + end + rest).encode(errors="replace")
        if len(html) > MOST_CHARACTERS or markup_excess(html):
            raise BrowserError("Its scripts draw a page that is too large to read.")
        tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
        for node in reversed(tree.css("[data-control]")):  # inner ones first
            address = address_by_control.get(node.attrs["data-control"] or "")
            del node.attrs["data-control"]
            if address:
                _link(node, address)
        return View(self.url, (tree.html or "").encode())


def _link(node: LexborNode, address: str) -> None:
    if node.tag == "a":
        node.attrs["href"] = address
        return
    label = node.css_first("h1,h2,h3,h4,h5,h6,td") or node
    if label.css_first("a"):
        label.insert_child(LexborHTMLParser("<a></a>").css("a")[0])
        assert label.last_child
        label.last_child.attrs["href"] = address
    else:
        label.inner_html = f'<a href="{escape(address)}">{label.inner_html}</a>'
