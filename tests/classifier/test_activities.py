import pytest

from classifier.activities import activities, activities_in
from classifier.topics.types import built_in_types


@pytest.mark.parametrize(
    ("text", "slugs"),
    [
        ("Jet-Ski safari in Wales", {"jet-skis", "wildlife"}),
        ("Desert safari", {"deserts"}),
        ("Dive into the old town", set()),
        ("Fackelwanderung", {"hiking"}),
        ("Морские прогулки", {"boats"}),
        ("青の洞窟シュノーケリング", {"caves", "snorkelling"}),
    ],
)
def test_what_a_text_names(text, slugs):
    assert activities_in(text) == slugs


def test_every_activity_has_built_in_types_and_phrases_of_its_own():
    slugs = {kind.slug for kind in built_in_types()}
    for activity in activities().values():
        assert set(activity.types) <= slugs
        for phrase in activity.phrases.split(","):
            assert activities_in(phrase.replace("* ", "ое ").replace("*", "")) == {activity.slug}, (
                phrase
            )
