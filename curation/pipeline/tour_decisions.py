"""Curators' decisions on tours, as the tour finder learns from them."""

from collections import defaultdict

from django.db.models import QuerySet

from catalog.curated import SAYS_NOTHING
from catalog.models import TourCorrection, Verdict
from classifier.labels import changed_hands
from classifier.training import TourDecision


def telling_corrections() -> QuerySet[TourCorrection]:
    """Those in force, of sites that have pages. To correct a tour is to accept it."""
    readable = TourCorrection.objects.filter(number__site__page_count__gt=0).exclude(SAYS_NOTHING)
    return readable.exclude(number__site__in=changed_hands().values("site"))


def tour_decisions() -> dict[int, list[TourDecision]]:
    """By site. A merged tour becomes another name of the one that took it in."""
    rows = (
        telling_corrections()
        .order_by("pk")
        .values_list(
            *("pk", "number__site", "verdict", "changes", "number__extracted__facts"),
            *("merged_into", "merged_into__extracted__facts"),
        )
    )
    tours: dict[int, tuple[int, str, bool]] = {}
    names: dict[int, list[str]] = defaultdict(list)
    for number, site, verdict, changes, facts, into, its_facts in rows:
        stated = [x for x in (changes, facts) if x and x.get("name")]
        if verdict == Verdict.MERGED:
            own = [its_facts["name"]] if its_facts else []
            names[into] += [*own, *(x["name"] for x in stated)]
            tours.setdefault(into, (site, (its_facts or {}).get("url", ""), True))
        else:
            names[number][:0] = [x["name"] for x in stated]
            url = changes.get("url") or (facts or {}).get("url", "")
            tours[number] = (site, url, verdict != Verdict.HIDDEN)
    decisions = defaultdict(list)
    for number, (site, url, is_tour) in tours.items():
        if names[number]:
            name, *others = dict.fromkeys(names[number])
            decisions[site].append(TourDecision(name, url, is_tour, tuple(others)))
    return decisions
