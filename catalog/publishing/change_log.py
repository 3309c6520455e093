"""What leaves the change log."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from catalog.models import Change

_LINES_AT_ONCE = 5000  # keeps the transaction short


def forget_sites(site_ids: Collection[int]) -> None:
    """Old values hold contacts and texts. Withdrawals hold neither, and followers need them."""
    Change.objects.filter(operator__in=site_ids).exclude(kind=Change.Kind.WITHDRAWN).delete()


def prune_change_log() -> None:
    """Delete some of the lines that are past their time."""
    if not settings.CHANGE_LOG_DAYS:
        return
    oldest = timezone.now() - timedelta(days=settings.CHANGE_LOG_DAYS)
    old = Change.objects.filter(changed_at__lt=oldest).order_by("changed_at")
    if keys := list(old.values_list("pk", flat=True)[:_LINES_AT_ONCE]):
        Change.objects.filter(pk__in=keys).delete()
