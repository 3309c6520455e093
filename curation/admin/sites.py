"""The list of sites, and a site's page."""

from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html

from catalog.curated import site_tours
from catalog.publishing import min_confidence, reason_unlisted
from classifier.labels import decide
from classifier.tour_types import TourTypes
from crawler.models import Page, Site
from crawler.sites import queue_crawls
from curation.admin import site_filters as filters
from curation.admin.bulk import look_and_label
from curation.admin.label_form import edit_label
from curation.admin.pages import RecordAdmin, page, show, watch_job
from curation.admin.search import search_sites
from curation.pipeline.progress import counted
from curation.review.bulk import AT_ONCE
from curation.review.clusters import cluster_sites
from curation.review.labels import label_site
from curation.sites import block_sites, delete_many_sites, delete_sites, queue_many_sites

_SOURCES = {"curator": "labelled", "import": "imported"}
_NAMED = 20  # sites named in a question about many
_QUEUED_AT_ONCE = 5000  # more are left to a job


@admin.register(Site)
class SiteAdmin(RecordAdmin):
    list_display = ["site", "state", "verdict", "tags", "page_count", "found"]
    list_filter = [
        "status",
        filters.VerdictFilter,
        filters.PublishedFilter,
        filters.CompleteFilter,
        filters.LabelFilter,
        filters.TypeFilter,
        filters.OriginFilter,
        filters.ClusterFilter,
    ]
    search_fields = ["url", "title"]
    search_help_text = "Address, title, summary or place"
    actions = ["label_all", "cluster", "crawl_again", "block", "delete_selected"]
    list_before_template = "curation/parts/site_list_tools.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        return Site.objects.prefetch_related("label", "prediction")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Site], search_term: str
    ) -> tuple[QuerySet[Site], bool]:
        return (search_sites(queryset, search_term) if search_term else queryset), False

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        for site in changelist.result_list:
            site.decided = decide(site, site.tour_types)
        return changelist

    @admin.display(ordering="key")
    def site(self, site: Site) -> str:
        return format_html(
            '<b class="clip">{}</b><small class="clip">{}</small>', site.url, site.title
        )

    @admin.display(description="Status")
    def state(self, site: Site) -> str:
        is_partial = site.page_count and not site.complete
        return format_html(
            '<span class="pill {}">{}</span><small>{}</small>',
            "deferred" if is_partial else site.status,
            "Incomplete" if is_partial else site.get_status_display(),
            site.reason,
        )

    @admin.display(description="Operator")
    def verdict(self, site: Any) -> str:
        if site.decided.is_operator is None:
            return ""
        verdict = site.decided.verdict
        by = _SOURCES.get(verdict["by"]) or f"{verdict['confidence']:.0%} sure"
        return format_html("{}<small>{}</small>", "Yes" if site.decided.is_operator else "No", by)

    def tags(self, site: Any) -> str:
        return format_html(
            "{}<small>{}</small>",
            ", ".join(site.tour_types.name(tag["slug"]) for tag in site.decided.types),
            ", ".join(tag.get("name") or "" for tag in site.decided.places[:3]),
        )

    @admin.display(description="Found on")
    def found(self, site: Site) -> str:
        return format_html('<small class="clip">{}</small>', site.found_on)

    def has_crawl_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("crawler.add_site")

    def has_block_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("crawler.add_block")

    @admin.action(description="Label, after a look", permissions=["label"])
    def label_all(self, request: HttpRequest, sites: QuerySet[Site]) -> HttpResponse:
        return look_and_label(request, sites, _selection(request))

    @admin.action(description="Cluster", permissions=["label"])
    def cluster(self, request: HttpRequest, sites: QuerySet[Site]) -> HttpResponse:
        ids, scope = list(sites.values_list("pk", flat=True)), _selection(request).capitalize()
        return watch_job(
            request, "Cluster sites", cluster_sites, scope=scope, count=None, site_ids=ids
        )

    @admin.action(description="Crawl again", permissions=["crawl"])
    def crawl_again(self, request: HttpRequest, sites: QuerySet[Site]) -> HttpResponse | None:
        return queue_again(request, sites)

    @admin.action(description="Block", permissions=["block"])
    def block(self, request: HttpRequest, sites: QuerySet[Site]) -> HttpResponse | None:
        urls = list(sites.values_list("url", flat=True))
        if "confirmed" not in request.POST:
            intro = "They leave the directory, lose their stored pages and are not crawled again."
            title = f"Block {counted(len(urls), 'site')}?"
            return show(request, "form", title, intro=intro, named=urls[:_NAMED], submit="Block")
        blocked = block_sites(urls, f"Blocked by {request.user}")
        messages.success(request, f"{counted(blocked, 'site')} blocked.")
        return None

    @admin.action(description="Delete", permissions=["delete"])
    def delete_selected(self, request: HttpRequest, sites: QuerySet[Site]) -> HttpResponse | None:
        """In place of Django's, whose form loads every site and has a field for each."""
        ids = list(sites.values_list("pk", flat=True))
        title = f"Delete {counted(len(ids), 'site')}"
        if "confirmed" not in request.POST:
            intro = "Their pages, tours and labels go with them."
            named = sites.values_list("url", flat=True)[:_NAMED]
            return show(request, "form", f"{title}?", intro=intro, named=named, submit="Delete")
        if len(ids) > AT_ONCE:
            return watch_job(request, title, delete_many_sites, site_ids=ids)
        self.log_deletions(request, sites)
        delete_sites(ids)
        messages.success(request, f"{counted(len(ids), 'site')} deleted.")
        return None

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would load and list every page and tour."""
        return [f"{site}, with its pages, tours and label" for site in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Site) -> None:
        delete_sites([obj.pk])

    def record_page(self, request: HttpRequest, site: Site) -> HttpResponse:
        label = getattr(site, "label", None)
        form, is_saved = edit_label(request, label, partial(label_site, site.pk))
        if is_saved:
            return redirect(request.path)
        return show(
            request,
            "site",
            site.title or site.url,
            site=site,
            form=form,
            pages=site.pages.only("site", "url", "title", "problem", "seen_at"),
            tours=site_tours(site.pk),
            unlisted=reason_unlisted(site, decide(site, TourTypes()), min_confidence()),
            label=label,
        )


def queue_again(request: HttpRequest, sites: QuerySet[Site]) -> HttpResponse | None:
    """Returns the job's page, if it takes a job."""
    if len(ids := list(sites.values_list("pk", flat=True))) > _QUEUED_AT_ONCE:
        title = f"Queue {counted(len(ids), 'site')} for crawling"
        return watch_job(request, title, queue_many_sites, site_ids=ids)
    messages.success(request, f"{counted(queue_crawls(sites), 'site')} queued for crawling.")
    return None


def _selection(request: HttpRequest) -> str:
    return f"search for “{words}”" if (words := request.GET.get("q")) else "chosen in the list"


@page("pages/<int:page_id>/", "crawler.view_site")
def stored_page(request: HttpRequest, page_id: int) -> HttpResponse:
    stored = get_object_or_404(Page.objects.defer("html", "links"), pk=page_id)
    return show(request, "stored_page", stored.title or stored.url, stored=stored)
