import io
import subprocess
import sys

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog import corrections
from catalog.models import Act, Listing, Place, PublishingRule, Tour, Withdrawal
from catalog.publishing import publish
from catalog.search.index import search_index
from classifier.labels import set_site_label
from classifier.models import Label
from crawler.models import Site
from tests.catalog.samples import SIENA, VOSS, recrawl, tour, town


def addresses():
    return dict(Tour.objects.values_list("name", "pk"))


def test_only_confident_operators_are_listed(operator):
    operator("Sure")
    operator("A blog", is_operator=False)
    unsure = operator("Unsure", confidence=0.55)
    assert [x.name for x in Listing.objects.all()] == ["Sure"]
    PublishingRule.objects.create(min_confidence=0.5)
    publish([unsure.pk])
    assert Listing.objects.count() == 2


@pytest.mark.parametrize("fate", ["blocked", "rejected", "duplicate", "deleted"])
def test_a_withdrawn_site_leaves_pages_and_search(operator, client, found, fate):
    site, other = (
        operator("Fjord Paddlers", [tour("Sunset kayak")]),
        operator("Other", types=["golf"]),
    )
    pages = [site.listing.get_absolute_url(), Tour.objects.get().get_absolute_url()]
    assert found("kayak") == ["Sunset kayak"]
    sites = Site.objects.filter(pk=site.pk)
    if fate == "rejected":
        Label.objects.create(site=site, is_operator=False, made_at=timezone.now())
    elif fate == "deleted":
        sites.delete()
    else:
        sites.update(**{"status": "blocked"} if fate == "blocked" else {"duplicate_of": other})
    publish([site.pk])
    assert found("kayak") == found("kayk") == []
    assert [client.get(page).status_code for page in pages] == [410, 410]


def test_publishing_the_same_again_writes_nothing(directory):
    Site.objects.update(crawled_at=timezone.now())
    with CaptureQueriesContext(connection) as queries:
        publish(site.pk for site in directory.values())
    assert {x["sql"].split()[0] for x in queries} <= {"SELECT", "SAVEPOINT", "RELEASE"}


def test_a_tour_keeps_its_number_when_moved_renamed_or_gone_for_a_while(operator):
    first, second, third = tour("Sunset kayak"), tour("Ridge walk"), tour("Winter paddle")
    site = operator("Fjord Paddlers", [first, second, third])
    before = addresses()
    moved, renamed = first | {"url": "https://new.example/"}, second | {"name": "Ridge hike"}
    recrawl(site, tours=[tour("New one"), renamed, moved])
    recrawl(site, tours=[third, renamed, moved])
    before["Ridge hike"] = before.pop("Ridge walk")
    assert addresses() == before
    assert not Withdrawal.objects.filter(pk__in=before.values()).exists()


def test_a_new_tour_on_a_shared_page_is_not_taken_for_an_old_one(operator):
    page = {"url": "https://tours.example/all"}
    site = operator("Fjord Paddlers", [tour("One", **page), tour("Two", **page)])
    before = addresses()
    recrawl(site, tours=[tour("One", **page), tour("Three", **page)])
    assert addresses()["Three"] not in before.values()


def test_corrections_outlast_recrawls_and_a_rebuild(operator, found):
    tours = [tour("Sunset kayak", 5, "NOK", 180), tour("Contact us")]
    site = operator("Fjord Paddlers", tours)
    numbers = addresses()
    corrections.correct(numbers["Sunset kayak"], {"price": 500, "name": "Evening paddle"})
    corrections.set_hidden([numbers["Contact us"]], True)
    recrawl(site, tours=[tours[0] | {"duration_minutes": 200}, tours[1]])
    changed_at = Tour.objects.get().changed_at
    search_index().remove(list(numbers.values()))
    Tour.objects.update(name="Damaged")

    call_command("rebuild_directory", stderr=io.StringIO())

    kept = Tour.objects.get()
    assert (kept.pk, kept.price, kept.duration_minutes) == (numbers["Sunset kayak"], 500, 200)
    assert kept.changed_at == changed_at
    assert found("evening") == ["Evening paddle"]
    for act in Act.objects.order_by("-pk"):
        corrections.undo(act, None)
    assert addresses() == numbers


def test_a_hidden_tour_is_not_quoted_as_evidence(operator, client):
    site = operator("Fjord Paddlers", [tour("Sunset kayak"), tour("Seal cull")])
    evidence = {"sentence": "Join our SEAL CULL today", "page": site.url}
    recrawl(site, evidence=evidence, types=[{"slug": "water", "evidence": evidence}])
    pages = [site.listing.get_absolute_url(), f"/api/v1/operators/{site.pk}"]
    assert all("SEAL CULL" in client.get(page).text for page in pages)
    corrections.set_hidden([addresses()["Seal cull"]], True)
    assert not any("seal cull" in client.get(page).text.lower() for page in pages)


def test_a_curators_place_overrules_the_tours_guessed_ones(operator):
    site = operator("Fjord Paddlers", [tour("River paddle", place=VOSS)])
    Label.objects.create(site=site, places=[SIENA], revision=1, made_at=timezone.now())
    publish([site.pk])
    assert Tour.objects.get().place.name == "Siena"


def test_namesakes_get_pages_of_their_own(operator):
    for lat, lon in [(45.52, -122.68), (43.66, -70.26), (45.53, -122.67), (43.66, -70.25)]:
        operator("Walks", place=town("Portland", "US", lat, lon))
    assert sorted(Place.objects.values_list("pk", flat=True)) == [
        "us",
        "us/portland",
        "us/portland-2",
    ]


def test_a_price_without_a_currency_is_not_shown_and_the_cheapest_is_by_value(operator):
    tours = [tour("Bare", 3), tour("Euros", 90, "EUR"), tour("Yen", 5000, "JPY")]
    listing = operator("Mixed", tours).listing
    assert Tour.objects.get(name="Bare").price is None
    assert (listing.price, listing.currency) == (5000, "JPY")


def test_importing_publishing_and_thumbnails_loads_nothing_heavy():
    code = (
        "import django, sys; django.setup(); import catalog.publishing, catalog.thumbnails.store;"
        "print(sorted({'numpy', 'pydantic', 'PIL', 'babel', 'aiohttp'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_an_operators_price_does_not_mix_units(operator):
    boat = tour("Boat", 40, "EUR", price_per="hour")
    listing = operator("Mixed", [boat, tour("Walk", 55, "EUR")]).listing
    assert (listing.price, listing.price_per) == (55, "")
    charters = [tour(f"Charter {x}", x, "EUR", price_per="group") for x in (400, 300)]
    listing = operator("Boats", [boat, *charters]).listing
    assert (listing.price, listing.price_per) == (300, "group")


def test_changed_at_moves_only_with_what_is_stated(operator):
    tours = [tour("Sunset kayak", 5, "NOK"), tour("Ridge walk")]
    site = operator("Fjord Paddlers", tours)
    before = dict(Tour.objects.values_list("name", "changed_at"))
    shifted = {"confidence": 0.8, "evidence": {"sentence": "A new menu.", "page": site.url}}
    tours = [tours[0] | {"price": 6}, tours[1] | {"score": 0.9}]
    recrawl(site, tours, types=[{"slug": "water"} | shifted], **shifted)
    assert [x.name for x in Tour.objects.all() if x.changed_at != before[x.name]] == [
        "Sunset kayak"
    ]
    assert "A new menu." in str(Tour.objects.get(name="Ridge walk").tags)


def test_each_field_of_a_label_keeps_its_true_source(operator, client):
    site = operator("Fjord Paddlers", [tour("Sunset kayak")])
    set_site_label(site.pk, {"places": [SIENA]}, None, source="import", is_trusted=False)
    set_site_label(site.pk, {"types": ["sailing"]}, None)
    publish([site.pk])
    for path in (f"operators/{site.pk}", f"tours/{Tour.objects.get().pk}"):
        shown = client.get(f"/api/v1/{path}").json()
        sources = [(x["by"], x["less_trusted"]) for x in shown["types"] + shown["places"]]
        assert sources == [("curator", False), ("import", True)]
