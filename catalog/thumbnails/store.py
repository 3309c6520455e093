"""Fetch tours' pictures through the crawler, so that visitors never contact operators' servers."""

import time
from collections import Counter
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from catalog.models import Thumbnail, Tour
from crawler.urls.normalize import host_of
from travelsite.core.models import Job
from travelsite.core.work.jobs import Log, runs_of, start_job

_SECONDS_A_JOB = 20  # after which no further round begins: other jobs are waiting
_PICTURES_A_ROUND = 60
_FROM_ONE_HOST = 4  # in a round; they are fetched one after another
_CONSIDERED = 1000
_MOST_ATTEMPTS = 5
_RETRY = timedelta(minutes=15)
_REFRESH = timedelta(days=60)


def fetch_missing_if_due() -> None:
    """Start the job, if there is work for it and it is not under way."""
    if settings.THUMBNAILS and _due().exists():
        own = runs_of(fetch_missing)
        if not own.filter(status__in=Job.UNFINISHED).exists():
            own.filter(status=Job.Status.DONE).delete()  # thousands would bury the other jobs
            start_job("Fetch pictures", fetch_missing)


def fetch_missing(log: Log) -> dict[str, int]:
    deadline, outcomes = time.monotonic() + _SECONDS_A_JOB, Counter[str]()
    while time.monotonic() < deadline and _due().exists():
        outcomes += _fetch(_next_round())
    log(", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()) or "Nothing to do")
    return dict(outcomes)


def _due() -> QuerySet[Thumbnail]:
    return Thumbnail.objects.filter(due_at__lte=timezone.now())


def _next_round() -> dict[str, str]:
    """Keys by address. They are put off first, so a picture that stops the worker cannot loop."""
    is_used = Exists(Tour.objects.filter(thumbnail=OuterRef("pk")))
    front = _due().order_by("due_at").values_list("pk", "url", "attempts", is_used)[:_CONSIDERED]
    chosen: dict[str, str] = {}
    hosts, unused, given_up = Counter[str](), [], []
    for key, url, attempts, used in front:
        if not used:
            unused.append(key)
        elif attempts >= _MOST_ATTEMPTS:
            given_up.append(key)
        elif len(chosen) < _PICTURES_A_ROUND and hosts[host_of(url)] < _FROM_ONE_HOST:
            hosts[host_of(url)] += 1
            chosen[url] = key
    now = timezone.now()
    Thumbnail.objects.filter(~is_used, pk__in=unused).delete()
    Thumbnail.objects.filter(pk__in=given_up).update(due_at=now + _REFRESH, attempts=0)
    postponed = Thumbnail.objects.filter(pk__in=chosen.values())
    postponed.update(due_at=now + _RETRY, attempts=F("attempts") + 1)
    return chosen


def _fetch(key_by_url: dict[str, str]) -> Counter[str]:
    from catalog.thumbnails.image import thumbnail_of
    from crawler.http.pictures import fetch_pictures

    pictures = fetch_pictures(key_by_url) if key_by_url else {}
    outcomes = Counter({"put off": len(key_by_url) - len(pictures)})
    for url, picture in pictures.items():
        data = thumbnail_of(picture) if picture else None
        Thumbnail.objects.filter(pk=key_by_url[url]).update(
            data=data or b"", is_ready=bool(data), attempts=0, due_at=timezone.now() + _REFRESH
        )
        outcomes["stored" if data else "unusable"] += 1
    return outcomes
