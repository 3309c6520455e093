"""The pages for one tour and for one operator."""

from typing import Any
from urllib.parse import unquote

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from catalog import entries
from catalog.addresses import origin
from catalog.feeds.records import place_tags, source_of, type_tags
from catalog.models import Listing, Tour, Withdrawal
from catalog.search.related import related
from catalog.views.cards import cards
from catalog.views.markup import operator_markup, tour_markup
from catalog.views.results import PAGE_SIZE, page_of
from catalog.views.stays import stays_near
from classifier.tour_types import TourTypes
from crawler.urls.normalize import host_of
from travelsite.core.prepared import Prepared


@require_safe
def tour(request: HttpRequest, number: str, slug: str = "") -> HttpResponse:
    found = next(iter(entries.numbered_tours([int(number)])), None)
    if found is None or request.path != _path(found):
        return _elsewhere(request, found, int(number))
    siblings = [key for (key,) in _tours_of([found.listing_id]) if key != found.pk]
    context = _details(found, siblings[:4]) | {
        "markup": tour_markup(found, origin(request)),
        "prose": _prose(found),
        "stay": stays_near(found.place),
    }
    return render(request, "catalog/tour.html", context)


@require_safe
def operator(request: HttpRequest, number: str, slug: str = "") -> HttpResponse:
    found = next(iter(entries.numbered_operators([int(number)])), None)
    if found is None or request.path != _path(found):
        return _elsewhere(request, found, -int(number))
    page = page_of(found.tour_count, request)
    skipped = (page.number - 1) * PAGE_SIZE
    own = [key for (key,) in _tours_of([found.pk])[skipped : skipped + PAGE_SIZE]]
    context = _details(found, own) | {
        "markup": operator_markup(found, origin(request)),
        "page": page,
        "verdict": source_of(found.tags["verdict"]),
    }
    return render(request, "catalog/operator.html", context)


@Prepared
def _tours_of(operators: list[int]) -> QuerySet[Tour, tuple[int]]:
    return Tour.objects.filter(listing__in=operators).order_by("pk").values_list("pk")


def _details(entry: Listing | Tour, own: list[int]) -> dict[str, Any]:
    types, others = TourTypes(), related(entry)
    keys = [entry.key, *own, *others.similar_keys, *others.distances]
    shown = {card.key: card for card in cards(keys, types, others.distances)}
    if entry.key not in shown:  # withdrawn a moment ago
        raise Http404
    return {
        "entry": entry,
        "own": shown[entry.key],
        "cards": [shown[key] for key in own if key in shown],
        "host": host_of(entry.url).removeprefix("www."),
        "type_tags": type_tags(entry, types),
        "place_tags": place_tags(entry),
        "similar": [shown[key] for key in others.similar_keys if key in shown],
        "nearby": [shown[key] for key in others.distances if key in shown],
    }


def _prose(tour: Tour) -> list[str]:
    """The summary and the excerpt, unless one is a part of the other."""
    shorter, longer = sorted((tour.summary, tour.excerpt), key=len)
    return [
        *filter(None, [longer] if shorter.rstrip("…. ") in longer else [tour.summary, tour.excerpt])
    ]


def _path(entry: Listing | Tour) -> str:
    return unquote(entry.get_absolute_url())


def _elsewhere(request: HttpRequest, entry: Listing | Tour | None, key: int) -> HttpResponse:
    """The number alone decides, so a link outlives a change of name."""
    if entry:
        return redirect(entry)  # not permanent: a browser would loop if the name changed back
    if withdrawal := Withdrawal.objects.filter(pk=key).first():
        if successor := Tour.objects.filter(pk=withdrawal.successor).only("name").first():
            return redirect(successor)  # nor is this: a curator can part them again
        return render(request, "410.html", status=410)
    raise Http404
