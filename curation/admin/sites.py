"""The list of sites, and a site's page."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html

from classifier.decided import decide
from classifier.labels import StaleLabelError
from classifier.tour_types import TourTypes
from crawler.models import Page, Site
from crawler.sites import queue_crawls
from curation.admin import site_filters as filters
from curation.admin.label_form import LabelForm
from curation.admin.pages import LABEL, RecordAdmin, page, show
from curation.labelling import label_site
from curation.progress import counted
from curation.sites import block_sites, delete_sites

_NAMED = 20  # sites named in a question about many


@admin.register(Site)
class SiteAdmin(RecordAdmin):
    list_display = ["site", "state", "verdict", "tags", "page_count", "found"]
    list_filter = [
        "status",
        filters.VerdictFilter,
        filters.PublishedFilter,
        filters.LabelFilter,
        filters.TypeFilter,
        filters.OriginFilter,
    ]
    search_fields = ["url", "title"]
    search_help_text = "Address or title"
    actions = ["crawl_again", "block"]
    list_before_template = "curation/parts/site_list_tools.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        return Site.objects.prefetch_related("label", "prediction")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist, types = super().get_changelist_instance(request), TourTypes()
        for site in changelist.result_list:
            site.decided = decide(site, types)
        return changelist

    @admin.display(ordering="key")
    def site(self, site: Site) -> str:
        return format_html(
            '<b class="clip">{}</b><small class="clip">{}</small>', site.url, site.title
        )

    @admin.display(description="Status", ordering="status")
    def state(self, site: Site) -> str:
        return format_html(
            '<span class="pill {}">{}</span><small>{}</small>',
            site.status,
            site.get_status_display(),
            site.reason,
        )

    @admin.display(description="Operator")
    def verdict(self, site: Any) -> str:
        if site.decided.is_operator is None:
            return ""
        confidence = site.decided.verdict.get("confidence")
        by = f"{confidence:.0%} sure" if confidence else "labelled"
        return format_html("{}<small>{}</small>", "Yes" if site.decided.is_operator else "No", by)

    def tags(self, site: Any) -> str:
        return format_html(
            "{}<small>{}</small>",
            ", ".join(tag["slug"] for tag in site.decided.types),
            ", ".join(tag.get("name") or "" for tag in site.decided.places[:3]),
        )

    @admin.display(description="Found on")
    def found(self, site: Site) -> str:
        return format_html('<small class="clip">{}</small>', site.found_on)

    def has_crawl_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("crawler.add_site")

    def has_block_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("crawler.add_block")

    @admin.action(description="Crawl again", permissions=["crawl"])
    def crawl_again(self, request: HttpRequest, sites: QuerySet[Site]) -> None:
        messages.success(request, f"{counted(queue_crawls(sites), 'site')} queued for crawling.")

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

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would load and list every page and tour."""
        named = [f"{site}, with its pages, tours and label" for site in objs[:_NAMED]]
        return named, {"sites": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Site) -> None:
        delete_sites([obj.pk])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Site]) -> None:
        delete_sites(list(queryset.values_list("pk", flat=True)))

    def record_page(self, request: HttpRequest, site: Site) -> HttpResponse:
        label = getattr(site, "label", None)
        form = LabelForm(request.POST or None, label)
        if form.is_bound and not request.user.has_perm(LABEL):
            raise PermissionDenied
        if form.is_valid():
            try:
                label_site(site.pk, form.values(), request.user, form.cleaned_data["revision"])
            except StaleLabelError as error:
                data = request.POST.copy()  # what was typed stays, and a second save is meant
                data["revision"] = str(label.revision if label else 0)
                form = LabelForm(data, label)
                form.add_error(None, f"{error} See the history, then save again to replace it.")
            else:
                messages.success(request, "The label is saved and published.")
                return redirect(request.path)
        return show(
            request,
            "site",
            site.title or site.url,
            site=site,
            form=form,
            pages=site.pages.only("site", "url", "title"),
            history=label.history.select_related("author")[:50] if label else [],
        )


@page("pages/<int:page_id>/", "crawler.view_site")
def stored_page(request: HttpRequest, page_id: int) -> HttpResponse:
    stored = get_object_or_404(Page.objects.defer("html", "links"), pk=page_id)
    return show(request, "stored_page", stored.title or stored.url, stored=stored)
