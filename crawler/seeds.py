"""Read a list of websites as people keep it: text, a table, a saved page or a bookmarks file."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from crawler.urls.normalize import host_of, resolve
from crawler.urls.typed import address_or_none, read_address
from travelsite.core.errors import InputError
from travelsite.core.files.sources import Source, open_source
from travelsite.core.files.tables import (
    Row,
    Table,
    column_name,
    open_text,
    read_tables,
    text_encoding,
)
from travelsite.core.files.workbooks import is_workbook

MAX_LIST_BYTES = 200 << 20
MAX_PAGE_BYTES = 20 << 20
LIST_ENDINGS = (".txt", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".gz", ".zip")

_SAMPLE_ROWS = 500
_ADDRESS_HEADING = re.compile(
    r"(?:^|_)(?:urls?|web_?sites?|sites?|web|home_?page|domains?|webseite|sitio|сайт)(?:_|$)"
)
_OTHER_HEADING = re.compile(r"image|photo|logo|picture|facebook|instagram|tripadvisor|map|source")
_MARKUP = re.compile(r"\s*<(?:!doctype|!--|\?xml|[a-z][a-z0-9]*[\s>])", re.IGNORECASE)
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+)")
_IN_TEXT = re.compile(r"(?:https?://|www\.)[^\s<>\"]+", re.IGNORECASE)
_MEANT_AS_ADDRESS = re.compile(r"\S+(?:\.\w{2,}|:/)\S*")


@dataclass
class Seeds:
    urls: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each names the file, line and cause


def read_seeds(given: str | Path, name: str = "") -> Seeds:
    """Read the list at a path or an address. Bad rows are reported; the good ones are kept."""
    seeds = Seeds()
    with open_source(given, name, MAX_LIST_BYTES) as source:
        if _is_markup(source):
            seeds.urls = _links_in_page(source)
        else:
            for table in read_tables(source):
                _read_table(table, seeds)
        if not seeds.urls:
            raise InputError("\n".join([*seeds.problems[:10], f"{source.name}: no website found"]))
    return seeds


def _read_table(table: Table, seeds: Seeds) -> None:
    rows = (row for row in table.rows() if not row.cells[0].startswith(("# ", "##")))
    top = list(islice(rows, _SAMPLE_ROWS))
    column, header_line = _address_column(top)
    started = False
    for line, cells in chain(top, rows):
        if line <= header_line:
            continue
        cell = cells[column] if column < len(cells) else ""
        if table.delimiter in ",;" and not header_line and len(cells) > 1:
            cell = _rejoined(cells, column, table.delimiter) or cell
        found = _addresses_in(cell)
        if not header_line:  # with no heading to go by, every cell may hold one
            others = [url for x in cells if x != cell for url in _addresses_in(x)]
            found = found + others if len(found + others) == len(cells) else found or others[:1]
        if found:
            seeds.urls += found
            started = True
        elif started or header_line or _MEANT_AS_ADDRESS.fullmatch(cell):  # else it is a title
            seeds.problems.append(f"{table.name}, line {line}: {_problem(cell)}")


def _address_column(top: list[Row]) -> tuple[int, int]:
    """Which column holds the addresses, and the line of a header that says so (else 0)."""
    counts: Counter[int] = Counter()
    first_line = 0
    for line, cells in top:
        found = [column for column, cell in enumerate(cells) if _addresses_in(cell)]
        counts.update(found)
        # A title may name an address of its own: "Operators from tours.example".
        if not first_line and any(address_or_none(cells[column]) for column in found):
            first_line = line
    for line, cells in reversed([row for row in top if row.line < first_line]):
        names = [column_name(cell) for cell in cells]
        headed = [
            column
            for column, _ in counts.most_common()
            if column < len(names)
            and _ADDRESS_HEADING.search(names[column])
            and not _OTHER_HEADING.search(names[column])
        ]
        if headed and (len(list(filter(None, cells))) > 1 or len(counts) == 1):
            return headed[0], line
    return max(counts, key=counts.__getitem__, default=0), 0


def _rejoined(cells: list[str], column: int, delimiter: str) -> str:
    """In a plain list, a comma in an address's query separates nothing."""
    whole = delimiter.join(cells)
    rest_is_plain = not any(" " in cell or address_or_none(cell) for cell in cells[1:])
    return whole if column == 0 and "?" in cells[0] and rest_is_plain else ""


def _addresses_in(cell: str) -> list[str]:
    words = cell.split()
    if len(words) > 1:
        if written_out := _IN_TEXT.findall(cell):
            words = [word.rstrip(".,;)]") for word in written_out]
        elif not address_or_none(words[0]):
            words = words[-1:] if words[-2] in ("-", "–", "•") or words[-2][-1] in ":.)" else []
    return [url for word in words if (url := address_or_none(word))]


def _problem(cell: str) -> str:
    if not cell:
        return "no address"
    try:
        read_address(cell)
    except ValueError as error:
        return f"{cell[:80]!r}: {error}"
    return f"{cell[:80]!r}: not a web address"


def _is_markup(source: Source) -> bool:
    if is_workbook(source.path):
        return False
    with open_text(source.path, text_encoding(source.path), errors="replace") as file:
        return bool(_MARKUP.match(file.read(1000)))


def _links_in_page(source: Source) -> list[str]:
    """The links that lead away from the page's own site."""
    from bs4 import BeautifulSoup
    from bs4.filter import SoupStrainer

    from crawler.urls.outbound import outbound_site

    if source.path.stat().st_size > MAX_PAGE_BYTES:
        raise InputError(f"{source.name}: a page may have at most {MAX_PAGE_BYTES >> 20} MB")
    html = source.path.read_text(text_encoding(source.path), errors="replace")
    soup = BeautifulSoup(html, "html.parser", parse_only=SoupStrainer(["a", "link", "base"]))
    saved_from = _SAVED_FROM.search(html[:2000])
    named = [str(tag["href"]) for tag in soup.select("base[href],link[rel=canonical][href]")]
    own = [source.url, saved_from[1] if saved_from else "", *named]
    own_hosts = {host_of(url) for text in own if (url := address_or_none(text))}
    is_bookmarks = "NETSCAPE-Bookmark-file" in html[:200]
    base = source.url or "file:///"
    links = (resolve(base, str(anchor["href"])) for anchor in soup.select("a[href]"))
    # Bookmarks were each chosen by a person; a page also links to itself and to social networks.
    sites = (link if is_bookmarks else outbound_site(link) for link in links if link)
    return [url for url in sites if url and host_of(url) not in own_hosts]
