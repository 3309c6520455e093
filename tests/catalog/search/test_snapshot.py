import gc
import weakref

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from catalog.search import snapshot
from catalog.search.columns import Columns
from tests.catalog.samples import recrawl, tour

KEYS = st.sets(st.integers(-5, 12))


@given(st.lists(st.tuples(KEYS, KEYS), max_size=4))
def test_columns_after_any_changes_hold_the_latest_row_of_each_key(changes):
    columns, expected = Columns(), {}
    for price, (written, removed) in enumerate(changes):
        rows = [(key, -1, price, None, 0, f"type{price}", None, "en", "") for key in written]
        columns = columns.updated([[row] for row in rows], np.array([*removed], np.int64))
        expected = {key: x for key, x in expected.items() if key not in removed}
        expected |= dict.fromkeys(written, price)
    assert list(zip(columns.keys, columns["price"], strict=True)) == sorted(expected.items())
    types = [columns.labels["types"][code] for code in columns["types"]]
    assert types == [f"type{price:.0f}" for price in columns["price"]]


def test_searches_do_not_wait_for_the_thread_that_is_catching_up(directory, found):
    assert len(found("wine")) == 2
    recrawl(directory["Arctic Oars"], tours=[tour("Wine week")])
    with snapshot._lock:
        assert len(found("wine")) == 2
    assert len(found("wine")) == 3


def test_a_large_copy_catches_up_only_after_a_while(directory, found, monkeypatch):
    assert len(found("wine")) == 2
    monkeypatch.setattr(snapshot, "_LARGE_ROWS", 1)
    monkeypatch.setattr(snapshot, "_LARGE_LAG_SECONDS", float("inf"))
    recrawl(directory["Arctic Oars"], tours=[tour("Wine week")])
    assert len(found("wine")) == 2
    monkeypatch.setattr(snapshot, "_LARGE_LAG_SECONDS", 0)
    assert len(found("wine")) == 3


def test_an_old_snapshot_is_freed_without_a_collection(directory, client):
    old = weakref.ref(snapshot.current_snapshot().columns)
    gc.disable()
    try:
        for path in ("/", "/search/?q=wine+near+Bergen", "/themes/", "/api/v1/search?q=kayak"):
            assert client.get(path).status_code == 200
        recrawl(directory["Arctic Oars"], tours=[tour("Wine week")])
        snapshot.current_snapshot()
        assert old() is None
    finally:
        gc.enable()
