"""Take off a name what a reader would not call the tour by: badges, facts and subtitles."""

import re

from classifier.tours.durations import parse_duration
from classifier.tours.names import TIME_WORDS, has_words_beyond, read_name
from classifier.tours.words import kinds_in, matches
from travelsite.core.text import fold_words

_SEPARATOR = re.compile(r"( [|·•–—-] |[|｜]|: |, | ?[(（\[])")
_LABEL = re.compile(r"(\w{3,12}(?: \w{4})?)(?: (?:[#№] ?)?(?:\d\d?|[A-F]) ?[:.–—-]|:) ")
_LABELS = frozenset({"vague"})
_FACTS = TIME_WORDS | {"badge", "fare", "detail", "price_each", "price_from", "duration_label"}
_SUBTITLE = 3  # words
_LONG_SUBTITLE = 5


def is_badge(text: str) -> bool:
    """Such as "Most popular"."""
    return len(text) < 30 and "badge" in kinds_in(text) and _is_only_facts(text)


def is_subtitle(text: str, name: str) -> bool:
    """Whether the second piece of a heading is a remark, and not the rest of the name."""
    words = text.split()
    is_sentence = len(words) >= _SUBTITLE and 2 * sum(x.islower() for x in words) > len(words)
    is_whole = " " in name and "filler" not in kinds_in(name.rpartition(" ")[2])
    return is_sentence and is_whole and not text[0].islower()


def trimmed(name: str) -> str:
    """Make "Reef dive" of "Tour 2: Reef dive (3 hours, max 6 people)"."""
    label = _LABEL.match(name)
    if label and " " in name[label.end() :] and _is_made_of(_LABELS, label[1]):
        name = name[label.end() :]
    parts = _SEPARATOR.split(name)  # with the separators between them
    while len(parts) > 2 and _is_dispensable("".join(parts[:-2]), *parts[-2:]):
        del parts[-2:]
    if len(parts) > 2 and is_badge(parts[0]) and "(" not in parts[1]:
        del parts[:2]
    short = "".join(parts).strip()
    return short if short.count("(") == short.count(")") and read_name(short).possible else name


def _is_dispensable(head: str, separator: str, tail: str) -> bool:
    if _is_only_facts(tail):
        return True
    is_remark = "|" in separator or "｜" in separator
    is_remark |= separator != ", " and len(tail.split()) >= _LONG_SUBTITLE
    if not is_remark or " " not in head:
        return False
    name = read_name(head)
    return name.says_tour and not name.is_only_duration and not read_name(tail).says_tour


def _is_only_facts(text: str) -> bool:
    key = fold_words(text)
    if key[:1].isdigit() and len(key) <= 6 and parse_duration(text):
        return True  # "2h30" and "4D/3N" are no words
    return _is_made_of(_FACTS, text)


def _is_made_of(wanted: frozenset[str], text: str) -> bool:
    found = matches(key := fold_words(text))
    is_present = any(not kinds.isdisjoint(wanted) for _, _, kinds in found)
    return is_present and not has_words_beyond(wanted | {"filler"}, key, found)
