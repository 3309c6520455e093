"""A label reaches all that was derived from the prediction, and holds for what it was about."""

import pytest

from catalog.models import Tour, Withdrawal
from classifier.labels import changed_hands, set_site_label
from classifier.models import Label
from crawler.models import Site
from crawler.sites import add_sites
from curation.models import Tagging
from curation.review.labels import label_site, restore
from tests.catalog.samples import BERGEN, town
from tests.crawler.conftest import let_time_pass
from tests.curation.operators import kayak_operator
from tests.curation.pipeline.conftest import listed
from tests.web import page

CASINO = (
    "Play online slots, roulette and blackjack for real money. Claim your welcome bonus with free "
    "spins, deposit safely and withdraw your winnings within minutes. Poker every night."
)


def label(**values):
    seen = Label.objects.values_list("revision", flat=True).first() or 0
    return label_site(Site.objects.get().pk, values, None, seen)


def become(run, server, routes):
    """Long enough for the crawler to believe it."""
    server.routes = routes
    run(server.url)
    let_time_pass(days=8)
    run(server.url)


@pytest.mark.parametrize("name", ["Lucky Spins Casino", "Fjord Paddlers"])
@pytest.mark.parametrize("is_labelled_first", [False, True])
def test_a_label_does_not_vouch_for_the_domains_next_owner(run, website, name, is_labelled_first):
    server = website(kayak_operator())
    if is_labelled_first:
        set_site_label(add_sites([server.url]).ids[0], {"is_operator": True}, None)
    run(server.url)
    if not is_labelled_first:
        label(is_operator=True)
    become(run, server, {"/": page(name, CASINO)})
    assert (listed(), changed_hands().get().is_operator) == ([], True)
    assert set(Withdrawal.objects.values_list("reason", flat=True)) == {"changed_hands"}

    settled = label(types=["other"])
    assert (settled.is_operator, listed(), changed_hands().count()) == (None, [], 0)
    restore(settled, 1, None, settled.revision)
    assert (listed(), changed_hands().count()) == ([], 1)
    become(run, server, kayak_operator())
    assert (listed(), changed_hands().count()) == ([server.url], 0)


def test_a_label_outlasts_a_home_page_written_anew(run, website):
    server = website(kayak_operator())
    run(server.url)
    label(is_operator=True)
    text = "Since 1990: unforgettable excursions, canoe adventures, private trips. Reserve online!"
    become(run, server, server.routes | {"/": page("Fjord Paddlers", text, ["/tours"])})
    assert listed() == [server.url]


def test_a_labelled_place_gives_dollars_their_currency_and_rules_out_another(run, website):
    words = {"NOK ": "$", ", Norway": ""}
    routes = kayak_operator()
    for old, new in words.items():
        routes = {path: html.replace(old, new) for path, html in routes.items()}
    run(website(routes).url)
    assert {x.place.name for x in Tour.objects.all()} == {BERGEN["name"]}
    label(places=[town("Sydney", "AU", -33.87, 151.21)])
    assert not Tagging.objects.exists()
    for _ in ("at once", "after the worker's turn"):
        assert {x.currency for x in Tour.objects.all()} == {"AUD"}
        assert not Tour.objects.filter(place__name="Bergen").exists()
        run()
