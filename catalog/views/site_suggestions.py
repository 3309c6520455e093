"""Suggest a site. Nothing is fetched until a curator has accepted it."""

from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_address, ip_network

from django import forms
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_http_methods

from catalog.models import Listing, SuggestedSite
from catalog.publishing.store import lock_edition
from crawler.urls.normalize import MAX_URL_LENGTH, authority_of, site_key
from crawler.urls.scope import Scope
from crawler.urls.typed import read_address

FROM_ONE_SENDER = 5  # in an hour
FROM_EVERYONE = 200
_LONGEST_NOTES = 2000
_HOUR = timedelta(hours=1)


class SuggestionForm(forms.Form):
    url = forms.CharField(
        label="The operator's website",
        max_length=MAX_URL_LENGTH,
        widget=forms.TextInput({"inputmode": "url", "placeholder": "fjord-paddlers.example"}),
    )
    note = forms.CharField(
        label="Anything we should know? (optional)",
        max_length=500,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )

    def clean_url(self) -> str:
        try:
            url = read_address(self.cleaned_data["url"])
            read_address(authority_of(url))  # without its scheme, "fjord" is no address
            return url
        except ValueError as error:
            raise forms.ValidationError(f"That cannot be used: {error}.") from error


@require_http_methods(["GET", "HEAD", "POST"])
def suggest(request: HttpRequest) -> HttpResponse:
    form = SuggestionForm(request.POST if request.method == "POST" else None, label_suffix="")
    context = {"form": form, "is_sent": "sent" in request.GET}
    if not form.is_valid():
        return render(request, "catalog/suggest.html", context, status=400 if form.errors else 200)
    if listed := _listed(form.cleaned_data["url"]):
        return render(request, "catalog/suggest.html", context | {"listed": listed})
    if _queue(sender=_sender(request), **form.cleaned_data):
        return redirect(reverse("catalog:suggest") + "?sent")
    form.add_error(None, "That is a lot of suggestions at once. Please try again in an hour.")
    response = render(request, "catalog/suggest.html", context, status=429)
    response["Retry-After"] = _HOUR.seconds
    return response


def _listed(url: str) -> Listing | None:
    """The operator whose site holds the address, be it of any page."""
    folders = Scope.around(url).key.split("/")[:20]
    keys = [site_key(url), *("/".join(folders[: n + 1]) for n in range(len(folders)))]
    return Listing.objects.filter(Q(site__key__in=keys) | Q(site__home_key__in=keys)).last()


@transaction.atomic
def _queue(url: str, note: str, sender: str) -> bool:
    lock_edition()  # so that requests at the same moment are counted one after another
    recent = SuggestedSite.objects.filter(created_at__gt=timezone.now() - _HOUR)
    if recent.filter(sender=sender).count() >= FROM_ONE_SENDER or recent.count() >= FROM_EVERYONE:
        return False
    waiting = SuggestedSite.objects.filter(status=SuggestedSite.Status.WAITING)
    on_host = waiting.filter(url__contains=authority_of(url))
    if not (same := next((x for x in on_host if _is_one_site(x.url, url)), None)):
        SuggestedSite.objects.create(url=url, note=note, sender=sender)
        return True
    if Scope.around(same.url).target(url) is None:
        same.url = url  # the site itself, after one of its pages
    if note not in same.note and len(same.note) < _LONGEST_NOTES:
        same.note = f"{same.note}\n\n{note}".strip()
    same.save(update_fields=["url", "note"])
    return True


def _is_one_site(a: str, b: str) -> bool:
    return Scope.around(a).target(b) is not None or Scope.around(b).target(a) is not None


def _sender(request: HttpRequest) -> str:
    """One household has a whole /64 of IPv6 addresses."""
    sender = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        address = ip_address(sender)
        if address.version == 6 and not address.ipv4_mapped:
            sender = str(ip_network((address, 64), strict=False))
    return salted_hmac("suggested-site", sender, algorithm="sha256").hexdigest()[:32]
