"""The crawl benchmark's peer: Scrapy with its broad-crawl settings, doing the least of the job.

Arguments: a file of addresses, and a SQLite file to fill. Prints the number of pages stored.
"""

import sqlite3
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urljoin

from lxml.etree import strip_elements
from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess

PAGES_A_SITE = 20
BROAD_CRAWL = {
    "CONCURRENT_REQUESTS": 100,
    "COOKIES_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "LOG_LEVEL": "ERROR",
    "RETRY_ENABLED": False,
    "ROBOTSTXT_OBEY": True,
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.DownloaderAwarePriorityQueue",
    "TELNETCONSOLE_ENABLED": False,
}


class SitesSpider(Spider):
    name = "sites"
    database: sqlite3.Connection
    asked: dict[str, set[str]] = defaultdict(set)

    def parse(self, response: Any) -> Iterator[Any]:
        tree = response.selector.root
        hrefs = dict.fromkeys(anchor.get("href", "") for anchor in tree.iter("a"))
        links = [urldefrag(urljoin(response.url, href)).url for href in hrefs]
        strip_elements(tree, "script", "style", with_tail=False)
        page = response.url, tree.findtext(".//title"), " ".join(tree.itertext()), " ".join(links)
        self.database.execute("INSERT INTO page VALUES (?, ?, ?, ?)", page)

        home = urljoin(response.url, "/")
        asked = self.asked[home]
        asked.add(home)
        for link in links:
            if link.startswith(home) and link not in asked and len(asked) < PAGES_A_SITE:
                asked.add(link)
                yield Request(link)


if __name__ == "__main__":
    with sqlite3.connect(sys.argv[2]) as database:
        database.execute("CREATE TABLE page (url, title, text, links)")
        process = CrawlerProcess(BROAD_CRAWL)
        homes = Path(sys.argv[1]).read_text().split()
        process.crawl(SitesSpider, start_urls=homes, database=database)
        process.start()
        print(database.total_changes)
