import pytest

from catalog.models import Listing, Tour
from tests.catalog.conftest import add_operator
from tests.catalog.samples import tour
from travelsite.core.prepared import Prepared

pytestmark = pytest.mark.django_db


def test_models_come_as_a_query_set_gives_them(django_assert_num_queries):
    def tours(keys):
        rows = Tour.objects.select_related("listing__site", "place", "thumbnail").defer("texts")
        return rows.filter(pk__in=keys).order_by("pk")

    def facts(rows):
        return [(x.pk, x.tags, x.checked_at, x.listing.name, x.place, x.thumbnail) for x in rows]

    add_operator("Oars", [tour("Raft", picture="https://oars.example/1.jpg"), tour("Canoe")])
    add_operator("Nowhere", [tour("Walk")], place=None)
    prepared, keys = Prepared(tours), list(Tour.objects.values_list("pk", flat=True))
    for asked in (keys, keys[1:2], [10**14]):
        expected = facts(tours(asked))
        with django_assert_num_queries(1):
            assert facts(prepared(asked)) == expected
    with django_assert_num_queries(0):
        assert prepared([]) == []


def test_other_conditions_keep_their_values():
    def rows(names):
        listings = Listing.objects.filter(language="it").filter(name__in=names)
        return listings.values_list("name", "changed_at", "site__complete")

    names = ["100% IN (%s)", "Oars"]
    add_operator(names[0], language="it")
    add_operator(names[1])
    assert Prepared(rows)(names) == list(rows(names)) != []
