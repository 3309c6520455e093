"""What is served that is not a page: thumbnails, robots.txt and the sitemaps."""

from collections.abc import Iterable
from datetime import datetime
from xml.sax.saxutils import escape

from django.conf import settings
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from catalog.addresses import origin
from catalog.models import Listing, Thumbnail, Tour
from catalog.search.criteria import Criteria
from catalog.search.overview import paths_in_use
from catalog.search.results import Search
from classifier.tour_types import TourTypes

NUMBERS_A_SITEMAP = 5000
_SECTIONS: dict[str, type[Listing | Tour]] = {"operators": Listing, "tours": Tour}
_MOST_PLACES = 40_000  # a sitemap may hold 50,000 addresses
_UNINDEXED = ("/admin/", "/api/v1/", "/search/", "/map/", "/themes/", "/stay/?", "/*?themes")


@require_safe
def thumbnail(request: HttpRequest, key: str) -> HttpResponse:
    ready = Thumbnail.objects.filter(pk=key, is_ready=True)
    if not (settings.THUMBNAILS and Tour.objects.filter(thumbnail=key).exists()):
        raise Http404
    if (data := ready.values_list("data", flat=True).first()) is None:
        raise Http404
    return HttpResponse(data, "image/webp", headers={"Cache-Control": "public, max-age=604800"})


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in _UNINDEXED)]
    lines.append(f"Sitemap: {origin(request)}{reverse('catalog:sitemaps')}\n")
    return HttpResponse("\n".join(lines), "text/plain")


@require_safe
def sitemaps(request: HttpRequest) -> HttpResponse:
    """Each holds a range of numbers, so that it is read by the primary key."""
    parts = [("pages", 0)]
    for section, model in _SECTIONS.items():
        ranges = model.objects.values_list(F("pk") / NUMBERS_A_SITEMAP, flat=True).distinct()
        parts += [(section, part) for part in sorted(ranges)]
    paths = [(reverse("catalog:sitemap", args=part), None) for part in parts]
    return _xml(request, "sitemapindex", "sitemap", paths)


@require_safe
@cache_control(public=True, max_age=3600)
def sitemap(request: HttpRequest, section: str, part: str) -> HttpResponse:
    if section == "pages":
        return _xml(request, "urlset", "url", [(path, None) for path in _pages()])
    first = int(part) * NUMBERS_A_SITEMAP
    found = _SECTIONS[section].objects.filter(pk__gte=first, pk__lt=first + NUMBERS_A_SITEMAP)
    entries = found.only("name", "changed_at").order_by("pk")
    return _xml(request, "urlset", "url", [(x.get_absolute_url(), x.changed_at) for x in entries])


def _pages() -> list[str]:
    search = Search(Criteria(), TourTypes())
    paths = paths_in_use(search, search.everything)[:_MOST_PLACES]
    return [
        *(reverse(f"catalog:{name}") for name in ("home", "places", "stay", "about", "suggest")),
        *(reverse("catalog:type", args=[kind.slug]) for kind in search.types.definitions),
        *(reverse("catalog:place", args=[path]) for path in paths),
    ]


def _xml(
    request: HttpRequest, root: str, item: str, paths: Iterable[tuple[str, datetime | None]]
) -> HttpResponse:
    base = origin(request)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
    ]
    for path, changed in paths:
        date = f"<lastmod>{changed.date()}</lastmod>" if changed else ""
        lines.append(f"<{item}><loc>{escape(base + path)}</loc>{date}</{item}>")
    return HttpResponse("\n".join([*lines, f"</{root}>\n"]), "application/xml")
