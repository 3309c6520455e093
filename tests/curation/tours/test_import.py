import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from catalog import corrections
from catalog.models import Act, Tour, TourCorrection
from tests.catalog.samples import KYOTO, recrawl, tour
from tests.curation.tours.conftest import published

TOURS = [
    tour("Sunset kayak", 1200.5, "NOK", 180, summary='-2,"x"\nmore', itinerary=["Out; far", "In"]),
    tour("=早朝の寺社めぐり", 5500, "JPY", place=KYOTO, types=["cultural", "hiking"]),
    tour("None", price_per="group"),
]


@pytest.fixture
def site(operator):
    return operator("Oars", TOURS)


def export(form="csv"):
    call_command("export_tours", format=form, stdout=(output := io.StringIO()))
    return output.getvalue()


def exported_rows():
    return list(csv.DictReader(io.StringIO(export().removeprefix("\ufeff"))))


def as_csv(rows, **dialect):
    writer = csv.DictWriter(text := io.StringIO(), rows[0], **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@pytest.fixture
def load(tmp_path):
    def run(content, encoding="utf-8"):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (file := tmp_path / "tours.txt").write_bytes(text.encode(encoding, "replace"))
        output, run.notes = io.StringIO(), io.StringIO()
        call_command("import_tours", str(file), stdout=output, stderr=run.notes)
        return {k: x for k, x in json.loads(output.getvalue()).items() if x and k != "rows"}

    return run


def test_an_unedited_export_changes_nothing_however_it_was_saved(site, load):
    european = [
        row | {x: row[x].replace(".", ",") for x in ("price", "lat", "lon")}
        for row in exported_rows()
    ]
    european[1] |= {"price": "5.500", "lat": "35,02"}
    assert load(export()) == load(export("jsonl")) == {"unchanged": 3}
    assert load(as_csv(european, delimiter=";"), "cp1252") == {"unchanged": 3}
    assert not Act.objects.exists()


def test_an_edited_export_corrects_hides_and_adds_and_a_repeat_does_nothing(site, load):
    kayak, temples, odd = rows = exported_rows()
    kayak |= {"price": "990", "place": "Tromsø", "types": "Fishing", "duration_minutes": ""}
    odd["hidden"] = "TRUE"
    new = {"site": site.url, "name": "Glacier hike", "price": "1 450", "currency": "nok"}
    new |= {"duration_minutes": "1,440", "price_per": "Per person"}
    rows.append(dict.fromkeys(temples, "") | new)
    assert load(as_csv(rows)) == {"corrected": 1, "hidden": 1, "added": 1, "unchanged": 1}
    corrected = Tour.objects.get(name="Sunset kayak")
    assert (corrected.price, corrected.duration_minutes, corrected.types) == (990, None, "fishing")
    assert (corrected.place.name, corrected.tags["types"][0]["by"]) == ("Tromsø", "import")
    added = Tour.objects.get(name="Glacier hike")
    assert (added.price, added.currency, added.place.name) == (1450, "NOK", "Bergen")
    assert (added.duration_minutes, added.price_per) == (1440, "person")
    assert load(as_csv(rows)) == {"unchanged": 4}
    corrections.undo(Act.objects.get(), None)
    assert list(published()) == [x["name"] for x in TOURS]


def test_an_old_export_brings_back_no_old_value(site, load):
    rows = exported_rows()
    recrawl(site, tours=[TOURS[0] | {"price": 1500, "place": KYOTO}, TOURS[1]])
    corrections.correct(int(rows[1]["id"]), {"name": "Temples at dawn"})
    rows[0]["name"], rows[1]["name"] = "Evening paddle", "Temples"
    assert load(as_csv(rows)) == {"corrected": 1, "unchanged": 2}
    kept = Tour.objects.order_by("pk").values_list("name", "price", "place__name")
    assert list(kept) == [("Evening paddle", 1500, "Kyoto"), ("Temples at dawn", 5500, "Kyoto")]
    assert all(x in load.notes.getvalue() for x in ("the price", "the name", "withdrawn"))


def test_an_absent_field_or_an_empty_cell_of_ones_own_table_says_nothing(site, load):
    kayak, temples, _ = published().values()
    load(f"id,name,price,types\n{kayak},Paddle,,\n{temples},,6000,\n")
    load([{"id": temples, "hidden": True}])
    load([{"id": temples, "hidden": False}, {"id": kayak, "duration_minutes": None}])
    assert [x.changes for x in TourCorrection.objects.order_by("pk")] == [
        {"name": "Paddle", "duration_minutes": None},
        {"price": 6000, "currency": "JPY"},
    ]
    assert len(published()) == 3


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"id": 10**30}, "no tour has the id"),
        ({"id": None, "name": "Walk"}, "needs an id, or else a site and a name"),
        ({"id": None, "site": "unknown.example", "name": "Walk"}, "not among the sites"),
        ({"price": "1,300"}, "may be 1.3 or 1300"),
        ({"price": -5}, "greater than"),
        ({"price": float("nan")}, "no plain number"),
        ({"currency": None}, "needs its currency"),
        ({"name": ""}, "required"),
        ({"url": "javascript:alert(1)"}, "url:"),
        ({"types": ["sleeping"]}, "no tour type"),
        ({"places": [{"name": "Springfield"}]}, "Which place"),
        ({"hidden": "perhaps"}, "neither true nor false"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(site, load, row, cause):
    kayak, temples, _ = published().values()
    with pytest.raises(CommandError, match=f"line 2: .*{cause}"):
        load([{"id": temples, "hidden": True}, {"id": kayak} | row])
    assert not Act.objects.exists()


def test_a_curator_exports_and_imports_in_the_admin(site, curator):
    sheet = b"".join(curator.get("/admin/tours/export/", {"format": "csv", "site": site.pk}))
    upload = SimpleUploadedFile("mine.csv", sheet.replace(b"Sunset kayak", b"Evening paddle"))
    reply = curator.post("/admin/tours/import/", {"file": upload}, follow=True)
    assert "corrected: 1" in reply.text and "mine.csv" in reply.text
    assert "Evening paddle" in published()
