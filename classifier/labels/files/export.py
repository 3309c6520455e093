"""Write the labels in forms that import again without loss."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NotRequired, TypedDict, cast

from classifier.labels.files.cells import items_of
from classifier.labels.files.places import place_fields, place_text
from classifier.models import Label, LabelRevision
from classifier.records import (
    PlaceRecord,
)
from classifier.topics.types import built_in_types
from classifier.tour_types import TourTypes
from travelsite.core.batches import pages_by_key
from travelsite.core.files.formulas import guarded

CSV_COLUMNS = (
    *("url", "text", "is_operator", "types", "places", "less_trusted"),
    *("source", "origin", "author", "made_at", "type_definitions"),
)
_STATED = (
    *("is_operator", "types", "places", "less_trusted"),
    *("source", "origin", "author__username", "made_at", "content_hash"),
)


class StatedRow(TypedDict):
    is_operator: bool | None
    types: list[str]
    places: list[PlaceRecord]
    less_trusted: list[str]
    source: str
    origin: str
    author: str | None
    made_at: str
    content_hash: str


class LabelRow(StatedRow):
    url: NotRequired[str]  # one of these two
    text: NotRequired[str]
    type_definitions: list[dict[str, object]]
    history: list[StatedRow]


def label_rows() -> Iterator[LabelRow]:
    """Each carries the added, renamed and merged types that it uses, and the first one all."""
    types = TourTypes()
    edited = [x for x in types.definitions if x not in built_in_types()]
    for number, (label, revisions) in enumerate(_labels_with_history()):
        row = {"url": label["site__url"]} if label["site__url"] else {"text": label["text"]}
        history = [_stated(revision, types) for revision in revisions]
        current = _stated(label, types)
        used = {slug for stated in (current, *history) for slug in stated["types"]}
        definitions = [asdict(x) for x in edited if x.slug in used or not number]
        yield cast(
            LabelRow, {**row, **current, "type_definitions": definitions, "history": history}
        )


def write_csv(rows: Iterable[LabelRow], file: Any) -> None:
    """With a byte order mark, without which Excel misreads UTF-8."""
    writer = csv.writer(file)
    writer.writerow([f"\ufeff{CSV_COLUMNS[0]}", *CSV_COLUMNS[1:]])
    for row in rows:
        cells: dict[str, Any] = {
            **row,
            "is_operator": {True: "true", False: "false", None: ""}[row["is_operator"]],
            "types": "; ".join(row["types"]),
            "places": _places_cell(row["places"]),
            "less_trusted": "; ".join(row["less_trusted"]),
            "type_definitions": _json_cell(row["type_definitions"]),
        }
        writer.writerow([guarded(cells.get(name) or "") for name in CSV_COLUMNS])


def _labels_with_history() -> Iterator[tuple[Any, list[Any]]]:
    """As plain values, which cost a fraction of model instances."""
    labels = Label.objects.values("pk", "site__url", "text", *_STATED)
    for batch in pages_by_key(labels):
        by_label: dict[int, list[Any]] = {label["pk"]: [] for label in batch}
        revisions = LabelRevision.objects.filter(label__in=by_label).order_by("revision")
        for revision in revisions.values("label", *_STATED):
            by_label[revision["label"]].append(revision)
        yield from zip(batch, by_label.values(), strict=True)


def _stated(statement: Mapping[str, Any], types: TourTypes) -> StatedRow:
    row = {name.removesuffix("__username"): statement[name] for name in _STATED} | {
        "types": types.current(statement["types"]),
        "less_trusted": sorted(statement["less_trusted"]),
        "made_at": statement["made_at"].isoformat(),
    }
    return cast(StatedRow, row)


def _places_cell(places: list[PlaceRecord]) -> str:
    """Readable where that reads back the same; JSON for a name with a semicolon or the like."""
    cell = "; ".join(map(place_text, places))
    wanted = [{key: str(value) for key, value in place.items()} for place in places]
    is_plain = not cell.startswith(("[", "{"))
    if is_plain and [place_fields(text) for text in items_of(cell, ";|")] == wanted:
        return cell
    return _json_cell(places)


def _json_cell(items: Sequence[object]) -> str:
    return json.dumps(items, ensure_ascii=False) if items else ""
