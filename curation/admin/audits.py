from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from catalog.publishing import min_confidence
from curation.admin.pages import LABEL, bound, page, show
from curation.audits import intervals
from curation.audits import samples as auditing
from curation.models import Audit
from travelsite.core.errors import InputError

_LISTED = 20
_USUAL_PRECISION = 90


class DrawForm(forms.Form):
    scope = forms.ChoiceField(
        label="Draw from",
        choices=Audit.Scope.choices,
        initial="published",
        widget=forms.RadioSelect,
    )
    size = forms.IntegerField(
        label="Sites",
        min_value=1,
        max_value=2000,
        initial=100,
        help_text="At 90% accuracy, 100 sites give about ±6 points and 400 give ±3.",
    )


class WantedForm(forms.Form):
    wanted = forms.FloatField(min_value=50, max_value=99.9)


class ThresholdForm(forms.Form):
    threshold = forms.TypedChoiceField(choices=[(x, x) for x in intervals.THRESHOLDS], coerce=float)


@page("audits/", "curation.view_audit")
def audits(request: HttpRequest) -> HttpResponse:
    wanted = WantedForm(request.GET)
    percent = wanted.cleaned_data["wanted"] if wanted.is_valid() else _USUAL_PRECISION
    latest = auditing.finished_audits().last()
    precisions = intervals.precision_by_threshold(
        auditing.threshold_checks(latest.version) if latest else []
    )
    return show(
        request,
        "audits",
        "Audits",
        audits=[
            _summary(x) for x in Audit.objects.select_related("author").order_by("-pk")[:_LISTED]
        ],
        wanted=percent,
        needed=intervals.checks_needed(percent / 100),
        precisions=precisions,
        advised=intervals.lowest_threshold(precisions, percent / 100),
        in_force=min_confidence(),
        is_outdated=latest and latest.version != auditing.active_version_id(),
    )


@page("audits/new/", "curation.add_audit")
def draw_audit(request: HttpRequest) -> HttpResponse:
    form = DrawForm(*bound(request))
    if form.is_valid():
        try:
            drawn = auditing.draw_audit(user=request.user, **form.cleaned_data)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect("admin:review", f"audit-{drawn.pk}")
    intro = (
        "A sample of the directory tells how accurate it is. A sample of unreviewed operators also "
        "tells whether those that are held back could be published."
    )
    return show(request, "form", "New audit", form=form, intro=intro, submit="Draw and start")


@page("audits/<int:audit_id>/", "curation.view_audit")
def audit(request: HttpRequest, audit_id: int) -> HttpResponse:
    found = get_object_or_404(Audit, pk=audit_id)
    wrong = Q(operator_right=False) | Q(type_right=False) | Q(place_right=False)
    checked = found.items.exclude(operator_right=None).select_related("site").order_by("pk")
    errors = checked.filter(wrong)
    right = checked.exclude(pk__in=errors.values("pk"))
    return show(request, "audit", str(found), summary=_summary(found), errors=errors, right=right)


@page("audits/<int:audit_id>/check-again/<int:site_id>/", LABEL, post_only=True)
def check_again(request: HttpRequest, audit_id: int, site_id: int) -> HttpResponse:
    auditing.forget_check(get_object_or_404(Audit, pk=audit_id), site_id)
    return redirect("admin:review", f"audit-{audit_id}")


@page("audits/threshold/", "catalog.add_publishingrule", post_only=True)
def set_threshold(request: HttpRequest) -> HttpResponse:
    if (form := ThresholdForm(request.POST)).is_valid():
        auditing.set_threshold(threshold := form.cleaned_data["threshold"], request.user)
        messages.success(request, f"Unreviewed sites now publish from {threshold:.0%} confidence.")
    return redirect("admin:audits")


def _summary(audit: Audit) -> dict[str, Any]:
    return {
        "audit": audit,
        "queue": f"audit-{audit.pk}",
        "size": audit.items.count(),
        "left": audit.items.filter(operator_right=None, site__isnull=False).count(),
        "accuracy": auditing.accuracy(audit),
    }
