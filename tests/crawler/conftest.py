import dataclasses
import socket

import pytest

from crawler.crawl.runner import run_crawls
from crawler.models import Site
from crawler.sites import add_sites


@pytest.fixture
def crawl(live_db, monkeypatch):
    """Crawl the addresses in this process, and return their sites (or the one)."""
    monkeypatch.setattr("crawler.crawl.runner._TICK_SECONDS", 0.02)

    def run(*urls, again=False):
        add_sites(urls, again=again)
        run.changed = []
        run_crawls(run.changed.extend)
        sites = [Site.objects.get(url=url) for url in urls]
        return sites[0] if len(sites) == 1 else sites

    return run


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
