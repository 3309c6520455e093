"""Whatever is stale by its inputs or versions is done again by itself."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.models import ExtractedTour, Tour
from classifier import predictions
from classifier.models import FailedPrediction, Prediction, TourType
from crawler.models import Site
from curation.models import Tagging
from curation.pipeline import staleness
from tests.curation.operators import kayak_operator
from tests.curation.pipeline.conftest import listed
from tests.web import page


@pytest.fixture
def sweep(monkeypatch):
    def compare():
        monkeypatch.setattr(staleness, "_next_comparison", 0)
        staleness.queue_some_stale_sites()
        return list(Tagging.objects.values_list("is_routine", flat=True))

    return compare


def test_a_price_that_changes_only_in_the_markup_is_read(run, website):
    def routes(price):
        offer = {"@type": "Offer", "price": price, "priceCurrency": "NOK"}
        trip = {"@type": "TouristTrip", "name": "Glacier kayak tour", "offers": offer}
        markup = f'<script type="application/ld+json">{json.dumps(trip)}</script>'
        text = "Paddle among icebergs with our guides for 6 hours. Book this tour now."
        own = page("Glacier kayak tour", text, head=markup)
        return kayak_operator(links=["/tours/glacier"]) | {"/tours/glacier": own}

    server = website(routes(900))
    for price in (900, 1500):
        server.routes = routes(price)
        run(server.url)
        assert ExtractedTour.objects.get(facts__name="Glacier kayak tour").facts["price"] == price


def test_a_new_menu_marks_no_tour_as_changed(run, website):
    server = website(kayak_operator())
    run(server.url)
    before = list(Tour.objects.order_by("pk").values_list("pk", "changed_at"))
    menu = "<header><a href=/>Home</a> <a href=/tours>Kayak trips from Bergen</a></header>"
    server.routes = {
        path: html.replace("<h1>", f"{menu}<h1>") for path, html in server.routes.items()
    }
    run(server.url)
    assert list(Tour.objects.order_by("pk").values_list("pk", "changed_at")) == before != []


@pytest.mark.parametrize("cure", ["recrawl", "time"])
def test_a_site_that_could_not_be_tagged_is_tried_again(run, website, sweep, monkeypatch, cure):
    server = website(kayak_operator())
    with monkeypatch.context() as broken:
        broken.setattr(predictions, "analyse", None)
        run(server.url)
    Site.objects.update(asked_at=None)  # as for a site that was discovered
    assert (listed(), sweep()) == ([], [])
    if cure == "time":
        FailedPrediction.objects.update(retry_at=timezone.now())
        assert sweep() == [True]
    run(*[server.url] * (cure == "recrawl"))
    assert (listed(), Site.objects.get().reason) == ([server.url], "")


@pytest.mark.parametrize("change", ["knowledge", "types"])
def test_other_knowledge_or_types_retag_at_low_priority(run, website, sweep, change):
    run(website(kayak_operator()).url)
    assert sweep() == []
    if change == "types":
        TourType.objects.create(slug="kites", name="Kites", description="Flying kites.")
    else:
        Prediction.objects.update(code_hash="older", made_at=timezone.now() - timedelta(days=1))
    assert sweep() == [True]
    run()
    assert sweep() == []


def test_the_hash_of_the_code_covers_the_knowledge(tmp_path, monkeypatch):
    monkeypatch.setattr(predictions, "__file__", str(tmp_path / "predictions.py"))
    hashes = set()
    for words in ("kayak", "canoe"):
        (tmp_path / "en.toml").write_text(words)
        hashes.add(predictions._code_hash.__wrapped__())
    assert len(hashes) == 2
