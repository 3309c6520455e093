"""Notice when nearly all sites fail together, which points to a fault on our side."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models.functions import Coalesce

from crawler.models import Site
from crawler.outcomes import Status

_FEWEST_FAILING = 3
_NEARLY_ALL = 0.9
_FEWEST_COMPARED = 20
_MOST_COMPARED = 5000
_TOGETHER = timedelta(hours=1)
_UNREACHED = (Status.CRAWLED, Status.DEFERRED, Status.FAILED, Status.REFUSED)


@dataclass(frozen=True)
class Outage:
    failing: int
    tried: int
    since: datetime
    reason: str  # the commonest

    def __str__(self) -> str:
        return (
            f"{self.failing:,} of the {self.tried:,} sites tried last have failed together since "
            f"{self.since:%Y-%m-%d %H:%M} UTC, so the fault may be this installation's network. "
            f"Their pages and listings are kept. The commonest reason: {self.reason}"
        )


def current_outage() -> Outage | None:
    """A site counts at its last success or its first failure, so retries of dead ones do not."""
    sites = Site.objects.annotate(at=Coalesce("failing_since", "crawled_at")).exclude(at=None)
    sites = sites.filter(status__in=_UNREACHED).order_by("-at")
    rows = list(sites.values_list("at", "failing_since", "reason")[:_MOST_COMPARED])
    together = [row for row in rows if row[0] >= rows[0][0] - _TOGETHER]
    tried = rows[: max(len(together), _FEWEST_COMPARED)]
    failing = [(since, reason) for _, since, reason in tried if since]
    if len(failing) < max(_FEWEST_FAILING, _NEARLY_ALL * len(tried)):
        return None
    [(reason, _)] = Counter(reason for _, reason in failing).most_common(1)
    return Outage(len(failing), len(tried), failing[-1][0], reason)
