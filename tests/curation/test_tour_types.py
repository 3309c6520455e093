from catalog.models import Listing
from classifier.models import TourType
from curation.review.labels import label_site
from curation.tour_types import apply_types, merge_types
from travelsite.core.models import Job

TYPES = "/admin/classifier/tourtype/"


def pk(slug):
    return TourType.objects.get(slug=slug).pk


def test_a_label_survives_a_rename_and_a_merge(admin_client, tagged_site):
    site = tagged_site("links", text="Book our guided tours of the coast, with a local guide")
    label_site(site.pk, {"types": ["golf"]}, None, 0)
    renamed = {"name": "Golfing", "slug": "golfing", "description": "Golf trips"}
    admin_client.post(f"{TYPES}{pk('golf')}/change/", renamed)
    merge = {"action": "merge", "_selected_action": [pk("golfing"), pk("other")]}
    assert "Golfing" in admin_client.post(TYPES, merge).text
    admin_client.post(TYPES, merge | {"confirmed": 1, "into": pk("other")})
    job = Job.objects.get()
    assert job.title in admin_client.get("/admin/core/job/").text
    assert job.title in admin_client.get(f"/admin/core/job/{job.pk}/change/").text
    apply_types(print)
    assert Listing.objects.get().type_slugs == ["other"]
    assert "mean Other" in admin_client.post(f"{TYPES}add/", renamed).text


def test_a_type_that_labels_use_cannot_be_deleted(admin_client, tagged_site):
    label_site(tagged_site("links").pk, {"types": ["golf"]}, None, 0)
    for slug in ("golf", "air"):
        admin_client.post(f"{TYPES}{pk(slug)}/delete/", {"post": "yes"})
    assert [x.slug for x in TourType.objects.filter(slug__in=["golf", "air"])] == ["golf"]


def test_two_types_cannot_share_a_name(curator):
    name = TourType.objects.get(slug="golf").name.upper()
    fields = {"name": name, "slug": "putting", "description": "Greens"}
    assert "already" in curator.post("/admin/classifier/tourtype/add/", fields).text


def test_merging_types_moves_no_review_key(curator):
    def keys():
        shown = curator.get("/admin/review/informative/").context["types"]
        return {slug: key for slug, *_, key in shown}

    before = keys()
    chosen = TourType.objects.filter(slug__in=["cruise", "sailing"])
    merge_types(chosen, chosen.get(slug="cruise"), None)
    assert keys() == {slug: key for slug, key in before.items() if slug != "sailing"}
