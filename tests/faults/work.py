"""The kinds of work that faults strike. Each `check` says: nothing is lost, doubled or stuck."""

import threading

from recommender.demo.invented_log import InventedLog
from tests.classifier.labelled_texts import json_lines
from tests.crawler.scripted import filled_list
from tests.curation.operators import kayak_operator, law_firm
from tests.faults.installation import PATIENCE, python
from tests.product import eventually
from tests.web import page

COUNTED_BOOKINGS = (
    "recommender_booking WHERE source_id IN "
    "(SELECT id FROM recommender_bookingimport WHERE status = 'complete')"
)
UNFINISHED = (
    "(SELECT site_id FROM crawler_crawl UNION SELECT site_id FROM curation_tagging) AS work"
)
_WATERS = "Otter Heron Seal Eagle Puffin Salmon Birch Granite Willow".split()
_SHORES = "Bay Sound Island Cove Skerry".split()


def large_operator(tours):
    routes, cards = kayak_operator(), ""
    for n in range(tours):
        name = f"{_WATERS[n % 9]} {_SHORES[n // 9]} kayak tour"
        facts = f"{n % 6 + 2} hours, from NOK {500 + 10 * n} per person"
        cards += f"<div class=tour><h2><a href=/tours/{n}>{name}</a></h2><p>{facts}</p></div>"
        routes[f"/tours/{n}"] = page(name, f"Paddle out of Bergen with our guides. {facts}")
    return routes | {"/tours": page("Our tours") + cards}


class Work:
    """`words` is the command that begins it. Whatever a test holds back waits for `release`."""

    def __init__(self, installation, website):
        self.installation, self.count = installation, installation.count
        self.release = threading.Event()
        self.words = self.prepare(website)

    def check_jobs(self):
        unfinished = "core_job WHERE status IN ('waiting', 'running')"
        eventually(lambda: self.count(unfinished) == 0, PATIENCE)
        assert self.count("core_job WHERE status = 'failed'") == 0


class Crawling(Work):
    """Half of the sites are stored, and the others are in flight, when the fault strikes."""

    def prepare(self, website):
        return ["crawl", *(website(self._routes(n)).url for n in range(12))]

    def _routes(self, n):
        routes = kayak_operator(f"Paddlers {n}")
        held = {"/tours": lambda x: self.release.wait(25) and routes["/tours"]}
        return routes | held if n % 2 else routes

    def is_under_way(self):
        return self.count("crawler_page") == 12

    def check(self):
        eventually(lambda: self.count("crawler_crawl") == 0, PATIENCE)
        eventually(lambda: self.count("curation_tagging") == 0, PATIENCE)
        tables = ("crawler_site", "crawler_page", "catalog_listing", "catalog_tour")
        assert [self.count(table) for table in tables] == [12, 24, 12, 36]


class ReadingOn(Work):
    """An operator's first pages are published, and its further pages in flight."""

    TOURS = 45

    def prepare(self, website):
        routes = large_operator(self.TOURS)
        last = f"/tours/{self.TOURS - 1}"
        self.server = website(routes | {last: lambda x: self.release.wait(25) and routes[last]})
        self.last = last
        return ["crawl", self.server.url]

    def is_under_way(self):
        return self.last in self.server.paths and self.count("catalog_tour")

    def check(self):
        eventually(lambda: self.count(UNFINISHED) == 0, PATIENCE)
        pages = ("crawler_page", "(SELECT DISTINCT url FROM crawler_page) AS pages")
        assert [self.count(rows) for rows in pages] == [self.TOURS + 2] * 2
        assert self.count("catalog_tour") == self.TOURS
        assert self.count("crawler_site WHERE complete") == 1
        assert self.server.paths.count("/tours") == 1  # it went on, and did not begin again


class Rendering(Work):
    """The browser waits for a page's data when the fault strikes."""

    def prepare(self, website):
        routes = filled_list()
        held = {"/tours.json": lambda x: self.release.wait(25) and routes["/tours.json"]}
        self.server = website(routes | held)
        return ["crawl", self.server.url]

    def is_under_way(self):
        return "/tours.json" in self.server.paths

    def check(self):
        eventually(lambda: self.count(UNFINISHED) == 0, PATIENCE)
        self.installation.run(*self.words)  # what failed is retried now, not in some minutes
        assert self.count("crawler_site WHERE complete AND rendered") == 1
        assert self.count(f"crawler_page WHERE url LIKE '{self.server.url}%'") == 6
        assert self.count("catalog_tour") == 3 * self.count("crawler_site")


class Submitting(Crawling):
    """With no workers of a command beside them, the lasting ones have the sites in hand."""

    def prepare(self, website):
        _, *urls = super().prepare(website)
        return python(f"from crawler.sites import add_sites; add_sites({urls})")


class Training(Work):
    """The scheduler finds training due as well, so two jobs race to store the same model."""

    def prepare(self, website):
        texts = {True: kayak_operator()["/"], False: law_firm()["/"]}
        rows = [
            {"text": f"{texts[n % 2 == 0]} {n}", "is_operator": n % 2 == 0} for n in range(1500)
        ]
        labels = json_lines(self.installation.folder / "labels.jsonl", rows)
        self.installation.run("import_labels", labels)
        return ["train_tagger"]

    def is_under_way(self):
        training = self.count("core_job WHERE status = 'running' AND log LIKE '%Training%'")
        return training and not self.count("core_storedmodel")

    def check(self):
        eventually(lambda: self.count("core_storedmodel"), PATIENCE)
        self.check_jobs()
        assert self.count("core_storedmodel") == self.count("core_storedmodel WHERE is_active") == 1


class TrainingOnBookings(Training):
    """The scheduler starts it, once the command has imported a log."""

    def prepare(self, website):
        return ["import_bookings", InventedLog(5000, 5, 20).write(self.installation.folder / "log")]

    def check(self):
        super().check()
        assert self.count("recommender_suggestion WHERE destination = ''") == 1


class Importing(Work):
    """A booking log named to the command, which reads it itself."""

    ROWS = 100_000

    def prepare(self, website):
        self.log = InventedLog(self.ROWS, 5, 6).write(self.installation.folder / "log.csv")
        return ["import_bookings", self.log]

    def is_under_way(self):
        has_rows = self.count("(SELECT 1 FROM recommender_booking LIMIT 1) AS one")
        return has_rows and self.count("recommender_bookingimport WHERE status = 'importing'")

    def check(self):
        """No worker can read the file, so a command that was cut off is run again."""
        assert self.count(COUNTED_BOOKINGS) in (0, self.ROWS)
        self.installation.run(*self.words)
        assert self.count(COUNTED_BOOKINGS) == self.ROWS


class Uploading(Importing):
    """A booking log handed in as the admin does it, which a worker imports."""

    def prepare(self, website):
        super().prepare(website)
        return python(
            "from django.core.files import File;"
            "from recommender.ingest.uploads import start_import;"
            "from travelsite.core.files.uploads import store_upload;"
            f"start_import('bookings', store_upload(File(open({str(self.log)!r}, 'rb'))), None)"
        )

    def check(self):
        imports = "core_job WHERE function = 'import_upload' AND status"
        eventually(lambda: self.count(f"{imports} IN ('waiting', 'running')") == 0, PATIENCE)
        assert self.count(f"{imports} = 'failed'") == self.count("core_uploadpart") == 0
        assert self.count(COUNTED_BOOKINGS) == self.ROWS
