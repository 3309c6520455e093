import json
import random

from django.core.files.uploadedfile import SimpleUploadedFile

from classifier.models import Label
from curation.review.disputes import TITLE, find_disputes_if_due
from curation.review.labels import label_site
from travelsite.core.models import Job, StoredModel, UploadPart
from travelsite.core.work.jobs import run_waiting_jobs

WORDS = {
    "golf": "zorbel quintar plovian drexel mabbit".split(),
    "air": "vintrel okapo sundrel twaddon jessick".split(),
}


def upload(client, content, **fields):
    file = SimpleUploadedFile("labels.jsonl", content)
    return client.post("/admin/labels/import/", {"file": file} | fields, follow=True)


def invented_labels():
    """In words that the built-in knowledge lacks, so that training must change something."""
    chance = random.Random(0)
    rows = [
        {"text": f"{' '.join(chance.sample(words, 4))} {n}", "types": [slug]}
        for slug, words in WORDS.items()
        for n in range(40)
    ]
    return "\n".join(map(json.dumps, rows)).encode()


def test_train_compare_preview_and_roll_back(live_db, admin_client, tagged_site):
    tagged_site("hotel", text="Hotel rooms and suites. Check-in at the reception. Book a room.")
    upload(admin_client, invented_labels())
    admin_client.post("/admin/models/train/", {"method": "default"})
    admin_client.post("/admin/models/compare/")
    admin_client.post("/admin/models/0/preview/")
    run_waiting_jobs()
    assert not Job.objects.exclude(status="done").exists()
    version = StoredModel.objects.get(is_active=True)

    overview = admin_client.get("/admin/models/").text
    assert "Confusion matrix of naive-bayes" in overview
    assert "Roll back to built-in knowledge" in overview
    own = admin_client.get(f"/admin/models/{version.pk}/").text
    assert "golf taken for golf" in own
    assert "Learning curve" in own
    assert "1 withdrawn" in admin_client.get("/admin/models/0/").text

    find_disputes_if_due()
    run_waiting_jobs()
    find_disputes_if_due()
    assert Job.objects.filter(title=TITLE).count() == 1
    admin_client.post("/admin/models/0/activate/")
    assert not StoredModel.objects.get().is_active


def test_labels_export_and_import_again(admin_client, admin_user, tagged_site):
    label_site(tagged_site("paddlers").pk, {"is_operator": True, "types": ["golf"]}, admin_user, 0)
    upload(admin_client, b'{"text": "Balloon rides", "types": ["air"]}', less_trusted=True)
    exported = admin_client.get("/admin/labels/export/").getvalue()
    Label.objects.all().delete()
    assert "Labels added: 2" in upload(admin_client, exported).text
    assert admin_client.get("/admin/labels/export/").getvalue() == exported
    assert b"Balloon rides" in admin_client.get("/admin/labels/export/?format=csv").getvalue()


def test_a_text_label_is_corrected_on_its_page(curator):
    upload(curator, b'{"text": "Balloon rides", "types": ["golf"]}', less_trusted=True)
    page = f"/admin/classifier/label/{Label.objects.get().pk}/change/"
    assert "less trusted" in curator.get(page).text
    curator.post(page, {"main_type": "air", "revision": 1})
    assert Label.objects.values_list("types", "less_trusted").get() == (["air"], [])


def test_a_bad_label_file_is_refused_by_line(curator):
    assert "line 2" in upload(curator, b'{"text": "a", "types": ["air"]}\n{"text": ').text
    assert not Label.objects.exists()


def many_labels(count=600):
    rows = ({"text": f"Balloon rides, number {n}", "types": ["air"]} for n in range(count))
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def test_a_large_label_file_is_imported_by_a_job(curator):
    job_page = upload(curator, many_labels(), less_trusted=True).request["PATH_INFO"]
    assert not Label.objects.exists()
    run_waiting_jobs()
    assert "Labels added: 600" in curator.get(job_page).text
    label = Label.objects.first()
    assert (label.author, label.origin) == (Job.objects.get().started_by, "labels.jsonl")
    assert label.less_trusted == ["types"]
    assert not UploadPart.objects.exists()


def test_a_large_bad_label_file_fails_its_job_by_line(curator):
    job_page = upload(curator, many_labels() + b'{"text": ').request["PATH_INFO"]
    run_waiting_jobs()
    assert "labels.jsonl, line 601" in curator.get(job_page).text
    assert not Label.objects.exists()


def test_a_deleted_user_s_upload_is_not_imported(curator):
    upload(curator, many_labels())
    Job.objects.get().started_by.delete()
    run_waiting_jobs()
    assert "has been deleted" in Job.objects.get().error
    assert not Label.objects.exists()
