import openpyxl
import pytest

from catalog.models import Listing
from classifier.labels.store import set_site_label
from classifier.models import Label, LabelRevision, TourType
from crawler.models import Crawl, Site
from curation.review.label_files import import_label_file
from tests.classifier.labelled_texts import json_lines
from travelsite.core.errors import InputError

pytestmark = pytest.mark.django_db

URL = "https://fjord.example/"


@pytest.fixture
def imported(tmp_path):
    def run(*rows, name="labels.jsonl", **options):
        return import_label_file(json_lines(tmp_path / name, rows), **options)

    return run


def said():
    label = Label.objects.get()
    return label.is_operator, label.types, [place["name"] for place in label.places]


def test_labels_merge_field_by_field_across_rows_files_and_spellings(imported):
    imported({"url": URL, "is_operator": True, "x": 1}, {"url": "fjord.example", "types": ["air"]})
    counts = imported({"url": "http://www.fjord.example", "types": [], "places": ["Bergen"]})
    assert said() == (True, ["air"], ["Bergen"])
    assert (counts["changed"], counts["new_sites"], LabelRevision.objects.count()) == (1, 0, 2)
    assert Crawl.objects.get().site.url == URL


def test_a_second_import_changes_nothing_even_with_rows_that_disagree(imported):
    rows = [{"url": URL, "types": ["air"]}, {"url": URL, "types": ["golf"]}]
    rows += [{"text": "Kayak  tours", "is_operator": True}]
    imported(*rows)
    before = list(Label.objects.values()), list(Site.objects.values())
    assert imported(*rows)["unchanged"] == 2
    assert (list(Label.objects.values()), list(Site.objects.values())) == before
    assert LabelRevision.objects.count() == 2


def test_importing_a_file_again_does_not_undo_a_correction(imported):
    imported({"url": URL, "types": ["air"]})
    set_site_label(Site.objects.get().pk, {"types": ["golf"]}, None)
    assert imported({"url": URL, "types": ["air"]})["kept_fields"] == 1
    assert said()[1] == ["golf"]
    imported({"url": URL, "types": ["air"]}, name="newer.jsonl")
    assert said()[1] == ["air"]


def test_less_trusted_labels_fill_gaps_and_give_way(imported):
    imported({"url": URL, "is_operator": False})
    counts = imported({"url": URL, "is_operator": True, "types": ["air"]}, less_trusted=True)
    assert (said(), counts["kept_fields"]) == ((False, ["air"], []), 1)
    assert Label.objects.get().less_trusted == ["types"]
    assert imported({"url": URL, "is_operator": False}, less_trusted=True)["unchanged"] == 1
    imported({"url": URL, "types": ["air"]})
    assert Label.objects.get().less_trusted == []


def test_a_changed_site_is_republished_at_once_also_under_its_new_address(imported, tagged_site):
    site = tagged_site("fjord", home_key="moved.example")
    imported({"url": "https://moved.example/", "is_operator": False})
    assert not Listing.objects.exists()
    assert Label.objects.values_list("site", "content_hash").get() == (site.pk, "fjord")


@pytest.mark.parametrize(
    ("given", "name", "country", "lat"),
    [
        ("St. Petersburg, Florida", "St. Petersburg", "US", 27.8),
        ({"name": "Córdoba", "country": "ES"}, "Córdoba", "ES", 37.9),
        ({"lat": 60.4, "lon": 5.3}, "Bergen", "NO", 60.4),
        ("Our Own Cove (60.4, 5.3)", "Our Own Cove", "NO", 60.4),
    ],
)
def test_places_by_name_or_position(imported, given, name, country, lat):
    imported({"text": "Tours", "places": [given]})
    [place] = Label.objects.get().places
    assert (place["name"], place["country"], round(place["lat"], 1)) == (name, country, lat)


def test_a_name_that_well_known_places_share_gets_a_note(imported):
    [note] = imported({"text": "Tours", "places": ["Springfield", "Nairobi"]})["notes"]
    assert note.startswith("Springfield is taken as Springfield, United States")


def test_a_workbook_as_people_keep_it(tmp_path):
    TourType.objects.filter(slug="air").update(slug="flying", formerly=["air"])
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Operators")
    sheet.append(["Our list"])
    sheet.append(["Website", "Tour operator", "Types", "Destination", "Notes"])
    sheet.append(["fjord.example", True, "Food and drink, air", "Bergen, Norway\nLofoten", "ok"])
    sheet.append(["undecided.example", "?"])
    book.save(tmp_path / "labels.xlsx")
    assert import_label_file(tmp_path / "labels.xlsx")["blank"] == 1
    assert said() == (True, ["culinary", "flying"], ["Bergen", "Lofoten"])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"is_operator": True}, "a label needs a url or a text"),
        ({"url": "ftp://a.example", "types": ["air"]}, "only http and https"),
        ({"text": "a", "is_operator": "perhaps"}, "must be true or false, not 'perhaps'"),
        ({"text": "a", "types": ["skating"]}, "no tour type 'skating'; there are air, "),
        ({"text": "a", "types": [{}]}, "a type is a slug or a name"),
        ({"text": "a", "places": ["Nairob"]}, "not known; did you mean Nairobi"),
        ({"text": "a", "places": [{"lat": 95, "lon": 0}]}, "lat must be a number from -90 to 90"),
        ({"text": "a", "places": [{"lat": 5}]}, "lon must be a number"),
        ({"text": "a", "places": [5]}, "a place is a name"),
        ({"text": "a", "places": ["Oslo"] * 51}, "at most 50 places"),
        ({"text": "a" * 100_001, "types": ["air"]}, "longer than 100,000"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(imported, row, cause):
    with pytest.raises(InputError, match=f"labels.jsonl, line 2: .*{cause}"):
        imported({"url": URL, "is_operator": True}, row)
    assert not (Label.objects.exists() or Site.objects.exists())


def test_a_file_without_any_label_is_refused(imported):
    with pytest.raises(InputError, match="no row gives any of is_operator, types, places"):
        imported({"url": URL, "category": "air"})
