"""Tell a tour's duration from the other lengths of time near it."""

from collections import Counter, defaultdict
from math import log

from classifier.tours.fields.cues import cues_in
from classifier.tours.fields.lengths import DAY, Length
from classifier.tours.fields.mentions import Mention

_OTHER_TIMES = frozenset({"notice", "opening", "leg"})
_TIMES_OF_DAY = frozenset({"time_of_day", "opening"})
_CUES = _OTHER_TIMES | _TIMES_OF_DAY | {*"duration about step extra covered aside goods".split()}
_SHORT_LINE = 3.5  # the logarithm of its other characters


def durations_of(mentions: list[Mention[Length]]) -> list[Mention[Length]]:
    """One tour's possible durations, their features completed by comparing them."""
    for mention in mentions:
        mention.features |= mention.cue_features(_CUES)
    mentions = [mention for mention in mentions if not _is_time_of_day(mention)]
    for mention in mentions:
        mention.features |= _wording_features(mention)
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


def _wording_features(mention: Mention[Length]) -> dict[str, float]:
    length, words, get = mention.value, mention.wording, mention.features.get
    before, after = words.before.split(), words.after.split()
    is_short, is_labelled = get("line_length", 0) < _SHORT_LINE, _is_labelled(mention)
    is_named = bool(get("in_name") or get("in_title") or get("in_tour_name"))
    # "This 10-day tour", "the tour lasts 3 hours"
    is_of_tour = "tour" in cues_in(" ".join(after[:3])) or {"tour", "duration"} <= cues_in(
        words.lead
    )
    near = cues_in(" ".join(before[-4:] + after[:3]))
    is_other = (
        bool(near & _OTHER_TIMES)
        or "notice" in cues_in(words.before)
        or _is_of_goods(mention)
        or ("from" in cues_in(" ".join(after[:1])) and len(after) > 1)
        or (
            length.form == "clock"
            and bool(cues_in(f"{words.lead} {words.above} {words.heading}") & {"opening", "pickup"})
        )
    ) and not (is_named or is_of_tour or (is_labelled and is_short and not get("before_leg")))
    return {
        f"form_{length.form}": 1,
        "minutes": log(length.minutes),
        "is_range": length.is_range,
        "is_spelled": length.is_spelled,
        "is_labelled": is_labelled and is_short and not is_other,
        "is_named": is_named,
        "is_of_tour": is_of_tour,
        "is_this_tours": is_of_tour and bool(cues_in(" ".join(before[-4:])) & {"this", "duration"}),
        "other_time": is_other,
        "is_stated": (is_named or is_short or (is_of_tour and is_labelled)) and not is_other,
    }


def _is_of_goods(mention: Mention[Length]) -> bool:
    """As in "Photos online for 30 days", but not "With photos: 5 hours", or on a photo tour."""
    cues = cues_in(mention.wording.before)
    return "goods" in cues - cues_in(mention.sighting.name) and not cues & {"covered", "tour"}


def _is_labelled(mention: Mention[Length]) -> bool:
    get = mention.features.get
    is_bare = len(mention.wording.before) < 12 and len(mention.wording.after) < 20
    beside = get("label_duration") or (get("below_duration") and len(mention.wording.below) < 14)
    return bool(get("before_duration") or get("in_markup") or (is_bare and beside))


def _is_time_of_day(mention: Mention[Length]) -> bool:
    """As in "Tous les jours à 14h30"."""
    words = mention.wording
    clause = (
        words.lead.rpartition("|")[2] if words.lead else words.above * (words.above.count(" ") < 2)
    )
    is_timed = cues_in(clause) & _TIMES_OF_DAY or "time_of_day" in cues_in(words.after[:6])
    is_timed = is_timed or mention.value.form == "time_of_day"
    return mention.value.may_be_time_of_day and bool(is_timed) and not _is_labelled(mention)
