"""A few marks of a site, by which to tell later whether it is still the same business."""

import re
from collections import Counter
from typing import TypedDict

from travelsite.core.text import UNSPACED, fold_words

_WORDS_KEPT = 40
_TEXT_READ = 10_000
# Short words are mostly grammar, and a word's opening stands for all its forms.
_OPENING = re.compile(r"\b[^\W\d]{5}")
_SHARED_WORDS = 0.35


class Portrait(TypedDict, total=False):
    name: str
    words: list[str]  # the commonest of the home page
    is_operator: bool  # by the model
    trade: str  # its main type and main place


def common_words(text: str) -> list[str]:
    folded = fold_words(text[:_TEXT_READ])
    words = Counter(_OPENING.findall(UNSPACED.sub(" ", folded)))
    words.update(run[n : n + 2] for run in UNSPACED.findall(folded) for n in range(len(run) - 1))
    return [word for word, _ in words.most_common(_WORDS_KEPT)]


def is_same_business(then: Portrait, now: Portrait) -> bool:
    """A home page may be written anew, if the site stays the same kind under its name or trade.

    A name alone proves nothing: whoever buys a lapsed domain often keeps it.
    """
    old, new = set(then.get("words", ())), set(now.get("words", ()))
    if not (old and new) or len(old & new) >= _SHARED_WORDS * min(len(old), len(new)):
        return True
    if then["is_operator"] != now["is_operator"]:
        return False
    shorter, longer = sorted((fold_words(x["name"]) for x in (then, now)), key=len)
    keeps_name = bool(shorter) and f" {shorter} " in f" {longer} "
    return keeps_name or (now["is_operator"] and then["trade"] == now["trade"] != "")
