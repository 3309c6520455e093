"""Tell a tour's price from the other amounts near it, and say what it buys."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log
from statistics import median

from classifier.tags import PricePer
from classifier.tours.fields.amounts import Amount
from classifier.tours.fields.cues import cues_in, lexicon
from classifier.tours.fields.currencies import is_plausible, is_usual
from classifier.tours.fields.lengths import find_lengths
from classifier.tours.fields.mentions import Mention
from classifier.tours.fields.values import SiteValues

_PER = re.compile(
    r"[/／]|\b(?:por|par|pro|pr|an?|al|за|с|в|za|na|po|for (?:the|your)(?: whole| entire)?)\b",
    re.IGNORECASE,
)
_PARTY = re.compile(r"(\d\d?)(?: ?(?:[-–~]|to|a) ?(\d\d?))?\+? ?([^\W\d_]+)")
_OTHER_COSTS = frozenset({"extra", "fee", "goods", "payment", "concession"})
_CUES = _OTHER_COSTS | {"from", "price", "current", "adult", "covered", "people", "book"}
_PART = re.compile(r"(?:(?<!\d)\+|\d ?x) ?$")  # "+$15", "12x R$ 99"
_IN_PASSING = ("in_passing", "other_in_line", "other_heading")
_MOST_IN_PASSING = 4
_STEEPEST_DISCOUNT = 5  # from one party size to another
_RATES: tuple[PricePer, ...] = ("hour", "day")
_PARTIES: tuple[PricePer, ...] = ("person", "couple", "group")
_LONGEST_JOINT = 8  # characters
_SENTENCE = 70  # characters
_SIGNS_OF_PRICE = ("class_price", "before_from", "before_price", "label_from", "label_price")


@dataclass(slots=True)
class Fare:
    """An amount that may be a tour's price."""

    amount: float
    currency: str
    mention: Mention[Amount]

    @property
    def price(self) -> tuple[float, str]:
        return self.amount, self.currency


def fares_of(mentions: list[Mention[Amount]], name: str, values: SiteValues) -> list[Fare]:
    """One tour's possible prices, their features completed by comparing them."""
    fares = [
        Fare(round(mention.value.value, 3), currency, mention)
        for n, mention in enumerate(mentions)
        if (currency := values.currency(mention.value))
        and is_plausible(mention.value.value, currency)
        and not _is_ruled_out(mention, name)
        and not _is_former(mention, mentions[max(0, n - 1) : n + 2])
    ]
    struck = {x.value.value for x in mentions if x.features.get("is_struck") and x.is_own}
    shown = {id(x.mention.sighting) for x in fares if x.mention.is_own and _is_shown(x.mention)}
    fares = [x for x in fares if _is_shown(x.mention) or id(x.mention.sighting) not in shown]
    for fare in fares:
        fare.mention.features |= fare.mention.cue_features(_CUES)
        fare.mention.features |= _wording_features(fare.mention, name)
    if len({x.amount for x in fares if x.mention.features["in_passing"]}) > _MOST_IN_PASSING:
        fares = [x for x in fares if not x.mention.features["in_passing"]]  # a list of goods
    likely = [x for x in fares if x.mention.is_own and not x.mention.features["other_cost"]]
    # An amount that a sentence drops in passing is no measure for one that stands out.
    likely = [x for x in likely if not any(map(x.mention.features.get, _IN_PASSING))] or likely
    by_sighting, pages = defaultdict(list), defaultdict(set)
    for fare in likely:
        by_sighting[id(fare.mention.sighting)].append(fare)
        pages[fare.price].add(fare.mention.sighting.page.url)
    counts = Counter(fare.price for fare in likely)
    marked = {x.price for x in likely if x.mention.features.get("in_markup")}
    announced = {x.price for x in likely if x.mention.features["is_announced"]}
    lowest = {x.currency: x.amount for x in sorted(likely, key=lambda x: -x.amount)}
    highest = {x.currency: x.amount for x in sorted(likely, key=lambda x: x.amount)}
    for fare in fares:
        beside = by_sighting[id(fare.mention.sighting)]
        amounts = {x.amount for x in beside if x.currency == fare.currency}
        fare.mention.features |= {
            "is_only": bool(beside) and {x.price for x in beside} == {fare.price},
            "is_petty": not is_usual(fare.amount, fare.currency),
            "is_first": bool(beside) and beside[0].price == fare.price,
            "other_currency": bool(likely) and likely[0].currency != fare.currency,
            "rivals_beside": len(amounts - {fare.amount}),
            "cheaper_beside": sum(x < fare.amount for x in amounts),
            "rivals": len(counts) - (fare.price in counts),
            "over_lowest": log(fare.amount / lowest.get(fare.currency, fare.amount)),
            "under_highest": log(highest.get(fare.currency, fare.amount) / fare.amount),
            "repeats": counts[fare.price],
            "pages": len(pages[fare.price]),
            "markup_agrees": (fare.price in marked) - (bool(marked) and fare.price not in marked),
            "announced_rivals": len(announced - {fare.price}),
            "struck_elsewhere": fare.amount in struck,
        }
    return fares


def compare_fares(tours: list[list[Fare]]) -> None:
    """Add how each amount stands among those of the site's other tours."""
    amounts = defaultdict(list)
    lines: Counter[str] = Counter()
    for fares in tours:
        own = [fare for fare in fares if fare.mention.is_own]
        lines.update({fare.mention.wording.line for fare in own})
        for amount, currency in {x.price for x in own if not x.mention.features["other_cost"]}:
            amounts[currency].append(amount)
    usual = {currency: median(found) for currency, found in amounts.items()}
    for fare in (fare for fares in tours for fare in fares):
        sharers = max(0, lines[fare.mention.wording.line] - 1)
        fare.mention.features |= {
            "under_usual": max(1, log(usual.get(fare.currency, fare.amount) / fare.amount)),
            "tours_with_line": sharers / len(tours),
        }


def lowest_tier(chosen: Fare, fares: list[Fare]) -> Fare:
    """The trees find a table by party size, but to them its rows look alike."""
    if not chosen.mention.features["for_party"]:
        return chosen
    tiers = (
        x
        for x in fares
        if x.mention.features["for_party"]
        and not x.mention.features["other_cost"]
        and x.mention.sighting is chosen.mention.sighting
        and x.mention.features.get("in_card") == chosen.mention.features.get("in_card")
        and x.currency == chosen.currency
        and x.amount * _STEEPEST_DISCOUNT > chosen.amount
    )
    return min((chosen, *tiers), key=lambda fare: fare.amount)


def price_per(chosen: Fare, fares: list[Fare]) -> PricePer | None:
    """From the words at any mention of the price, or else from how it changes with the party."""
    same = [chosen, *(x for x in fares if x.price == chosen.price and x.mention.is_own)]
    for part in ("after", "before", "below", "column", "above", "heading"):
        for fare in same:
            if basis := _basis(getattr(fare.mention.wording, part), is_near=part == "after"):
                return basis
    table = (x for x in fares if x.mention.sighting is chosen.mention.sighting and x.mention.is_own)
    by_party = {party: x.amount for x in table if (party := _party(x.mention))}
    if len(by_party) > 1 and _party(chosen.mention):
        is_falling = by_party[max(by_party)] < by_party[min(by_party)]
        return "person" if is_falling or _party(chosen.mention) == 1 else "group"
    return None


def _basis(words: str, is_near: bool) -> PricePer | None:
    kinds = lexicon("bases").kinds_in(_PER.sub(" per ", words))
    # "Per person per day" must not pass for the whole price, but "A day at sea" is no rate.
    may_be_rate = is_near or "price" in cues_in(words)
    return next((kind for kind in _RATES * may_be_rate + _PARTIES if kind in kinds), None)


def _party(mention: Mention[Amount]) -> int | None:
    """The number of travellers that an amount is quoted for."""
    words = mention.wording
    for found in _PARTY.finditer(f"{words.before} {words.after} {words.column} {words.above}"):
        if "people" in cues_in(found[3]):
            return int(found[2] or found[1])
    return None


def _is_shown(mention: Mention[Amount]) -> bool:
    return not mention.features.get("is_hidden")


def _is_ruled_out(mention: Mention[Amount], name: str) -> bool:
    """Whether its own words say that it is no adult's whole fare."""
    words = mention.wording
    if mention.value.is_upper or mention.features.get("is_struck") or _PART.search(words.lead):
        return True
    after, next_word = cues_in(words.after[:20]), cues_in(words.after.strip().partition(" ")[0])
    if "instalment" in cues_in(words.before[-20:]) | after or "payment" in next_word:
        return True
    is_label = mention.features.get("in_table") or words.above.count(" ") < 2
    label = words.before.strip() or f"{words.above if is_label else ''} {words.column}"
    cues = cues_in(label) - cues_in(name)
    who = cues | (after if "covered" not in after else frozenset())  # "$45 (children free)"
    if "concession" in who and "adult" not in who:
        return True
    if label == "/" and "concession" in cues_in(words.lead):  # "Adult/child: $45/$25"
        return True
    # "Deposit: $50", but not "Tour with lunch: $50"
    is_brief = len(label.split()) <= 4 and not cues & {"tour", "covered", "adult"}
    return is_brief and bool(words.before.strip()) and bool(cues & _OTHER_COSTS)


def _is_former(mention: Mention[Amount], beside: list[Mention[Amount]]) -> bool:
    """Whether a lower amount has replaced it: "$149, down from $199", "de R$ 220 por R$ 180"."""
    cues = cues_in(" ".join(mention.wording.before.split()[-3:]))
    for other in (other for other in beside if other.value.value < mention.value.value):
        gap = other.value.start - mention.value.end
        is_reduced = 0 < gap < _LONGEST_JOINT and "reduced_to" in cues_in(other.wording.lead[-gap:])
        is_styled = mention.features.get("class_former") and not other.features.get("class_former")
        is_styled = is_styled and mention.wording.line == other.wording.line
        if is_reduced or is_styled or ("former" in cues and "current" not in cues):
            return True
    return False


def _wording_features(mention: Mention[Amount], name: str) -> dict[str, float]:
    words, features = mention.wording, mention.features
    cues = cues_in(words.before) | cues_in(words.after)
    # The line above may be a label, or just the end of a list of what is included.
    is_label = features.get("in_table") or words.above.endswith(":") or words.above.count(" ") < 2
    label = cues_in(f"{words.above} {words.column}" if is_label and len(words.before) < 12 else "")
    is_other = (cues | label) - cues_in(name) & _OTHER_COSTS - {
        "concession"
    } and "covered" not in cues
    is_other = is_other or "limit" in cues_in(" ".join(words.before.split()[-2:]))  # "Under $50"
    has_basis = any(_basis(x, is_near=True) for x in (words.after, words.below, words.column))
    named = {x.minutes for x in find_lengths(name)}
    quoted = {x.minutes for x in find_lengths(f"{words.above}; {words.before}")} if named else set()
    is_announced = has_basis or any(map(features.get, _SIGNS_OF_PRICE))
    in_sentence = len(words.line) > _SENTENCE
    return {
        "other_cost": bool(is_other),
        "other_in_line": in_sentence and bool(cues_in(words.lead) & _OTHER_COSTS),
        "is_tours": {"tour", "price"} <= cues_in(words.lead) or {"from", "price"} <= cues,
        "in_passing": in_sentence and not is_announced,
        "other_heading": bool(cues_in(words.heading) - cues_in(name) & (_OTHER_COSTS | {"aside"})),
        "has_basis": has_basis,
        "is_announced": is_announced,
        "for_party": _party(mention) is not None,
        "length_agrees": bool(named & quoted) - bool(quoted - named),
    }
