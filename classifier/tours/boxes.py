"""Find repeated boxes with a price in each, and the title of each box.

Headings alone mislead: a card may set its place, its duration and its name at any size, or have
no heading at all. That its neighbours also have a price is the surer sign of where it ends.
"""

import re
from collections import Counter, defaultdict
from itertools import chain, islice, pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from classifier.tours.headings import STYLED, Ancestors, Heading, ancestors_of, text_pieces
from classifier.tours.money import PageMoney
from classifier.tours.names import MAX_NAME, read_name
from classifier.tours.plain_names import names_in
from classifier.tours.words import kinds_in, width

_MAX_NEEDLES = 40
_MAX_TAGS = 300
_MAX_TITLES = 25  # in one box
_MAX_PLAIN_BOX = 1500  # characters in a box with no heading
_DESCRIPTION = 50  # characters
_RARE_SIGN = re.compile(r"[$€£¥￥₹₽฿円]|[A-Z]{3}")
_DIGITS = re.compile(r"\d+(?:[.,]\d{3})*")
# A table or a cell is a box only with a title of its own.
_TITLE_IN = {"table": {"caption"}, "td": {"b", "strong", "h2", "h3", "h4"}}
_UNSEEN = {"script", "style", "title", "option"}
_NOT_BOXES = {"tbody", "tr", "span", "b", "strong", "body", "head", "html"}


def price_tags(tree: LexborHTMLParser, money: PageMoney) -> list[Ancestors]:
    """The elements whose own text has one of the page's amounts, with their ancestors."""
    needles = dict.fromkeys(map(_needle, money.written))
    if not needles:
        return []
    selector = ",".join(f':lexbor-contains("{x}")' for x in islice(needles, _MAX_NEEDLES))
    nodes = {node.mem_id: node for node in tree.css(selector)[: 2 * _MAX_TAGS]}
    tags = [x for x in nodes.values() if x.tag not in _UNSEEN and _has_money(x, money)]
    return [ancestors_of(tag) for tag in tags[:_MAX_TAGS]]


def _needle(amount: str) -> str:
    """What to search the page for: the sign, unless it is as common as the letter R."""
    match = _RARE_SIGN.search(amount) or _DIGITS.search(amount)
    return match[0] if match else "0"


def _has_money(node: LexborNode, money: PageMoney) -> bool:
    text = node.text(deep=False, separator="\n", strip=True)[:2000].strip()
    if _DIGITS.search(text) and money.has_sign(text):
        return any(map(text.__contains__, money.written)) or bool(money.find(text))
    # The sign and the number may each have an element of their own.
    around = node.parent if len(text) < 24 else None
    return bool(around and money.find("\n".join(text_pieces([around]))[:400]))


def title_boxes(
    tags: list[Ancestors], headings: list[Heading], money: PageMoney
) -> tuple[list[Heading], list[Heading]]:
    """The headings, with only the title left of each box; and titles for boxes with no heading."""
    if not (repeated := _repeated(tags)):
        return headings, []
    prices_in = Counter(chain.from_iterable(tags))
    inside: dict[int, list[Heading]] = defaultdict(list)
    for heading in headings:
        for identity in repeated & heading.ancestors.keys():
            inside[identity].append(heading)

    settled: dict[int, bool] = {}  # whether the climb ends at a box
    plain: list[Heading] = []
    for ancestors in tags:
        for identity, box in ancestors.items():
            if identity in repeated and identity not in settled:
                if identity in inside:
                    settled[identity] = _pick_title(box, inside[identity], prices_in[identity])
                elif title := _plain_title(box, money):
                    plain.append(title)
                    settled[identity] = title.name.says_tour or is_described(title)
                else:
                    settled[identity] = False
            if settled.get(identity):
                break

    _replace_labels([h for h in headings if h.box] + plain, money)
    titled = {h.box.mem_id for h in headings if h.box}
    parts = {h for identity in titled for h in inside[identity] if not h.box}
    tours = {h.box.mem_id for h in headings if h.box and not h.name.is_plural}
    # In a box with a heading, "Private" or "High season" is a fare and not a tour.
    plain = [x for x in plain if settled[x.node.mem_id] or tours.isdisjoint(x.ancestors)]
    return [heading for heading in headings if heading not in parts], plain


def _replace_labels(titles: list[Heading], money: PageMoney) -> None:
    """What several boxes of a list are called, such as "Day trip" or "Tour 2", is no name."""
    alike: dict[tuple[int, str], list[tuple[Heading, LexborNode]]] = defaultdict(list)
    sizes: Counter[int] = Counter()
    for title in titles:
        if title.box and (parent_node := title.box.parent):
            sizes[parent_node.mem_id] += 1
            words = title.name.key.rstrip("0123456789 ")
            if not title.name.says_tour or all(map(kinds_in, words.split())):
                alike[parent_node.mem_id, words].append((title, title.box))
    for (parent, _), group in alike.items():
        if len(group) < max(2, sizes[parent] / 2):
            continue
        choices = [names_in(box, money) for _, box in group]
        uses = Counter(chain.from_iterable(choices))
        for (title, _), names in zip(group, choices, strict=True):
            own = (x for x in names if uses[x] == 1 and not x.is_only_duration)
            title.name = next((x for x in own if x != title.name), title.name)


def _repeated(tags: list[Ancestors]) -> set[int]:
    """The elements with a price that have a sibling of their kind with a price."""
    siblings: dict[tuple[int, str | None], set[int]] = defaultdict(set)
    climbed: set[int] = set()
    for ancestors in tags:
        for identity, parent in pairwise(ancestors):
            if identity in climbed:
                break
            climbed.add(identity)
            node = ancestors[identity]
            if node.tag not in _TITLE_IN or _has_title(node, _TITLE_IN[node.tag]):
                siblings[parent, node.tag].add(identity)
    return {
        identity
        for (_, tag), alike in siblings.items()
        if len(alike) > 1 and tag not in _NOT_BOXES
        for identity in alike
    }


def _has_title(node: LexborNode, titles: set[str]) -> bool:
    tags = [child.tag for child in node.iter()]
    return len(tags) > 1 and not titles.isdisjoint(tags)


def _pick_title(box: LexborNode, headings: list[Heading], prices: int) -> bool:
    """False if the headings only label a fare, so that the tour's own box is further out."""
    possible = [heading for heading in headings if heading.name.possible]
    if not possible:
        return not all(h.name.kinds.isdisjoint(("goods", "never")) or _is_fare(h) for h in headings)
    fit = [h for h in possible if h.name.is_fit and not h.name.is_only_duration]
    rivals = Counter(h.rank for h in fit if prices > 1 or h.name.says_tour)
    is_section = len(headings) > _MAX_TITLES or max(rivals.values(), default=0) > 1
    if is_section or any(heading.box for heading in headings):
        return True
    top = min(headings, key=lambda heading: heading.rank)
    if "goods" in top.name.kinds and not top.name.possible and not _is_fare(top):
        return True
    title = min(possible, key=lambda h: (h.name.is_only_duration, h.name.is_plural, int(h.rank)))
    title.box = box
    title.heads_facts = any("facts" in heading.name.kinds for heading in headings)
    return True


def _is_fare(heading: Heading) -> bool:
    return not heading.name.kinds.isdisjoint(("price_each", "price_label", "not_price", "facts"))


def is_described(title: Heading) -> bool:
    """Whether its box has a description or a list, as a mere fare has not."""
    pieces = text_pieces(title.block)
    return len(pieces) > 2 and (max(map(width, pieces)) > _DESCRIPTION or bool(title.select("ul")))


def _plain_title(box: LexborNode, money: PageMoney) -> Heading | None:
    pieces = text_pieces([box])
    if not pieces or sum(map(len, pieces)) > _MAX_PLAIN_BOX:
        return None
    opening = read_name(pieces[0][:MAX_NAME])
    if "goods" in opening.kinds and not opening.possible:
        return None
    names = names_in(box, money)
    return Heading(box, STYLED + 1, names[0], box=box) if names else None
