import io

from PIL import Image

from catalog.models import Thumbnail, Tour
from catalog.thumbnails.image import SIZE, thumbnail_of
from catalog.thumbnails.store import fetch_missing_if_due
from tests.catalog.conftest import add_operator
from tests.catalog.samples import recrawl, tour
from tests.web import Answer
from travelsite.core.models import Job
from travelsite.core.work.jobs import run_waiting_jobs


def picture(size=(1200, 900), form="JPEG", mode="RGB", **options):
    Image.new(mode, size).save(packed := io.BytesIO(), form, **options)
    return packed.getvalue()


def test_a_thumbnail_is_small_and_holds_only_pixels():
    made = thumbnail_of(picture(comment=b"private note"))
    assert Image.open(io.BytesIO(made)).size == SIZE
    assert b"private" not in made


def test_bombs_icons_and_other_files_are_refused():
    bomb = picture((6000, 6000), "PNG", "1")
    assert len(bomb) < 10_000
    unusable = [bomb, picture((32, 32)), picture()[:700], picture(form="TIFF"), b"<svg></svg>"]
    assert [thumbnail_of(data) for data in unusable] == [None] * 5


def test_pictures_are_fetched_by_a_job_and_served_from_here(live_db, website, client):
    jpeg = Answer(picture(), headers={"Content-Type": "image/jpeg"})
    robots = Answer("User-agent: *\nDisallow: /private", headers={"Content-Type": "text/plain"})
    routes = {"/robots.txt": robots, "/good": jpeg, "/private": jpeg, "/busy": Answer(status=500)}
    web = website(routes)
    names = ("good", "private", "missing", "busy")
    site = add_operator("Oars", [tour(name, picture=web.url + name) for name in names])
    assert web.url not in client.get("/search/").text

    fetch_missing_if_due(), fetch_missing_if_due()
    run_waiting_jobs()
    fetch_missing_if_due()

    assert Job.objects.get().result == {"stored": 1, "unusable": 2, "put off": 1}
    assert "/private" not in web.paths
    address = Tour.objects.get(name="good").thumbnail_url
    assert address in client.get("/search/").text
    assert client.get(address)["Content-Type"] == "image/webp"

    recrawl(site, is_operator=False)
    assert client.get(address).status_code == 404
    Thumbnail.objects.update(due_at="2020-01-01T00:00Z")
    fetch_missing_if_due()
    run_waiting_jobs()
    assert not Thumbnail.objects.exists()


def test_thumbnails_can_be_turned_off(operator, settings):
    settings.THUMBNAILS = False
    operator("Oars", [tour("Kayak", picture="https://tours.example/a.jpg")])
    fetch_missing_if_due()
    assert not Job.objects.exists()
