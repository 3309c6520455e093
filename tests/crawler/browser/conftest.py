import json
import os

import pytest

from crawler.browser.program import find_browser
from tests.web import Answer

ABOUT = "We are a family of guides, and we lead small groups along the fjord every day. " * 4
TOURS = [
    {
        "id": n,
        "name": f"{name} Trip",
        "text": f"All about {name.lower()}, told at some length. " * 3,
    }
    for n, name in enumerate(["Kayak", "Glacier", "Puffin", "Cider", "Canyon", "Aurora"], 1)
]
NAMES = {tour["name"] for tour in TOURS}
DATA = Answer(json.dumps(TOURS), headers={"Content-Type": "application/json"})


def script(code):
    return Answer(code, headers={"Content-Type": "text/javascript"})


def shell(code, head=""):
    """An app's page. Its code finds `TOURS`, `ABOUT` and the element `root`."""
    values = f"const TOURS = {json.dumps(TOURS)}, ABOUT = {json.dumps(ABOUT)};"
    return f"<title>Fjord</title>{head}<div id=root></div><script>{values}{code}</script>"


def texts(site):
    return {"/" + page.url.split("/", 3)[3]: page.text for page in site.pages.all()}


def names_in(text):
    return {name for name in NAMES if name in text}


@pytest.fixture
def program():
    found = find_browser("")
    if not found and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    return found


@pytest.fixture
def draw(crawl_operator, settings, program):
    """Crawl an operator with the browser."""
    settings.BROWSER = program
    return crawl_operator
