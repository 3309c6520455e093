"""Tables as people really save them lose no row."""

import subprocess
import sys

import openpyxl
import pytest

from tests.product import ROOT
from travelsite.core.files.sources import open_source
from travelsite.core.files.tables import read_tables


@pytest.fixture
def rows(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "table.csv").write_bytes(text.encode(encoding))
        with open_source(path) as source:
            return [(line, *cells) for line, cells in read_tables(source)[0].rows()][1:]

    return read


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "notes",
    [
        ('"late', "ok", "ok"),
        ('"', "cot", '"'),
        ('"', '"', '"'),
        ('"late', "ok", '"early'),
        ('"late', "ok", 'TV 32"'),
        ('"late', '"a cot"', "ok"),
        ("ok", "ok", '"late'),
    ],
)
@pytest.mark.parametrize("row", ["{n},Ada,{note}", "{n},{note},Ada"])
def test_a_stray_quote_takes_in_no_row(rows, row, notes, ending, delimiter):
    lines = ["a,b,c", *(row.format(n=n, note=note) for n, note in enumerate(notes))]
    found = rows(ending.join(lines).replace(",", delimiter))
    assert [(line, n, len(rest), "Ada" in rest) for line, n, *rest in found] == [
        (2 + n, str(n), 2, True) for n in range(3)
    ]


@pytest.mark.parametrize(
    "text", ["Kayaks\nand bikes", "Kayaks\nBikes, too", "Day 1, Oslo\nDay 2, Voss", 'A "fine"\nday']
)
def test_a_line_break_in_a_quoted_cell_stays(rows, text):
    quoted = text.replace('"', '""')
    assert rows(f'id,text\n1,"{quoted}" \n2,b') == [(2, "1", text), (4, "2", "b")]


def test_an_address_of_several_lines_stays_in_a_wide_table(rows):
    address = "Ada Ltd\n1 Quay, Old Town, Bergen, Norway"
    assert rows(f'a,b,c,d\n1,2,3,"{address}"\n') == [(2, "1", "2", "3", address)]


def test_a_stray_quote_before_a_comma(rows):
    found = rows('a,b,c\n1,Ada,"late, tired\n2,Bo,ok\n3,Cy,"\n4,Di,ok')
    assert [name for _, _, name, *_ in found] == ["Ada", "Bo", "Cy", "Di"]


def test_a_stray_quote_at_the_top_of_a_long_file(rows):
    assert len(rows('a,b\n1,"late\n' + f"2,{'x' * 200}\n" * 90_000)) == 90_001


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_gb18030(rows, mark):
    name = "北京东方旅行社有限公司 𠮷野家"
    assert rows(f"{mark}id,name\n1,{name}\n", "gb18030") == [(2, "1", name)]


@pytest.mark.parametrize("stray", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_at_the_end_of_a_sheet_takes_no_memory(tmp_path, stray):
    book = openpyxl.Workbook()
    book.active.append(["id", "name"])
    book.active.append([1, "Ada"])
    book.active[stray] = "x"
    book.save(tmp_path / "book.xlsx")
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2);"
        "from travelsite.core.files import sources, tables\n"
        "with sources.open_source(sys.argv[1]) as x:"
        " print([(n, cells[-1]) for n, cells in tables.read_tables(x)[0].rows()])"
    )
    words = [sys.executable, "-c", script, tmp_path / "book.xlsx"]
    output = subprocess.check_output(words, cwd=ROOT, text=True)
    assert output == "[(1, 'name'), (2, 'Ada'), (1048576, 'x')]\n"


def test_a_sheet_that_starts_lower_keeps_its_row_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active["C3"], book.active["C5"] = "id", 7
    book.save(tmp_path / "book.xlsx")
    with open_source(tmp_path / "book.xlsx") as source:
        assert list(read_tables(source)[0].records(["id"])) == [(5, {"id": "7"})]
