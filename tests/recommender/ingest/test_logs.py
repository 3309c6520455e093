import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.ingest.dates import Dates
from recommender.ingest.layout import parse_mapping
from recommender.ingest.values import are_plain_numbers, clean_id
from travelsite.core.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "2014-08-11 19:46:00",
        "2014-08-11T19:46:00Z",
        "2014-08-11T21:46:00.5+02:00",
        "2014/8/11 19:46",
        "11.08.2014 19:46",
        "11/8/14 7:46 PM",
        "11 August 2014, 19:46",
        "Aug 11, 2014 7:46 pm",
    ],
)
def test_spellings_of_one_moment(text):
    assert Dates(lambda: "day-first").clean_moment(text) == "2014-08-11 19:46:00"


@pytest.mark.parametrize(
    "text", ["2014-13-01", "2014-02-30 10:00:00", "August 2014", "41862", "2557-08-17", "8/13/2014"]
)
def test_what_is_no_date_is_not_bent_into_one(text):
    with pytest.raises(ValueError, match="is not"):
        Dates(lambda: "day-first").clean_moment(text)


@given(st.text("0123456789-/:. TZ+AugPM", max_size=30))
def test_a_date_is_cleaned_or_refused(text):
    try:
        assert len(Dates(lambda: "month-first").clean_moment(text)) in (0, 19)
    except ValueError as error:
        assert str(error).startswith("is not")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("8250.0", "8250"), ("007", "007"), (" Old\tTown ", "Old Town"), ("NULL", ""), ("NA", "NA")],
)
def test_ids(cell, expected):
    assert clean_id(cell) == expected


@given(st.lists(st.text("019 .²٣", max_size=3), max_size=3))
def test_the_short_cut_agrees_with_cleaning(cells):
    assert not are_plain_numbers(cells) or list(map(clean_id, cells)) == cells


@pytest.mark.parametrize("pair", ["hotel_cluster", "cluster=room", "hotel_cluster=a+"])
def test_a_wrong_mapping_lists_the_names(pair):
    with pytest.raises(InputError, match="one of these names: hotel_cluster"):
        parse_mapping([pair], ["hotel_cluster"])
