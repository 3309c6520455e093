"""Tours that take one line: the rows of a price table, and price lists."""

from collections.abc import Iterator

from classifier.documents import DocumentPage
from classifier.tours.currencies import SiteCurrencies
from classifier.tours.durations import find_duration
from classifier.tours.names import MAX_NAME, Name, read_name
from classifier.tours.prices import choose_price, find_mentions
from classifier.tours.sightings import Sighting, Source, address, first_prose
from classifier.tours.words import kinds_in

_MAX_ROWS = 300
_MAX_LINES = 1500
_MAX_LINE = 140


def table_tours(page: DocumentPage, currencies: SiteCurrencies) -> Iterator[Sighting]:
    if b"<table" not in page.html and b"<TABLE" not in page.html:
        return
    tables: dict[int, list[Sighting]] = {}
    headers: dict[int, list[str]] = {}
    for row in page.tree.css("tr")[:_MAX_ROWS]:
        table = row.parent.parent if row.parent else None
        if table is None or row.css_first("table"):
            continue
        nodes = [cell for cell in row.iter() if cell.tag in ("td", "th")][:12]
        cells = [" ".join(cell.text(separator=" ")[:1000].split()) for cell in nodes]
        header = headers.setdefault(table.mem_id, cells)
        if sighting := _row(cells, header, page.url, currencies):
            anchor = nodes[0].css_first("a[href]")
            sighting.link = address(page.url, anchor.attrs.get("href")) if anchor else ""
            tables.setdefault(table.mem_id, []).append(sighting)
    for identity, rows in tables.items():
        title = kinds_in(headers[identity][0][:60]) if headers[identity] else frozenset()
        named = sum(_names_a_tour(row.name) for row in rows)
        of_tours = bool(title & {"tour", "tours", "vague"}) or 2 * named > len(rows)
        yield from (row for row in rows if of_tours or _names_a_tour(row.name))


def _row(
    cells: list[str], header: list[str], url: str, currencies: SiteCurrencies
) -> Sighting | None:
    cells_with_words = [n for n, cell in enumerate(cells[:2]) if len(cell) > 3]
    if not cells_with_words:
        return None
    first = cells_with_words[0]
    name = read_name(cells[first][: MAX_NAME + 1])
    if not name.possible or find_mentions(name.text, currencies):
        return None
    # Each cell is read under its column's title, which tells an adult's fare from a child's.
    titles = header if header is not cells and len(header) == len(cells) else [""] * len(cells)
    text = "\n".join(f"{title}\n{cell}" for title, cell in zip(titles, cells, strict=True))
    if not (mentions := find_mentions(text, currencies)):
        return None
    rest = cells[first + 1 :]
    return Sighting(
        Source.ROW,
        name,
        url,
        summary=first_prose(rest, name),
        price=choose_price(text, mentions),
        minutes=name.minutes or find_duration(rest),
    )


def listed_tours(page: DocumentPage, currencies: SiteCurrencies) -> Iterator[Sighting]:
    """Lines such as "Sunset cruise, 2 hours: $40"."""
    for line in page.text.split("\n", _MAX_LINES)[:_MAX_LINES]:
        if not 10 < len(line) <= _MAX_LINE or not (mentions := find_mentions(line, currencies)):
            continue
        label = line[: mentions[0].start].rstrip(" .…(")
        words = label.rsplit(" ", 1)
        if kinds_in(words[-1]) & {"price_from", "price_label"}:
            label = words[0]
        name = read_name(label)
        separated = label.endswith((":", "-", "–", "—", "：", "|", "·")) or ".." in line
        if separated and name.possible and name.strength >= 2 and "not_price" not in name.kinds:
            price = choose_price(line, mentions)
            yield Sighting(Source.ROW, name, page.url, price=price, minutes=name.minutes)


def _names_a_tour(name: Name) -> bool:
    return name.strength > 0 and bool(name.kinds & {"tour", "activity", "half_day", "full_day"})
