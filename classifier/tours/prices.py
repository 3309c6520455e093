"""Choose, among the amounts of money in a text, the one that is the tour's price."""

import re
from collections.abc import Collection

from classifier.tours.money import Mention, Price
from classifier.tours.words import kinds_in

_LABEL = 18  # characters; a longer line is no label for the amount below it
_PROSE = 90  # characters on a line; an amount there needs a word such as "from" to be the price
_TELLING = frozenset({"price_from", "price_each", "price_label"})
_CONTEXT = 32  # characters on each side that say what an amount is for
_RANGE_END = re.compile(r"\s?(?:[-–—~〜]|to|a|à|bis)\s?\D{0,4}")
_CLAUSE_END = re.compile(r"[\n|;(),•·。、（）]|\. ")
_UNIT_BELOW = re.compile(r"\n(?:/|per |por |par |pro )")


def choose_price(
    text: str, mentions: list[Mention], struck: Collection[Price] = ()
) -> Price | None:
    """The one price of a tour, or None when the text leaves it in doubt."""
    offers: list[tuple[Price, frozenset[str]]] = []
    for n, mention in enumerate(mentions):
        floor = mentions[n - 1].end if n else 0
        ceiling = mentions[n + 1].start if n + 1 < len(mentions) else len(text)
        if mention.price in struck or (n and _RANGE_END.fullmatch(text, floor, mention.start)):
            continue
        kinds = _context(text, floor, mention, ceiling)
        if "not_price" not in kinds and (kinds & _TELLING or not is_in_prose(text, mention)):
            offers.append((mention.price, kinds))
    # A second currency repeats the first.
    offers = [offer for offer in offers if offer[0].currency == offers[0][0].currency]
    for telling in ("price_from", None, "price_each", "price_label"):
        prices = [price for price, kinds in offers if telling is None or telling in kinds]
        if len(set(prices)) == 1:
            return prices[0]
    # Of rising fares for larger boats or groups, the first is what the tour costs at least.
    prices = [price for price, _ in offers]
    if prices and prices[0] == min(prices) and max(prices).amount <= 3 * prices[0].amount:
        return prices[0]
    return None


def is_in_prose(text: str, mention: Mention) -> bool:
    before = text[max(0, mention.start - _PROSE) : mention.start].rpartition("\n")[2]
    after = text[mention.end : mention.end + _PROSE].partition("\n")[0]
    return len(before) + len(after) >= _PROSE


def _context(text: str, floor: int, mention: Mention, ceiling: int) -> frozenset[str]:
    """The kinds of word in the amount's own clause, and in a label on the line above or below."""
    before = text[max(floor, mention.start - _CONTEXT) : mention.start].rstrip(" ")
    after = text[mention.end : min(ceiling, mention.end + _CONTEXT)]
    if before.endswith("+"):
        return frozenset({"not_price"})
    label = _CLAUSE_END.split(before.rstrip(" \n:：("))[-1]
    kinds = kinds_in(label)
    if before.endswith("\n") and not before.endswith((":\n", "：\n")):
        # The line above may be a label, or just the end of a list of what is included.
        kinds -= {"fee"} if len(label) <= _LABEL else {"fee", "not_price"}
    clauses = _CLAUSE_END.split(after[1:] if _UNIT_BELOW.match(after) else after.lstrip(" (（"))
    # Words that run up to the next amount are its label: "Adults $40 Children $20".
    if len(clauses) > 1 or ceiling == len(text) or ceiling > mention.end + _CONTEXT:
        kinds |= kinds_in(clauses[0]) - {"price_from"}
    return kinds | {"not_price"} if "fee" in kinds and "covered" not in kinds else kinds
