import json
import random

import pytest

from catalog.models import Listing
from curation.audits import intervals, samples
from curation.models import Audit
from curation.review.labels import label_site
from curation.sites import delete_sites
from tests.curation.conftest import BERGEN
from travelsite.core.work.jobs import run_waiting_jobs


def check(client, audit, site, **fields):
    label = {"is_operator": True, "types": '["water"]', "places": json.dumps([BERGEN])} | fields
    client.post(f"/admin/review/audit-{audit.pk}/save/", {"site": site.pk, "revision": 0} | label)


def test_the_interval_is_the_exact_binomial_one():
    found = intervals.share([True] * 8 + [False] * 2 + [None])
    assert (found.low, found.high) == pytest.approx((0.4439, 0.9748), abs=1e-4)


def test_the_advised_threshold_rarely_misses_the_wanted_precision():
    chance, misses, advised = random.Random(0), 0, 0
    for _ in range(200):
        # Confidence is the true chance, so precision from a threshold is halfway from it to 1.
        drawn = (chance.uniform(0.5, 1) for _ in range(400))
        checks = [intervals.Check(x, 0, chance.random() < x) for x in drawn]
        if threshold := intervals.lowest_threshold(intervals.precision_by_threshold(checks), 0.855):
            advised += 1
            misses += (threshold + 1) / 2 < 0.855
    assert advised > 80
    assert misses <= 10


def test_an_audit_says_nothing_below_the_threshold_it_was_drawn_under():
    checks = [intervals.Check(0.99, 0.8, True)] * intervals.checks_needed(0.9)
    assert intervals.lowest_threshold(intervals.precision_by_threshold(checks), 0.9) == 0.8
    assert intervals.lowest_threshold(intervals.precision_by_threshold(checks[1:]), 0.9) is None


def test_an_audit_measures_what_was_published(curator, tagged_site):
    right, mistyped, hotel = (tagged_site(x) for x in ("right", "mistyped", "hotel"))
    tagged_site("unpublished", confidence=0.55)
    curator.post("/admin/audits/new/", {"scope": "published", "size": 10})
    audit = Audit.objects.get()
    check(curator, audit, right)
    check(curator, audit, mistyped, types='["golf"]')
    assert "Provisional" in curator.get("/admin/audits/").text
    assert samples.threshold_checks(None) == []
    check(curator, audit, hotel, is_operator=False)
    shares = [(x.right, x.total) for x in samples.accuracy(audit).values()]
    assert shares == [(2, 3), (1, 2), (2, 2), (1, 3)]
    assert "Not mainly Water" in curator.get(f"/admin/audits/{audit.pk}/").text
    assert "66.7%" in curator.get("/admin/").text

    undo = {"site": hotel.pk, "revision": 1, "back_to": 0}
    curator.post(f"/admin/review/audit-{audit.pk}/undo/", undo)
    assert not samples.finished_audits().exists()


def test_labels_from_elsewhere_never_count(tagged_site):
    site = tagged_site("paddlers")
    audit = samples.draw_audit("published", 5, None)
    label_site(site.pk, {"is_operator": True}, None, 0)
    assert samples.accuracy(audit)["Really an operator"].total == 0


def test_a_site_deleted_unchecked_counts_as_an_error(tagged_site):
    site = tagged_site("spam")
    audit = samples.draw_audit("published", 5, None)
    delete_sites([site.pk])
    assert [x.is_right for x in samples.threshold_checks(None)] == [False]
    assert samples.accuracy(audit)["Really an operator"].wrong == 1


def test_a_new_threshold_republishes(live_db, admin_client, tagged_site):
    tagged_site("sure", confidence=0.95)
    tagged_site("unsure", confidence=0.7)
    admin_client.post("/admin/audits/threshold/", {"threshold": 0.9})
    run_waiting_jobs()
    assert Listing.objects.get().name == "sure"


def test_a_main_type_that_was_demoted_is_wrong_and_a_check_can_be_made_again(curator, tagged_site):
    site = tagged_site("paddlers")
    audit = samples.draw_audit("published", 1, None)
    check(curator, audit, site, types='["golf", "water"]')
    assert audit.items.get().type_right is False

    again = curator.post(f"/admin/audits/{audit.pk}/check-again/{site.pk}/")
    assert again.url == f"/admin/review/audit-{audit.pk}/"
    assert not samples.finished_audits().exists()
    check(curator, audit, site, types='["water", "golf"]', revision=1)
    assert audit.items.get().type_right is True
