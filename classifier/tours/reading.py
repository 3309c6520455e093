"""What every reader needs to know about the page in hand, worked out once."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from classifier.documents import DocumentPage
from classifier.tours.currencies import SiteCurrencies
from classifier.tours.outline import read_outline
from classifier.tours.prices import Mention, Price, choose_price, find_mentions
from classifier.tours.sightings import address, page_key
from classifier.tours.words import kinds_in

_MAX_TEXT = 60_000
_STRUCK = (
    "del,s,strike,[class*=old-],[class*=-old],[class*=_old],[class*=original],[class*=strike],"
    "[class*=line-through],[style*=line-through],[class*=was]"
)
_FILES = (".jpg", ".jpeg", ".png", ".webp", ".pdf")


class Reading:
    def __init__(self, page: DocumentPage, currencies: SiteCurrencies) -> None:
        self.page = page
        self.currencies = currencies
        self.mentions = find_mentions(page.text[:_MAX_TEXT], currencies)
        self.outline = read_outline(page.tree, currencies if self.mentions else None)
        base = page.tree.css_first("base[href]") if b"<base" in page.html else None
        self.base = (base and address(page.url, base.attrs.get("href"))) or page.url
        self._key = page_key(page.url)

    def money_in(self, text: str) -> list[Mention]:
        return find_mentions(text, self.currencies) if self.mentions else []

    def price(
        self, text: str, mentions: list[Mention], select: Callable[[str], list[LexborNode]]
    ) -> Price | None:
        """The price in a part of the page; `select` searches that part for crossed-out ones."""
        struck = []
        if len(mentions) > 1:
            crossed_out = [node.text() for node in select(_STRUCK)[:10]]
            short = "\n".join(text.strip() for text in crossed_out if len(text) < 100)
            struck = [mention.price for mention in self.money_in(short)]
        return choose_price(text, mentions, struck)

    def detail_page(self, anchor: LexborNode) -> str:
        """Where a link leads, if that could be a tour's own page on this site."""
        href = anchor.attrs.get("href") or "#"
        target = "" if href.startswith("#") else address(self.base, href)
        key = page_key(target)
        host, _, path = key.partition("/")
        if not path or key == self._key or host != self._key.partition("/")[0]:
            return ""
        last = kinds_in(path.partition("?")[0].rpartition("/")[2][:80])
        is_other = "book" in last or ("other_page" in last and "tour" not in last)
        return "" if is_other or path.lower().endswith(_FILES) else target
