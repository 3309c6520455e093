"""Find new operators by following links, the most promising first, within a budget of fetches."""

import time
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from crawler.models import Crawl, Page, Site
from crawler.outcomes import Status
from crawler.sites import end_glimpses, queue_crawls, store_new
from crawler.urls.normalize import host_of, site_key
from crawler.urls.outbound import outbound_site, site_root
from crawler.urls.typed import registered_domain
from curation.discovery.leads import Leads
from curation.models import Tagging
from curation.pipeline.steps import crawl_due_sites, tag_due_sites
from travelsite.core.batches import batches
from travelsite.core.errors import InputError
from travelsite.core.work.jobs import Log

# The most requests that each kind of visit may make, robots.txt and redirects included.
GLIMPSE_REQUESTS = 7
_FULL_REQUESTS = 30
_LARGEST_WAVE = 200
_LARGEST_BUDGET = 10_000_000
_OPERATORS = Q(label__is_operator=True) | Q(label__is_operator=None, prediction__is_operator=True)


def discover(log: Log, directories: list[str], budget: int) -> dict[str, Any]:
    """A job. With no directories, it starts from the known operators' links."""
    return Discovery(log, budget, Leads()).run(directories)


class Discovery:
    def __init__(self, log: Log, budget: int, candidates: Leads) -> None:
        if budget < GLIMPSE_REQUESTS:
            raise InputError(f"The budget must be at least {GLIMPSE_REQUESTS} fetches.")
        if budget > _LARGEST_BUDGET:
            raise InputError(f"The budget can be at most {_LARGEST_BUDGET:,} fetches.")
        self._log = log
        self._budget = budget
        self._candidates = candidates
        self._spent = self._tried = 0
        self._found: list[str] = []
        self._taken: set[str] = set()

    def run(self, directories: list[str]) -> dict[str, Any]:
        if directories:
            self._read_directories(directories)
        elif not (known := list(Site.objects.filter(_OPERATORS).values_list("pk", flat=True))):
            raise InputError("No operator is known yet. Name a directory page to start from.")
        else:
            self._offer_links(known)
        while self._candidates and self._affordable(GLIMPSE_REQUESTS):
            self._try_wave()
        return {
            "fetches": self._spent,
            "tried": self._tried,
            "operators": self._found,
            "untried": len(self._candidates),
        }

    def _affordable(self, requests: int) -> int:
        return (self._budget - self._spent) // requests

    def _read_directories(self, urls: list[str]) -> None:
        by_key = {site_key(url): url for url in urls}
        store_new(Site(key=key, url=url) for key, url in by_key.items())
        sites = Site.objects.filter(key__in=by_key)
        # Half the budget at most, and not less than it takes to reach a page.
        share = min(_FULL_REQUESTS, max(self._budget // 2 // len(by_key), GLIMPSE_REQUESTS))
        unread = sites.filter(Q(page_count=0) | Q(is_glimpse=True)).values_list("pk", flat=True)
        self._visit(list(unread[: self._affordable(share)]), share)
        for url, reason in sites.filter(page_count=0).values_list("url", "reason"):
            self._log(f"{url} was not read. {reason or 'The budget is too small.'}")
        self._taken |= set(by_key)
        self._offer_links(sites.values_list("pk", flat=True))

    def _try_wave(self) -> None:
        # Small waves first: each teaches the ranking something. Room is left to read the finds.
        size = min(5 + self._tried // 4, _LARGEST_WAVE, self._affordable(2 * GLIMPSE_REQUESTS))
        wave = self._candidates.take(max(1, size))
        self._taken |= set(wave)
        known = Site.objects.filter(Q(key__in=wave) | Q(home_key__in=wave))
        old = {key for pair in known.values_list("key", "home_key") for key in pair}
        store_new(
            Site(key=key, url=candidate.url, found_on=candidate.found_on, is_glimpse=True)
            for key, candidate in wave.items()
            if key not in old
        )
        new = Site.objects.filter(key__in=set(wave) - old).exclude(status=Status.BLOCKED)
        new_ids = list(new.values_list("pk", flat=True))
        self._visit(new_ids, GLIMPSE_REQUESTS, is_glimpse=True)
        self._tried += len(new_ids)

        operators = set(known.filter(_OPERATORS).values_list("key", flat=True))
        for key, candidate in wave.items():
            self._candidates.learn(candidate, key in operators)
        finds = list(new.filter(_OPERATORS, duplicate_of=None).values_list("pk", flat=True))
        self._read_in_full(finds)
        self._found += new.filter(_OPERATORS, pk__in=finds).values_list("url", flat=True)
        self._offer_links(known.values_list("pk", flat=True))
        if new_ids:
            self._log(
                f"{self._spent:,} of {self._budget:,} fetches: "
                f"{len(self._found):,} operators among {self._tried:,} sites tried"
            )

    def _read_in_full(self, site_ids: list[int]) -> None:
        """Those that the budget does not cover are read in full at their first recrawl."""
        end_glimpses(site_ids)
        self._visit(site_ids[: self._affordable(_FULL_REQUESTS)], _FULL_REQUESTS)

    def _visit(self, site_ids: list[int], requests: int, is_glimpse: bool = False) -> None:
        """Crawl and tag here, since the next step depends on the result. Workers may join in."""
        sites = Site.objects.filter(pk__in=site_ids)
        before = _requests_of(sites)
        queue_crawls(sites, is_routine=is_glimpse, request_limit=requests)
        crawls = Crawl.objects.filter(pk__in=site_ids)
        taggings = Tagging.objects.filter(pk__in=site_ids)
        while crawls.filter(due_at__lte=timezone.now()).exists() or taggings.exists():
            crawl_due_sites(crawls)
            tag_due_sites(taggings)
            time.sleep(0.05)
        self._spent += _requests_of(sites) - before

    def _offer_links(self, site_ids: Iterable[int]) -> None:
        for ids in batches(site_ids, 50):
            operators = set(
                Site.objects.filter(_OPERATORS, pk__in=ids).values_list("pk", flat=True)
            )
            pages: dict[int, list[tuple[str, str]]] = {}
            for site, url, links in Page.objects.filter(site__in=ids).values_list(
                "site", "url", "links"
            ):
                pages.setdefault(site, []).append((url, links))
            for site, own in pages.items():
                self._offer_site_links(own, site in operators)

    def _offer_site_links(self, pages: Collection[tuple[str, str]], is_operator: bool) -> None:
        links = [(url, *link) for url, text in pages for link in _outbound(url, text).items()]
        pages_by_root = Counter(root for _, root, _ in links)
        for page, root, anchor in links:
            if (key := site_key(root)) not in self._taken:
                facts = {
                    "from an operator": is_operator,
                    "from a non-operator": not is_operator,
                    "on every page": pages_by_root[root] == len(pages) > 2,
                }
                self._candidates.offer(key, root, anchor, page, facts)


def _requests_of(sites: QuerySet[Site]) -> int:
    return int(sites.aggregate(total=Sum("requests", default=0))["total"])


def _outbound(page: str, links: str) -> dict[str, str]:
    """The other sites that a page links to, each with the text of its links."""
    own, anchors = _owner(page), dict[str, str]()
    for line in links.splitlines():
        link, _, anchor = line.partition("\t")
        is_inner = link.startswith(site_root(page)) and "?" not in link
        if not is_inner and (target := outbound_site(link)) and _owner(target) != own:
            root = site_root(target)
            anchors[root] = f"{anchors.get(root, '')} {anchor}".strip()[:200]
    return anchors


def _owner(url: str) -> str:
    """Equal for a site and its own subdomains."""
    host = host_of(url)
    return site_key(site_root(url)).replace(host, registered_domain(host), 1)
