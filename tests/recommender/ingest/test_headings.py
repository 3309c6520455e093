"""A business's own export is read without a mapping."""

from datetime import date

import pytest

from recommender.ingest.amounts import clean_distance, clean_price, clean_stars, currency_in
from recommender.ingest.imports import import_bookings
from recommender.models import Booking
from tests.recommender.logs import command

pytestmark = pytest.mark.django_db


def stored(*fields):
    return list(Booking.objects.order_by("pk").values_list(*fields))


def test_common_headings(write):
    import_bookings(
        write(
            "Bookings by hotel;;",
            "Guest Name;E-mail;City;Hotel name;Date;Nights;Pax;Stars;Price per night (€);Status",
            "Ana;ana@example.com;Porto;Casa Ada;13.05.2024;2;3;4*;1.120,50;Confirmed",
            "Bo;bo@example.com;Porto;Casa Ada;14.05.2024;1;1;★★★★;on request;Cancelled",
        )
    )
    assert stored("user_id", "srch_destination_id", "hotel", "srch_co", "srch_adults_cnt") == [
        ("ana@example.com", "Porto", "Casa Ada", date(2024, 5, 15), 3),
        ("bo@example.com", "Porto", "Casa Ada", date(2024, 5, 15), 1),
    ]
    assert stored("hotel_stars", "price_per_night", "currency", "is_booking") == [
        (4, 1120.5, "EUR", True),
        (4, None, "EUR", False),
    ]


@pytest.mark.parametrize(
    ("prices", "expected"), [((100, 410, 190), (None, 100)), ((100, 95, 110), (100, None))]
)
def test_the_amounts_tell_whether_a_price_is_for_a_night(write, prices, expected):
    stays = ["1/2/2024,2/2/2024", "1/2/2024,5/2/2024", "13/2/2024,15/2/2024"]
    rows = [f"Porto,Ada,{stay},{price}" for stay, price in zip(stays, prices, strict=True)]
    import_bookings(write("City,Hotel,Check-in,Check-out,Price", *rows))
    assert stored("price_per_night", "total_price")[0] == expected


@pytest.mark.parametrize(
    ("countries", "expected"), [("PT PT PT", ("PT", "")), ("GB DE PT", ("", "GB"))]
)
def test_a_country_that_varies_within_a_town_is_the_guests(write, countries, expected):
    import_bookings(write("City,Hotel,Country", *(f"Porto,Ada,{x}" for x in countries.split())))
    assert stored("hotel_country", "user_location_country")[0] == expected


def test_an_empty_column_gives_way_to_a_filled_one(write):
    import_bookings(write("City,Hotel,Guest ID,E-mail", "Porto,Ada,,ana@example.com"))
    assert stored("user_id") == [("ana@example.com",)]


def test_a_heading_over_other_values_is_ignored_as_is_one_on_request(write):
    path = write("City,Hotel,Guests,Customer", "Porto,Ada,Ana and Bo,c1")
    command("import_bookings", path, "--ignore", "customer")
    assert stored("srch_adults_cnt", "user_id") == [(None, "")]


@pytest.mark.parametrize(
    ("cell", "amount"),
    [
        *((x, 1234.5) for x in ("€1,234.50", "1.234,50 €", "1 234,5 kr", "CHF 1'234.50", "1234,5")),
        *((x, 1234) for x in ("1,234", "1.234", "1234.000", "1.234,-")),
        *((x, None) for x in ("", "TBC", "0", "-120", "€-120", "(120.00)")),
        ("₹1,23,456", 123456),
        ("1.2345E+03", 1234.5),
        ("98.3333", 98.3333),
    ],
)
def test_prices(cell, amount):
    assert float(clean_price(cell) or 0) == (amount or 0)


@pytest.mark.parametrize(
    ("clean", "cell"), [(clean_price, "80-120"), (clean_price, "1.2.3"), (clean_stars, "8.6")]
)
def test_a_doubtful_amount_is_refused(clean, cell):
    with pytest.raises(ValueError, match="is not"):
        clean(cell)


def test_units():
    assert list(map(currency_in, ["120 NOK", "$5", "ADR", "12"])) == ["NOK", "$", "", ""]
    assert [clean_distance(x, "m") for x in ("1,5 km", "500", "1,500 m")] == ["1.5", "0.5", "1.5"]
