from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from selectolax.lexbor import LexborHTMLParser

from recommender.demo.invented_log import InventedLog
from recommender.ingest.imports import import_bookings
from recommender.models import Booking, Evaluation, HotelCluster
from tests.recommender.logs import SHORT, command
from travelsite.core.models import Job, UploadPart
from travelsite.core.work.jobs import run_waiting_jobs

pytestmark = pytest.mark.django_db
ADMIN = "/admin/recommender"


def staff(client, *permissions):
    user = User.objects.create(username=f"staff {User.objects.count()}", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def look_at(client, path, text):
    """The page that shows the file's columns."""
    return client.post(f"{ADMIN}/{path}/", {"file": SimpleUploadedFile("mine.csv", text.encode())})


def confirm(client, response, **changes):
    page = LexborHTMLParser(response.content)
    values = {x.parent.attributes["name"]: x.attributes["value"] for x in page.css("[selected]")}
    values = {name: value or "" for name, value in values.items()}
    values["preview"] = page.css_first("[name=preview]").attributes["value"]
    return client.post(response.request["PATH_INFO"], values | changes)


def outcome(client, response):
    run_waiting_jobs()
    page = LexborHTMLParser(client.get(response.url).content).css_first("#job")
    return page.text(), {x.text(): x.attributes["href"] for x in page.css("a")}


def test_the_columns_are_shown_and_proposed_before_anything_is_imported(client, monkeypatch):
    monkeypatch.setattr("travelsite.core.files.uploads._PART_BYTES", 30)
    staff(client, "add_bookingimport")
    text = "City,Where,Notes,Stars\nPorto,Casa Ada,<b>cot,3\nPorto,,,4\n"
    shown = look_at(client, "bookingimport/add", text)
    for expected in (
        "Casa Ada",
        "&lt;b&gt;cot",
        "ignored and not stored: Where, Notes.",
        "“Hotel”",
    ):
        assert expected in shown.text
    assert (UploadPart.objects.count(), Job.objects.count()) == (2, 0)
    assert "Choose the column for “Hotel”" in confirm(client, shown).text
    twice = confirm(client, shown, column_1="hotel", column_2="hotel")
    assert "Only one column can be “Hotel”" in twice.text

    log, links = outcome(client, confirm(client, shown, column_1="hotel", column_3=""))
    assert "Imported 1, rejected 1." in log
    assert "line 3: Where is empty" in log
    assert Booking.objects.values_list("hotel", "hotel_stars").get() == ("Casa Ada", None)
    assert not UploadPart.objects.exists()
    [rejected] = links.values()
    assert "Where is empty" in client.get(rejected).text
    assert staff(client, "add_bookingimport").get(rejected).status_code == 403


def test_unclear_dates_are_asked_about(client):
    staff(client, "add_bookingimport")
    shown = look_at(client, "bookingimport/add", "City,Hotel,Arrival\nFaro,Ada,1/2/2014")
    assert "whether 1/2/2014 under Arrival has the day" in confirm(client, shown).text
    outcome(client, confirm(client, shown, date_order="day-first"))
    assert str(Booking.objects.get().srch_ci) == "2014-02-01"


def test_a_refused_upload_says_why_without_advice_on_commands(client):
    staff(client, "add_bookingimport")
    assert "no rows below the header" in look_at(client, "bookingimport/add", "City,Hotel").text
    shown = look_at(client, "bookingimport/add", f"{SHORT},srch_ci" + "\nd,a,1/2/2014" * 1_100)
    log, links = outcome(client, confirm(client, shown))
    assert "mine.csv, line 2: 1/2/2014 could have" in log
    assert "--" not in log
    assert links == {"Upload another file": f"{ADMIN}/bookingimport/add/"}
    assert not UploadPart.objects.exists()


def test_uploading_cluster_names(client):
    staff(client, "add_hotelcluster", "change_hotelcluster")
    shown = look_at(client, "hotelcluster/upload", "hotel_cluster,name\n1,Harbour")
    assert "See the clusters" in outcome(client, confirm(client, shown))[1]
    assert HotelCluster.objects.get().name == "Harbour"


def test_an_import_is_undone_once(client, write):
    key = import_bookings(write(SHORT, "d,a"))["id"]
    url = f"{ADMIN}/bookingimport/{key}"
    staff(client, "delete_bookingimport", "view_bookingimport")
    assert f"{url}/undo/" in client.get(f"{url}/change/").text
    assert "Removing the 1 rows" in outcome(client, client.post(f"{url}/undo/"))[0]
    assert not Booking.with_unfinished.exists()
    assert f"{url}/undo/" not in client.get(f"{url}/change/").text
    assert "nothing to undo" in client.post(f"{url}/undo/", follow=True).text
    assert Job.objects.count() == 1
    with pytest.raises(CommandError, match="nothing to undo"):
        command("undo_import", key)


@pytest.mark.parametrize(
    ("path", "needed"),
    [
        ("bookingimport/add", ["add_bookingimport"]),
        ("bookingimport/train", ["train_recommender"]),
        ("bookingimport/{}/undo", ["delete_bookingimport"]),
        ("rejectedrow", ["view_bookingimport"]),
        ("destination/upload", ["add_destination", "change_destination"]),
        ("hotelcluster/upload", ["change_hotelcluster", "add_hotelcluster"]),
        ("evaluation/add", ["add_evaluation"]),
    ],
)
def test_each_page_needs_its_permission_and_a_visit_starts_nothing(client, write, path, needed):
    url = f"{ADMIN}/{path}/".format(import_bookings(write(SHORT, "d,a"))["id"])
    assert "/login/" in client.post(url).url
    others = Permission.objects.exclude(codename=needed[0]).values_list("codename", flat=True)
    staff(client, *others)
    assert client.get(url).status_code == client.post(url).status_code == 403
    assert staff(client, *needed).get(url).status_code == 200
    assert not Job.objects.exists()


@pytest.mark.parametrize("rich", [True, False])
def test_the_comparison_has_the_table_and_four_figures(client, write, tmp_path, rich):
    log = InventedLog(1_500, 5, 8, prefix="<b>")
    import_bookings(log.write(tmp_path / "log.csv") if rich else write(SHORT, *["d,<b>"] * 9))
    staff(client, "add_evaluation")
    client.post(f"{ADMIN}/evaluation/add/", {"methods": ["naive-bayes"], "split": "time"})
    run_waiting_jobs()
    evaluation = Evaluation.objects.get()
    url = f"{ADMIN}/evaluation/{evaluation.pk}/change/"
    assert client.get(url).status_code == 200  # for the one who started it
    assert staff(client).get(url).status_code == 403
    page = staff(client, "view_evaluation").get(url).text
    assert f"{evaluation.results[0]['map5'][0]:.3f} (" in page
    assert ("later bookings" in page) == rich != ("has no dates" in page)
    assert "naive-bayes" in client.get(f"{ADMIN}/evaluation/").text
    pieces = [x[x.rindex("<svg") :] for x in page.split("</svg>")[:-1] if "<figure" in x]
    figures = [ElementTree.fromstring(f"{piece}</svg>") for piece in pieces]
    assert [len(x) > 2 for x in figures] == [True] * 4
    assert "&lt;b&gt;" in pieces[1]
