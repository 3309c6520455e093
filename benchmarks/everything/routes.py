"""A request for every route, or the reason for having none."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import URLResolver, get_resolver, resolve

from benchmarks.admin_lists import ADMIN_LISTS
from benchmarks.replies import Request

_WORLD = "zoom=2&west=-180&east=180&south=-80&north=80"
_ALL = {"select_across": "1", "index": "0", "_selected_action": "{site}"}
_TAKEN_BACK = {"site": "{site}", "revision": "1", "back_to": "0"}

# By how the route begins.
SKIPPED = {
    "admin/axes/": "django-axes' lists of logins, which do not grow with the directory",
    "admin/autocomplete/": "Django adds it, and no form uses it",
    "admin/r/": "Django's redirect to a tour's public page",
    "admin/(?P<url>": "Django's answer to an unknown address",
    "admin/logout/": "it would end the session that the other requests use",
    "api/v1/.": "the answer to an unknown address",
}


def _get(prefix: str, paths: str) -> list[Request]:
    return [Request(prefix + path) for path in paths.split()]


def _post(path: str, note: str = "", **data: str) -> Request:
    return Request(f"/admin/{path}", data, 302, note=note)


PUBLIC = [
    Request("/"),
    *_get(
        "/",
        """search/?{criteria} map/?{criteria} themes/?{criteria} tours/{tour_path}
        operators/{operator_path} types/{type}/ places/ places/{place}/ stay/
        stay/?destination={town} suggest/ about/ thumbnails/{thumbnail}.webp api/ robots.txt
        sitemap.xml sitemap-pages-0.xml sitemap-operators-0.xml sitemap-tours-0.xml
        healthz readyz""",
    ),
    Request("/suggest/", {"url": "unlisted.example"}, 302),
    Request("/admin/login/"),
    Request("/api/v1/", status=404),
    *_get(
        "/api/v1/",
        f"""openapi.json search?{{criteria}} themes?{{criteria}} map?{{criteria}}&{_WORLD} types
        types/{{type}} places places/{{place}} tours tours/{{tour}} operators
        operators/{{operator}} changes destinations destinations?q={{town}}
        stays?destination={{destination}} stays/personal?destination={{destination}}&user=1""",
    ),
    Request("/api/v1/sites", {"urls": "{urls}"}, 202, note="100 addresses"),
    Request("/api/v1/tag", {"text": "{text}"}),
]
_ADMIN = [
    *ADMIN_LISTS,
    *_get(
        "/admin/",
        """search/?s=site add-sites/ discover/ audits/new/ audits/{audit}/ review/audit-{audit}/
        clusters/{cluster}/ clusters/{cluster}/new-type/ labels/import/ labels/export/
        labels/export/?format=csv places/?q={town} guidance/ pages/{page}/ models/
        models/{version}/ models/0/ password_change/ password_change/done/ jsi18n/ crawler/
        auth/user/{auth_user}/password/ catalog/tour/?q=kayak recommender/bookingimport/train/
        recommender/bookingimport/{log}/undo/
        recommender/destination/?q={town} recommender/destination/upload/
        recommender/hotelcluster/upload/ failures/""",
    ),
    *_get(
        "/admin/tours/",
        """operator/{operator}/ operator/{operator}/page/ operator/{operator}/add/
        operator/{operator}/profile/ {tour}/edit/ doubtful/ orphaned/ decisions/ changes/ import/
        export/ audits/ audits/new/ audits/{tour_audit}/""",
    ),
    Request("/admin/tours/decide/", {"tour": "{tour}", "action": "hide"}),
    Request("/admin/tours/undo/", {"act": "{act}"}),
    Request("/admin/tours/audits/{tour_audit}/check/", {"tour": "{audited}", "is_real": "true"}),
    _post("tours/audits/new/", size="100"),
    Request("/admin/review/", status=302),
    Request("/admin/review/held/save/", {"site": "{site}", "revision": "1", "is_operator": "true"}),
    Request("/admin/review/held/undo/", _TAKEN_BACK),
    Request("/admin/review/held/skip/", {"site": "{site}"}),
    Request("/admin/crawler/site/", _ALL | {"action": "label_all"}, note="look at all"),
    Request("/admin/crawler/site/", _ALL | {"action": "delete_selected"}, note="ask to delete all"),
    _post("crawler/site/", "crawl all again", **_ALL, action="crawl_again"),
    _post("crawler/site/{site}/change/", revision="1", is_operator="True", places="{place_line}"),
    _post("crawler/site/{site}/delete/", post="yes"),
    _post("crawler/block/add/", pattern="{url}"),
    _post("review/held/unskip/"),
    _post("labels/{label}/restore/", **_TAKEN_BACK),
    _post("labels/import/", "every label", file="{labels_file}"),
    _post("add-sites/", "every site", pasted="{list}"),
    _post("suggested/", suggestion="{suggestion}", status="accepted"),
    _post("duplicates/", site="{copy}", is_copy="false"),
    _post("audits/new/", scope="published", size="100"),
    _post("audits/{audit}/check-again/{site}/"),
    _post("audits/threshold/", threshold="0.8"),
    _post("bulk-changes/{curation_bulkchange}/undo/"),
    _post("retry/"),
    _post("find-wrong-labels/"),
    _post("models/train/"),
    _post("models/compare/"),
    _post("models/{version}/preview/"),
    _post("models/{version}/activate/"),
]


def admin_requests() -> list[Request]:
    return list({str(x): x for x in [*_ADMIN, *_pages_of_each_list()]}.values())


def untimed_routes() -> list[str]:
    placeholders = defaultdict(lambda: "1", thumbnail="0" * 32, tour_path="1/", operator_path="1/")
    paths = [x.path.format_map(placeholders).partition("?")[0] for x in PUBLIC + admin_requests()]
    # The two probes are answered before any route is looked for.
    timed = {resolve(x).route.replace("^", "") for x in paths if x not in ("/healthz", "/readyz")}
    routes = _routes(get_resolver().url_patterns)
    return [x for x in routes if x not in timed and not x.startswith(tuple(SKIPPED))]


def _pages_of_each_list() -> Iterator[Request]:
    """Django gives every list these routes, also where the list refuses to add or to delete."""
    admin.autodiscover()
    request = HttpRequest()
    request.user = User(is_superuser=True)
    for model, options in admin.site._registry.items():
        meta = model._meta
        base = f"/admin/{meta.app_label}/{meta.model_name}/"
        if base[1:].startswith(tuple(SKIPPED)):
            continue
        one = f"{base}{{{meta.db_table}}}/"
        yield Request(base)
        yield Request(f"{base}add/", status=200 if options.has_add_permission(request) else 403)
        yield Request(one, status=302)
        # A site's label is changed on the site's page.
        yield Request(f"{one}change/", status=302 if meta.model_name == "label" else 200)
        yield Request(f"{one}history/")
        yield Request(
            f"{one}delete/", status=200 if options.has_delete_permission(request) else 403
        )


def _routes(patterns: list[Any], prefix: str = "") -> Iterator[str]:
    for entry in patterns:
        route = prefix + str(entry.pattern).replace("^", "")
        if isinstance(entry, URLResolver):
            yield from _routes(entry.url_patterns, route)
        else:
            yield route
