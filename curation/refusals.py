"""In the admin, an absurd or outdated request gets a page that names the cause."""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

LONGEST_SEARCH = 200  # characters
_HUGE_NUMBER = re.compile(r"[-+]?\d{19,}")  # more than a database's integers hold
_GONE = "It may have been deleted or replaced."


class AdminRefusals:
    """Stands before the CSRF check, which is the first to read what was posted."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_view(
        self, request: HttpRequest, view: Any, args: Any, parts: dict[str, Any]
    ) -> HttpResponse | None:
        if not _is_admin(request):
            return None
        if any(_HUGE_NUMBER.fullmatch(str(x)) or "\0" in str(x) for x in parts.values()):
            return _refusal(request, "Not found", "Nothing has this number.", 404)
        try:
            cause = _absurdity(request, view)
        except RequestDataTooBig:
            most = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g} MB"
            cause = f"You pasted more than {most}. Save it as a file, and upload that."
        except TooManyFieldsSent:
            cause = "Too many rows are ticked. Use “Select all” above the list instead."
        return _refusal(request, "Nothing was done", cause, 400) if cause else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Http404) and _is_admin(request):
            return _refusal(request, "Not found", _GONE, 404)
        return None


def _is_admin(request: HttpRequest) -> bool:
    return bool(request.resolver_match and request.resolver_match.app_name == "admin")


def _absurdity(request: HttpRequest, view: Any) -> str:
    asked = [(name, value) for name, values in request.GET.lists() for value in values]
    if any("\0" in name + value for name, value in asked):
        return "The address holds a character that no record can have."
    if any(
        _HUGE_NUMBER.fullmatch(x) for name, value in asked if name != "q" for x in value.split(",")
    ):
        return "The address holds a number that is too large."
    if len(request.GET.get("q", "")) > LONGEST_SEARCH:
        return f"A search takes up to {LONGEST_SEARCH} characters."
    selected = request.POST.getlist("_selected_action")
    if selected and (model_admin := getattr(view, "model_admin", None)):
        key = model_admin.model._meta.pk
        key = getattr(key, "target_field", key)
        try:
            for value in selected:
                key.run_validators(key.to_python(value.replace("\0", "?") or "?"))
        except ValidationError:
            return "The selection names no record of this list. Load the list again."
    return ""


def _refusal(request: HttpRequest, title: str, cause: str, status: int) -> HttpResponse:
    context = {"title": title, "cause": cause, "site_title": "Tourscout"}
    return render(request, "curation/refusal.html", context, status=status)
