import pytest
from django.core.exceptions import ValidationError

from catalog.place_chooser import PlacesField, choices_for, place_line


@pytest.mark.parametrize(
    ("typed", "country"),
    [
        ("Lisbon", "PT"),
        ("cordoba, spain", "ES"),
        ("Perth, Scotland", "GB"),
        ("portland maine", "US"),
    ],
)
def test_a_name_that_leaves_no_doubt_is_taken(typed, country):
    assert [place["country"] for place in PlacesField().clean(typed)] == [country]


@pytest.mark.parametrize("typed", ["Cordoba", "Perth", "Springfield, US", "Lisb"])
def test_a_namesake_or_a_beginning_is_asked_about(typed):
    with pytest.raises(ValidationError, match="Which place") as refusal:
        PlacesField().clean(typed)
    lines = refusal.value.messages[1:]
    assert len(set(lines)) == len(lines) > 1
    assert [place_line(*PlacesField().clean(line)) for line in lines] == lines


def test_namesakes_show_their_region():
    lines = [place_line(place) for place in choices_for("Springfield").places]
    assert any(line.startswith("Springfield, Illinois, United States (") for line in lines)


def test_saving_again_keeps_every_place():
    cove = {"name": "Our Own Cove", "country": "NO", "lat": 60.1, "lon": 5.1, "level": "sight"}
    places = [*choices_for("Portland").places[:2], cove]
    field = PlacesField(most=50)
    field.start_with(places)
    assert field.clean(field.initial.replace("\n", "\r\n")) == places
