"""Label many sites after a look at them; clusters; and the record of bulk changes."""

import random
from collections import Counter
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from classifier.labels import decide
from classifier.tour_types import TourTypes
from crawler.models import Site
from curation.admin.label_form import LabelForm
from curation.admin.pages import LABEL, RecordAdmin, bound, page, show, statement, watch_job
from curation.admin.tour_types import TourTypeForm
from curation.models import BulkChange, Cluster, Digest
from curation.pipeline.progress import counted
from curation.review import bulk
from curation.review.clusters import SCOPES, cluster_sites
from curation.tour_types import save_type

_LOOKED_AT = 40  # sites shown of a larger set


class BulkForm(LabelForm):
    revision = None  # type: ignore[assignment]
    is_rough = forms.BooleanField(
        label="Mark as less trusted",
        required=False,
        help_text="They then weigh less in training, and stay in the review queue.",
    )
    looked_at = forms.DateTimeField(
        widget=forms.HiddenInput, initial=lambda: timezone.now().isoformat()
    )
    selection = forms.CharField(widget=forms.HiddenInput)

    def said(self) -> dict[str, Any]:
        return {name: x for name, x in self.values().items() if x is not None and x != []}


class ClusteringForm(forms.Form):
    scope = forms.ChoiceField(label="Sites", choices=SCOPES)
    count = forms.IntegerField(
        label="Clusters", min_value=2, max_value=100, required=False, help_text="Empty: automatic."
    )


def look_and_label(
    request: HttpRequest, sites: QuerySet[Site], title: str, **context: Any
) -> HttpResponse:
    site_ids = sorted(sites.order_by().values_list("pk", flat=True))
    selection = f"{len(site_ids)}:{sum(site_ids)}"  # tells when the set is no longer the one seen
    data = request.POST.copy() if "looked_at" in request.POST else None
    is_same = data is not None and data.get("selection") == selection
    if data:
        data["selection"] = selection
    form = BulkForm(data)
    form.initial["selection"] = selection
    if "type" in request.GET and "cluster" in context:  # a type that was just made of it
        form.initial.update(is_operator=True, main_type=request.GET["type"])
    left_out = set(request.POST.getlist("left_out"))
    if form.is_valid():
        if not form.said():
            form.add_error(None, "Give a verdict, a type or a place.")
        elif not is_same:
            form.add_error(None, "These are no longer the same sites. Look again, then confirm.")
        else:
            chosen = [pk for pk in site_ids if str(pk) not in left_out]
            looked_at, is_rough = form.cleaned_data["looked_at"], form.cleaned_data["is_rough"]
            change = bulk.label_many(
                chosen, form.said(), request.user, title, looked_at, not is_rough
            )
            return redirect("admin:curation_bulkchange_change", change.pk)
    return show(
        request,
        "bulk",
        f"Label {counted(len(site_ids), 'site')}: {title}",
        form=form,
        total=len(site_ids),
        sample=_sample(site_ids),
        left_out=left_out,
        **context,
    )


def _sample(site_ids: list[int]) -> list[dict[str, Any]]:
    drawn, types = random.Random(0).sample(site_ids, min(len(site_ids), _LOOKED_AT)), TourTypes()
    sites = Site.objects.filter(pk__in=drawn).select_related("label", "prediction")
    return [{"site": site, "key": str(site.pk), "decided": decide(site, types)} for site in sites]


@page("clusters/", LABEL)
def clusters(request: HttpRequest) -> HttpResponse:
    form = ClusteringForm(*bound(request))
    if form.is_valid():
        return watch_job(request, "Cluster sites", cluster_sites, **form.cleaned_data)
    found = list(
        Cluster.objects.annotate(
            size=Count("members"), labelled=Count("members__site__label__is_operator")
        ).order_by("-size", "pk")
    )
    return show(request, "clusters", "Clusters", form=form, clusters=found)


@page("clusters/<int:cluster_id>/", LABEL)
def cluster(request: HttpRequest, cluster_id: int) -> HttpResponse:
    found = get_object_or_404(Cluster, pk=cluster_id)
    sites = Site.objects.filter(membership__cluster=found)
    guesses = Digest.objects.filter(site__membership__cluster=found)
    mix, types = Counter[str](), TourTypes()
    for is_operator, slugs in guesses.values_list("is_operator", "types"):
        mix[
            (types.name(slugs[0]) if slugs else "No type") if is_operator else "Not an operator"
        ] += 1
    return look_and_label(
        request, sites, f"cluster “{found}”", cluster=found, mix=mix.most_common(5)
    )


@page("clusters/<int:cluster_id>/new-type/", "classifier.add_tourtype")
def type_from_cluster(request: HttpRequest, cluster_id: int) -> HttpResponse:
    found = get_object_or_404(Cluster, pk=cluster_id)
    name = found.name or next(iter(found.terms), "").capitalize()
    initial = {
        "name": name,
        "slug": slugify(name),
        "description": ", ".join(found.terms),
    }
    form = TourTypeForm(*bound(request), initial=initial)
    if form.is_valid():
        save_type(form.instance, request.user)
        messages.success(request, f"{form.instance} is now a type. Confirm which sites get it.")
        return redirect(
            reverse("admin:cluster", args=[found.pk], query={"type": form.instance.slug})
        )
    intro = "The tagger will look for this type on every site. Next, you can label the cluster."
    return show(
        request, "form", "New type from a cluster", form=form, intro=intro, submit="Add the type"
    )


@admin.register(BulkChange)
class BulkChangeAdmin(RecordAdmin):
    list_display = ["title", "says", "author", "made_at", "undone_at"]
    list_select_related = ["author"]

    def says(self, change: Any) -> str:
        return statement(change.values, change.tour_types)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def record_page(self, request: HttpRequest, change: BulkChange) -> HttpResponse:
        states = dict(change.items.values_list("state").annotate(count=Count("*")))
        is_live = ("labelled" if change.undone_at else "waiting") in states
        return show(request, "bulk_change", str(change), change=change, states=states, live=is_live)


@page("bulk-changes/<int:change_id>/undo/", LABEL, post_only=True)
def undo_bulk(request: HttpRequest, change_id: int) -> HttpResponse:
    bulk.undo_many(get_object_or_404(BulkChange, pk=change_id), request.user)
    return redirect("admin:curation_bulkchange_change", change_id)
