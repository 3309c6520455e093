"""Write rows as JSON lines, CSV or GeoJSON."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from typing import Any, Protocol

from pydantic_core import to_json

from travelsite.core.batches import batches
from travelsite.core.files.formulas import guarded

FORMATS = ("jsonl", "csv", "geojson")
_MAIN_PLACE = {"place": "name", "country": "country", "lat": "lat", "lon": "lon"}
# Later columns come last, so that scripts which count the earlier ones keep working.
SITE_COLUMNS = (
    *("url", "name", "status", "reason", "pages", "published", "is_operator", "types"),
    *(*_MAIN_PLACE, "places", "tours", "home", "found_on", "duplicate_of"),
    *("id", "complete", "unread_pages", "rendered", "emails", "telephones", "whatsapp", "address"),
)
TOUR_COLUMNS = (
    *("id", "name", "url", "operator", "site", "price", "currency", "duration_minutes", "types"),
    *(*_MAIN_PLACE, "language", "summary", "picture", "page", "checked_at", "changed_at"),
    *("operator_id", "price_per", "booking_url", "booking_provider", "meeting_point"),
    *("group_size", "description", "itinerary", "inclusions", "hidden"),  # the last is to fill in
)
CHANGE_COLUMNS = (*TOUR_COLUMNS, "withdrawn", "reason", "merged_into")
_ONE_A_LINE = ("itinerary", "inclusions")  # their items may hold semicolons

Row = Mapping[str, Any]


class Output(Protocol):
    def write(self, text: str, /) -> object: ...


def write(rows: Iterable[Row], form: str, columns: Sequence[str], file: Output) -> None:
    if form == "csv":
        file.write("\ufeff" + _csv_lines([columns]))  # or Excel misreads UTF-8
        for batch in batches(map(_flat, rows)):
            file.write(_csv_lines([_cell(x, row.get(x)) for x in columns] for row in batch))
    elif form == "geojson":
        file.write('{"type": "FeatureCollection", "features": [\n')
        for number, batch in enumerate(batches(map(_feature, rows))):
            file.write(("," if number else "") + _json_lines(batch, b"\n,"))
        file.write("]}\n")
    else:
        for batch in batches(rows):
            file.write(_json_lines(batch, b"\n"))


def _json_lines(rows: Iterable[Row], between: bytes) -> str:
    return between.join(to_json(row, ensure_ascii=True) for row in rows).decode() + "\n"


def _csv_lines(rows: Iterable[Sequence[object]]) -> str:
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue()


def _flat(row: Row) -> Row:
    places = row.get("places", ())
    main = places[0] if places else {}
    return {
        **row,
        **row.get("contacts", {}),
        **{column: main.get(key) for column, key in _MAIN_PLACE.items()},
        "places": [place["name"] for place in places],
        "tours": len(row.get("tours", ())),
    }


def _cell(column: str, value: object) -> object:
    if not value:
        return "false" if value is False else None if value == [] else value
    if isinstance(value, list):
        value = ("\n" if column in _ONE_A_LINE else "; ").join(value)
    return guarded(value) if isinstance(value, str) else "true" if value is True else value


def _feature(row: Row) -> Row:
    points = [{"type": "Point", "coordinates": [x["lon"], x["lat"]]} for x in row.get("places", ())]
    return {"type": "Feature", "geometry": points[0] if points else None, "properties": row}
