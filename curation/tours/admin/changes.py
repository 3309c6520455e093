"""The change log, month by month."""

from datetime import UTC, date, datetime, timedelta

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from catalog.curated import PRICE_FIELDS
from catalog.formats import price_text
from catalog.models import Change
from classifier.tour_types import TourTypes
from crawler.models import Site
from curation.admin.pages import page, show
from curation.templatetags.tour_words import field_title, value_text
from curation.tours.admin.replies import VIEW

_A_PAGE = 50


class MonthForm(forms.Form):
    month = forms.DateField(required=False, input_formats=["%Y-%m"])
    kind = forms.ChoiceField(required=False, choices=Change.Kind.choices)

    def clean_month(self) -> date | None:
        month: date | None = self.cleaned_data["month"]
        return month if month and 2000 <= month.year < 3000 else None


@page("tours/changes/", VIEW)
def change_log(request: HttpRequest) -> HttpResponse:
    form = MonthForm(request.GET)
    asked = form.cleaned_data if form.is_valid() else {}
    day, kind = asked.get("month") or timezone.now(), asked.get("kind") or Change.Kind.NEW
    start = datetime(day.year, day.month, 1, tzinfo=UTC)
    end = (start + timedelta(days=32)).replace(day=1)
    log = Change.objects.filter(changed_at__gte=start, changed_at__lt=end)
    counts = log.values("kind").annotate(entries=Count("pk"), tours=Count("tour"))
    by_kind = {x["kind"]: (x["tours"], x["entries"] - x["tours"]) for x in counts}
    newest = log.filter(kind=kind).order_by("-changed_at", "-pk")
    rows, types = Paginator(newest, _A_PAGE).get_page(request.GET.get("page")), TourTypes()
    sites = dict(Site.objects.filter(pk__in={x.operator for x in rows}).values_list("pk", "url"))
    return show(
        request,
        "tours/changes",
        f"Changes in {start:%B %Y}",
        month=start,
        earlier=start - timedelta(days=1),
        later=end if end < timezone.now() else None,
        kind=kind,
        kinds=[(x, x.label, *by_kind.get(x, (0, 0))) for x in Change.Kind],
        rows=rows,
        changes=[(x, sites.get(x.operator), _in_words(x, types)) for x in rows],
    )


def _in_words(change: Change, types: TourTypes) -> list[tuple[str, str, str]]:
    """Each field with its old and its new value."""
    differences = dict(change.differences)
    parts = [differences.pop(name, (None, None)) for name in PRICE_FIELDS]
    old, new = (
        price_text(price, currency) + (f" per {per}" if per else "") if price else ""
        for price, currency, per in zip(*parts, strict=True)
    )
    return ([("Price", old, new)] if old or new else []) + [
        (field_title(name), value_text(name, before, types), value_text(name, after, types))
        for name, (before, after) in differences.items()
    ]
