import csv
import io
import json

import pytest
from django.core.management import call_command

from classifier.labels.store import FIELDS, restore_label, set_site_label
from classifier.models import Label, TourType
from classifier.tour_types import built_in_types
from crawler.models import Site
from curation.review.label_files import import_label_file
from curation.tour_types import merge_types, save_type
from tests.classifier.labelled_texts import json_lines

TEXTS = [
    '=HYPERLINK("x")',
    "'=quoted",
    "-5% off\nsecond line",
    '@home; "Ærø", 東京',
    "'tis",
    "none",
]
ODD_PLACE = {"name": "A; B (old)", "country": None, "lat": -1e-05, "lon": 5.0, "level": "sight"}


def export(*options):
    output = io.StringIO(newline="")
    call_command("export_labels", *options, stdout=output)
    return output.getvalue()


def forget_everything():
    Site.objects.all().delete()
    Label.objects.all().delete()
    TourType.objects.filter(slug="ghosts").delete()


@pytest.fixture(autouse=True)
def labels(tmp_path, tagged_site, admin_user):
    TourType.objects.create(slug="ghosts", name="Ghost tours", description="Haunted walks")
    site, undone = tagged_site("fjord"), tagged_site("undone")
    row = {"url": site.url, "types": ["ghosts", "air"], "places": ["Cusco", "Lofoten"]}
    import_label_file(json_lines(tmp_path / "theirs.jsonl", [row]), less_trusted=True)
    set_site_label(site.pk, {"is_operator": True}, admin_user)
    restore_label(set_site_label(undone.pk, {"is_operator": False}, admin_user), 0, admin_user, 1)
    rows = [{"text": text, "is_operator": False, "places": [ODD_PLACE]} for text in TEXTS]
    import_label_file(json_lines(tmp_path / "texts.jsonl", rows))


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_importing_an_export_changes_nothing(tmp_path, form):
    before = export()
    (tmp_path / "export").write_text(export("--format", form), newline="")
    import_label_file(tmp_path / "export")
    assert export() == before


def test_json_lines_restore_labels_history_and_added_types(tmp_path):
    (tmp_path / "export").write_text(before := export())
    forget_everything()
    import_label_file(tmp_path / "export")
    assert export() == before
    history = Label.objects.get(site__key="fjord.example").history.all()
    assert [(x.revision, x.source, str(x.author)) for x in history] == [
        (2, "curator", "admin"),
        (1, "import", "None"),
    ]


def test_csv_restores_every_value_and_holds_no_formula(tmp_path):
    def values():
        rows = map(json.loads, export().splitlines())
        kept = ("url", "text", *FIELDS, "less_trusted", "type_definitions")
        return [[x.get(key) for key in kept] for x in rows if x["is_operator"] is not None]

    before, sheet = values(), export("--format", "csv")
    cells = [cell for row in csv.reader(io.StringIO(sheet)) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert any(cell.startswith("Cusco, PE (-13.5") for cell in cells)
    (tmp_path / "export.csv").write_text(sheet, newline="")
    forget_everything()
    import_label_file(tmp_path / "export.csv")
    assert values() == before


def test_an_author_who_has_no_account_here_is_still_named(tmp_path, admin_user):
    (tmp_path / "export").write_text(export())
    forget_everything()
    admin_user.delete()
    import_label_file(tmp_path / "export")
    assert Label.objects.get(site__key="fjord.example").origin == "(by admin)"


def test_a_curators_upload_cannot_speak_in_anothers_name(tmp_path, django_user_model):
    (tmp_path / "export").write_text(export())
    Label.objects.all().delete()
    curator = django_user_model.objects.create_user("curator")
    import_label_file(tmp_path / "export", author=curator)
    assert set(Label.objects.values_list("history__author", flat=True)) == {curator.pk}


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_older_export_leaves_newer_labels_and_names_them(tmp_path, form, admin_user):
    (tmp_path / "old").write_text(export("--format", form), newline="")
    site = Site.objects.get(key="fjord.example")
    set_site_label(site.pk, {"types": ["golf"]}, admin_user)
    counts = import_label_file(tmp_path / "old")
    assert (site.label.types, counts["changed"], counts["kept_fields"]) == (["golf"], 0, 1)
    assert counts["notes"] == [
        f"Kept the newer types of {site.url}, changed by admin after this export."
    ]


def test_an_export_can_be_edited_and_imported_again_and_again(tmp_path, admin_user):
    sheet, site = export("--format", "csv"), Site.objects.get(key="fjord.example")
    set_site_label(site.pk, {"is_operator": False}, admin_user)
    for slug in "golf", "fishing":
        (tmp_path / "sheet.csv").write_text(sheet.replace("ghosts; air", slug), newline="")
        import_label_file(tmp_path / "sheet.csv")
        label = Label.objects.get(site=site)
        assert (label.is_operator, label.types) == (False, [slug])


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_added_renamed_and_merged_types_travel(tmp_path, form):
    def types():
        return {(x.slug, x.name, frozenset(x.formerly)) for x in TourType.objects.all()}

    TourType.objects.create(slug="unused", name="Unused", description="In no label")
    flying = TourType.objects.get(slug="air")
    flying.slug, flying.name = "flying", "Flights"
    save_type(flying, None)
    merge_types(TourType.objects.filter(slug="sailing"), TourType.objects.get(slug="cruise"), None)
    before = types()
    (tmp_path / "export").write_text(export("--format", form), newline="")
    forget_everything()
    TourType.objects.all().delete()
    for x in built_in_types():
        TourType.objects.create(slug=x.slug, name=x.name, description=x.description)

    assert len(import_label_file(tmp_path / "export")["notes"]) == 5
    assert types() == before
    assert Label.objects.get(site__key="fjord.example").types[0] == "ghosts"
    assert import_label_file(tmp_path / "export")["notes"] == []
