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
from classifier.tours.names import Name, read_name

_MAX_NEEDLES = 40
_MAX_TAGS = 300
_MAX_TITLES = 25  # in one box
_MAX_LABEL = 80
_MAX_PLAIN_BOX = 1500  # characters in a box with no heading
_RARE_SIGN = re.compile(r"[$€£¥￥₹₽฿円]|[A-Z]{3}")
_DIGITS = re.compile(r"\d+(?:[.,]\d{3})*")
_PLAIN_ID = re.compile(r"[\w-]{1,80}")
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
                    settled[identity] = title.name.says_tour
                else:
                    settled[identity] = False
            if settled.get(identity):
                break

    titled = {h.box.mem_id for h in headings if h.box}
    parts = {h for identity in titled for h in inside[identity] if not h.box}
    # In a box with a heading, "Private" or "High season" is a fare and not a tour.
    plain = [x for x in plain if x.name.says_tour or titled.isdisjoint(x.ancestors)]
    return [heading for heading in headings if heading not in parts], plain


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


def _plain_title(box: LexborNode, money: PageMoney) -> Heading | None:
    pieces = text_pieces([box])
    if sum(map(len, pieces)) > _MAX_PLAIN_BOX:
        return None
    names = [name for piece in pieces[:5] if (name := label_in(piece, money))]
    if tab := _tab_name(box, money):
        names = [tab]
    # Labels such as "Nature" and "Easy" often stand above the name, which opens the description.
    titles = {a for a, b in pairwise(pieces[:6]) if len(b) > _MAX_LABEL // 2}
    names.sort(key=lambda x: (not x.says_tour, x.is_only_duration, x.text not in titles))
    opening = read_name(pieces[0][:_MAX_LABEL]) if pieces else None
    if not names or (opening and "goods" in opening.kinds and not opening.possible):
        return None
    return Heading(box, STYLED + 1, names[0], box=box)


def _tab_name(box: LexborNode, money: PageMoney) -> Name | None:
    """A tab's pane has its name on the tab that opens it."""
    around = box.parent and box.parent.parent
    if not (around and box.id and _PLAIN_ID.fullmatch(box.id)):
        return None
    if "tab" not in f"{box.attrs.get('class')} {box.attrs.get('role')}":
        return None
    tab = around.css_first(f'[href="#{box.id}"],[aria-controls="{box.id}"],[data-tab="{box.id}"]')
    return label_in(tab.text(separator=" ", strip=True), money) if tab else None


def label_in(piece: str, money: PageMoney) -> Name | None:
    """The name in a piece of plain text, if it could be a tour's."""
    if len(piece) > 2 * _MAX_LABEL:
        return None
    name = read_name(money.strip_from(piece))
    if not name.possible or len(name.text) > _MAX_LABEL or name.text[0].islower():
        return None
    is_slogan = name.doubtful and "part" not in name.kinds
    return (
        None
        if is_slogan or not name.kinds.isdisjoint(("not_price", "fee", "duration_label"))
        else name
    )
