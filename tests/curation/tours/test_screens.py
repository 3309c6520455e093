import re
import threading

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from selectolax.lexbor import LexborHTMLParser

from catalog import corrections
from catalog.corrections import ConflictError, Decision
from catalog.models import Act, ExtractedTour, Listing, Tour, TourCorrection
from classifier.models import Prediction
from crawler.models import Page
from curation.tours import lines
from tests.catalog.samples import recrawl, tour
from tests.curation.tours.conftest import HTML, LIST, TOURS, published


def inputs(html):
    """What a browser would send of a form."""
    sent = {}
    for node in LexborHTMLParser(html).css("input[name],textarea,select[name]"):
        attributes, value = node.attributes, node.attributes.get("value")
        if node.tag == "select":
            value = (node.css_first("[selected]") or node.css_first("option")).attributes["value"]
        elif node.tag == "textarea":
            value = node.text()
        if attributes.get("type") != "checkbox" or "checked" in attributes:
            sent.setdefault(attributes["name"], []).append(value or "")
    return sent


def open_form(client, name="Sunset kayak"):
    address = f"/admin/catalog/tour/{published()[name]}/change/"
    shown = inputs(client.get(address).text)
    return lambda **typed: client.post(address, shown | typed)


def act(client, action, number, **more):
    return client.post("/admin/tours/decide/", {"tour": number, "action": action} | more)


def test_only_what_a_curator_changes_becomes_a_correction(site, curator):
    assert open_form(curator)().status_code == 302 and not TourCorrection.objects.exists()
    save = open_form(curator)
    recrawl(site, tours=[TOURS[0] | {"duration_minutes": 200}])
    save(price="", where="Voss, Norway", main_type="fishing")
    assert TourCorrection.objects.get().changes.keys() == {"price", "currency", "place", "types"}
    corrected = Tour.objects.get()
    assert (corrected.price, corrected.types, corrected.duration_minutes) == (None, "fishing", 200)
    open_form(curator)(release="price")
    assert (Tour.objects.get().price, Tour.objects.get().types) == (890, "fishing")


def test_bad_corrections_are_refused(site, curator):
    typed = {"url": "javascript:alert(1)", "currency": "", "where": "Cordoba", "name": ""}
    assert open_form(curator)(**typed).context["form"].errors.keys() == typed.keys()


def test_two_curators_changes_both_stand_unless_they_differ_on_one_field(
    site, curator, admin_client
):
    first, second, third = open_form(curator), open_form(admin_client), open_form(admin_client)
    number = published()["Sunset kayak"]
    first(price="950")
    second(name="Evening paddle")
    refused = third(price="990")
    assert "changed this tour&#x27;s price in the meantime" in refused.text
    assert Tour.objects.values_list("name", "price").get(pk=number) == ("Evening paddle", 950)
    admin_client.post(f"/admin/catalog/tour/{number}/change/", inputs(refused.text))
    assert Tour.objects.values_list("name", "price").get(pk=number) == ("Evening paddle", 990)


def test_of_decisions_made_at_the_same_moment_none_is_lost_silently(live_db, site):
    number, together, refused = published()["Sunset kayak"], threading.Barrier(3), []

    def save(changes):
        together.wait()
        try:
            corrections.decide_tours([Decision(number, changes=changes, seen_revision=0)], None)
        except ConflictError:
            refused.append(changes["price"])
        finally:
            connection.close()

    edits = [{"price": 1}, {"price": 2}, {"name": "Evening paddle"}]
    threads = [threading.Thread(target=save, args=[x]) for x in edits]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    saved = Tour.objects.get(pk=number)
    assert saved.name == "Evening paddle" and sorted([saved.price, *refused]) == [1, 2]


def test_undoing_spares_later_decisions_and_can_itself_be_undone(site, curator):
    number = published()["Sunset kayak"]
    first = corrections.correct(number, {"name": "One", "duration_minutes": 60})
    corrections.correct(number, {"name": "Two"})
    reply = curator.post("/admin/tours/decisions/", {"act": first.pk}, follow=True)
    assert "Later decisions stand for 1" in reply.text
    assert Tour.objects.values_list("name", "duration_minutes").get(pk=number) == ("Two", 180)
    again = curator.post("/admin/tours/undo/", {"act": first.pk})
    assert again.status_code == 409
    curator.post("/admin/tours/undo/", {"act": Act.objects.latest("pk").pk})
    assert Tour.objects.get(pk=number).duration_minutes == 60


def test_a_merged_tour_leads_to_the_other_which_outlasts_either(site, curator, client):
    kept, repeat = published()["Sunset kayak"], published()["Kayak at sunset"]
    act(curator, "merge", repeat, into=kept)
    assert act(curator, "merge", kept, into=repeat).status_code == 400
    [gone] = client.get("/api/v1/tours?changed_since=2020-01-01T00:00Z").json()["withdrawn"]
    assert (gone["id"], gone["reason"], gone["merged_into"]) == (repeat, "merged", kept)
    recrawl(site, tours=TOURS[1:2])
    assert published() == {"Kayak at sunset": kept}


def test_the_doubtful_queue_has_the_least_sure_first_until_they_are_decided(site, curator):
    recrawl(site, tours=[TOURS[0] | {"score": 0.7}, *TOURS[1:]])
    held, unsure = (x.tour.number for x in curator.get("/admin/tours/doubtful/").context["lines"])
    assert not Tour.objects.filter(pk=held).exists() and unsure == published()["Sunset kayak"]
    act(curator, "accept", held)
    assert Tour.objects.filter(pk=held).exists()
    assert [x.pk for x in lines.doubtful_tours()] == [unsure]


@pytest.mark.parametrize("remedy", ["merge", "accept", "reset"])
def test_a_correction_that_lost_its_tour_is_shown_and_can_be_settled(site, curator, remedy):
    number = published()["Sunset kayak"]
    corrections.correct(number, {"price": 500})
    recrawl(site, tours=[tour("Golden hour on the fjord")])
    assert "Sunset kayak" in curator.get("/admin/tours/orphaned/").text
    assert "No longer found" in curator.get(f"/admin/tours/operator/{site.pk}/").text
    act(curator, remedy, number, into=published()["Golden hour on the fjord"])
    assert not lines.orphaned_tours()
    names = {"merge": "Golden hour on the fjord", "accept": "Sunset kayak"}
    kept = Tour.objects.filter(pk=number).values_list("name", "price").first()
    assert kept == ((names[remedy], 500) if remedy in names else None)


def test_a_tour_is_added_from_an_address_that_is_not_stored(live_db, site, curator, website):
    url, add = website({"/ice": HTML}).url, f"/admin/tours/operator/{site.pk}/add/"
    missing = curator.post(add, {"fill": 1, "url": f"{url}none", "name": "Glacier hike"}).json()
    assert "Nothing could be filled in" in missing["form"]
    filled = curator.post(add, {"fill": 1, "url": f"{url}ice", "name": "Glacier hike"}).json()
    made = curator.post(add, inputs(filled["form"])).json()
    assert Tour.objects.get(name="Glacier hike").price == 1450
    curator.post("/admin/tours/undo/", {"act": made["act"]})
    assert "Glacier hike" not in published()


def test_an_added_tour_is_not_repeated_when_it_is_found_and_goes_with_its_page(site):
    corrections.add_tour(site.pk, {"name": "Glacier hike", "url": LIST})
    number = published()["Glacier hike"]
    recrawl(site, tours=[tour("Glacier Hike!", 1450, "NOK", url=LIST)])
    assert list(Tour.objects.values_list("pk", "price")) == [(number, 1450)]
    recrawl(site, tours=[])
    assert published() == {"Glacier hike": number}
    Page.objects.filter(url=LIST).delete()
    recrawl(site)
    assert (published(), lines.orphaned_tours().get().pk) == ({}, number)


def test_an_operators_corrected_name_holds_until_the_site_becomes_another(site, curator):
    marks = {"name": "Fjord Paddlers", "is_operator": True, "trade": "water Bergen"}
    Prediction.objects.update(portrait=marks | {"words": ["kayak", "fjord"]})
    address = f"/admin/tours/operator/{site.pk}/profile/"
    shown = inputs(curator.get(address).json()["form"])
    curator.post(address, shown | {"name": "Fjordpadlerne"})
    assert "in the meantime" in curator.post(address, shown | {"summary": "Boats."}).json()["form"]
    recrawl(site, summary="Since 1990.")
    assert Listing.objects.values_list("name", "summary").get() == ("Fjordpadlerne", "Since 1990.")
    other = {"name": "Desert Jeeps", "trade": "overland Petra", "words": ["dunes", "camel"]}
    recrawl(site, name="Desert Jeeps", portrait=marks | other)
    assert Listing.objects.get().name == "Desert Jeeps"
    assert "about an earlier site" in curator.get(f"/admin/tours/operator/{site.pk}/").text


def test_tours_are_found_and_hidden_from_the_list(site, curator):
    [found] = curator.get("/admin/catalog/tour/", {"q": "wool"}).context["cl"].result_list
    curator.post("/admin/catalog/tour/", {"action": "hide", "_selected_action": [found.pk]})
    assert "Wool hat" not in published()
    assert "Hide “Wool hat”" in curator.get("/admin/tours/decisions/").text


def test_the_months_changes_are_shown_with_old_and_new_values(site, curator):
    recrawl(site, tours=[TOURS[0] | {"price": 990}])
    repriced, withdrawn = (
        re.sub(r"<.*?>|\s", "", curator.get("/admin/tours/changes/", {"kind": kind}).text)
        for kind in ("repriced", "withdrawn")
    )
    assert "PriceNOK890→NOK990" in repriced and "Withdrawn4tours" in repriced
    assert "Nolongerfoundonthewebsite" in withdrawn


def test_someone_who_may_only_look_can(site, client, django_user_model):
    user = django_user_model.objects.create(username="viewer", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_tour"))
    client.force_login(user)
    assert "Sunset kayak" in client.get(f"/admin/tours/operator/{site.pk}/").text
    assert open_form(client)(name="Changed").status_code == 403
    assert act(client, "hide", ExtractedTour.objects.first().pk).status_code == 403
    made = corrections.correct(published()["Dry bag"], {"name": "Bag"})
    assert client.post("/admin/tours/decisions/", {"act": made.pk}).status_code == 403
