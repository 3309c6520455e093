"""Whatever a spreadsheet program saves is read back cell for cell; anything else is refused."""

import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from travelsite.core.errors import InputError
from travelsite.core.files.sources import open_source
from travelsite.core.files.tables import read_tables

HEADER = ["url", "name", "note"]
CELLS = st.text(st.sampled_from(list("ab1 ,;|\t\"'\né東=#")), max_size=6)
ROWS = st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=6)
SCRAPS = [b"url", b",", b";", b'"', b"\n", b"\r", b"\0", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]
SCRAPS += [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"sep=", b"\xe9", b"\x81", b"\x00\xd8"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def records(content):
        path.write_bytes(content)
        with open_source(path) as source:
            return [record for table in read_tables(source) for record in table.records(HEADER)]

    return records


@given(
    ROWS,
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([bytes, gzip.compress]),
)
def test_a_saved_table_is_read_back(read, rows, delimiter, encoding, ending, quoting, pack):
    text, expected = io.StringIO(), []
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    writer.writerow(HEADER)
    for row in rows:
        if any(cells := [cell.strip() for cell in row]):
            line = text.getvalue().count("\n") + 1
            expected.append((line, dict(zip(HEADER, cells, strict=True))))
        writer.writerow(row)
    assert read(pack(text.getvalue().encode(encoding))) == expected


@settings(max_examples=200)
@given(st.lists(st.sampled_from(SCRAPS) | st.binary(max_size=3), max_size=12).map(b"".join))
def test_any_bytes_give_rows_or_a_message_that_names_the_file(read, content):
    try:
        records = read(content)
    except InputError as error:
        assert "table.csv" in str(error)
    else:
        assert not any("\0" in cell for _, cells in records for cell in cells.values())
