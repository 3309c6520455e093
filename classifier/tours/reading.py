"""What every reader needs to know about the page in hand, worked out once and when needed."""

import re
from collections.abc import Callable
from functools import cached_property

from selectolax.lexbor import LexborNode

from classifier.documents import DocumentPage
from classifier.tours.boxes import price_tags, title_boxes
from classifier.tours.headings import TITLES, Ancestors, Heading, read_headings
from classifier.tours.money import Mention, PageMoney, Price
from classifier.tours.outline import Outline
from classifier.tours.page_choice import BESIDE_TOURS, WITHOUT_TOURS
from classifier.tours.prices import choose_price
from classifier.tours.sightings import address, host_of, page_key
from classifier.tours.words import kinds_in
from crawler.urls.page_kind import page_kind

_MAYBE_STRUCK = "del,s,strike,span[class],span[style],p[class],div[class*=price]"
_STRUCK_STYLE = re.compile(r"\b(?:old|was|original|strike|line-through|previous|tachado|barr[eé])")
_FILES = (".jpg", ".jpeg", ".png", ".webp", ".pdf")


class Reading:
    def __init__(self, page: DocumentPage, money: PageMoney) -> None:
        self.page = page
        self.money = money
        base = next(iter(page.tree.tags("base")), None)
        self.base = (base and address(page.url, base.attrs.get("href"))) or page.url
        self._key = page_key(page.url)

    @cached_property
    def price_tags(self) -> list[Ancestors]:
        return price_tags(self.page.tree, self.money)

    @cached_property
    def priced(self) -> set[int]:
        """The elements with a price inside."""
        return set[int]().union(*self.price_tags)

    @cached_property
    def outline(self) -> Outline:
        """The dearest part, which a page that is plainly about one tour does without."""
        headings = read_headings(self.page.tree.css(TITLES), self.money)
        return Outline(*title_boxes(self.price_tags, headings, self.money))

    def price(
        self, text: str, mentions: list[Mention], select: Callable[[str], list[LexborNode]]
    ) -> Price | None:
        """The price in a part of the page; `select` searches that part for crossed-out ones."""
        struck = []
        if len({mention.price for mention in mentions}) > 1:
            crossed_out = [node.text() for node in select(_MAYBE_STRUCK)[:200] if _is_struck(node)]
            short = "\n".join(text.strip() for text in crossed_out if len(text) < 100)
            struck = [mention.price for mention in self.money.find(short)]
        return choose_price(text, mentions, struck)

    def may_hold_money(self, heading: Heading) -> bool:
        return any(
            node.mem_id in self.priced or (node.is_text_node and self.money.has_sign(node.text()))
            for node in heading.block
        )

    def near_prices(self, selector: str) -> list[LexborNode]:
        """Search just the elements that hold a price, which is quicker than the whole page."""
        return [
            hit for tag in self.price_tags[:20] for hit in next(iter(tag.values())).css(selector)
        ]

    def detail_page(self, anchor: LexborNode) -> str:
        """Where a link leads, if that could be a tour's own page on this site."""
        href = anchor.attrs.get("href") or "#"
        target = "" if href.startswith("#") else address(self.base, href)
        path = page_key(target)
        if not path or path == self._key or host_of(target) != host_of(self.page.url):
            return ""
        last = path.partition("?")[0].rpartition("/")[2][:80]
        is_other = "book" in kinds_in(last) or page_kind(last) in WITHOUT_TOURS | BESIDE_TOURS
        return "" if is_other or path.lower().endswith(_FILES) else target


def _is_struck(node: LexborNode) -> bool:
    attributes = node.attributes
    looks = f"{attributes.get('class')} {attributes.get('style')}".replace("_", " ")
    return node.tag in ("del", "s", "strike") or bool(_STRUCK_STYLE.search(looks))
