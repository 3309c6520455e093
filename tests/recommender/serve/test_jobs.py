from datetime import timedelta

import pytest

from recommender.ingest.imports import import_bookings
from recommender.models import Booking, BookingImport, Suggestion
from recommender.serve import jobs
from recommender.serve.jobs import train_recommender, undo_import
from recommender.serve.schedule import retrain_if_due
from recommender.serve.versions import served_version
from recommender.suggestions import is_available, suggest
from tests.recommender.logs import HEADER, crowd, ignore, serve, town
from travelsite.core.errors import InputError
from travelsite.core.models import Job, StoredModel
from travelsite.core.work.jobs import run_waiting_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def newcomer(write):
    return write(HEADER, *crowd(99, "town", "coast", "n"), name="more.csv")


def best():
    return suggest("town").stays[0].cluster


def after_precomputing(monkeypatch, action):
    precompute = jobs._precompute
    monkeypatch.setattr(jobs, "_precompute", lambda *x: (precompute(*x), action()))


def test_another_method_does_not_change_what_is_served(write):
    serve(write(HEADER, *town()))
    before = served_version()
    train_recommender(ignore, "similarity-4")
    assert served_version() == before


def test_old_suggestions_are_served_until_the_new_are_complete(write, newcomer, monkeypatch):
    serve(write(HEADER, *town()))
    seen = []
    after_precomputing(monkeypatch, lambda: seen.append(best()))
    serve(newcomer)
    train_recommender(ignore)
    assert seen == ["a", "n"]
    assert StoredModel.objects.count() == Suggestion.objects.filter(destination="town").count() == 2


def test_bookings_undone_during_training_are_never_served(newcomer, monkeypatch):
    after_precomputing(monkeypatch, lambda: BookingImport.objects.update(status="undone"))
    with pytest.raises(InputError, match="undone"):
        serve(newcomer)
    assert not StoredModel.objects.exists()


def test_undoing_takes_the_bookings_out_of_the_models_too(write, newcomer):
    first, second = serve(write(HEADER, *town())), serve(newcomer)
    train_recommender(ignore, "popularity")
    undo_import(ignore, second)
    assert best() == "a"
    assert Booking.with_unfinished.count() == len(town())
    assert {x.parameters["rows"] for x in StoredModel.objects.all()} == {len(town())}
    undo_import(ignore, first)
    assert not is_available()
    assert import_bookings(newcomer)["imported"] == 99


def test_retraining_needs_a_change_and_the_interval(write, newcomer, django_assert_max_num_queries):
    assert retrain_if_due() is None
    import_bookings(write(HEADER, *town()))
    assert retrain_if_due()
    with django_assert_max_num_queries(3):
        assert retrain_if_due() is None  # it is under way
    run_waiting_jobs()
    assert retrain_if_due(timedelta(0)) is None
    import_bookings(newcomer)
    assert retrain_if_due() is None
    assert retrain_if_due(timedelta(0))
    run_waiting_jobs()
    assert best() == "n"


def test_a_failed_training_is_not_repeated_at_once(newcomer):
    import_bookings(newcomer)
    retrain_if_due()
    Job.objects.update(status=Job.Status.FAILED)
    assert retrain_if_due() is None
    assert retrain_if_due(timedelta(0))
