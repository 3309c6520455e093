"""Find a name in text that no heading marks as one."""

import re
from itertools import islice, zip_longest

from selectolax.lexbor import LexborNode

from classifier.tours.money import PageMoney
from classifier.tours.names import Name, is_charge, is_fare, read_name
from classifier.tours.words import width

_MAX_LABEL = 80
_OPENING = 7  # pieces of a box's text, among which its name is
_SENTENCE = 40  # characters
_FIELDS = re.compile(" [-–—|] |: ")
_PLAIN_ID = re.compile(r"[\w-]{1,80}")
_STRESSED = re.compile(r"^(?:b|strong|summary|caption|button) |bold|xl\b|head|\bh\d|itle|ttl|name")
_MUTED = re.compile(r"^(?:span|small|i|em) |badge|tag|label|cat|meta|sub|desc|muted|-(?:xs|sm)\b")


def names_in(box: LexborNode, money: PageMoney) -> list[Name]:
    """What a box may be called, the likeliest first."""
    if tab := _tab_name(box, money):
        return [tab]
    nodes = (x for x in box.traverse(include_text=True) if x.is_text_node)
    texts = ((" ".join(x.text().split()), x.parent or box) for x in nodes)
    pieces = list(islice((x for x in texts if len(x[0]) > 1), _OPENING))
    points: dict[Name, float] = {}
    for (text, element), after in zip_longest(pieces, [text for text, _ in pieces[1:]]):
        if name := label_in(text, money):
            own = _looks(element, box) + _sounds(name) + (width(after or "") > _SENTENCE)
            points.setdefault(name, own - 0.75 * len(points))
    return sorted((x for x in points if points[x] > -3), key=lambda name: -points[name])


def _looks(element: LexborNode, box: LexborNode) -> float:
    """A name is set large or bold; a tag is set small, and what a tour includes is a list."""
    for node in (element, element.parent):
        if node is None or node.mem_id == box.mem_id:
            break
        if node.tag == "li":
            return -3
    style = f"{element.tag} {element.attrs.get('class') or ''}"[:200]
    return -1.5 if _MUTED.search(style) else 1.5 * bool(_STRESSED.search(style))


def _sounds(name: Name) -> float:
    if width(name.text) > _SENTENCE:
        return -0.5
    return -1 if name.is_only_duration or name.doubtful else 0.5 * name.says_tour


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
    if "fare" in name.kinds or not name.possible or name.text[0].islower():
        # As in "Sat 3 May - Reef trip" and "per person: Reef trip".
        first, *rest = _FIELDS.split(name.text, 1)
        if rest and is_fare(read_name(first)):
            name = read_name(rest[0])
    if not name.possible or len(name.text) > _MAX_LABEL or is_charge(name):
        return None
    is_slogan = name.doubtful and "part" not in name.kinds
    is_phrase = name.text[0].islower() and not (name.says_tour and money.find(piece))
    return None if is_slogan or is_phrase or "duration_label" in name.kinds else name
