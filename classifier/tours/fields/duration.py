"""Tell a tour's duration from the other lengths of time near it."""

from collections import Counter, defaultdict
from math import log

from classifier.tours.fields.lengths import DAY, Length
from classifier.tours.fields.mentions import Mention

_OTHER_TIMES = tuple(
    f"{part}_{cue}" for part in ("before", "after") for cue in ("notice", "opening", "leg")
)
_TIMES_OF_DAY = ("before_time_of_day", "before_opening", "after_time_of_day", "label_time_of_day")
_SHORT_LINE = 3.5  # the logarithm of its other characters


def durations_of(mentions: list[Mention[Length]]) -> list[Mention[Length]]:
    """One tour's possible durations, their features completed by comparing them."""
    mentions = [mention for mention in mentions if not _is_time_of_day(mention)]
    for mention in mentions:
        length, get = mention.value, mention.features.get
        is_labelled, is_short = _is_labelled(mention), get("line_length", 0) < _SHORT_LINE
        is_named = get("in_name") or get("in_title") or get("in_tour_name")
        is_other = any(map(get, _OTHER_TIMES)) and not (is_named or (is_labelled and is_short))
        mention.features |= {
            f"form_{length.form}": 1,
            "minutes": log(length.minutes),
            "is_range": length.is_range,
            "is_spelled": length.is_spelled,
            "is_labelled": is_labelled,
            "is_named": bool(is_named),
            "other_time": is_other,
            "is_stated": bool(is_labelled or is_named or is_short) and not is_other,
        }
    own = [mention for mention in mentions if mention.is_own]
    counts = Counter(x.value.minutes for x in own if not x.features["other_time"])
    stated = [x for x in own if x.features["is_stated"]]
    pages, firsts = defaultdict(set), dict[int, int]()
    for mention in stated:
        pages[mention.value.minutes].add(mention.sighting.page.url)
        firsts.setdefault(id(mention.sighting), mention.value.minutes)
    witnesses = {
        "label": {x.value.minutes for x in own if x.features["is_labelled"]},
        "name": {x.value.minutes for x in own if x.features["is_named"] and not _is_rough(x.value)},
        "itinerary": {x.value.minutes for x in own if x.value.form == "itinerary"},
        "hours": {x.value.minutes for x in stated if x.value.form in ("hours", "clock")},
    }
    longest = max((x.value.minutes for x in stated), default=0)
    for mention in mentions:
        minutes = mention.value.minutes
        mention.features |= {
            "repeats": counts[minutes],
            "pages": len(pages.get(minutes, ())),
            "rivals": len(pages) - (minutes in pages),
            "shorter_rivals": sum(other < minutes for other in pages),
            "under_longest": log(max(longest, minutes) / minutes),
            "is_first": firsts.get(id(mention.sighting)) == minutes,
            "is_rough": _is_rough(mention.value)
            and any(_refines(x, minutes) for x in witnesses["hours"]),
            "part_of_days": minutes < DAY <= longest,
        }
        for witness, said in witnesses.items():
            mention.features[f"{witness}_agrees"] = 1 if minutes in said else -bool(said)
    return mentions


def compare_durations(tours: list[list[Mention[Length]]]) -> None:
    """Add how many of the site's other tours have the same line: it may be the firm's own."""
    lines = Counter(x for found in tours for x in {y.wording.line for y in found if y.is_own})
    for mention in (mention for mentions in tours for mention in mentions):
        mention.features["tours_with_line"] = max(0, lines[mention.wording.line] - 1) / len(tours)


def most_exact(
    mentions: list[Mention[Length]], chances: list[float]
) -> tuple[Mention[Length], float]:
    """The likeliest, unless it is "full day" and a likely one says "7 hours"."""
    ranked = sorted(zip(mentions, chances, strict=True), key=lambda x: -x[1])
    best = ranked[0][0].value
    likely = (x for x in ranked if x[1] >= 0.5 and x[0].value.form == "hours" and _is_rough(best))
    return next((x for x in likely if _refines(x[0].value.minutes, best.minutes)), ranked[0])


def _is_rough(length: Length) -> bool:
    """As "half day" and "1 day" are."""
    return length.form.startswith("day") and length.minutes < DAY


def _refines(minutes: int, rough: int) -> bool:
    return rough / 2 <= minutes <= 2 * rough


def _is_labelled(mention: Mention[Length]) -> bool:
    get = mention.features.get
    is_bare = len(mention.wording.before) < 12 and len(mention.wording.after) < 20
    beside = get("label_duration") or (get("below_duration") and len(mention.wording.below) < 14)
    return bool(get("before_duration") or get("in_markup") or (is_bare and beside))


def _is_time_of_day(mention: Mention[Length]) -> bool:
    """As in "Tous les jours à 14h30"."""
    is_timed = any(map(mention.features.get, _TIMES_OF_DAY))
    return mention.value.may_be_time_of_day and is_timed and not _is_labelled(mention)
