"""Places in label files are where the file means, or the file is refused."""

import pytest

from classifier.models import Label
from curation.review.label_files import import_label_file
from travelsite.core.errors import InputError

pytestmark = pytest.mark.django_db
BERGEN = ("NO", 60.39, 5.32)


@pytest.fixture
def places(tmp_path):
    def read(header, cells):
        (path := tmp_path / "labels.csv").write_text(f"url,{header}\nalder.example,{cells}\n")
        import_label_file(path)
        found = Label.objects.get().places
        return [(x["country"], round(x["lat"], 2), round(x["lon"], 2)) for x in found]

    return read


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("60,39; 5,32", [BERGEN]),
        ("60,39 5,32", [BERGEN]),
        ("60.39, 5.32", [BERGEN]),
        ("60.39;5.32", [BERGEN]),
        ("Bergen (60,39; 5,32); Cusco (-13,53; -71,97)", [BERGEN, ("PE", -13.53, -71.97)]),
        ("Naples, Fla.", [("US", 26.14, -81.8)]),
        ("Naples, FL, USA", [("US", 26.14, -81.8)]),
        ("Portland, Me.", [("US", 43.66, -70.26)]),
    ],
)
def test_a_place_is_found(places, cell, expected):
    assert places("places", f'"{cell}"') == expected


@pytest.mark.parametrize(
    ("header", "cells", "message"),
    [
        ("place,lat,lon,country", "Bergen,5.32,60.39,NO", "far from Norway; .* swapped"),
        ("place,lat,lon", "Bergen,5.32,60.39", "far from Bergen; .* swapped"),
        ("place,lat,lon,country", "Cusco,13.53,71.97,Peru", "far from Peru"),
        ("place,country", '"(38.7, -9.1)",NO', "far from Norway; it is near Lisbon"),
        ("places", '"60,39"', "is no place"),
        ("places", '"Naples, Flam."', "is not known"),
    ],
)
def test_a_doubtful_place_is_refused(places, header, cells, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        places(header, cells)


def test_a_rare_misplaced_row_of_a_long_file_is_left_out_and_named(tmp_path):
    rows = [f"Tour {n},60.39,5.32,NO" for n in range(120)]
    (path := tmp_path / "a.csv").write_text(
        "\n".join(["text,lat,lon,country", "Odd,38.7,-9.1,NO", *rows])
    )
    [note] = import_label_file(path)["notes"]
    assert "line 2 is left out: the position (38.7, -9.1) is far from Norway" in note
    assert Label.objects.count() == 120


def test_a_position_at_sea_or_in_a_dependency_is_kept(places):
    assert places("lat,lon,country", "78.22,15.63,NO") == [("NO", 78.22, 15.63)]
    assert places("lat,lon,country", "60.4,3.5,NO") == [("NO", 60.4, 3.5)]


@pytest.mark.parametrize("text", ["", "\n", "url,types\n", "[]"])
def test_a_file_without_labels_is_refused(tmp_path, text):
    (path := tmp_path / "labels.csv").write_text(text)
    with pytest.raises(InputError, match="has no labels"):
        import_label_file(path)
