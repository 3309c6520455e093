import gzip
import zipfile
from datetime import UTC, date, datetime

import pytest
from django.core.management import CommandError

from recommender import columns as c
from recommender.ingest.booking_table import read_bookings
from recommender.ingest.imports import import_bookings
from recommender.models import Booking, BookingImport, RejectedRow
from tests.recommender.logs import SHORT, command, json_lines

pytestmark = pytest.mark.django_db


def stored(*fields):
    return list(Booking.objects.order_by("pk").values_list(*fields))


def test_values_reach_the_models_and_come_back(write):
    header = f",date_time,srch_ci,user_id,is_package,srch_adults_cnt,cnt,{SHORT}"
    odd = 'Tromsø \\N "%s?'
    import_bookings(
        write(header, "0,,,,,,1,8250,1", f"1,2014-08-11 07:46:59,2014-08-27,u,1,2,3,{odd},7")
    )
    assert stored(c.SEARCHED, c.CHECK_IN, c.USER, c.PACKAGE, c.ADULTS, c.DESTINATION) == [
        (None, None, "", None, None, "8250"),
        (datetime(2014, 8, 11, 7, 46, 59, tzinfo=UTC), date(2014, 8, 27), "u", True, 2, odd),
    ]
    [cells] = read_bookings(BookingImport.objects.get())
    assert cells[c.SEARCHED] == ["", "2014-08-11"]
    assert (cells[c.USER], cells[c.PACKAGE], cells[c.MARKET]) == (["", "u"], ["", "1"], ["", ""])


def test_the_same_file_adds_nothing_however_it_is_packed(write, tmp_path):
    plain = write(SHORT, "1,2", "1,2")
    (tmp_path / "a.gz").write_bytes(gzip.compress(plain.read_bytes()))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(plain, "log.csv")
    results = [
        json_lines("import_bookings", tmp_path / x)[0] for x in ("a.gz", "a.zip", plain.name)
    ]
    assert [result["imported"] for result in results] == [2, 0, 0]
    assert Booking.objects.count() == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_as_a_spreadsheet_saves_it(write, encoding):
    lines = [
        "Report;",
        "",
        "Hotel Market;Hotel Cluster",
        "Köln;3,0",
        ";",
        "Hotel Market;Hotel Cluster",
    ]
    assert import_bookings(write(*lines, encoding=encoding))["rejected"] == 0
    assert stored(c.MARKET, c.CLUSTER) == [("Köln", "3")]


def test_other_column_names(write):
    path = write("Resort,Room,Y,M,D", "Faro,Sea view,2015,July,1")
    mapping = ["srch_destination_id=Resort", "hotel_cluster=room", "srch_ci=Y+M+D"]
    command("import_bookings", path, *(f"--column={pair}" for pair in mapping))
    assert stored(c.DESTINATION, c.CLUSTER, c.CHECK_IN) == [("Faro", "Sea view", date(2015, 7, 1))]


def test_broken_rows_are_listed_with_line_and_cause(write):
    rows = ['"two\nlines",a,2', "", "d,a,two", "d,,2", ",a,2", "d,a", "d,a,2,9", "d,\b,2", "d,a,1"]
    [result] = json_lines("import_bookings", write(f"{SHORT},srch_adults_cnt", *rows))
    assert (result["imported"], result["rejected"]) == (2, 6)
    assert [
        tuple(x.values()) for x in json_lines("booking_imports", "--rejected", result["id"])
    ] == [
        (5, "srch_adults_cnt 'two' is not a whole number from 0 to 9999"),
        (6, "hotel_cluster is empty"),
        (7, "srch_destination_id is empty"),
        (8, "has 2 cells where the header has 3"),
        (9, "has 4 cells where the header has 3"),
        (10, "hotel_cluster '\\x08' contains a control character"),
    ]


def test_a_stay_that_ends_before_it_starts_is_rejected(write):
    stays = ["2024-06-03,2024-06-01", "2024-06-03,2024-06-03", "2024-06-03,", ",2024-06-01"]
    result = import_bookings(write(f"{SHORT},srch_ci,srch_co", *(f"d,a,{x}" for x in stays)))
    assert (result["imported"], result["rejected"]) == (3, 1)
    assert str(RejectedRow.objects.get()).startswith("line 2: the stay ends on 2024-06-01, before")


@pytest.mark.parametrize("notes", [('"late arrival', "ok", "ok"), ('"', "cot", '"', "ok")])
def test_a_stray_quote_loses_no_booking(write, notes):
    rows = [f"2024-05-0{n + 1},{n},7,A,{note}" for n, note in enumerate(notes)]
    result = import_bookings(write(f"date_time,user_id,{SHORT},notes", *rows))
    assert (result["imported"], result["rejected"]) == (len(notes), 0)


def test_a_later_row_settles_the_date_order(write):
    import_bookings(write(f"{SHORT},srch_ci", *["d,a,8/11/2014"] * 300, "d,a,1/17/2014"))
    assert stored(c.CHECK_IN)[0] == (date(2014, 8, 11),)


def test_an_ambiguous_date_order_must_be_given(write):
    path = write(f"{SHORT},srch_ci", "d,a,8/11/2014")
    with pytest.raises(CommandError, match=r"line 2: 8/11/2014 could have .* --date-order"):
        command("import_bookings", path)
    command("import_bookings", path, "--date-order", "day-first")
    assert stored(c.CHECK_IN) == [(date(2014, 11, 8),)]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "empty"),
        ([SHORT], "no rows"),
        (["a,b", "1,2"], "--column"),
        (["hotel_cluster,user_id", "1,2"], "srch_destination_id or hotel_market"),
        (["srch_destination_id,d1", "1,2"], "import_destinations"),
        ([SHORT, "1,"], "line 2: hotel_cluster is empty"),
        ([f"{SHORT},srch_ci", "d,a,13/1/2014", "d,a,1/13/2014"], "line 2.*day first.*line 3"),
    ],
)
def test_an_unusable_file_leaves_nothing(write, lines, message):
    with pytest.raises(CommandError, match=message):
        command("import_bookings", write(*lines))
    assert not BookingImport.objects.exists()
