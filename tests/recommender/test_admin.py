from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile

from recommender.demo.invented_log import InventedLog
from recommender.ingest.imports import import_bookings
from recommender.models import Booking, BookingImport, Evaluation, HotelCluster
from tests.recommender.logs import SHORT
from travelsite.core.models import Job, UploadPart
from travelsite.core.work.jobs import run_waiting_jobs

pytestmark = pytest.mark.django_db
ADMIN = "/admin/recommender"


def staff(client, *permissions):
    user = User.objects.create(username=f"staff {User.objects.count()}", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def upload(client, path, text, **fields):
    file = SimpleUploadedFile("mine.csv", text.encode())
    return client.post(f"{ADMIN}/{path}/", {"file": file, **fields})


def test_an_upload_waits_in_the_database(client, monkeypatch):
    monkeypatch.setattr("travelsite.core.files.uploads._PART_BYTES", 10)
    staff(client, "add_bookingimport", "view_bookingimport")
    upload(
        client, "bookingimport/add", "hotel_market,room\nm,a\nm,\n", mapping="hotel_cluster=room"
    )
    assert UploadPart.objects.count() == 3
    run_waiting_jobs()
    record = BookingImport.objects.get()
    assert (record.name, record.imported, UploadPart.objects.count()) == ("mine.csv", 1, 0)
    link = f"{ADMIN}/rejectedrow/?source={record.pk}"
    assert link in client.get(f"{ADMIN}/bookingimport/").text
    assert "hotel_cluster is empty" in client.get(link).text


def test_a_bad_upload_says_why_and_is_not_kept(client):
    staff(client, "add_bookingimport")
    assert "is not NAME=YOUR_COLUMN" in upload(client, "bookingimport/add", "x", mapping="y").text
    upload(client, "bookingimport/add", f"{SHORT},srch_ci\nd,a,1/2/2014")
    run_waiting_jobs()
    assert Job.objects.get().error.startswith("mine.csv, line 2: 1/2/2014")
    assert not UploadPart.objects.exists()


def test_uploading_cluster_names(client):
    staff(client, "add_hotelcluster", "change_hotelcluster")
    upload(client, "hotelcluster/upload", "hotel_cluster,name\n1,Harbour")
    run_waiting_jobs()
    assert HotelCluster.objects.get().name == "Harbour"


def test_undo(client, write):
    key = import_bookings(write(SHORT, "d,a"))["id"]
    staff(client, "delete_bookingimport").post(f"{ADMIN}/bookingimport/{key}/undo/")
    run_waiting_jobs()
    assert not Booking.with_unfinished.exists()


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
    assert client.get(url).status_code == 403
    page = staff(client, "view_evaluation").get(url).text
    assert f"{evaluation.results[0]['map5'][0]:.3f} (" in page
    assert "naive-bayes" in client.get(f"{ADMIN}/evaluation/").text
    pieces = [x[x.rindex("<svg") :] for x in page.split("</svg>")[:-1] if "<figure>" in x]
    figures = [ElementTree.fromstring(f"{piece}</svg>") for piece in pieces]
    assert [len(x) > 3 for x in figures] == [True, True, rich, True]
    assert "&lt;b&gt;" in pieces[1]
