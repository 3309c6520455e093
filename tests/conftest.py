import os
import shutil

import pytest
from django.db import connections
from hypothesis import settings as hypothesis_settings

from classifier.models import TourType
from classifier.topics.types import built_in_types
from tests.product import Product
from tests.web import Website

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def live_db(transactional_db):
    """A database that threads and processes share. Emptying it between tests drops the types."""
    if not TourType.objects.exists():
        TourType.objects.bulk_create(
            TourType(pk, x.slug, x.name, x.description) for pk, x in enumerate(built_in_types(), 1)
        )


@pytest.fixture
def website():
    """Start a website on a loopback address of its own."""
    started = []

    def start(routes, **options):
        started.append(Website(routes, **options))
        return started[-1]

    yield start
    for site in started:
        site.stop()


@pytest.fixture
def product(live_db, tmp_path):
    product = Product(tmp_path / "home")
    yield product
    product.stop()


@pytest.fixture
def browser_page(live_db, live_server, monkeypatch):
    """A page in headless Chromium. Script errors and policy violations fail the test."""
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop here
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_context(base_url=live_server.url).new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda x: "Content Security" in x.text and problems.append(x.text))
        yield page
        browser.close()
        connections.close_all()  # beside an event loop, Django opens another one
    assert problems == []
