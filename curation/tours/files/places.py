"""Read the place of a tour from a row that may have been edited in only some of its cells."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from catalog.place_chooser import PlacesField, choices_for, place_line
from classifier.labels.files.cells import says_nothing
from classifier.labels.files.places import PlaceReader, place_fields, place_items
from classifier.records import PlaceRecord, label_place
from classifier.taggers import gazetteer
from curation.tours.files.cells import is_same, numbers_in
from travelsite.core.files.formulas import unguarded
from travelsite.core.geo import country_name

PLACE_COLUMNS = ("place", "places", "country", "lat", "lon")
_SAME_DEGREES = 0.006  # a spreadsheet may show, and save, two decimals


def given_place(row: Mapping[str, Any]) -> dict[str, Any]:
    """Its name, country, lat and lon, as far as the row gives them."""
    given = {key: row[key] for key in ("country", "lat", "lon") if not says_nothing(row.get(key))}
    cell = row.get("places") if says_nothing(row.get("place")) else row["place"]
    for main in place_items(unguarded(cell) if isinstance(cell, str) else cell)[:1]:
        given |= main if isinstance(main, dict) else place_fields(str(main))
    if "place" in row and "name" not in given:
        return {}  # the name was deleted, and the other cells were left
    return {key: value for key, value in given.items() if not says_nothing(value)}


def is_same_place(given: Mapping[str, Any], present: Mapping[str, Any] | None) -> bool:
    if not (given and present):
        return not (given or present)
    return not _edited(given, present)


def read_place(given: Mapping[str, Any], present: Mapping[str, Any] | None) -> PlaceRecord | None:
    """Cells that still hold the present place's values are no part of the new one.

    Raises ValueError with the cause.
    """
    if not given:
        return None
    edited = _edited(given, present) if present else set(given)
    if edited & {"lat", "lon"}:
        stated = {key: x for key, x in given.items() if key in edited | {"lat", "lon"}}
        return label_place(PlaceReader(gazetteer()).read(stated))
    name, country = str(given.get("name", "")), str(given.get("country", ""))
    within = ", ".join(filter(None, [name, country_name(country.upper()) or country]))
    if "country" in edited or not country:
        return _chosen(within)
    at_home = [x for x in choices_for(within).places[:1] if x["country"] == country]
    if not (at_home and is_same("name", name, at_home[0]["name"])):
        return _chosen(name)
    anywhere = choices_for(name)
    if anywhere.is_clear and anywhere.places[0]["country"] != country:
        lines = " or ".join(f"“{place_line(x)}”" for x in (anywhere.places[0], at_home[0]))
        raise ValueError(f"which place is “{name}”? Write {lines}")
    return _chosen(within)


def _edited(given: Mapping[str, Any], present: Mapping[str, Any]) -> set[str]:
    named = (key for key in ("name", "country") if key in given)
    return {key for key in named if not is_same(key, given[key], present[key])} | {
        key
        for key in ("lat", "lon")
        if key in given
        and all(abs(x - present[key]) > _SAME_DEGREES for x in numbers_in(given[key]))
    }


def _chosen(text: str) -> PlaceRecord:
    try:
        return PlacesField().clean(text)[0]
    except ValidationError as error:
        first, *choices = error.messages
        raise ValueError(" ".join([first, "; ".join(choices)]).strip().rstrip(".")) from error
