"""Run the pipeline's workers for a command until its sites are through, and sum up."""

import sys
import time
from collections import Counter
from collections.abc import Collection
from datetime import datetime

from django.db.models import Count, Q, Sum
from django.utils import timezone
from tqdm import tqdm

from crawler.models import Site
from crawler.outage import current_outage
from crawler.outcomes import Status
from curation.pipeline.steps import announce_unclaimed_work
from travelsite.core.batches import batches
from travelsite.core.work.leases import free_dead_leases
from travelsite.core.work.processes import Children, workers_for

_SWEEP_SECONDS = 3
_REASONS_SHOWN = 8
_OUTCOME = ("status", "reason", "page_count", "failures")

tqdm.monitor_interval = 0  # no thread of its own in a process that forks


def work_through(total: int, asked_since: datetime | None, queues: Collection[str]) -> None:
    """Return when no site asked for since then (or none at all) waits in one of the queues."""
    sites = Site.objects.filter(asked_at__gte=asked_since) if asked_since else Site.objects.all()

    def waiting() -> tuple[int, int]:
        """The sites, and their pages that are known to be unread."""
        to_crawl = Q(crawl__due_at__lte=timezone.now()) if "crawl" in queues else Q()
        to_tag = Q(tagging__isnull=False) if "tag" in queues else Q()
        counts = {"sites": Count("pk"), "pages": Sum("unread_pages", default=0)}
        left = sites.filter(to_crawl | to_tag).aggregate(**counts)
        return left["sites"], left["pages"]

    if not waiting()[0]:
        return
    free_dead_leases(counts_as_attempt=False)  # whoever runs it again has killed it, no site has
    # A log file gets a line now and then, not a redrawn bar.
    interval = 0.1 if sys.stderr.isatty() else 10
    with (
        Children(workers_for(queues)) as children,
        tqdm(total=total, unit=" sites", mininterval=interval, miniters=0, smoothing=0.05) as bar,
    ):
        started, swept = time.monotonic(), 0.0
        while (counts := waiting())[0]:
            left, pages = counts
            bar.set_postfix_str(f"{counted(pages, 'page')} to go" if pages else "", refresh=False)
            bar.update(max(0, total - left - bar.n))
            children.restart_dead()
            if time.monotonic() > swept + _SWEEP_SECONDS:
                announce_unclaimed_work()
                swept = time.monotonic()
            # Counting costs more in a long list, and a long run need not end so promptly.
            time.sleep(min(2, 0.1 + left / 1000 + min(0.5, (time.monotonic() - started) / 50)))
        bar.set_postfix_str("", refresh=False)
        bar.update(total - bar.n)


def summary(site_ids: Collection[int], tagged: bool) -> str:
    counts: Counter[str] = Counter()
    reasons: Counter[tuple[str, str]] = Counter()
    for ids in batches(site_ids):
        sites = Site.objects.filter(pk__in=ids)
        for status, reason, pages, failures in sites.values_list(*_OUTCOME):
            is_read = status == Status.CRAWLED and not failures
            counts.update(read=is_read, pages=pages * is_read)
            if status != Status.CRAWLED:
                reasons[status, reason] += 1
            elif reason:
                reasons["incomplete" if is_read else "not read", reason] += 1
        counts.update(
            sites.aggregate(
                operators=Count("listing", distinct=True), tours=Count("listing__tours")
            )
        )
    asked, stored = counted(len(site_ids), "site"), counted(counts["pages"], "page")
    lines = [f"Read {counts['read']:,} of {asked}: {stored}."]
    if tagged:
        operators, tours = (
            counted(counts["operators"], "operator"),
            counted(counts["tours"], "tour"),
        )
        lines.append(f"In the directory: {operators} with {tours}.")
    common = reasons.most_common(_REASONS_SHOWN)
    lines += [f"{count:>6,} {status}: {reason}" for (status, reason), count in common]
    if rest := reasons.total() - sum(count for _, count in common):
        lines.append(f"{rest:>6,} with other reasons; export_sites gives each.")
    if counts["read"] < len(site_ids) / 2 and (outage := current_outage()):
        lines.append(str(outage))
    return "\n".join(lines)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
