"""All decisions on tours, newest first. Each can be undone."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog import corrections
from catalog.models import Act, TourRevision
from curation.admin.pages import page
from curation.tours.admin.actions import UndoForm, undo_message
from curation.tours.admin.replies import DECIDE, VIEW
from curation.tours.admin.screens import show_screen
from travelsite.core.errors import InputError

_A_PAGE = 50


@page("tours/decisions/", VIEW)
def tour_history(request: HttpRequest) -> HttpResponse:
    if (form := UndoForm(request.POST)).is_valid():
        if not request.user.has_perm(DECIDE):
            raise PermissionDenied
        act = form.cleaned_data["act"]
        try:
            messages.success(request, undo_message(act, corrections.undo(act, request.user)))
        except InputError as error:
            messages.warning(request, str(error))
        return redirect(request.get_full_path())
    acts = Act.objects.select_related("author").order_by("-pk")
    rows = Paginator(acts, _A_PAGE).get_page(request.GET.get("page"))
    revisions = TourRevision.objects.filter(act__in=[act.pk for act in rows])
    firsts = revisions.values("act").annotate(first=Min("pk"), count=Count("pk"))
    counts = {x["first"]: x["count"] for x in firsts}
    examples = revisions.filter(pk__in=counts).select_related("number__site")
    by_act = {x.act_id: (x, counts[x.pk]) for x in examples}
    listed = [(act, *by_act.get(act.pk, (None, 0))) for act in rows]
    return show_screen(request, "history", "Tour decisions", rows=rows, acts=listed)
