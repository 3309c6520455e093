import gzip

import openpyxl
import pytest

from crawler.seeds import read_seeds
from tests.web import Answer
from travelsite.core.errors import InputError

URLS = ["http://fjord.example/", "https://www.alpen.example/touren"]
TABLE = [
    ["Operators for the 2027 season"],
    [],
    ["Name", "Facebook", "E-mail", "Website", "Rating"],
    ["Fjørd, Paddlers", "https://facebook.com/fjord", "a@fjord.example", "FJORD.EXAMPLE", "4.5"],
    ["", "", "", "", ""],
    ["No Site", "https://facebook.com/none", "", "", "3.0"],
    ["Alpen", "https://facebook.com/alpen", "b@alpen.example", URLS[1], "5.0"],
]


@pytest.fixture
def read(tmp_path):
    def run(content):
        path = tmp_path / "list"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_seeds(path, "list")

    return run


@pytest.mark.parametrize(
    "content",
    [
        "fjord.example\nhttps://www.alpen.example/touren",
        "# my list\r\n\r\n  FJORD.example  \r\nhttps://www.alpen.example/touren\r\n",
        "Operators to look at\rfjord.example\rhttps://www.alpen.example/touren\r",
        "url\nfjord.example\nhttps://www.alpen.example/touren\n",
        "fjord.example, https://www.alpen.example/touren",
        "1. fjord.example\n2. Alpen (https://www.alpen.example/touren)",
        "Fjord,fjord.example\nhttps://www.alpen.example/touren,Alpen",
        "sep=;\nFjord;fjord.example\nAlpen;https://www.alpen.example/touren",
        gzip.compress(b"fjord.example\nhttps://www.alpen.example/touren"),
    ],
)
def test_plain_lists(read, content):
    seeds = read(content)
    assert (seeds.urls, seeds.problems) == (URLS, [])


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_tables(read, delimiter, encoding):
    lines = [delimiter.join(f'"{x}"' if "," in x else x for x in row) for row in TABLE]
    seeds = read("\r\n".join(lines).encode(encoding))
    assert (seeds.urls, seeds.problems) == (URLS, ["list, line 6: no address"])


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in TABLE:
        book.active.append(["", *row])
    book.save(tmp_path / "list.xlsx")
    seeds = read_seeds(tmp_path / "list.xlsx", "list")
    assert (seeds.urls, seeds.problems) == (URLS, ["list, line 6: no address"])


def test_bad_rows_are_named_and_good_ones_kept(read):
    seeds = read("htp://a.example\nfjord.example\n\nanna@b.example\nask Ben\n" + URLS[1])
    assert seeds.urls == URLS
    assert seeds.problems == [
        "list, line 1: 'htp://a.example': only http and https addresses can be crawled",
        "list, line 4: 'anna@b.example': an e-mail address, not a website",
        "list, line 5: 'ask Ben': not a web address",
    ]


def test_a_comma_in_an_address_separates_nothing(read):
    assert read("http://a.example/?at=1,2\nb.example").urls[0] == "http://a.example/?at=1,2"


def test_a_saved_page_gives_its_outbound_links(read):
    html = f"""<!-- saved from url=(0021)https://list.example/ --><html><a href="/about">About</a>
    <a href="https://list.example/2">Next</a> <a href="{URLS[0]}">Fjord</a>
    <a href="https://facebook.com/list">Follow</a> <a href="{URLS[1]}">Alpen</a>"""
    assert read(html).urls == URLS


def test_bookmarks(read):
    html = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><A HREF="{URLS[0]}">Fjord</A>
    <DT><A HREF="place:sort=8">Recent</A><DT><A HREF="{URLS[1]}" ADD_DATE="1">Alpen</A></DL>"""
    assert read(html).urls == URLS


def test_a_list_by_address(website):
    server = website(
        {"/list.csv": Answer("\n".join(URLS)), "/": f"<a href={URLS[0]}>a</a><a href=x>"}
    )
    assert read_seeds(server.url + "list.csv").urls == URLS
    assert read_seeds(server.url).urls == URLS[:1]


@pytest.mark.parametrize(
    "content", [b"", b"name,town\nAnna,Bergen", bytes(range(256)) * 9, b"\x1f\x8bxx"]
)
def test_a_file_without_websites_is_an_error_that_names_it(read, content):
    with pytest.raises(InputError, match="list"):
        read(content)


def test_ditto_marks_lose_no_site(tmp_path):
    sites = [f"https://{name}.example/" for name in ("alder", "birch", "cedar")]
    text = 'name,website,notes\nAlder,{},"\nBirch,{},checked\nCedar,{},"\n'.format(*sites)
    (path := tmp_path / "sites.csv").write_text(text)
    assert read_seeds(path).urls == sites
