import shutil
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import requests
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.models import Count
from django.utils import timezone

from crawler.browser.chromium import start_problem
from crawler.browser.program import find_browser, install_command
from crawler.models import Crawl, Site
from crawler.outage import current_outage
from crawler.outcomes import Status
from curation.models import Tagging
from curation.pipeline.heartbeat import live_workers
from travelsite.core.health import OUT_OF_DATE, broker_problem, database_problem
from travelsite.core.models import Job
from travelsite.core.work.queues import TASK_BY_QUEUE

_PATIENCE = 5  # seconds
_LITTLE_DISK = 500 << 20
_FAULT, _ADVICE, _FINE = "fault", "advice", "ok"
Finding = tuple[str, str]


class Command(BaseCommand):
    help = "Name what is wrong with this set-up. Changes nothing; exits with 1 on a fault."
    requires_system_checks: list[str] = []

    def handle(self, **options: Any) -> None:
        findings = [*_settings(), *_browser(), *_services(), *_public_address()]
        for kind, text in findings:
            self.stdout.write(f"{kind:<7}{text}")
        if faults := sum(kind == _FAULT for kind, _ in findings):
            raise CommandError(f"Faults found: {faults}.")


def _settings() -> Iterator[Finding]:
    free = shutil.disk_usage(settings.HOME).free
    yield _FINE if free > _LITTLE_DISK else _FAULT, f"{settings.HOME} has {free >> 20:,} MB free."
    key = settings.HOME / "secret-key"
    if key.exists() and key.stat().st_mode & 0o077:
        yield _FAULT, f"Others can read the secret key. Run: chmod 600 {key}"
    if settings.DEBUG:
        yield (
            _FAULT if settings.PUBLIC_URL else _ADVICE,
            "TOURSCOUT_DEBUG shows visitors internals.",
        )
    if settings.PUBLIC_URL and not settings.IS_HTTPS:
        yield _ADVICE, "TOURSCOUT_PUBLIC_URL is not https, so passwords travel unencrypted."
    if not (settings.CRAWL_CONTACT or settings.PUBLIC_URL):
        yield _ADVICE, "Set TOURSCOUT_CRAWL_CONTACT, so that site owners can reach you."
    if settings.CRAWL_DELAY < 1 and settings.CRAWL_NETWORKS.public:
        yield _ADVICE, "A TOURSCOUT_CRAWL_DELAY under a second is hard on small sites."
    if connection.vendor != "sqlite" and not settings.REDIS_URL:
        yield _ADVICE, "Without REDIS_URL, only workers that share this home get messages."


def _browser() -> Iterator[Finding]:
    missed = "Sites that draw their tours by script stay incomplete."
    if settings.BROWSER.lower() == "off":
        yield _ADVICE, f"TOURSCOUT_BROWSER is off. {missed}"
    elif program := find_browser(settings.BROWSER):
        problem = start_problem(program)
        yield (_FAULT, f"{problem} {missed}") if problem else (_FINE, f"{program} starts.")
    elif settings.BROWSER:
        yield _FAULT, f"TOURSCOUT_BROWSER names {settings.BROWSER}, which is no program. {missed}"
    else:
        yield _ADVICE, f"No browser is installed. {missed} Run: {install_command()}"


def _services() -> Iterator[Finding]:
    broker, database = broker_problem(), database_problem()
    yield (_FAULT, broker) if broker else (_FINE, "The broker answers.")
    if database == OUT_OF_DATE and connection.vendor == "sqlite":
        yield _ADVICE, "The database is new or behind. `migrate`, `crawl` or `serve` prepares it."
        return
    if database:
        yield _FAULT, database
        return
    yield _FINE, f"The database ({connection.display_name}) answers and is up to date."
    if not User.objects.filter(is_staff=True, is_active=True).exists():
        yield _ADVICE, "There is no admin login. `createsuperuser` makes one."
    yield from _workers()
    if outage := current_outage():
        yield _FAULT, str(outage)
        return
    unread = Site.objects.filter(page_count=0).exclude(status__in=[Status.WAITING, Status.BLOCKED])
    worst = unread.values("reason").annotate(sites=Count("pk")).order_by("-sites").first()
    if worst and 2 * worst["sites"] > Site.objects.count():
        yield _ADVICE, f"Most sites fail for one reason: {worst['reason']}"


def _public_address() -> Iterator[Finding]:
    """Asked as a visitor would, so that the proxy and the certificate are checked too."""
    if not settings.PUBLIC_URL:
        return
    try:
        requests.get(f"{settings.PUBLIC_URL}/robots.txt", timeout=_PATIENCE).raise_for_status()
    except requests.HTTPError as error:
        yield _ADVICE, f"{settings.PUBLIC_URL} answers {error.response.status_code}."
    except requests.RequestException as error:
        yield (
            _ADVICE,
            f"{settings.PUBLIC_URL} cannot be reached from here ({type(error).__name__}).",
        )
    else:
        yield _FINE, f"The website answers at {settings.PUBLIC_URL}."


def _workers() -> Iterator[Finding]:
    now = timezone.now()
    waiting = {
        "crawl": Crawl.objects.filter(due_at__lte=now).count(),
        "tag": Tagging.objects.count(),
        "jobs": Job.objects.filter(status__in=Job.UNFINISHED).count(),
    }
    served = {queue for worker in live_workers() for queue in worker.queues}
    for queue in TASK_BY_QUEUE:
        if queue in served:
            yield _FINE, f"A worker serves the {queue} queue."
        elif waiting.get(queue):
            yield _FAULT, f"{waiting[queue]:,} wait in the {queue} queue. Run `serve` or `worker`."
    if Site.objects.filter(next_crawl_at__lt=now - timedelta(hours=1)).exists():
        yield _ADVICE, "Recrawls are overdue. Run `serve`, or `worker --scheduler`."
