"""What holds for every search."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog.search.criteria import SORTS

WORDS = [
    "kayak",
    "kayaks",
    "wine",
    "yacht",
    "walk",
    "near",
    "in",
    "Bergen",
    "Italy",
    "寺社",
    "-",
    '"',
]
QUERIES = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(QUERIES, st.sampled_from([*SORTS]), st.integers(2, 5))
def test_paging_in_any_order_and_case_gives_each_result_once(directory, search, q, sort, limit):
    whole, paged, cursor = search(q, limit=200), [], ""
    while cursor is not None:
        page = search(f" {q.upper()} ", sort=sort, limit=limit, cursor=cursor)
        paged += [x["id"] for x in page["results"]]
        cursor = page["next_cursor"]
    assert sorted(paged) == sorted(x["id"] for x in whole["results"])
    assert len(paged) == whole["totals"][whole["kind"]]
