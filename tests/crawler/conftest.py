import dataclasses
import socket
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from crawler.crawl.runner import run_crawls
from crawler.models import Crawl, Host, Page, Reading, Site
from crawler.readings import read_on
from crawler.sites import add_sites, queue_recrawls


@pytest.fixture
def crawl(live_db, monkeypatch, settings):
    """Crawl the addresses in this process, and return their sites (or the one)."""
    settings.BROWSER = "off"
    monkeypatch.setattr("crawler.crawl.runner._TICK_SECONDS", 0.02)

    def run(*urls, again=False):
        add_sites(urls, again=again)
        before = dict(Site.objects.values_list("pk", "source_hash"))
        run_crawls(list)
        after = Site.objects.values_list("pk", "source_hash")
        run.changed = [pk for pk, source_hash in after if source_hash != before[pk]]
        sites = [Site.objects.get(url=url) for url in urls]
        return sites[0] if len(sites) == 1 else sites

    return run


@pytest.fixture
def crawl_operator(crawl):
    """Crawl one site as the pipeline would, with a tagger that knows a tour by its title."""

    def run(url, again=False):
        run.tagged = []  # the number of pages at each tagging
        add_sites([url], again=again)
        while Crawl.objects.filter(due_at__lte=timezone.now()).exists():
            run_crawls(tag)
        return Site.objects.get(url=url)

    def tag(site_ids):
        for site in Site.objects.filter(pk__in=site_ids).exclude(page_count=0):
            run.tagged.append(site.page_count)
            tours = site.pages.filter(title__startswith="Tour ")
            read_on({site.pk: list(tours.values_list("url", flat=True))})

    return run


def let_time_pass(**duration):
    """Move all that is stored into the past, and queue what is then due."""
    times = {
        Site: ("failing_since", "checked_at", "crawled_at", "next_crawl_at"),
        Page: ("seen_at", "missed_since"),
        Reading: ("started_at",),
        Crawl: ("due_at",),
    }
    for model, names in times.items():
        model.objects.update(**{name: F(name) - timedelta(**duration) for name in names})
    Host.objects.update(next_request_at=0)
    queue_recrawls()


def sitemap(*urls, index=False, lastmod=""):
    outer, inner = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    date = lastmod and f"<lastmod>{lastmod}</lastmod>"
    entries = "".join(f"<{inner}><loc>{x}</loc>{date}</{inner}>" for x in urls)
    return f"<{outer}>{entries}</{outer}>"


@pytest.fixture
def limits(settings):
    def change(**values):
        settings.CRAWL_LIMITS = dataclasses.replace(settings.CRAWL_LIMITS, **values)

    return change


@pytest.fixture
def names(monkeypatch):
    """A name server: maps a host name to a loopback address, or to a function that gives one."""
    table, real = {}, socket.getaddrinfo

    def getaddrinfo(host, *args, **options):
        if not host.endswith(".example"):
            return real(host, *args, **options)
        if host not in table:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        found = table[host]() if callable(table[host]) else table[host]
        addresses = [found] if isinstance(found, str) else found
        return [info for address in addresses for info in real(address, *args, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return table


def stored_paths(site):
    return ["/" + page.url.split("/", 3)[3] for page in site.pages.all()]
