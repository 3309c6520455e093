import pytest

from catalog.models import ExtractedTour, Listing
from catalog.publishing import publish
from classifier import predictions
from classifier.labels.store import set_site_label
from classifier.models import Label, Prediction
from crawler.models import Block, Crawl, Page, Site
from crawler.sites import add_sites
from curation.models import Tagging
from curation.pipeline import steps
from curation.review.copies import decide_copy
from curation.review.labels import label_site
from curation.sites import block_sites
from tests.curation.operators import kayak_operator, law_firm
from tests.curation.pipeline.conftest import listed
from tests.web import redirect
from travelsite.core.work.leases import MAX_ATTEMPTS


def test_a_label_wins_and_outlasts_a_recrawl(run, website):
    server = website(kayak_operator())
    run(server.url)
    site = Site.objects.get()
    set_site_label(site.pk, {"is_operator": False}, author=None)
    publish([site.pk])
    assert listed() == []
    server.routes = kayak_operator("New Name")
    run(server.url)
    assert (Prediction.objects.get().name, listed()) == ("New Name", [])


def test_a_site_that_a_curator_overrules_gets_its_tours_at_once(run, website):
    run(website(kayak_operator()).url)
    Prediction.objects.update(is_operator=False, confidence=0.99, looked_for_tours=False)
    ExtractedTour.objects.all().delete()
    label_site(Site.objects.get().pk, {"is_operator": True}, None, seen_revision=0)
    assert Listing.objects.get().tours.count() == 3


def test_an_unchanged_site_is_not_retagged(run, website):
    server = website(kayak_operator())
    run(server.url)
    tagged_at = Prediction.objects.get().made_at
    run(server.url)
    assert Prediction.objects.get().made_at == tagged_at


def test_two_entries_for_one_site_are_listed_once(run, website):
    new = website(kayak_operator())
    old = website({"/": redirect(new.url)})
    run(old.url, new.url)
    assert listed() == [old.url]
    old.routes = law_firm()
    run(old.url)
    assert listed() == [new.url]


def test_blocking_takes_a_site_out_and_unblocking_brings_it_back(run, website):
    server = website(kayak_operator())
    run(server.url)
    set_site_label(Site.objects.get().pk, {"types": ["sailing"]}, author=None)
    Block.objects.create(pattern=server.host)
    steps.enforce_blocklist()
    assert (listed(), Page.objects.count(), Site.objects.get().status) == ([], 0, "blocked")
    server.requests.clear()
    run(server.url)
    assert (server.paths, Prediction.objects.count(), Label.objects.count()) == ([], 0, 1)

    Block.objects.all().delete()
    steps.enforce_blocklist()
    run()
    assert listed() == [server.url]


def test_a_site_that_breaks_the_tagger_fails_alone(run, website, monkeypatch):
    bad, good = website(kayak_operator("Bad")), website(kayak_operator())
    predict = predictions.predict

    def fragile(site, document, *others):
        assert document.url != bad.url
        return predict(site, document, *others)

    monkeypatch.setattr(predictions, "predict", fragile)
    run(bad.url, good.url)
    assert (listed(), Tagging.objects.count()) == ([good.url], 0)
    assert Site.objects.get(url=bad.url).reason.startswith("The pages could not be tagged")


def test_a_site_that_keeps_killing_its_worker_is_given_up(run, website):
    deadly, fine = website(kayak_operator("Deadly")), website(kayak_operator())
    add_sites([deadly.url])
    Crawl.objects.update(attempts=MAX_ATTEMPTS)
    run(fine.url)
    assert (listed(), deadly.paths) == ([fine.url], [])
    assert "stopped the worker" in Site.objects.get(url=deadly.url).reason


def test_the_copy_of_a_blocked_site_stays_out_until_a_curator_says_otherwise(run, website):
    original, copy = website(kayak_operator()), website(kayak_operator())
    run(original.url, copy.url)
    block_sites([original.url], "Asked not to be listed.")
    run(copy.url)
    assert listed() == []
    decide_copy(Site.objects.get(url=copy.url).pk, False, None)
    assert listed() == [copy.url]


@pytest.mark.parametrize("order", [1, -1])
def test_a_page_of_an_operator_is_no_second_operator(run, website, order):
    routes = kayak_operator(links=["/tours/sunset/"])
    server = website(routes | {"/tours/sunset/": kayak_operator("Sunset")["/"] + routes["/tours"]})
    for url in [server.url, f"{server.url}tours/sunset/"][::order]:
        run(url)
    assert listed() == [server.url]


def test_operators_in_the_folders_of_a_shared_host_are_listed(run, website):
    own = {"/oars/": kayak_operator("Oars")["/"], "/isle/": kayak_operator("Isle")["/"]}
    server = website(law_firm(links=own) | own)
    run(server.url, f"{server.url}oars/", f"{server.url}isle/")
    assert len(listed()) == 2
