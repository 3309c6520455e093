"""Write the labels in forms that import again without loss."""

import csv
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from classifier.label_files.cells import guarded, items_of
from classifier.label_files.places import place_fields, place_text
from classifier.models import Label, Statement
from classifier.topics.types import built_in_types
from classifier.tour_types import TourTypes

Json = dict[str, Any]

CSV_COLUMNS = (
    *("url", "text", "is_operator", "types", "places", "less_trusted"),
    *("source", "origin", "author", "made_at", "type_definitions"),
)


def label_rows() -> Iterator[Json]:
    """Each carries the definitions of the curators' own types that it uses."""
    types, built_in = TourTypes(), {definition.slug for definition in built_in_types()}
    labels = Label.objects.select_related("site", "author").prefetch_related("history__author")
    for label in labels.order_by("pk").iterator(500):
        row = {"url": label.site.url} if label.site else {"text": label.text}
        history = [_stated(revision, types) for revision in label.history.all()][::-1]
        current = _stated(label, types)
        used = {slug for stated in (current, *history) for slug in stated["types"]} - built_in
        definitions = [
            {key: value for key, value in asdict(x).items() if key != "formerly"}
            for x in types.definitions
            if x.slug in used
        ]
        yield row | current | {"type_definitions": definitions, "history": history}


def write_csv(rows: Iterable[Json], file: Any) -> None:
    """With a byte order mark, without which Excel misreads UTF-8."""
    writer = csv.writer(file)
    writer.writerow([f"\ufeff{CSV_COLUMNS[0]}", *CSV_COLUMNS[1:]])
    for row in rows:
        cells = row | {
            "is_operator": {True: "true", False: "false", None: ""}[row["is_operator"]],
            "types": "; ".join(row["types"]),
            "places": _places_cell(row["places"]),
            "less_trusted": "; ".join(row["less_trusted"]),
            "type_definitions": _json_cell(row["type_definitions"]),
        }
        writer.writerow([guarded(cells.get(name) or "") for name in CSV_COLUMNS])


def _stated(statement: Statement, types: TourTypes) -> Json:
    return {
        "is_operator": statement.is_operator,
        "types": types.current(statement.types),
        "places": statement.places,
        "less_trusted": sorted(statement.less_trusted),
        "source": statement.source,
        "origin": statement.origin,
        "author": statement.author.get_username() if statement.author else None,
        "made_at": statement.made_at.isoformat(),
        "content_hash": statement.content_hash,
    }


def _places_cell(places: list[Json]) -> str:
    """Readable where that reads back the same; JSON for a name with a semicolon or the like."""
    cell = "; ".join(map(place_text, places))
    wanted = [{key: str(value) for key, value in place.items()} for place in places]
    is_plain = not cell.startswith(("[", "{"))
    if is_plain and [place_fields(text) for text in items_of(cell, ";|")] == wanted:
        return cell
    return _json_cell(places)


def _json_cell(items: list[Json]) -> str:
    return json.dumps(items, ensure_ascii=False) if items else ""
