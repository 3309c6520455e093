import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from catalog import corrections
from catalog.models import Tour
from crawler.models import Site
from tests.catalog.samples import EAST_OF_THE_LINE, recrawl, tour


def export(command, form="jsonl"):
    call_command(command, format=form, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_every_site_has_a_line_with_its_tours_as_corrected(operator):
    operator("Oars", [tour("Sunset kayak", 5, "NOK", 180), tour("Ridge walk")])
    Site.objects.create(url="https://waiting.example/", key="waiting.example")
    corrections.correct(Tour.objects.get(name="Sunset kayak").pk, {"price": 500})
    listed, waiting = map(json.loads, export("export_sites").splitlines())
    assert [(x["price"], x["currency"]) for x in listed["tours"]] == [(500, "NOK"), (None, None)]
    assert listed["places"] == [{"name": "Bergen", "country": "NO", "lat": 60.393, "lon": 5.324}]
    assert waiting.keys() == listed.keys()
    assert (waiting["is_operator"], waiting["tours"], waiting["published"]) == (None, [], False)


def test_a_spreadsheet_gets_no_formula_and_numbers_stay_numbers(operator):
    operator("=1+1", [tour("@SUM(A1)", summary='-2,"x"\nmore')], EAST_OF_THE_LINE)
    [site], [row] = (
        csv.DictReader(io.StringIO(export(command, "csv").removeprefix("\ufeff")))
        for command in ("export_sites", "export_tours")
    )
    assert (site["name"], site["tours"], site["lon"]) == ("'=1+1", "1", "-179.95")
    assert (row["name"], row["summary"]) == ("'@SUM(A1)", '\'-2,"x"\nmore')


def test_geojson_puts_longitude_first(operator):
    assert json.loads(export("export_tours", "geojson"))["features"] == []
    operator("Placed", [tour("One")])
    operator("Unplaced", [tour("Two")], place=None)
    for command in ("export_sites", "export_tours"):
        geometries = [x["geometry"] for x in json.loads(export(command, "geojson"))["features"]]
        assert geometries == [{"type": "Point", "coordinates": [5.324, 60.393]}, None]


def test_changes_are_exported_with_withdrawals_for_all_or_for_one_site(operator):
    oars = operator("Oars", [tour("One"), tour("Two"), tour("Three")])
    other = operator("Other", [tour("Four")])
    before = [json.loads(line) for line in export("export_tours").splitlines()]
    assert before[0]["page"] == Tour.objects.get(name="One").get_absolute_url()
    recrawl(oars, tours=[tour("One"), tour("Two", 5, "NOK")])
    recrawl(other, is_operator=False)

    def changes(*words):
        since = ["--changed-since", before[-1]["changed_at"]]
        call_command("export_tours", *since, *words, stdout=(output := io.StringIO()))
        rows = map(json.loads, output.getvalue().splitlines())
        return [(x["id"], x["operator_id"], x["withdrawn"] and x["reason"]) for x in rows]

    _, two, three, four = (x["id"] for x in before)
    own = [(two, oars.pk, False), (three, oars.pk, "gone")]
    assert changes() == [*own, (four, other.pk, "no_operator")]
    assert changes("--site", oars.key) == changes("--site", str(oars.pk)) == own
    with pytest.raises(CommandError, match="not among the sites"):
        changes("--site", "unknown.example")
