from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.models import Change
from curation.pipeline.sweep import sweep
from curation.sites import block_sites, delete_sites
from tests.catalog.samples import recrawl, tour


def logged():
    return str(list(Change.objects.values_list("differences")))


@pytest.mark.parametrize("is_listed", [True, False])
@pytest.mark.parametrize("fate", ["blocked", "deleted"])
def test_only_withdrawals_stay_of_a_site_that_is_taken_out(operator, fate, is_listed):
    site, other = operator("Oars", [tour("Sunset kayak")]), operator("Sails")
    recrawl(site, contacts={"emails": ["anna@oars.example"]})
    recrawl(other, contacts={"emails": ["bo@sails.example"]})
    recrawl(site, is_operator=is_listed)
    assert "anna@oars" in logged()
    if fate == "blocked":
        block_sites([site.url], "")
    else:
        delete_sites([site.pk])
    assert "anna@oars" not in logged()
    assert "bo@sails" in logged()
    assert [x.kind for x in Change.objects.filter(operator=site.pk)] == ["withdrawn"] * 2


@pytest.mark.parametrize(("days", "kept"), [(730, ["Sails"]), (0, ["Oars", "Sails"])])
def test_old_lines_are_deleted_unless_all_are_to_be_kept(operator, settings, days, kept):
    settings.CHANGE_LOG_DAYS = days
    for name, age in (("Oars", 731), ("Sails", 729)):
        lines = Change.objects.filter(operator=operator(name).pk)
        lines.update(changed_at=timezone.now() - timedelta(days=age))
    sweep()
    assert [x.name for x in Change.objects.order_by("pk")] == kept
