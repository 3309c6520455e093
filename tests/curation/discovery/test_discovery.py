import json

import pytest

from crawler.models import Site
from crawler.sites import add_sites
from curation.discovery.explorer import discover
from curation.discovery.leads import Leads
from curation.pipeline import steps
from curation.pipeline.sweep import sweep
from tests.curation.operators import kayak_operator, law_firm
from tests.web import page
from travelsite.core.errors import InputError


def directory(anchor_by_url):
    links = "".join(f'<li><a href="{url}">{anchor}</a>' for url, anchor in anchor_by_url.items())
    return {"/": page("Business directory of the town") + links}


def test_discover_follows_a_directory_and_then_the_operators_it_finds(product, website):
    partner = website(kayak_operator("Partner"))
    kayaks, lawyers = website(kayak_operator(links=[partner.url + "tours"])), website(law_firm())
    start = website(directory({lawyers.url: "Berg Legal", kayaks.url: "Kayak tours"}))
    result = json.loads(product.run("discover", start.url).stdout)
    assert result["operators"] == [kayaks.url, partner.url]
    assert result["fetches"] == sum(len(x.paths) for x in (partner, kayaks, lawyers, start))
    assert dict(Site.objects.filter(listing__isnull=False).values_list("url", "found_on")) == {
        kayaks.url: start.url,
        partner.url: kayaks.url,
    }
    assert len(lawyers.paths) == 3  # robots.txt and two pages


def test_a_small_budget_is_kept_and_goes_to_the_promising_link(live_db, website):
    others = [website(law_firm(f"Firm {n}")) for n in range(10)]
    kayaks = website(kayak_operator())
    start = website(directory({x.url: "Website" for x in others} | {kayaks.url: "Guided trips"}))
    result = discover(print, [start.url], budget=15)
    assert result["operators"] == [kayaks.url]
    assert sum(len(x.paths) for x in (*others, kayaks, start)) <= 15
    assert result["untried"] > 5


def test_known_operators_links_are_followed_only_when_asked(live_db, website):
    with pytest.raises(InputError, match="No operator is known"):
        discover(print, [], budget=100)
    partner = website(kayak_operator("Partner"))
    add_sites([website(kayak_operator(links=[partner.url])).url])
    steps.crawl_due_sites()
    steps.tag_due_sites()
    sweep()
    assert (Site.objects.count(), partner.paths) == (1, [])
    assert discover(print, [], budget=100)["operators"] == [partner.url]
    assert discover(print, [], budget=100)["fetches"] == 0


def test_the_ranking_learns_which_page_lists_operators():
    candidates = Leads()
    for n in range(20):
        candidates.offer(str(n), f"http://{n}.example/", "Visit", f"list-{n % 2}", {})
    for candidate in candidates.take(4).values():
        candidates.learn(candidate, is_operator=candidate.found_on == "list-1")
    assert {x.found_on for x in candidates.take(8).values()} == {"list-1"}
