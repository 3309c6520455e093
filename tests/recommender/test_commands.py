import subprocess
import sys

import pytest
from django.core.management import CommandError

from recommender import columns as c
from recommender.demo.invented_log import InventedLog
from recommender.evaluation.comparison import split
from recommender.ingest.imports import import_bookings
from tests.product import ROOT
from tests.recommender.logs import HEADER, command, crowd, dataset, serve, town
from travelsite.core.errors import InputError


def test_evaluating_through_a_worker(product, tmp_path):
    import_bookings(InventedLog(1_000, 5, 8).write(tmp_path / "log.csv"))
    done = product.run("evaluate_recommender", "--method=popularity", "--method=similarity-4")
    header, *rows = map(str.split, done.stdout.splitlines())
    assert header[:5] == ["Method", "Precision", "Recall", "F1", "MAP@5"]
    assert [row[0] for row in rows] == ["popularity", "similarity-4"]
    assert "later bookings, with 95% intervals" in done.stderr


def test_every_search_is_answered_with_its_id_unchanged(db, write):
    serve(
        write(
            HEADER, *town(), *crowd(60, "bay", "isle", "sea view"), *crowd(30, "bay", "isle", "a")
        )
    )
    searches = ["007,town,2", '"x,1.0",bay,two', "007,,", ",town,1"]
    header, *rows = command("recommend", write("id,srch_destination_id,srch_adults_cnt", *searches))
    ids, answers = zip(*(row.rsplit(",", 1) for row in rows), strict=True)
    assert (header, ids) == ("id,hotel_cluster", ("007", '"x,1.0"', "007", ""))
    assert answers[0] == "a b c d e"
    assert answers[1].startswith("sea_view ")
    assert {len(answer.split()) for answer in answers} == {5}
    with pytest.raises(CommandError, match="no column is named id"):
        command("recommend", write("srch_destination_id", "town"))
    with pytest.raises(CommandError, match="train_recommender --method svm"):
        command("recommend", "searches.csv", "--method", "svm")


def test_the_time_split_tests_only_later_bookings(invented):
    later, shuffled = (split(invented, kind, 0.2, 50) for kind in ("time", "random"))
    assert later.train.log[c.SEARCHED].max() < later.test[c.SEARCHED].min()
    assert shuffled.train.log[c.SEARCHED].max() > shuffled.test[c.SEARCHED].min()
    assert later.test[c.BOOKED].tolist() == [1] * 50


def test_one_day_cannot_be_split_by_time():
    with pytest.raises(InputError, match="several days"):
        split(dataset([{c.CLUSTER: "a", c.SEARCHED: "2014-01-01"}] * 9), "time", 0.2, 50)


def test_serving_and_the_schedule_load_no_heavy_library():
    script = (
        "import sys, django; django.setup();"
        "import recommender.serve.schedule, recommender.suggestions, recommender.demo.bookings;"
        "assert not {'numpy', 'xgboost'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)
